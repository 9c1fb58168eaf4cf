/* Checking the stored tables of a group, so that no search can leave its pools. */
#include "table.h"

/* How far the tables so far reach into the pools, and their distinct grids in order of position. */
struct progress {
    size_t points_end, values_end;
    lodge_lookup_grid *grids;
    size_t grid_count;
};

static int by_first_point(const void *left, const void *right) {
    const uint32_t one = ((const lodge_lookup_grid *)left)->first_point;
    const uint32_t other = ((const lodge_lookup_grid *)right)->first_point;
    return (one > other) - (one < other);
}

static bool are_equal(const lodge_lookup_grid *left, const lodge_lookup_grid *right) {
    return left->count == right->count && left->first_bucket == right->first_bucket &&
           left->scale == right->scale && left->origin == right->origin &&
           left->base == right->base;
}

/* A grid that many tables share is checked once. */
static lodge_status check_grid(struct progress *progress, const lodge_member *group,
                               const lodge_lookup_grid *grid) {
    const lodge_lookup_grid *known =
        bsearch(grid, progress->grids, progress->grid_count, sizeof *grid, by_first_point);
    if (known && are_equal(known, grid))
        return lodge_ok();
    LODGE_TRY(pool_claim(&progress->points_end, &group[POINTS], grid->first_point, grid->count));
    progress->grids[progress->grid_count++] = *grid;
    return grid_check(group, grid);
}

static lodge_status check_table(struct progress *progress, const lodge_member *group,
                                const table_record *table, table_demands demands) {
    const size_t axes = table_axes(table);
    for (size_t axis = 0; axis < LODGE_LOOKUP_MAX_AXES_; ++axis) {
        if (axis < axes)
            LODGE_TRY(check_grid(progress, group, &table->grids[axis]));
        else if (axis == 0 || table->grids[axis].count)
            return lodge_fail(LODGE_ERROR_CONTENTS, "axis %zu has no points", axes);
    }
    LODGE_TRY(pool_claim(&progress->values_end, &group[VALUES], table->form.first_value,
                         table_value_count(table)));
    return demands(table, pool_numbers(&group[POINTS], table->grids[0].first_point),
                   pool_numbers(&group[VALUES], table->form.first_value));
}

lodge_status table_check_all(const lodge_member *group, table_demands demands) {
    const lodge_member *tables = &group[TABLES];
    const size_t record_size = tables->entry->item_size;
    /* The grids take no more room here than in the records. */
    struct progress progress = {.grids = malloc(tables->extent.size * record_size + 1)};
    if (!progress.grids)
        return lodge_out_of_host_memory("checking its grids");
    lodge_status status = lodge_ok();
    for (size_t each = 0; each < tables->extent.size && status.code == LODGE_OK; ++each) {
        table_record table = {0};
        memcpy(&table, (const char *)tables->extent.data + each * record_size, record_size);
        status = table_blame(group, each, check_table(&progress, group, &table, demands));
    }
    free(progress.grids);
    return status;
}
