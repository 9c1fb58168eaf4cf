/* Grids, curves and fields: what each demands of a table, and adding one. */
#include "table.h"

/* ---- Demands ---- */

static lodge_status check_positive(double number, const char *noun, size_t position) {
    if (number > 0 && isfinite(number))
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_CONTENTS,
                      "%s %zu (%g) is not positive and finite, so it has no logarithm", noun,
                      position, number);
}

static bool has_log_values(const table_record *table) {
    return table->form.law == LODGE_LAW_LOG_Y || table->form.law == LODGE_LAW_LOG_LOG;
}

static bool is_bare_grid(const table_record *table) { return table->form.width == 0; }

static lodge_status check_options(unsigned law, unsigned outside, size_t width) {
    if (law < LODGE_LAW_HISTOGRAM || law > LODGE_LAW_LOG_LOG)
        return lodge_fail(LODGE_ERROR_CONTENTS, "%u is not a law", law);
    if (outside > LODGE_OUTSIDE_VALUE)
        return lodge_fail(LODGE_ERROR_CONTENTS, "%u is not a rule for outside", outside);
    if (width > UINT16_MAX)
        return lodge_fail(LODGE_ERROR_LIMIT, "a point has at most %d values", UINT16_MAX);
    return lodge_ok();
}

static lodge_status grid_demands(const table_record *table, numbers points, numbers values) {
    (void)points, (void)values;
    if (table->form.width != 0 || table->form.law != LODGE_LAW_LINEAR)
        return lodge_fail(LODGE_ERROR_CONTENTS, "a grid has no width and no law");
    return check_options(table->form.law, table->form.outside, 0);
}

static lodge_status curve_demands(const table_record *table, numbers points, numbers values) {
    const unsigned law = table->form.law;
    if (table->form.width == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "it has no values");
    if (law == LODGE_LAW_LOG_X || law == LODGE_LAW_LOG_LOG)
        LODGE_TRY(check_positive(number_at(points, 0), "point", 0));
    const size_t logarithms = has_log_values(table) ? table_value_count(table) : 0;
    for (size_t value = 0; value < logarithms; ++value)
        LODGE_TRY(
            check_positive(number_at(values, table_value_offset(table, value)), "value", value));
    return check_options(law, table->form.outside, table->form.width);
}

static lodge_status check_axes(size_t axes) {
    if (axes < 2 || axes > LODGE_LOOKUP_MAX_AXES_)
        return lodge_fail(LODGE_ERROR_CONTENTS, "a field has 2 to 4 axes, not %zu", axes);
    return lodge_ok();
}

static lodge_status field_demands(const table_record *table, numbers points, numbers values) {
    LODGE_TRY(check_axes(table_axes(table)));
    if (table->form.law != LODGE_LAW_LINEAR)
        return lodge_fail(LODGE_ERROR_CONTENTS, "a field is linear, and takes no other law");
    return curve_demands(table, points, values);
}

lodge_status lodge_lookup_check_grids_(const lodge_member *group) {
    LODGE_TRY(table_check_all(group, 1, grid_demands));
    const lodge_lookup_curve *records = group[TABLES].extent.data;
    const uint32_t *shortcuts = group[SHORTCUTS].extent.data;
    for (size_t each = 0; each < group[TABLES].extent.size; ++each)
        if (each >= group[SHORTCUTS].extent.size ||
            shortcuts[each] != grid_shortcut(&records[each].grid))
            return table_blame(
                group, each,
                lodge_fail(LODGE_ERROR_CONTENTS, "its shortcut does not match its points"));
    return lodge_ok();
}
lodge_status lodge_lookup_check_curves_(const lodge_member *group) {
    return table_check_all(group, 0, curve_demands);
}
lodge_status lodge_lookup_check_fields_(const lodge_member *group) {
    return table_check_all(group, 1, field_demands);
}

/* ---- Adding ---- */

struct request {
    const lodge_axis *axes;
    size_t axis_count;
    numbers values;
    const lodge_table_options *options;
    size_t default_width;
    table_demands demands;
};

/* A table that is not yet in a group. It has its own copy of all the input, which may itself lie in
 * a pool that is about to move. */
struct draft {
    table_record record;
    struct grid_draft grids[LODGE_LOOKUP_MAX_AXES_];
    void *values;
};

