/* Piecewise distributions, stored as lodge_draw_ reads them. Each has its own points and room for
 * an index, so that new densities fit where the old ones were. */
#include "table.h"

enum {
    PLACE,
    SHARE,
    WIDTH
};

/* ---- The rule ---- */

static lodge_status distribution_demands(const table_record *table, numbers levels,
                                         numbers values) {
    const size_t count = table->grids[0].count;
    const unsigned law = table->form.law;
    if (table->form.width != WIDTH || (law != LODGE_LAW_HISTOGRAM && law != LODGE_LAW_LINEAR) ||
        number_at(levels, 0) != 0 || number_at(levels, count - 1) != 1)
        return lodge_fail(LODGE_ERROR_CONTENTS, "it is not a CDF that runs from 0 to 1");
    const double largest = values.item_size == sizeof(float) ? FLT_MAX : DBL_MAX;
    for (size_t bin = 0; bin + 1 < count; ++bin) {
        const double width =
            number_at(values, WIDTH * (bin + 1) + PLACE) - number_at(values, WIDTH * bin + PLACE);
        const double share = number_at(values, WIDTH * bin + SHARE);
        if (!(width >= 0 && width <= largest && share >= 0 && share <= 1))
            return lodge_fail(LODGE_ERROR_CONTENTS, "bin %zu has no finite width or no sound slope",
                              bin);
    }
    return lodge_ok();
}

lodge_status lodge_lookup_check_distributions_(const lodge_member *group) {
    return table_check_all(group, distribution_demands);
}

/* ---- From densities to a CDF ---- */

struct draft {
    table_record record;
    struct grid_draft grid; /* its points are first the caller's, and then the CDF */
    void *values;
};

/* The densities at both ends of a bin, added. A long double cannot overflow from doubles. */
static long double both_ends(numbers densities, size_t bin, unsigned law) {
    return (long double)number_at(densities, bin) +
           number_at(densities, bin + (law == LODGE_LAW_LINEAR));
}

static long double weight_of(numbers values, numbers densities, size_t bin, unsigned law) {
    const long double high = number_at(values, WIDTH * (bin + 1) + PLACE);
    return (high - number_at(values, WIDTH * bin + PLACE)) * both_ends(densities, bin, law);
}

static lodge_status integrate(struct draft *draft, numbers densities) {
    const size_t count = draft->grid.record.count, real_size = draft->grid.real_size;
    const unsigned law = draft->record.form.law;
    LODGE_TRY(numbers_check_weights(densities, law == LODGE_LAW_LINEAR ? count : count - 1));
    draft->values = calloc(count, WIDTH * real_size);
    if (!draft->values)
        return lodge_out_of_host_memory("its values");
    const numbers values = {draft->values, real_size}, points = {draft->grid.points, real_size};
    for (size_t point = 0; point < count; ++point)
        number_set(draft->values, real_size, WIDTH * point + PLACE, number_at(points, point));

    long double total = 0, sum = 0;
    for (size_t bin = 0; bin + 1 < count; ++bin)
        total += weight_of(values, densities, bin, law);
    if (total == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "its weights add up to 0");
    number_set(draft->grid.points, real_size, 0, 0);
    for (size_t bin = 0; bin + 1 < count; ++bin) {
        const long double ends = both_ends(densities, bin, law);
        sum += weight_of(values, densities, bin, law);
        number_set(draft->grid.points, real_size, bin + 1, (double)(sum / total));
        number_set(draft->values, real_size, WIDTH * bin + SHARE,
                   ends > 0 ? (double)(number_at(densities, bin) / ends) : 0);
    }
    grid_draft_index(&draft->grid);
    draft->record.grids[0] = draft->grid.record;
    return distribution_demands(&draft->record, points, values);
}

static lodge_status finish(struct draft *draft, lodge_status status) {
    grid_draft_free(&draft->grid);
    free(draft->values);
    return status;
}

