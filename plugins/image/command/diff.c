/* `lodge diff`: compares two images by the names in them, and prints a line for each difference.
 * Values are compared by their bits, and strings by their text. */
#include "command.h"

enum {
    ITEMS_SHOWN = 3 /* of each member */
};

typedef struct side {
    const image_file *file;
    const lodge_member *member;
    const lodge_field *field;
    const char *value;
} side;

/* The way from a member down to a value, from its far end. With no name, it is an index. */
typedef struct trail {
    const struct trail *outer;
    const char *name;
    size_t index;
    const array_shape *shape; /* what the index counts through, unless it is an item's */
} trail;

static void print_trail(const trail *place) {
    if (place->outer)
        print_trail(place->outer);
    if (place->name) {
        printf("%s", place->outer ? "." : "");
        print_text(stdout, place->name);
    } else if (!place->shape) {
        printf("[%zu]", place->index);
    }
    size_t under = place->shape ? place->shape->values : 1;
    for (size_t axis = 0; place->shape && axis < place->shape->rank; ++axis) {
        under /= place->shape->lengths[axis];
        printf("[%zu]", place->index / under % place->shape->lengths[axis]);
    }
}

/* Each function that prints a difference gives true. */
static bool differ(const trail *place, const char *subject, const char *left, const char *right) {
    print_trail(place);
    printf(": %s", subject);
    print_text(stdout, left[0] ? left : "none");
    printf(" vs ");
    print_text(stdout, right[0] ? right : "none");
    putchar('\n');
    return true;
}

static bool is_only_in(const trail *place, const image_file *file) {
    print_trail(place);
    printf(": only in ");
    print_text(stdout, file->path);
    putchar('\n');
    return true;
}

static side with_type(side whole, const lodge_field *field) {
    whole.field = field;
    return whole;
}

static side at_field(side whole, const lodge_field *field) {
    whole.field = field;
    whole.value += field->offset;
    return whole;
}

/* ---- Types ---- */

/* Whether `old`, in a version-1 file, is what that version made of a type with a meaning. */
static bool is_older_form(side old, side rich) {
    if (old.file->version > 1 || old.field->size != rich.field->size)
        return false;
    if (is_character(rich.field))
        return is_integer(old.field);
    if (rich.field->kind == LODGE_KIND_FLOAT && rich.field->size == 2 &&
        old.field->kind == LODGE_KIND_OPAQUE)
        return true;
    return old.field->kind == rich.field->kind && meaning_of(rich.field);
}

static bool shapes_differ(side left, side right, const array_shape *own, const array_shape *other) {
    const image_file *folded = own->rank < other->rank ? left.file : right.file;
    return !shapes_agree(own, other) || (own->rank != other->rank && folded->version > 1);
}

static bool enumerators_differ(const lodge_field *left, const lodge_field *right,
                               const trail *place) {
    const lodge_details *own = lodge_field_details(left), *other = lodge_field_details(right);
    for (size_t index = 0; index < lodge_larger(own->enumerator_count, other->enumerator_count);
         ++index) {
        char texts[2][LODGE_MAX_NAME + 32] = {"", ""};
        for (size_t which = 0; which < 2; ++which) {
            const lodge_details *details = which ? other : own;
            if (index < details->enumerator_count)
                (void)snprintf(texts[which], sizeof texts[which], "%s = %lld",
                               details->enumerators[index].name,
                               (long long)details->enumerators[index].value);
        }
        if (strcmp(texts[0], texts[1]) != 0)
            return differ(place, "enumerator ", texts[0], texts[1]);
    }
    return false;
}

static bool types_differ(side left, side right, const trail *place);

static bool fields_differ(side left, side right, const trail *place) {
    bool differs = false;
    for (size_t index = 0; index < left.field->field_count; ++index) {
        const lodge_field *own = &left.field->fields[index];
        const lodge_field *other = field_named(right.field, own->name, index);
        const trail inner = {.outer = place, .name = own->name};
        differs |= other ? types_differ(with_type(left, own), with_type(right, other), &inner)
                         : is_only_in(&inner, left.file);
    }
    for (size_t index = 0; index < right.field->field_count; ++index) {
        const trail inner = {.outer = place, .name = right.field->fields[index].name};
        if (!field_named(left.field, inner.name, index))
            differs = is_only_in(&inner, right.file);
    }
    return differs;
}