static lodge_status draft_form(lodge_lookup_form *form, const lodge_member *group,
                               const struct request *request) {
    const lodge_table_options options =
        request->options ? *request->options : (lodge_table_options){0};
    const lodge_law law = options.law == LODGE_LAW_DEFAULT ? LODGE_LAW_LINEAR : options.law;
    const size_t width = options.width ? options.width : request->default_width;
    LODGE_TRY(check_options(law, options.outside, width));
    *form = (lodge_lookup_form){0, (uint16_t)width, (uint8_t)law, (uint8_t)options.outside, 0};
    if (options.outside != LODGE_OUTSIDE_VALUE)
        return options.outside_value == 0
                   ? lodge_ok()
                   : lodge_fail(LODGE_ERROR_ARGUMENT, "an outside_value needs LODGE_OUTSIDE_VALUE");
    form->outside_value = options.outside_value;
    double rounded;
    return numbers_convert(&rounded, group[REALS].entry->item_size,
                           (numbers){&options.outside_value, sizeof(double), 1}, 1,
                           "outside value");
}

static lodge_status draft_grids(struct draft *draft, const lodge_member *group,
                                const struct request *request) {
    for (size_t axis = 0; axis < request->axis_count; ++axis) {
        const lodge_status status =
            grid_draft_points(&draft->grids[axis], group, request->axes[axis]);
        if (status.code != LODGE_OK)
            return request->axis_count == 1
                       ? status
                       : lodge_fail(status.code, "axis %zu: %s", axis, status.message);
        grid_draft_index(&draft->grids[axis],
                         is_bare_grid(&draft->record) ? INDEX_FOR_BARE_GRID : INDEX_FOR_TABLE);
        draft->record.grids[axis] = draft->grids[axis].record;
    }
    return lodge_ok();
}

static lodge_status draft_values(struct draft *draft, const lodge_member *group, numbers values) {
    const size_t count = table_value_count(&draft->record),
                 real_size = group[REALS].entry->item_size;
    if (count == 0 || !values.item_size)
        return lodge_ok();
    LODGE_TRY(pool_check_limit(&group[REALS], count));
    draft->values = calloc(count, real_size);
    if (!draft->values)
        return lodge_out_of_host_memory("its values");
    return numbers_convert(draft->values, real_size, values, count, "value");
}

/* Writes `count` values to a table's place in its pool, from value number `first` on. `reals` is
 * where that one goes. */
static void scatter(void *reals, const table_record *table, size_t first, numbers values,
                    size_t count) {
    const size_t width = table->form.width,
                 gap = lodge_lookup_pitch_(table->form, table->grids) - width;
    for (size_t value = 0, position = 0, part = count ? first % width : 0; value < count; ++value) {
        number_set(reals, values.item_size, position++, number_at(values, value));
        if (++part == width) {
            part = 0;
            position += gap;
        }
    }
}

static lodge_status store(uint32_t *table, struct draft *draft, lodge_member *group) {
    table_record *record = &draft->record;
    lodge_member *reals = &group[REALS];
    const size_t axes = table_axes(record), value_count = table_value_count(record);
    size_t most_reals = value_count + 1;
    for (size_t axis = 0; axis < axes; ++axis)
        most_reals += record->grids[axis].points.count;
    LODGE_TRY(pool_make_room(reals, most_reals));
    LODGE_TRY(pool_make_room(&group[TABLES], 1));
    if (is_bare_grid(record))
        LODGE_TRY(pool_make_room(&group[SHORTCUTS], 1));

    bool is_new = false;
    for (size_t axis = 0; axis < axes; ++axis) {
        LODGE_TRY(
            grid_store(&is_new, &draft->grids[axis], group, axes == 1 ? record->form.width : 0));
        record->grids[axis] = draft->grids[axis].record;
    }
    lodge_bounds stored;
    if (is_bare_grid(record)) {
        stored = lodge_member_append_unique(&group[TABLES], record, 1);
        const uint32_t shortcut = grid_shortcut(record->grids);
        if (group[SHORTCUTS].extent.size < group[TABLES].extent.size)
            (void)lodge_member_append(&group[SHORTCUTS], &shortcut, 1);
    } else {
        record->form.first_value = axes == 1 && is_new
                                       ? record->grids->points.first + 1
                                       : (uint32_t)lodge_member_extend(reals, value_count).first;
        const size_t real_size = reals->entry->item_size;
        scatter((char *)reals->extent.data + record->form.first_value * real_size, record, 0,
                (numbers){draft->values, real_size, 1}, value_count);
        stored = lodge_member_append(&group[TABLES], record, 1);
    }
    if (stored.count == 0)
        return lodge_out_of_host_memory("its record");
    *table = (uint32_t)stored.first;
    return lodge_ok();
}

