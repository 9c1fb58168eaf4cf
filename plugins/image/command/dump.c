/* `lodge dump`: a row for each item, and a column for each number in it. One walk prints both the
 * headings and the rows, so the two cannot disagree. */
#include "command.h"

enum {
    MAX_COLUMNS = 1 << 20,
    MAX_HEADING = (LODGE_MAX_DEPTH + 3) * (LODGE_MAX_NAME + 32)
};

typedef struct row {
    bool is_heading, has_cells;
    char heading[MAX_HEADING];
} row;

/* These two add to the heading's first `length` bytes, and give its new length. */
static size_t add_name(row *line, size_t length, const char *name) {
    if (!line->is_heading)
        return 0;
    return length + (size_t)sprintf(line->heading + length, "%s%s", length ? "." : "", name);
}

static size_t add_subscript(row *line, size_t length, const lodge_field *shape, size_t value) {
    char *end = line->heading + length;
    if (!line->is_heading || shape->rows * shape->columns == 1)
        return length;
    return length + (size_t)(shape->columns == 1
                                 ? sprintf(end, "[%zu]", value)
                                 : sprintf(end, "[%zu][%zu]", value / shape->columns,
                                           value % shape->columns));
}

static void print_cell(row *line, size_t length, const char *value, lodge_kind kind, size_t size) {
    if (line->has_cells)
        putchar(',');
    line->has_cells = true;
    line->heading[length] = '\0';
    if (line->is_heading)
        print_csv_text(line->heading);
    else
        print_value(value, kind, size);
}

/* The one field of a quantity or an array needs no name of its own. */
static bool is_wrapper(const lodge_field *field) {
    return field->kind == LODGE_KIND_QUANTITY ||
           (field->field_count == 1 && strcmp(field->fields->name, "values") == 0);
}

/* The field starts `offset` bytes into `item`, which is null for the headings. */
static void print_field(row *line, size_t length, const lodge_field *field, const char *item,
                        size_t offset) {
    for (size_t value = 0; value < field->rows * field->columns; ++value, offset += field->size) {
        const size_t named = add_subscript(line, length, field, value), half = field->size / 2;
        const char *bytes = item ? item + offset : NULL;
        if (field->kind == LODGE_KIND_RANGE) {
            print_cell(line, add_name(line, named, "first"), bytes, LODGE_KIND_ID, half);
            print_cell(line, add_name(line, named, "count"), item ? bytes + half : NULL,
                       LODGE_KIND_UNSIGNED, half);
        } else if (!field->field_count) {
            print_cell(line, named, bytes, field->kind, field->size);
        }
        for (size_t index = 0; index < field->field_count; ++index) {
            const lodge_field *inner = &field->fields[index];
            print_field(line, is_wrapper(field) ? named : add_name(line, named, inner->name), inner,
                        item, offset + inner->offset);
        }
    }
}

static void print_item(row *line, const lodge_member *member, size_t index, bool is_alone) {
    const lodge_entry *entry = member->entry;
    const lodge_field *element = entry->element, *shape = entry->field;
    const bool has_own_headings = is_alone && element->field_count && !is_wrapper(element) &&
                                  element->rows * element->columns * entry->planes == 1;
    const char *dot = strrchr(entry->path, '.');
    const size_t length = has_own_headings ? 0 : add_name(line, 0, dot ? dot + 1 : entry->path);
    for (size_t value = 0; value < entry->planes; ++value) {
        const size_t plane = value % shape->columns * shape->rows + value / shape->columns;
        print_field(line, entry->planes > 1 ? add_subscript(line, length, shape, value) : length,
                    element, line->is_heading ? NULL : member->extent.data,
                    (plane * member->stride + index) * entry->item_size);
    }
}

static void print_row(row *line, const lodge_member *first, size_t count, size_t index) {
    line->has_cells = false;
    for (size_t column = 0; column < count; ++column)
        print_item(line, first + column, index, !first->entry->is_column);
    putchar('\n');
}

static size_t count_cells(const lodge_field *field) {
    size_t cells = field->kind == LODGE_KIND_RANGE ? 2 : !field->field_count;
    for (size_t index = 0; index < field->field_count; ++index)
        cells += count_cells(&field->fields[index]);
    return cells * field->rows * field->columns;
}

static lodge_status check_request(const lodge_member *member, size_t first, size_t end) {
    const lodge_entry *entry = member->entry;
    if (entry->field->kind == LODGE_KIND_GROUP)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s is a group: name a collection in it",
                          entry->path);
    if (first > end || end > member->extent.size)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s has %zu items, so the range is out of bounds",
                          entry->path, member->extent.size);
    if (count_cells(entry->field) > MAX_COLUMNS)
        return lodge_fail(LODGE_ERROR_LIMIT, "%s: %zu columns is past the limit of %d", entry->path,
                          count_cells(entry->field), MAX_COLUMNS);
    return lodge_ok();
}

lodge_status print_csv(const lodge_member *root, const char *path, size_t first, size_t end) {
    const size_t number = lodge_schema_find(lodge_store_describe(root).schema, path);
    if (number == SIZE_MAX && strcmp(path, root->entry->path) != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "no collection is named %s; `lodge inspect` lists them", path);
    const lodge_member *member = number == SIZE_MAX ? root : root + number;
    end = end == SIZE_MAX ? member->extent.size : end;
    LODGE_TRY(check_request(member, first, end));

    /* A structure of arrays is shown as the records that it stands for. */
    const size_t count = member->entry->element ? 1 : member->entry->field->field_count;
    member += !member->entry->element;
    row line = {.is_heading = true};
    print_row(&line, member, count, 0);
    line.is_heading = false;
    for (size_t index = first; index < end && !ferror(stdout); ++index)
        print_row(&line, member, count, index);
    return lodge_ok();
}