static bool types_differ(side left, side right, const trail *place) {
    const bare_type own = unwrap(left.field), other = unwrap(right.field);
    left.field = own.field;
    right.field = other.field;
    if (strcmp(own.unit, other.unit) != 0)
        return differ(place, "unit ", own.unit, other.unit);
    const bool is_older = is_older_form(left, right) || is_older_form(right, left);
    const bool is_alike =
        own.field->kind == other.field->kind && meaning_of(own.field) == meaning_of(other.field) &&
        (own.field->field_count || own.field->size == other.field->size) &&
        (!has_key(own.field) || is_same_key(own.field->label, other.field->label));
    if (!(is_alike || is_older) || shapes_differ(left, right, &own.shape, &other.shape))
        return differ(place, "", name_bare(&own).text, name_bare(&other).text);
    return is_alike &&
           (enumerators_differ(own.field, other.field, place) || fields_differ(left, right, place));
}

/* ---- Values, of types that do not differ ---- */

static bool strings_differ(byte_run left, byte_run right, const trail *place, bool is_shown) {
    if (left.size == right.size && memcmp(left.bytes, right.bytes, left.size) == 0)
        return false;
    if (is_shown) {
        print_trail(place);
        printf(": ");
        print_csv_string(left);
        printf(" vs ");
        print_csv_string(right);
        putchar('\n');
    }
    return true;
}

static bool values_differ(side left, side right, const trail *place, bool is_shown);

static bool value_differs(side left, side right, const trail *place, bool is_shown) {
    const lodge_field *field = left.field;
    const lodge_member *text = text_behind(left.member, field),
                       *other_text = text ? text_behind(right.member, right.field) : NULL;
    if (other_text)
        return strings_differ(string_in(text, field, left.value),
                              string_in(other_text, right.field, right.value), place, is_shown);
    for (size_t index = 0; index < field->field_count; ++index) {
        const lodge_field *own = &field->fields[index];
        const lodge_field *other = field_named(right.field, own->name, index);
        if (other && values_differ(at_field(left, own), at_field(right, other),
                                   &(trail){.outer = place, .name = own->name}, is_shown))
            return true;
    }
    if (field->field_count || memcmp(left.value, right.value, field->size) == 0)
        return false;
    if (is_shown) {
        print_trail(place);
        printf(": ");
        print_field_value(field, left.value);
        printf(" vs ");
        print_field_value(right.field, right.value);
        putchar('\n');
    }
    return true;
}

/* Stops at the first. */
static bool values_differ(side left, side right, const trail *place, bool is_shown) {
    const bare_type own = unwrap(left.field), other = unwrap(right.field);
    left.field = own.field;
    right.field = other.field;
    if (meaning_of(own.field) == LODGE_MEANS_CHAR && own.shape.rank == 1)
        return strings_differ(string_of_characters(left.value, own.shape.values),
                              string_of_characters(right.value, own.shape.values), place, is_shown);
    for (trail index = {.outer = place, .shape = &own.shape}; index.index < own.shape.values;
         ++index.index) {
        if (value_differs(left, right, &index, is_shown))
            return true;
        left.value += own.field->size;
        right.value += other.field->size;
    }
    return false;
}

static side at_item(side whole, size_t plane, size_t item) {
    const lodge_member *member = whole.member;
    whole.value = (const char *)member->extent.data +
                  (plane * member->stride + item) * member->entry->item_size;
    return whole;
}

/* Whether equal bytes are equal items, which is far quicker to see. Equal ranges may be different
 * strings. */
static bool is_identical(const lodge_field *left, const lodge_field *right) {
    bool is_same = left->size == right->size && left->field_count == right->field_count &&
                   values_of(left) == values_of(right) && (left->kind != LODGE_KIND_RANGE);
    for (size_t index = 0; is_same && index < left->field_count; ++index) {
        const lodge_field *own = &left->fields[index], *other = &right->fields[index];
        is_same = own->offset == other->offset && strcmp(own->name, other->name) == 0 &&
                  is_identical(own, other);
    }
    return is_same;
}