static lodge_status draft_and_store(uint32_t *table, struct draft *draft, lodge_member *group,
                                    const struct request *request) {
    LODGE_TRY(draft_form(&draft->record.form, group, request));
    LODGE_TRY(draft_grids(draft, group, request));
    LODGE_TRY(draft_values(draft, group, request->values));
    const numbers values = {draft->values, group[REALS].entry->item_size, 1};
    LODGE_TRY(request->demands(&draft->record, grid_draft_numbers(draft->grids), values));
    return store(table, draft, group);
}

static lodge_status add(uint32_t *table, lodge_member *group, struct request request) {
    LODGE_TRY(table_begin(table, group));
    struct draft draft = {0};
    const lodge_status status = draft_and_store(table, &draft, group, &request);
    for (size_t axis = 0; axis < request.axis_count; ++axis)
        grid_draft_free(&draft.grids[axis]);
    free(draft.values);
    return table_blame_call(group, group[TABLES].extent.size, status);
}

lodge_status lodge_add_grid_(uint32_t *grid, lodge_member *group, lodge_axis axis,
                             const lodge_table_options *options) {
    return add(grid, group, (struct request){&axis, 1, {0}, options, 0, grid_demands});
}

lodge_status lodge_add_curve_(uint32_t *curve, lodge_member *group, lodge_axis axis,
                              lodge_lookup_numbers_ values, const lodge_table_options *options) {
    return add(curve, group,
               (struct request){&axis, 1, numbers_given(values), options, 1, curve_demands});
}

lodge_status lodge_add_field_(uint32_t *field, lodge_member *group, const lodge_axis *axes,
                              size_t axis_count, lodge_lookup_numbers_ values,
                              const lodge_table_options *options) {
    LODGE_TRY(table_begin(field, group));
    const lodge_status status = check_axes(axes ? axis_count : 0);
    if (status.code != LODGE_OK)
        return table_blame_call(group, group[TABLES].extent.size, status);
    return add(
        field, group,
        (struct request){axes, axis_count, numbers_given(values), options, 1, field_demands});
}

/* ---- Editing ---- */

/* The caller frees `*rounded`, even after a failure. */
static lodge_status edit(void **rounded, lodge_member *reals, const table_record *table,
                         lodge_bounds which, numbers values) {
    const size_t total = table_value_count(table), real_size = reals->entry->item_size;
    if (which.first > total || which.count > total - which.first)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%zu values from %zu exceed its %zu", which.count,
                          which.first, total);
    if (which.count == 0)
        return lodge_ok();
    *rounded = calloc(which.count, real_size);
    if (!*rounded)
        return lodge_out_of_host_memory("its values");
    LODGE_TRY(numbers_convert(*rounded, real_size, values, which.count, "value"));
    values = (numbers){*rounded, real_size, 1};
    for (size_t value = 0; has_log_values(table) && value < which.count; ++value)
        LODGE_TRY(check_positive(number_at(values, value), "value", value));

    const size_t first = table_value_offset(table, which.first);
    const size_t last = table_value_offset(table, which.first + which.count - 1);
    lodge_extent span;
    LODGE_TRY(lodge_member_edit(&span, reals,
                                (lodge_bounds){table->form.first_value + first, last - first + 1}));
    scatter(span.data, table, which.first, values, which.count);
    return lodge_ok();
}

lodge_status lodge_edit_values_(lodge_member *group, uint32_t table, size_t first,
                                lodge_lookup_numbers_ values, size_t count) {
    table_record record = {0};
    LODGE_TRY(table_to_edit(&record, group, table));
    void *rounded = NULL;
    const lodge_status status =
        edit(&rounded, &group[REALS], &record, (lodge_bounds){first, count}, numbers_given(values));
    free(rounded);
    return table_blame_call(group, table, status);
}
