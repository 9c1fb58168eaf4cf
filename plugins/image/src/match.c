/* Matches what an image stores to what a program declares. The bytes must be laid out alike, and
 * whatever both sides know must agree; but either may know less, as a file from NumPy knows no
 * keys, units or record names. */
#include "internal.h"
#include "type_name.h"

/* Shapes are compared by their first dimension above 1, and their number of values. */
typedef struct shape {
    size_t rows, values;
} shape;

/* A type without the wrappers that add nothing to its bytes. */
typedef struct bare_type {
    const lodge_field *field;
    shape shape;
    const char *unit;
} bare_type;

/* The way from a collection down to a field, from its far end. */
typedef struct trail {
    const char *name;
    const struct trail *outer;
} trail;

static lodge_status blame_trail(const trail *place, const char *cause) {
    char path[LODGE_MAX_NAME + 1] = "", longer[sizeof path];
    for (; place->outer; place = place->outer)
        if (snprintf(longer, sizeof longer, ".%s%s", place->name, path) > 0)
            memcpy(path, longer, sizeof path);
    return lodge_fail(LODGE_ERROR_MISMATCH, "%.128s%s%.128s: %s", place->name,
                      path[0] ? ": field " : "", path + (path[0] != '\0'), cause);
}

#define MISMATCH(place, ...) \
    blame_trail(place, lodge_fail(LODGE_ERROR_MISMATCH, __VA_ARGS__).message)

static bool labels_agree(const char *left, const char *right) {
    return !left[0] || !right[0] || strcmp(left, right) == 0;
}

/* A key without its namespace, which older files hold, or the "#2" that tells namesakes apart. */
static const char *key_stem(size_t *length, const char *label) {
    const char *colon = strrchr(label, ':');
    const char *stem = colon ? colon + 1 + strspn(colon + 1, " ") : label;
    *length = strcspn(stem, "#");
    return stem;
}

static bool keys_agree(const char *left, const char *right) {
    size_t left_length, right_length;
    const char *left_stem = key_stem(&left_length, left),
               *right_stem = key_stem(&right_length, right);
    return !left[0] || !right[0] ||
           (left_length == right_length && memcmp(left_stem, right_stem, left_length) == 0);
}

static shape extend(shape outer, size_t rows, size_t columns) {
    return (shape){outer.rows > 1 ? outer.rows
                   : rows > 1     ? rows
                                  : columns,
                   outer.values * rows * columns};
}

static shape shape_of(const lodge_field *field) {
    return extend((shape){1, 1}, field->rows, field->columns);
}

static bool shapes_agree(shape left, shape right) {
    return left.rows == right.rows && left.values == right.values;
}

/* A LODGE_QUANTITY or a LODGE_ARRAY. */
static bool is_wrapper(const lodge_field *field) {
    const lodge_field *inner = field->fields;
    return field->field_count == 1 && inner->size * shape_of(inner).values == field->size &&
           (field->kind == LODGE_KIND_QUANTITY || strcmp(inner->name, "values") == 0);
}

/* Whether a record is nothing but single values of one type, with these names in this order. */
static bool is_row_of(const lodge_field *record, const char *const *names, size_t most) {
    const lodge_field *first = record->fields;
    if (record->kind != LODGE_KIND_RECORD || record->field_count > most ||
        first->size * record->field_count != record->size)
        return false;
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        if (field->kind != first->kind || field->kind > LODGE_KIND_FLOAT ||
            field->size != first->size || strcmp(field->name, names[index]) != 0)
            return false;
    }
    return true;
}

/* Whether `field` is a C++ array class, such as std::array, and `other` is the opaque bytes that
 * release 1 took one for. */
static bool is_opaque_array_in(const lodge_field *field, const lodge_field *other) {
    return other->kind == LODGE_KIND_OPAQUE && other->size == field->size &&
           strcmp(field->label, "array<>") == 0;
}

static const lodge_field *innermost(const lodge_field *field) {
    return is_wrapper(field) ? innermost(field->fields) : field;
}

static bare_type unwrap(const lodge_field *field, const lodge_field *other) {
    bare_type type = {field, shape_of(field), ""};
    while (is_wrapper(type.field) && !is_opaque_array_in(type.field, innermost(other))) {
        if (type.field->kind == LODGE_KIND_QUANTITY && !type.unit[0])
            type.unit = type.field->label;
        type.field = type.field->fields;
        type.shape = extend(type.shape, type.field->rows, type.field->columns);
    }
    return type;
}

/* A vector such as float4 is an array to a side that has only numbers. */
static void unwrap_vector(bare_type *type, const lodge_field *other) {
    static const char *const components[] = {"x", "y", "z", "w"};
    if (other->kind != LODGE_KIND_RECORD && other->kind != LODGE_KIND_OPAQUE &&
        is_row_of(type->field, components, 4)) {
        type->shape = extend(type->shape, type->field->field_count, 1);
        type->field = type->field->fields;
    }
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
        return plain->kind == LODGE_KIND_OPAQUE;
    case LODGE_KIND_FLOAT:
        return plain->kind == LODGE_KIND_OPAQUE && rich->size == 2; /* C has no half */
    default:
        return false;
    }
}

