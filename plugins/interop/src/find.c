/* Following a path, one name at a time: through groups to a member, then through its element. */
#include "tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* How far a path has led within an item. */
struct place {
    size_t offset; /* bytes from the member's first item */
    const lodge_field *field;
    size_t value_count; /* values of `field` that lie in a row from there */
    size_t shape[LODGE_MAX_RANK], rank, indexed_axes;
    const char *unit;
};

/* ---- The member ---- */

/* Gives the member that `path` starts with, and leaves `*rest` at the names after it, or null. */
static lodge_status find_member(const lodge_member **member, char **rest, const lodge_member *root,
                                char *path) {
    const lodge_schema *schema = lodge_store_describe(root).schema;
    *member = root;
    *rest = path[0] ? path : NULL;
    while (!(*member)->entry->element) {
        if (!*rest)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "it is a group: name one of its members");
        if (*rest != path)
            (*rest)[-1] = '.';
        const char *name = strsep(rest, ".");
        const size_t number = lodge_schema_find(schema, path);
        if (number == SIZE_MAX)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "there is no member \"%s\"", name);
        *member = root + number;
    }
    return lodge_ok();
}

static lodge_status read_index(size_t *index, const char *name, size_t length) {
    const bool is_number = name && name[0] && name[strspn(name, "0123456789")] == '\0';
    *index = is_number ? strtoull(name, NULL, 10) : SIZE_MAX;
    if (*index >= length)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "it needs an index below %zu here", length);
    return lodge_ok();
}

static lodge_status choose_plane(size_t *plane, char **rest, const lodge_field *column) {
    size_t shape[LODGE_MAX_RANK], position = 0;
    const size_t rank = lodge_field_shape(shape, column);
    for (size_t axis = 0; axis < rank; ++axis) {
        size_t index;
        LODGE_TRY(read_index(&index, strsep(rest, "."), shape[axis]));
        position = position * shape[axis] + index;
    }
    *plane = position % column->columns * column->rows + position / column->columns;
    return lodge_ok();
}

/* ---- Its element ---- */

static void enter(struct place *place, const lodge_field *field) {
    place->field = field;
    place->value_count *= field->rows * field->columns;
    place->rank = lodge_field_shape(place->shape, field);
    place->indexed_axes = 0;
}

/* A quantity stands for its number, and a LODGE_ARRAY for its values. */
static bool is_wrapper(const lodge_field *field) {
    const lodge_field *inner = field->fields;
    return field->kind == LODGE_KIND_QUANTITY ||
           (field->kind == LODGE_KIND_RECORD && field->field_count == 1 && field->label[0] &&
            strcmp(inner->name, "values") == 0 &&
            inner->size * inner->rows * inner->columns == field->size);
}

static void unwrap(struct place *place) {
    if (place->field->kind == LODGE_KIND_QUANTITY)
        place->unit = place->field->label;
    enter(place, place->field->fields);
}