/* ---- Adding ---- */

static lodge_status add(struct draft *draft, lodge_member *group, lodge_axis axis,
                        numbers densities, lodge_law law) {
    law = law == LODGE_LAW_DEFAULT ? LODGE_LAW_LINEAR : law;
    if (law != LODGE_LAW_HISTOGRAM && law != LODGE_LAW_LINEAR)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a distribution's law is histogram or linear");
    draft->record.form = (lodge_lookup_form){.width = WIDTH, .law = (uint8_t)law};
    LODGE_TRY(grid_draft_points(&draft->grid, group, axis));
    LODGE_TRY(integrate(draft, densities));

    const size_t count = axis.count;
    LODGE_TRY(pool_make_room(&group[TABLES], 1));
    LODGE_TRY(pool_make_room(&group[POINTS], count));
    LODGE_TRY(pool_make_room(&group[INDEXES], count));
    LODGE_TRY(pool_make_room(&group[VALUES], WIDTH * count));
    lodge_lookup_grid *grid = &draft->record.grids[0];
    grid->first_point =
        (uint32_t)lodge_member_append(&group[POINTS], draft->grid.points, count).first;
    grid->first_bucket =
        (uint32_t)lodge_member_append(&group[INDEXES], draft->grid.index, count).first;
    draft->record.form.first_value =
        (uint32_t)lodge_member_append(&group[VALUES], draft->values, WIDTH * count).first;
    (void)lodge_member_append(&group[TABLES], &draft->record, 1);
    return lodge_ok();
}

lodge_status lodge_add_distribution_(uint32_t *distribution, lodge_member *group, lodge_axis axis,
                                     numbers densities, lodge_law law) {
    LODGE_TRY(table_begin(distribution, group));
    struct draft draft = {0};
    return table_end(distribution, group, finish(&draft, add(&draft, group, axis, densities, law)));
}

/* ---- Editing ---- */

static lodge_status reweigh(struct draft *draft, lodge_member *group, uint32_t distribution,
                            numbers densities) {
    const lodge_lookup_grid old = draft->record.grids[0];
    const size_t count = old.count, real_size = group[VALUES].entry->item_size;
    lodge_extent record, points, index, values;
    LODGE_TRY(lodge_member_edit(&record, &group[TABLES], (lodge_bounds){distribution, 1}));
    LODGE_TRY(lodge_member_edit(&points, &group[POINTS], (lodge_bounds){old.first_point, count}));
    LODGE_TRY(lodge_member_edit(&index, &group[INDEXES], (lodge_bounds){old.first_bucket, count}));
    LODGE_TRY(lodge_member_edit(&values, &group[VALUES],
                                (lodge_bounds){draft->record.form.first_value, WIDTH * count}));

    LODGE_TRY(grid_draft_points(&draft->grid, group, lodge_uniform_points(0, 0, count)));
    for (size_t point = 0; point < count; ++point)
        number_set(draft->grid.points, real_size, point,
                   number_at((numbers){values.data, real_size}, WIDTH * point + PLACE));
    LODGE_TRY(integrate(draft, densities));

    draft->record.grids[0].first_point = old.first_point;
    draft->record.grids[0].first_bucket = old.first_bucket;
    memcpy(record.data, &draft->record, sizeof(lodge_lookup_curve));
    memcpy(points.data, draft->grid.points, count * real_size);
    memcpy(index.data, draft->grid.index, count * sizeof(uint32_t));
    memcpy(values.data, draft->values, WIDTH * count * real_size);
    return lodge_ok();
}

lodge_status lodge_reweigh_distribution_(lodge_member *group, uint32_t distribution,
                                         numbers densities) {
    struct draft draft = {0};
    LODGE_TRY(table_to_edit(&draft.record, group, distribution));
    return table_blame_call(group, distribution,
                            finish(&draft, reweigh(&draft, group, distribution, densities)));
}
