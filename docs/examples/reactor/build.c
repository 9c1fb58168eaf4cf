/* Builds the tables in place: every size is known beforehand, so sealing copies nothing. */
#include "reactor.h"

#include <lodge/arena/parallel.h>

enum {
    LEAST_BIN_COUNT = 10000,
    MOST_RUNS = 20,
    END = -1
};

/* Each material's nuclides, as the first and last of each run. The fuel of the large reactor goes
 * on through every further nuclide. */
#define WATER 24, 24, 41, 41, 4, 5
#define STEEL_AND_WATER WATER, 19, 22, 35, 39, 25, 25, 49, 51, 11, 14
static const int nuclide_runs[MATERIAL_COUNT][2 * MOST_RUNS] = {
    {58, 61, 40, 40, 42, 46, 1,  3,  7,  10, 29, 29, 57, 57, 47, 48, 0,
     0,  62, 62, 15, 15, 33, 34, 52, 56, 18, 18, 23, 23, 41, 41, END},
    {63, 67, END},
    {WATER, END},
    {WATER, END},
    {19, 22, 35, 39, 25, 25, 27, 32, 26, 26, 49, 51, 11, 14, 6, 6, 16, 17, END},
    {STEEL_AND_WATER, END},
    {STEEL_AND_WATER, END},
    {STEEL_AND_WATER, END},
    {STEEL_AND_WATER, END},
    {STEEL_AND_WATER, END},
    {WATER, 63, 67, END},
    {WATER, 63, 67, END},
};

static void add_components(Reactor_host_value tables, size_t first, size_t end, uint64_t *state) {
    for (size_t nuclide = first; nuclide < end; ++nuclide)
        lodge_push(tables.components, (Component){draw(state), lodge_id(Nuclides, nuclide)});
}

static void add_materials(Reactor_host_value tables, size_t nuclide_count) {
    uint64_t state = 1144900;
    for (size_t material = 0; material < MATERIAL_COUNT; ++material) {
        const size_t first = lodge_size(tables.components);
        for (const int *run = nuclide_runs[material]; *run != END; run += 2)
            add_components(tables, (size_t)run[0], (size_t)run[1] + 1, &state);
        if (material == 0)
            add_components(tables, SMALL_NUCLIDE_COUNT, nuclide_count, &state);
        lodge_push(tables.materials,
                   lodge_range(Components, first, lodge_size(tables.components) - first));
    }
}