static bool kinds_agree(const lodge_field *left, const lodge_field *right) {
    if (left->kind != right->kind)
        return stands_for(left, right) || stands_for(right, left);
    const bool has_key = left->kind == LODGE_KIND_ID || left->kind == LODGE_KIND_RANGE;
    return !has_key || keys_agree(left->label, right->label);
}

static type_name name_bare(bare_type type) {
    lodge_field field = *type.field;
    field.rows = type.shape.rows;
    field.columns = type.shape.values / type.shape.rows;
    return name_type(&field);
}

/* The name of the field at `index` if `other` has no such field, and otherwise null. */
static const char *unmatched_name(const lodge_field *record, size_t index,
                                  const lodge_field *other) {
    if (index >= record->field_count)
        return NULL;
    for (size_t place = 0; place < other->field_count; ++place)
        if (strcmp(other->fields[place].name, record->fields[index].name) == 0)
            return NULL;
    return record->fields[index].name;
}

/* Says why two records' names part ways at `index`. */
static lodge_status blame_names(const lodge_field *declared, const lodge_field *stored,
                                size_t index, const trail *place) {
    const char *missing = unmatched_name(declared, index, stored);
    const char *extra = unmatched_name(stored, index, declared);
    if (missing)
        return blame_trail(&(trail){missing, place}, "it is missing from the image");
    if (extra)
        return blame_trail(&(trail){extra, place}, "the program does not declare it");
    const lodge_field *longer = index < declared->field_count ? declared : stored;
    return blame_trail(&(trail){longer->fields[index].name, place},
                       "the image has the fields in another order");
}

static lodge_status match_type(const lodge_field *declared, const lodge_field *stored,
                               const trail *place);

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

static lodge_status match_type(const lodge_field *declared, const lodge_field *stored,
                               const trail *place) {
    bare_type own = unwrap(declared, stored), other = unwrap(stored, declared);
    unwrap_vector(&own, other.field);
    unwrap_vector(&other, own.field);
    if (!labels_agree(own.unit, other.unit))
        return MISMATCH(place, "its unit is %s in the image, but %s in the program", other.unit,
                        own.unit);
    const bool have_fields = own.field->field_count && other.field->field_count;
    const bool has_record = own.field->field_count || other.field->field_count;
    if (!kinds_agree(own.field, other.field) || !shapes_agree(own.shape, other.shape) ||
        (!has_record && own.field->size != other.field->size))
        return MISMATCH(place, "it is %s in the image, but %s in the program",
                        name_bare(other).text, name_bare(own).text);
    if (have_fields)
        LODGE_TRY(match_fields(own.field, other.field, place));
    if (own.field->size != other.field->size)
        return MISMATCH(place, "it takes %zu bytes in the image, but %zu in the program",
                        other.field->size, own.field->size);
    return lodge_ok();
}

static lodge_status match_collection(const lodge_entry *declared, const lodge_field *stored,
                                     size_t count, const trail *place) {
    const lodge_field *own = declared->field;
    if (!keys_agree(own->label, stored->label))
        return MISMATCH(place, "its key is %s in the image, but %s in the program", stored->label,
                        own->label);
    if (!shapes_agree(shape_of(own), shape_of(stored)))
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

static lodge_status match_entry(lodge_placement *placement, const lodge_entry *declared,
                                size_t stored_number, const image_directory *directory) {
    const trail place = {declared->path, NULL};
    if (stored_number == SIZE_MAX)
        return MISMATCH(&place, "the image has no %s of this name", role_of(declared));
    const lodge_entry *stored = lodge_schema_entry(directory->schema, stored_number);
    if (stored->is_collection != declared->is_collection || !stored->element)
        return MISMATCH(&place, "it is a %s in the image, but a %s in the program", role_of(stored),
                        role_of(declared));
    *placement = directory->placements[stored_number];
    if (declared->is_collection)
        LODGE_TRY(match_collection(declared, stored->field, placement->size, &place));
    return match_type(declared->element, stored->element, &place);
}

lodge_status match_schema(lodge_placement *placements, const lodge_schema *declared,
                          const image_directory *directory) {
    const bool stores_one_collection = lodge_schema_entry(directory->schema, 0)->is_collection;
    for (size_t number = 0; number < lodge_schema_count(declared); ++number) {
        const lodge_entry *entry = lodge_schema_entry(declared, number);
        if (!entry->element)
            continue;
        /* The name of a root is that of its type, and is no more compared than a group's. */
        const size_t stored_number = number == 0 && stores_one_collection
                                         ? 0
                                         : lodge_schema_find(directory->schema, entry->path);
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
