/* Matches what an image stores to what a program declares. The bytes must be laid out alike, and
 * whatever both sides know must agree; but either may know less, as a file from NumPy knows no
 * keys, units or record names. */
#include "match.h"

lodge_status match_blame(const trail *place, const char *cause) {
    char path[LODGE_MAX_NAME + 1] = "", longer[sizeof path];
    for (; place->outer; place = place->outer)
        if (snprintf(longer, sizeof longer, ".%s%s", place->name, path) > 0)
            memcpy(path, longer, sizeof path);
    return lodge_fail(LODGE_ERROR_MISMATCH, "%.128s%s%.128s: %s", place->name,
                      path[0] ? ": field " : "", path + (path[0] != '\0'), cause);
}

bool match_keys(const char *left, const char *right) {
    return !left[0] || !right[0] || is_same_key(left, right);
}

/* Whether a record is nothing but single values of one type, with these names in this order. Null
 * `names` are any. */
static bool is_row_of(const lodge_field *record, const char *const *names, size_t most) {
    const lodge_field *first = record->fields;
    if (record->kind != LODGE_KIND_RECORD || record->field_count > most ||
        first->size * record->field_count != record->size)
        return false;
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        if (field->kind != first->kind || field->kind > LODGE_KIND_FLOAT ||
            field->size != first->size || (names && strcmp(field->name, names[index]) != 0))
            return false;
    }
    return true;
}

/* A vector such as float4, or a complex number, is an array to a side that has only numbers. */
static void unwrap_vector(bare_type *type, const bare_type *other) {
    static const char *const components[] = {"x", "y", "z", "w"};
    static const lodge_field parts[] = {
        {.label = "", .kind = LODGE_KIND_FLOAT, .size = 4, .rows = 1, .columns = 1},
        {.label = "", .kind = LODGE_KIND_FLOAT, .size = 8, .rows = 1, .columns = 1}};
    if (other->field->kind == LODGE_KIND_RECORD || other->field->kind == LODGE_KIND_OPAQUE)
        return;
    if (is_row_of(type->field, components, 4)) {
        add_dimension(&type->shape, type->field->field_count);
        type->field = type->field->fields;
    } else if (meaning_of(type->field) == LODGE_MEANS_COMPLEX &&
               other->shape.values == 2 * type->shape.values) {
        add_dimension(&type->shape, 2);
        type->field = &parts[type->field->size == 16];
    }
}

static size_t opaque_bytes_in(const lodge_field *field) {
    const lodge_field *bare = unwrap(field).field;
    return bare->kind == LODGE_KIND_OPAQUE && !meaning_of(bare) ? bare->size : 0;
}

lodge_status match_pair(type_pair *pair, const lodge_field *declared, const lodge_field *stored,
                        const trail *place) {
    *pair = (type_pair){unwrap_but(declared, opaque_bytes_in(stored)),
                        unwrap_but(stored, opaque_bytes_in(declared))};
    unwrap_vector(&pair->declared, &pair->stored);
    unwrap_vector(&pair->stored, &pair->declared);
    const char *own = pair->declared.unit, *other = pair->stored.unit;
    if (own[0] && other[0] && strcmp(own, other) != 0)
        return MISMATCH(place, "its unit is %s in the image, but %s in the program", other, own);
    return lodge_ok();
}

lodge_status match_refuse_pair(const type_pair *pair, const trail *place) {
    return MISMATCH(place, "it is %s in the image, but %s in the program",
                    name_bare(&pair->stored).text, name_bare(&pair->declared).text);
}

/* Whether `plain` is what a side that knows less would call `rich`, given equal sizes. */
static bool stands_for(const lodge_field *plain, const lodge_field *rich) {
    static const char *const bounds[] = {"first", "count"};
    switch (rich->kind) {
    case LODGE_KIND_ID:
        return plain->kind == LODGE_KIND_UNSIGNED;
    case LODGE_KIND_RANGE:
        return is_row_of(plain, bounds, 2) && plain->field_count == 2 &&
               plain->fields->kind == LODGE_KIND_UNSIGNED;
    case LODGE_KIND_RECORD:
        return plain->kind == LODGE_KIND_OPAQUE &&
               (meaning_of(plain) != LODGE_MEANS_COMPLEX ||
                (is_row_of(rich, NULL, 2) && rich->field_count == 2 &&
                 rich->fields->kind == LODGE_KIND_FLOAT));
    case LODGE_KIND_FLOAT: /* version 1 stored CUDA's half as its bytes */
        return plain->kind == LODGE_KIND_OPAQUE && !meaning_of(plain) && rich->size == 2;
    default:
        return false;
    }
}

