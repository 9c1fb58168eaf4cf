/* `lodge dump`: a row for each item, and a column for each number or string in it. One walk prints
 * both the headings and the rows, so the two cannot disagree. */
#include "command.h"

enum {
    MAX_COLUMNS = 1 << 20,
    MAX_HEADING = (LODGE_MAX_DEPTH + 3) * (LODGE_MAX_NAME + 128)
};

typedef struct row {
    const lodge_member *root;
    bool is_heading, has_cells;
    char heading[MAX_HEADING];
} row;

/* These two add to the heading's first `length` bytes, and give its new length. */
static size_t add_name(row *line, size_t length, const char *name) {
    if (!line->is_heading)
        return 0;
    return length + (size_t)sprintf(line->heading + length, "%s%s", length ? "." : "", name);
}

/* How an array is cut into cells. The last dimension of characters makes one string. */
typedef struct layout {
    size_t rank, lengths[LODGE_MAX_RANK], cells, cell_bytes;
} layout;

static layout layout_of(const lodge_field *array) {
    layout cut = {.cells = values_of(array), .cell_bytes = array->size};
    cut.rank = cut.cells > 1 ? lodge_field_shape(cut.lengths, array) : 0;
    if (cut.rank && meaning_of(array) == LODGE_MEANS_CHAR) {
        cut.cell_bytes = cut.lengths[--cut.rank];
        cut.cells /= cut.cell_bytes;
    }
    return cut;
}

static size_t add_subscripts(row *line, size_t length, const layout *cut, size_t cell) {
    for (size_t axis = 0, under = cut->cells; line->is_heading && axis < cut->rank; ++axis) {
        under /= cut->lengths[axis];
        length +=
            (size_t)sprintf(line->heading + length, "[%zu]", cell / under % cut->lengths[axis]);
    }
    return length;
}

/* Gives whether the cell still needs its value. */
static bool start_cell(row *line, size_t length) {
    if (line->has_cells)
        putchar(',');
    line->has_cells = true;
    line->heading[length] = '\0';
    if (line->is_heading)
        print_csv_text(line->heading);
    return !line->is_heading;
}

static bool is_pair(const lodge_field *field) {
    return field->kind == LODGE_KIND_RANGE || meaning_of(field) == LODGE_MEANS_COMPLEX;
}

static void print_leaf(row *line, size_t length, const lodge_field *field, const char *value,
                       size_t bytes) {
    const lodge_member *text = text_behind(line->root, field);
    const bool is_range = field->kind == LODGE_KIND_RANGE;
    if (!text && is_pair(field)) {
        const lodge_kind kind = is_range ? LODGE_KIND_UNSIGNED : LODGE_KIND_FLOAT;
        if (start_cell(line, add_name(line, length, is_range ? "first" : "real")))
            print_value(value, kind, bytes / 2);
        if (start_cell(line, add_name(line, length, is_range ? "count" : "imag")))
            print_value(value + bytes / 2, kind, bytes / 2);
    } else if (start_cell(line, length)) {
        if (text)
            print_csv_string(string_in(text, field, value));
        else if (meaning_of(field) == LODGE_MEANS_CHAR)
            print_csv_string(string_of_characters(value, bytes));
        else
            print_field_value(field, value);
    }
}

/* The one field of a quantity or an array needs no name of its own. */
static bool is_nameless(const lodge_field *field) {
    return field->kind == LODGE_KIND_QUANTITY || is_wrapper(field);
}

/* The field starts `offset` bytes into `item`, which is null for the headings. */
static void print_field(row *line, size_t length, const lodge_field *field, const char *item,
                        size_t offset) {
    const layout cut = layout_of(field);
    for (size_t cell = 0; cell < cut.cells; ++cell, offset += cut.cell_bytes) {
        const size_t named = add_subscripts(line, length, &cut, cell);
        if (!field->field_count)
            print_leaf(line, named, field, item ? item + offset : NULL, cut.cell_bytes);
        for (size_t index = 0; index < field->field_count; ++index) {
            const lodge_field *inner = &field->fields[index];
            print_field(line, is_nameless(field) ? named : add_name(line, named, inner->name),
                        inner, item, offset + inner->offset);
        }
    }
}

static void print_item(row *line, const lodge_member *member, size_t index, bool is_alone) {
    const lodge_entry *entry = member->entry;
    const lodge_field *element = entry->element, *shape = entry->field;
    const bool has_own_headings = is_alone && element->field_count && !is_nameless(element) &&
                                  element->rows * element->columns * entry->planes == 1;
    const char *dot = strrchr(entry->path, '.');
    const size_t length = has_own_headings ? 0 : add_name(line, 0, dot ? dot + 1 : entry->path);
    const layout planes = layout_of(shape);
    for (size_t value = 0; value < entry->planes; ++value) {
        const size_t plane = value % shape->columns * shape->rows + value / shape->columns;
        print_field(line, entry->planes > 1 ? add_subscripts(line, length, &planes, value) : length,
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
    size_t cells = is_pair(field) ? 2 : !field->field_count;
    for (size_t index = 0; index < field->field_count; ++index)
        cells += count_cells(&field->fields[index]);
    return cells * layout_of(field).cells;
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
    row line = {.root = root, .is_heading = true};
    print_row(&line, member, count, 0);
    line.is_heading = false;
    for (size_t index = first; index < end && !ferror(stdout); ++index)
        print_row(&line, member, count, index);
    return lodge_ok();
}