/* A point starts with its energy, so this orders points too. */
static int compare_energies(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

typedef struct job {
    Reactor_host_reference tables;
    reactor_shape shape;
    size_t rows;
    unsigned threads;
    lodge_progress progress;
} job;

static Points_host_span grid_of(const job *work, size_t nuclide) {
    return lodge_slice(work->tables.points,
                       lodge_at(work->tables.nuclides, lodge_id(Nuclides, nuclide)));
}

static lodge_status draw_grids(void *context, unsigned worker) {
    const job *work = context;
    for (size_t nuclide = worker; nuclide < work->shape.nuclides; nuclide += work->threads) {
        uint64_t state = skip_draws(42, nuclide * work->shape.points * (1 + CROSS_SECTIONS));
        const Points_host_span grid = grid_of(work, nuclide);
        lodge_for_each (point, grid) {
            lodge_get(point).energy = draw(&state);
            for (size_t kind = 0; kind < CROSS_SECTIONS; ++kind)
                lodge_get(point).cross_sections[kind] = draw(&state);
        }
        qsort(lodge_data(grid), lodge_size(grid), sizeof(Point), compare_energies);
    }
    return lodge_ok();
}

static void unite_energies(Reactor_host_reference tables) {
    lodge_for_each_id (id, lodge_ids(tables.energies))
        lodge_at(tables.energies, id) = lodge_at(tables.points, lodge_id(Points, id.index)).energy;
    qsort(lodge_data(tables.energies), lodge_size(tables.energies), sizeof(double),
          compare_energies);
}

/* Whether no lookup that is sent to `row` can have less than `energy`. */
static bool precedes_row(const job *work, double energy, size_t row) {
    if (work->shape.index == INDEX_UNION)
        return energy <= lodge_at(work->tables.energies, lodge_id(Energies, row));
    return (size_t)(energy * (double)(work->rows - 1)) < row;
}

/* Each row is the one before, moved on wherever a nuclide's next point has been passed. */
static lodge_status fill_starts(void *context, unsigned worker) {
    const job *work = context;
    const size_t nuclides = work->shape.nuclides;
    const size_t first = work->rows * worker / work->threads;
    const size_t end = work->rows * (worker + 1) / work->threads;
    uint32_t starts[LARGE_NUCLIDE_COUNT] = {0};
    double next_energies[LARGE_NUCLIDE_COUNT];
    for (size_t nuclide = 0; nuclide < nuclides; ++nuclide)
        next_energies[nuclide] = lodge_nth(grid_of(work, nuclide), 1).energy;

    for (size_t row = first; row < end; ++row) {
        for (size_t nuclide = 0; nuclide < nuclides; ++nuclide)
            while (precedes_row(work, next_energies[nuclide], row) &&
                   starts[nuclide] + 2 < work->shape.points)
                next_energies[nuclide] =
                    lodge_nth(grid_of(work, nuclide), ++starts[nuclide] + 1).energy;
        memcpy(&lodge_at(work->tables.starts, lodge_id(Starts, row * nuclides)), starts,
               nuclides * sizeof *starts);
        if (worker == 0 && row % 4096 == 0)
            report_progress(work->progress, row, end);
    }
    return lodge_ok();
}

static size_t row_count(reactor_shape shape) {
    if (shape.index == INDEX_BINS) /* and one more for an energy of exactly 1 */
        return (shape.points / 2 > LEAST_BIN_COUNT ? shape.points / 2 : LEAST_BIN_COUNT) + 1;
    return shape.index == INDEX_UNION ? shape.nuclides * shape.points : 0;
}

static lodge_status fill_tables(Reactor_host_value tables, reactor_shape shape,
                                lodge_progress progress) {
    const size_t rows = row_count(shape);
    *tables.index = shape.index;
    add_materials(tables, shape.nuclides);
    for (size_t nuclide = 0; nuclide < shape.nuclides; ++nuclide)
        lodge_push(tables.nuclides, lodge_range(Points, nuclide * shape.points, shape.points));
    LODGE_TRY(lodge_take_status(tables));
    LODGE_TRY(
        lodge_resize_each(tables, (Reactor_sizes){.points = shape.nuclides * shape.points,
                                                  .energies = shape.index == INDEX_UNION ? rows : 0,
                                                  .starts = rows * shape.nuclides}));

    job work = {lodge_reference(tables), shape, rows, lodge_available_threads(), progress};
    LODGE_TRY(lodge_run_in_parallel(work.threads, draw_grids, &work));
    unite_energies(work.tables);
    return lodge_run_in_parallel(work.threads, fill_starts, &work);
}

lodge_status build_reactor(Reactor_sealed *tables, reactor_shape shape, lodge_progress progress) {
    Reactor_host_value building;
    LODGE_TRY(lodge_create(Reactor, &building, NULL));
    lodge_status status = fill_tables(building, shape, progress);
    if (status.code == LODGE_OK)
        status = lodge_seal(tables, &building);
    lodge_free(&building);
    return status;
}

/* Lodge has checked the ids and ranges; what is left is what only the lookup knows. */
lodge_status measure_reactor(reactor_shape *shape, Reactor_host_const_reference tables) {
    const size_t nuclides = lodge_size(tables.nuclides);
    *shape = (reactor_shape){nuclides, nuclides ? lodge_size(tables.points) / nuclides : 0,
                             tables.index};
    bool is_sound = shape->points >= 2 && (unsigned)tables.index <= INDEX_BISECT &&
                    lodge_size(tables.materials) == MATERIAL_COUNT &&
                    lodge_size(tables.starts) == row_count(*shape) * nuclides &&
                    lodge_size(tables.energies) <= row_count(*shape);
    lodge_for_each (grid, lodge_all(tables.nuclides))
        is_sound = is_sound && lodge_get(grid).count == shape->points;
    lodge_for_each (component, lodge_all(tables.components))
        is_sound = is_sound && !lodge_is_null(lodge_get(component).nuclide);
    return is_sound ? lodge_ok()
                    : lodge_fail(LODGE_ERROR_CONTENTS, "these tables are not a reactor's");
}

long published_checksum(reactor_shape shape, size_t lookup_count) {
    if (shape.points != STANDARD_POINT_COUNT)
        return -1;
    if (shape.nuclides == LARGE_NUCLIDE_COUNT && lookup_count == STANDARD_LOOKUP_COUNT)
        return 952131;
    if (shape.nuclides == SMALL_NUCLIDE_COUNT && lookup_count == STANDARD_LOOKUP_COUNT)
        return 945990;
    /* This one is not published, but comes from a run of XSBench. */
    return shape.nuclides == SMALL_NUCLIDE_COUNT && lookup_count == 100000 ? 299541 : -1;
}
