/* Piecewise distributions, stored as lodge_draw_ reads them. Each has its own points and room for
 * an index, so that new densities fit where the old ones were. */
#include "table.h"

/* The reals in a row, of which there is one for each point. */
enum {
    LEVEL,
    PLACE,
    SHARE,
    ROW
};

static numbers column(const void *rows, size_t real_size, size_t which) {
    return (numbers){(const char *)rows + which * real_size, real_size, ROW};
}

/* ---- The rule ---- */

static lodge_status check_rows(const void *rows, size_t real_size, size_t count) {
    const numbers levels = column(rows, real_size, LEVEL), places = column(rows, real_size, PLACE);
    if (number_at(levels, 0) != 0 || number_at(levels, count - 1) != 1)
        return lodge_fail(LODGE_ERROR_CONTENTS, "its CDF does not run from 0 to 1");
    for (size_t bin = 0; bin + 1 < count; ++bin) {
        const double width = number_at(places, bin + 1) - number_at(places, bin);
        const double share = number_at(column(rows, real_size, SHARE), bin);
        if (!(width >= 0 && width <= number_limit(real_size) && share >= 0 && share <= 1))
            return lodge_fail(LODGE_ERROR_CONTENTS, "bin %zu has no finite width or no sound slope",
                              bin);
    }
    return lodge_ok();
}

static bool is_law(unsigned law) { return law == LODGE_LAW_HISTOGRAM || law == LODGE_LAW_LINEAR; }

static lodge_status distribution_demands(const table_record *table, numbers levels,
                                         numbers values) {
    (void)values;
    if (table->form.first_value != table->grids->points.first + PLACE || !is_law(table->form.law))
        return lodge_fail(LODGE_ERROR_CONTENTS, "its record is not a distribution's");
    return check_rows(levels.data, levels.item_size, table->grids->points.count);
}

lodge_status lodge_lookup_check_distributions_(const lodge_member *group) {
    return table_check_all(group, ROW, distribution_demands);
}

/* ---- From densities to a CDF ---- */

struct draft {
    lodge_law law;
    struct grid_draft grid; /* its points are first the caller's, and then the CDF */
    void *rows;
};

/* The densities at both ends of a bin, added. A long double cannot overflow from doubles. */
static long double both_ends(const struct draft *draft, numbers densities, size_t bin) {
    return (long double)number_at(densities, bin) +
           number_at(densities, bin + (draft->law == LODGE_LAW_LINEAR));
}

static long double weight_of(const struct draft *draft, numbers densities, size_t bin) {
    const numbers places = column(draft->rows, draft->grid.real_size, PLACE);
    return ((long double)number_at(places, bin + 1) - number_at(places, bin)) *
           both_ends(draft, densities, bin);
}

static lodge_status integrate(struct draft *draft, numbers places, numbers densities) {
    const size_t count = draft->grid.record.points.count, real_size = draft->grid.real_size;
    LODGE_TRY(numbers_check_weights(densities, draft->law == LODGE_LAW_LINEAR ? count : count - 1));
    draft->rows = calloc(count, ROW * real_size);
    if (!draft->rows)
        return lodge_out_of_host_memory("its CDF");
    for (size_t point = 0; point < count; ++point)
        number_set(draft->rows, real_size, ROW * point + PLACE, number_at(places, point));

    long double total = 0, sum = 0;
    for (size_t bin = 0; bin + 1 < count; ++bin)
        total += weight_of(draft, densities, bin);
    if (total == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "its weights add up to 0");
    number_set(draft->grid.points, real_size, 0, 0);
    for (size_t bin = 0; bin + 1 < count; ++bin) {
        const long double ends = both_ends(draft, densities, bin);
        sum += weight_of(draft, densities, bin);
        number_set(draft->grid.points, real_size, bin + 1, (double)(sum / total));
        number_set(draft->rows, real_size, ROW * (bin + 1) + LEVEL, (double)(sum / total));
        number_set(draft->rows, real_size, ROW * bin + SHARE,
                   ends > 0 ? (double)(number_at(densities, bin) / ends) : 0);
    }
    grid_draft_index(&draft->grid, INDEX_FOR_DRAWS);
    return check_rows(draft->rows, real_size, count);
}