/* A `char` is signed on x86 and unsigned on Arm, and version 1 stored whichever it was. */
static bool kinds_agree(const lodge_field *left, const lodge_field *right) {
    if (is_character(left) || is_character(right))
        return is_integer(left) && is_integer(right);
    if (left->kind != right->kind)
        return stands_for(left, right) || stands_for(right, left);
    return !has_key(left) || match_keys(left->label, right->label);
}

/* The program may have added enumerators. Both lists are sorted alike. */
lodge_status match_enums(const lodge_field *declared, const lodge_field *stored,
                         const trail *place) {
    const lodge_details *own = lodge_field_details(declared), *other = lodge_field_details(stored);
    if (own->meaning != LODGE_MEANS_ENUM)
        return lodge_ok();
    for (size_t index = 0, next = 0; index < other->enumerator_count; ++index) {
        const lodge_enumerator wanted = other->enumerators[index];
        while (next < own->enumerator_count &&
               (own->enumerators[next].value != wanted.value ||
                strcmp(own->enumerators[next].name, wanted.name) != 0))
            ++next;
        if (next < own->enumerator_count)
            continue;
        for (next = 0; next < own->enumerator_count; ++next)
            if (strcmp(own->enumerators[next].name, wanted.name) == 0)
                return MISMATCH(place, "%.128s is %lld in the image, but %lld in the program",
                                wanted.name, (long long)wanted.value,
                                (long long)own->enumerators[next].value);
        return MISMATCH(place, "its enum has %.128s in the image, but not in the program",
                        wanted.name);
    }
    return lodge_ok();
}

/* The name of the field at `index` if `other` has no such field, and otherwise null. */
static const char *unmatched_name(const lodge_field *record, size_t index,
                                  const lodge_field *other) {
    if (index >= record->field_count || field_named(other, record->fields[index].name, 0))
        return NULL;
    return record->fields[index].name;
}

/* Says why two records' names part ways at `index`. */
static lodge_status blame_names(const lodge_field *declared, const lodge_field *stored,
                                size_t index, const trail *place) {
    const char *missing = unmatched_name(declared, index, stored);
    const char *extra = unmatched_name(stored, index, declared);
    if (missing)
        return match_blame(&(trail){missing, place}, "it is missing from the image");
    if (extra)
        return match_blame(&(trail){extra, place}, "the program does not declare it");
    const lodge_field *longer = index < declared->field_count ? declared : stored;
    return match_blame(&(trail){longer->fields[index].name, place},
                       "the image has the fields in another order");
}

static lodge_status match_fields(const lodge_field *declared, const lodge_field *stored,
                                 const trail *place) {
    const size_t common = lodge_smaller(declared->field_count, stored->field_count);
    for (size_t index = 0; index < common; ++index) {
        const lodge_field *own = &declared->fields[index], *other = &stored->fields[index];
        const trail inner = {own->name, place};
        if (strcmp(own->name, other->name) != 0)
            return blame_names(declared, stored, index, place);
        LODGE_TRY(match_type(own, other, &inner));
        if (own->offset != other->offset)
            return MISMATCH(&inner, "it is at byte %zu in the image, but %zu in the program",
                            other->offset, own->offset);
    }
    return declared->field_count == stored->field_count
               ? lodge_ok()
               : blame_names(declared, stored, common, place);
}