static bool items_differ(side left, side right, const trail *place) {
    const lodge_entry *entry = left.member->entry;
    const array_shape planes =
        entry->is_collection ? shape_of(entry->field) : (array_shape){.values = 1};
    const size_t count = lodge_smaller(left.member->extent.size, right.member->extent.size);
    const size_t rows = planes.rank ? planes.lengths[0] : 1, columns = planes.values / rows;
    const bool may_skip = is_identical(left.field, right.field);
    size_t differing = 0;
    for (trail item = {.outer = place}; item.index < count; ++item.index) {
        trail value = {.outer = entry->is_scalar ? place : &item, .shape = &planes};
        for (; value.index < planes.values; ++value.index) {
            const size_t plane = value.index % columns * rows + value.index / columns;
            const side own = at_item(left, plane, item.index),
                       other = at_item(right, plane, item.index);
            if (!(may_skip && memcmp(own.value, other.value, entry->item_size) == 0) &&
                values_differ(own, other, &value, differing < ITEMS_SHOWN))
                break;
        }
        differing += value.index < planes.values;
    }
    if (differing > ITEMS_SHOWN) {
        print_trail(place);
        printf(": %zu more items differ\n", differing - ITEMS_SHOWN);
    }
    return differing > 0;
}

/* ---- Members ---- */

static bool attributes_differ(side left, side right, const trail *place) {
    bool differs = false;
    for (size_t which = 0; which < 2; ++which) {
        size_t count;
        const lodge_attribute_pair *pairs =
            lodge_member_attributes(&count, which ? right.member : left.member);
        for (const lodge_attribute_pair *pair = pairs; count && pair < pairs + count; ++pair) {
            char name[LODGE_MAX_NAME + 2];
            (void)snprintf(name, sizeof name, "@%s", pair->key);
            const trail inner = {.outer = place, .name = name};
            const char *other =
                lodge_member_attribute(which ? left.member : right.member, NULL, pair->key);
            if (!other)
                differs = is_only_in(&inner, which ? right.file : left.file);
            else if (!which && strcmp(pair->value, other) != 0)
                differs = differ(&inner, "", pair->value, other);
        }
    }
    return differs;
}

static const char *role_of(const lodge_entry *entry) {
    return entry->is_scalar ? "scalar" : name_of_kind(entry->field->kind);
}

static bool members_differ(side left, side right, const trail *place) {
    const lodge_entry *own = left.member->entry, *other = right.member->entry;
    bool differs = attributes_differ(left, right, place);
    if (strcmp(role_of(own), role_of(other)) != 0)
        return differ(place, "", role_of(own), role_of(other));
    if (!own->element)
        return differs;
    if (own->is_collection) {
        const array_shape planes = shape_of(own->field), other_planes = shape_of(other->field);
        if (!is_same_key(own->field->label, other->field->label))
            differs = differ(place, "key ", own->field->label, other->field->label);
        if (shapes_differ(left, right, &planes, &other_planes))
            return differ(place, "planes ", name_shape(&planes).text,
                          name_shape(&other_planes).text);
    }
    left.field = own->element;
    right.field = other->element;
    if (types_differ(left, right, place))
        return true;
    if (left.member->extent.size != right.member->extent.size) {
        print_trail(place);
        printf(": %zu items vs %zu\n", left.member->extent.size, right.member->extent.size);
        differs = true;
    }
    return items_differ(left, right, place) || differs;
}

/* The roots answer to each other, whatever their types are called. */
static size_t counterpart(const lodge_member *root, const lodge_member *other_root, size_t number) {
    if (number == 0)
        return 0;
    const size_t found =
        lodge_schema_find(lodge_store_describe(other_root).schema, root[number].entry->path);
    return found == 0 ? SIZE_MAX : found;
}

bool print_differences(const image_file *left, const image_file *right) {
    bool differs = false;
    for (size_t which = 0; which < 2; ++which) {
        const image_file *file = which ? right : left, *other = which ? left : right;
        for (size_t number = 0; number < file->root->entry->end; ++number) {
            const lodge_member *own = file->root + number;
            const size_t found = counterpart(file->root, other->root, number);
            const trail place = {.name = own->entry->path};
            if (found == SIZE_MAX) {
                differs = is_only_in(&place, file);
                number = own->entry->end - 1;
            } else if (!which) {
                differs |= members_differ((side){left, own, NULL, NULL},
                                          (side){right, right->root + found, NULL, NULL}, &place);
            }
        }
    }
    return differs;
}