static lodge_lookup_curve record_of(const struct draft *draft, size_t first_real,
                                    size_t first_bucket) {
    lodge_lookup_curve record = {
        {.first_value = (uint32_t)first_real + PLACE, .width = ROW - 1, .law = (uint8_t)draft->law},
        draft->grid.record};
    record.grid.points.first = (uint32_t)first_real;
    record.grid.first_bucket = (uint32_t)first_bucket;
    record.grid.stride = ROW;
    return record;
}

static lodge_status finish(struct draft *draft, lodge_status status) {
    grid_draft_free(&draft->grid);
    free(draft->rows);
    return status;
}

/* ---- Adding ---- */

static lodge_status add(struct draft *draft, lodge_member *group, lodge_axis axis,
                        numbers densities) {
    if (!is_law(draft->law))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a distribution's law is histogram or linear");
    LODGE_TRY(grid_draft_points(&draft->grid, group, axis));
    LODGE_TRY(integrate(draft, grid_draft_numbers(&draft->grid), densities));
    LODGE_TRY(pool_make_room(&group[TABLES], 1));
    LODGE_TRY(pool_make_room(&group[REALS], ROW * axis.count));
    LODGE_TRY(pool_make_room(&group[INDEXES], axis.count));
    const lodge_lookup_curve record =
        record_of(draft, lodge_member_append(&group[REALS], draft->rows, ROW * axis.count).first,
                  lodge_member_append(&group[INDEXES], draft->grid.index, axis.count).first);
    (void)lodge_member_append(&group[TABLES], &record, 1);
    return lodge_ok();
}

lodge_status lodge_add_distribution_(uint32_t *distribution, lodge_member *group, lodge_axis axis,
                                     lodge_lookup_numbers_ densities, lodge_law law) {
    LODGE_TRY(table_begin(distribution, group));
    struct draft draft = {.law = law == LODGE_LAW_DEFAULT ? LODGE_LAW_LINEAR : law};
    return table_end(distribution, group,
                     finish(&draft, add(&draft, group, axis, numbers_given(densities))));
}

/* ---- Editing ---- */

static lodge_status reweigh(struct draft *draft, lodge_member *group, uint32_t distribution,
                            lodge_lookup_grid old, numbers densities) {
    const size_t count = old.points.count, real_size = group[REALS].entry->item_size;
    lodge_extent record, rows, index;
    LODGE_TRY(lodge_member_edit(&record, &group[TABLES], (lodge_bounds){distribution, 1}));
    LODGE_TRY(
        lodge_member_edit(&rows, &group[REALS], (lodge_bounds){old.points.first, ROW * count}));
    LODGE_TRY(lodge_member_edit(&index, &group[INDEXES], (lodge_bounds){old.first_bucket, count}));
    LODGE_TRY(grid_draft_points(&draft->grid, group, lodge_uniform_points(0, 1, count)));
    LODGE_TRY(integrate(draft, column(rows.data, real_size, PLACE), densities));
    *(lodge_lookup_curve *)record.data = record_of(draft, old.points.first, old.first_bucket);
    memcpy(rows.data, draft->rows, ROW * count * real_size);
    memcpy(index.data, draft->grid.index, count * sizeof(uint32_t));
    return lodge_ok();
}

lodge_status lodge_reweigh_distribution_(lodge_member *group, uint32_t distribution,
                                         lodge_lookup_numbers_ densities) {
    lodge_lookup_curve old;
    LODGE_TRY(table_to_edit(&old, group, distribution));
    struct draft draft = {.law = (lodge_law)old.form.law};
    return table_blame_call(
        group, distribution,
        finish(&draft, reweigh(&draft, group, distribution, old.grid, numbers_given(densities))));
}