lodge_status match_type(const lodge_field *declared, const lodge_field *stored,
                        const trail *place) {
    type_pair pair;
    LODGE_TRY(match_pair(&pair, declared, stored, place));
    const lodge_field *own = pair.declared.field, *other = pair.stored.field;
    const bool has_record = own->field_count || other->field_count;
    if (!kinds_agree(own, other) || !shapes_agree(&pair.declared.shape, &pair.stored.shape) ||
        (!has_record && own->size != other->size))
        return match_refuse_pair(&pair, place);
    if (own->field_count && other->field_count)
        LODGE_TRY(match_fields(own, other, place));
    if (own->size != other->size)
        return MISMATCH(place, "it takes %zu bytes in the image, but %zu in the program",
                        other->size, own->size);
    return match_enums(own, other, place);
}

static lodge_status match_collection(const lodge_entry *declared, const lodge_field *stored,
                                     size_t count, const trail *place) {
    const lodge_field *own = declared->field;
    if (!match_keys(own->label, stored->label))
        return MISMATCH(place, "its key is %s in the image, but %s in the program", stored->label,
                        own->label);
    const array_shape own_planes = shape_of(own), planes = shape_of(stored);
    if (!shapes_agree(&own_planes, &planes) && own_planes.rank > 2)
        return MISMATCH(place, "its planes are %s in the image, but %s in the program",
                        name_shape(&planes).text, name_shape(&own_planes).text);
    if (!shapes_agree(&own_planes, &planes))
        return MISMATCH(place,
                        "it has %zu by %zu planes in the image, but %zu by %zu in the program",
                        stored->rows, stored->columns, own->rows, own->columns);
    if (count > declared->max_size)
        return MISMATCH(place, "it has %zu items in the image, but the program's ids reach %zu",
                        count, declared->max_size);
    if (own->fixed_size && count != own->fixed_size)
        return MISMATCH(place, "it has %zu items in the image, but always %zu in the program",
                        count, own->fixed_size);
    return lodge_ok();
}

static const char *role_of(const lodge_entry *entry) {
    return entry->is_collection ? "collection" : entry->is_scalar ? "scalar" : "group";
}

lodge_status match_role(const lodge_entry *declared, const lodge_entry *stored, size_t count) {
    const trail place = {declared->path, NULL};
    if (stored->is_collection != declared->is_collection || !stored->element)
        return MISMATCH(&place, "it is a %s in the image, but a %s in the program", role_of(stored),
                        role_of(declared));
    return declared->is_collection ? match_collection(declared, stored->field, count, &place)
                                   : lodge_ok();
}

/* The name of a root is that of its type, and is no more compared than a group's. */
size_t match_find(const lodge_schema *stored, const lodge_schema *declared, size_t number) {
    const lodge_entry *entry = lodge_schema_entry(declared, number);
    if (number == 0 && (!entry->element || lodge_schema_entry(stored, 0)->is_collection))
        return 0;
    return lodge_schema_find(stored, entry->path);
}

static lodge_status match_entry(lodge_placement *placement, const lodge_entry *declared,
                                size_t stored_number, const image_directory *directory) {
    const trail place = {declared->path, NULL};
    if (stored_number == SIZE_MAX)
        return MISMATCH(&place, "the image has no %s of this name", role_of(declared));
    const lodge_entry *stored = lodge_schema_entry(directory->schema, stored_number);
    *placement = directory->placements[stored_number];
    LODGE_TRY(match_role(declared, stored, placement->size));
    return match_type(declared->element, stored->element, &place);
}

lodge_status match_schema(lodge_placement *placements, const lodge_schema *declared,
                          const image_directory *directory) {
    for (size_t number = 0; number < lodge_schema_count(declared); ++number) {
        const lodge_entry *entry = lodge_schema_entry(declared, number);
        if (!entry->element)
            continue;
        const size_t stored_number = match_find(directory->schema, declared, number);
        LODGE_TRY(match_entry(&placements[number], entry, stored_number, directory));
        const size_t first_column = entry->parent + 1;
        if (entry->is_column && placements[number].size != placements[first_column].size)
            return lodge_fail(LODGE_ERROR_MISMATCH,
                              "%s: it has %zu items in the image, but the column %s has %zu",
                              entry->path, placements[number].size,
                              lodge_schema_entry(declared, first_column)->path,
                              placements[first_column].size);
    }
    return lodge_ok();
}