/* A range is a leaf of the schema, but has two numbers. */
static lodge_status enter_half_of_range(struct place *place, const char *name) {
    static const lodge_field halves[] = {
        {.kind = LODGE_KIND_UNSIGNED, .size = sizeof(uint32_t), .rows = 1, .columns = 1},
        {.kind = LODGE_KIND_UNSIGNED, .size = sizeof(uint64_t), .rows = 1, .columns = 1}};
    const lodge_field *half = &halves[place->field->size != 2 * halves[0].size];
    if (strcmp(name, "count") == 0)
        place->offset += half->size;
    else if (strcmp(name, "first") != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a range has a first and a count");
    enter(place, half);
    return lodge_ok();
}

static lodge_status follow(struct place *place, const char *name) {
    while (place->indexed_axes == place->rank && is_wrapper(place->field))
        unwrap(place);
    const lodge_field *field = place->field;
    if (place->indexed_axes < place->rank) {
        size_t index;
        const size_t length = place->shape[place->indexed_axes++];
        LODGE_TRY(read_index(&index, name, length));
        place->value_count /= length;
        place->offset += index * place->value_count * field->size;
        return lodge_ok();
    }
    if (field->kind == LODGE_KIND_RANGE)
        return enter_half_of_range(place, name);
    for (size_t each = 0; each < field->field_count; ++each)
        if (strcmp(field->fields[each].name, name) == 0) {
            place->offset += field->fields[each].offset;
            enter(place, &field->fields[each]);
            return lodge_ok();
        }
    return lodge_fail(LODGE_ERROR_ARGUMENT, "there is no field \"%s\"", name);
}

/* ---- Its numbers ---- */

struct number {
    const char *family;
    size_t size, alignment;
};

static struct number number_in(const lodge_field *field) {
    const lodge_meaning meaning = lodge_field_details(field)->meaning;
    const size_t size = field->size;
    if (meaning == LODGE_MEANS_COMPLEX)
        return (struct number){"complex", size, size / 2};
    if (meaning == LODGE_MEANS_BFLOAT16)
        return (struct number){"bfloat", size, size};
    if (meaning == LODGE_MEANS_CHAR || meaning == LODGE_MEANS_TEXT)
        return (struct number){"uint", 1, 1};
    switch (field->kind) {
    case LODGE_KIND_BOOL:
        return (struct number){"bool", 1, 1};
    case LODGE_KIND_SIGNED:
        return (struct number){"int", size, size};
    case LODGE_KIND_FLOAT:
        return (struct number){"float", size, size};
    case LODGE_KIND_UNSIGNED:
    case LODGE_KIND_ID:
        return (struct number){"uint", size, size};
    case LODGE_KIND_RANGE:
        return (struct number){"uint", size / 2, size / 2};
    default:
        return (struct number){"uint", 1, 1};
    }
}

struct expectation {
    const char *type, *unit;
    size_t width;
};

static lodge_status describe(lodge_interop_array *array, const lodge_member *member,
                             const struct place *place, struct expectation expected) {
    const struct number number = number_in(place->field);
    const size_t width = place->value_count * place->field->size / number.size;
    char type[32] = "bool";
    if (place->field->kind != LODGE_KIND_BOOL)
        (void)snprintf(type, sizeof type, "%s%zu", number.family, 8 * number.size);
    if (strcmp(type, expected.type) != 0)
        return lodge_fail(LODGE_ERROR_MISMATCH, "it has %s%s, not %s", type,
                          place->field->kind == LODGE_KIND_RECORD ? " (a whole record)" : "",
                          expected.type);
    if (expected.width && expected.width != width)
        return lodge_fail(LODGE_ERROR_MISMATCH, "an item has %zu numbers, not %zu", width,
                          expected.width);
    if (expected.unit && strcmp(expected.unit, place->unit) != 0)
        return lodge_fail(LODGE_ERROR_MISMATCH, "its unit is \"%s\", not \"%s\"", place->unit,
                          expected.unit);
    const size_t item_size = member->entry->item_size, count = member->extent.size;
    if ((place->offset | item_size) % number.alignment != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a packed record's field is not aligned");
    *array = (lodge_interop_array){count ? (const char *)member->extent.data + place->offset : NULL,
                                   count, item_size, width, number.size};
    return lodge_ok();
}

/* `path` is cut into its names. */
static lodge_status find(lodge_interop_array *array, const lodge_interop_tables *tables, char *path,
                         struct expectation expected) {
    const lodge_member *member;
    char *rest;
    LODGE_TRY(find_member(&member, &rest, tables->root, path));
    const lodge_entry *entry = member->entry;
    if (entry->is_scalar && tables->gpu)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a scalar stays on the host: ask the image for it");
    size_t plane = 0;
    if (entry->planes > 1)
        LODGE_TRY(choose_plane(&plane, &rest, entry->field));

    struct place place = {
        .offset = plane * member->stride * entry->item_size, .value_count = 1, .unit = ""};
    enter(&place, entry->element);
    while (rest)
        LODGE_TRY(follow(&place, strsep(&rest, ".")));
    while (is_wrapper(place.field))
        unwrap(&place);
    return describe(array, member, &place, expected);
}

lodge_status lodge_interop_find(lodge_interop_array *array, const lodge_interop_tables *tables,
                                const char *path, const char *type, size_t width,
                                const char *unit) {
    *array = (lodge_interop_array){0};
    if (!tables || !path || !type)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a search needs open tables, a path and a type");
    char *names = strdup(path);
    const lodge_status status =
        names ? find(array, tables, names, (struct expectation){type, unit, width})
              : lodge_out_of_host_memory("its path");
    free(names);
    return lodge_blame(path, status);
}
