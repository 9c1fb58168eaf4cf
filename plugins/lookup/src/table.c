/* Checking the stored tables of a group, so that no search can leave its pools. */
#include "table.h"

struct used_grid {
    lodge_lookup_grid grid;
    size_t table;
};
static_assert(sizeof(lodge_lookup_grid) == 6 * sizeof(uint32_t) + sizeof(double), "no padding");

struct checker {
    const lodge_member *group;
    size_t stride;
    table_demands demands;
    size_t claimed_values;
    struct used_grid *grids;
    size_t grid_count;
};

/* Whether a curve with its values beside its points is as the wide loads of a pair expect. */
static bool rows_are_sound(const table_record *table) {
    const lodge_lookup_grid *grid = table->grids;
    return grid->stride == table->form.width + 1U &&
           (grid->stride != 2 || grid->points.first % 2 == 0);
}

static lodge_status check_table(struct checker *checker, const table_record *table, size_t number) {
    const lodge_member *reals = &checker->group[REALS];
    const size_t axes = table_axes(table);
    for (size_t axis = 0; axis < LODGE_LOOKUP_MAX_AXES_; ++axis) {
        const lodge_lookup_grid *grid = &table->grids[axis];
        if (axis >= axes && (axis == 0 || grid->points.count))
            return lodge_fail(LODGE_ERROR_CONTENTS, "axis %zu has no points", axes);
        if (axis >= axes)
            continue;
        if (grid->stride == 0 || (checker->stride && grid->stride != checker->stride) ||
            !pool_holds(reals, grid->points.first, (size_t)grid->points.count * grid->stride))
            return lodge_fail(LODGE_ERROR_CONTENTS, "its points do not lie in the group's reals");
        checker->grids[checker->grid_count++] = (struct used_grid){*grid, number};
    }
    if (lodge_lookup_pitch_(table->form, table->grids) != table->form.width &&
        !rows_are_sound(table))
        return lodge_fail(LODGE_ERROR_CONTENTS, "its values do not fit between its points");
    LODGE_TRY(pool_claim(&checker->claimed_values, reals, table->form.first_value,
                         table_value_count(table)));
    return checker->demands(table,
                            pool_numbers(reals, table->grids->points.first, table->grids->stride),
                            pool_numbers(reals, table->form.first_value, 1));
}

static int compare_grids(const void *left, const void *right) {
    return memcmp(left, right, sizeof(lodge_lookup_grid));
}

static lodge_status check_each(struct checker *checker) {
    const lodge_member *group = checker->group;
    const size_t record_size = group[TABLES].entry->item_size;
    for (size_t each = 0; each < group[TABLES].extent.size; ++each) {
        table_record table = {0};
        memcpy(&table, (const char *)group[TABLES].extent.data + each * record_size, record_size);
        LODGE_TRY(table_blame(group, each, check_table(checker, &table, each)));
    }
    /* Sorting brings together the uses of a grid, which is then checked once. */
    qsort(checker->grids, checker->grid_count, sizeof *checker->grids, compare_grids);
    size_t claimed = 0;
    for (size_t each = 0; each < checker->grid_count; ++each) {
        const struct used_grid *used = &checker->grids[each];
        if (each > 0 && compare_grids(used - 1, used) == 0)
            continue;
        LODGE_TRY(table_blame(
            group, used->table,
            pool_claim(&claimed, &group[REALS], used->grid.points.first, used->grid.points.count)));
        LODGE_TRY(table_blame(group, used->table, grid_check(group, &used->grid)));
    }
    return lodge_ok();
}

lodge_status table_check_all(const lodge_member *group, size_t stride, table_demands demands) {
    const size_t most_axes = group[TABLES].entry->item_size / sizeof(lodge_lookup_grid);
    struct checker checker = {.group = group, .stride = stride, .demands = demands};
    checker.grids = calloc(group[TABLES].extent.size * most_axes + 1, sizeof *checker.grids);
    if (!checker.grids)
        return lodge_out_of_host_memory("checking its grids");
    const lodge_status status = check_each(&checker);
    free(checker.grids);
    return status;
}
