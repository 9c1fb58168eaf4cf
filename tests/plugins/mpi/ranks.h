/* Tests that every rank of a job runs together. Criterion cannot serve, as it starts a process for
 * each test. A failed check ends the job; a rank that hangs runs into CTest's time limit. */
#ifndef LODGE_TESTS_RANKS_H
#define LODGE_TESTS_RANKS_H

#include "support/tables.h"

#include <lodge/mpi/mpi.h>

static int rank, rank_count, passed, skipped;

static inline void expect_at(bool holds, const char *what, lodge_site site) {
    if (holds)
        return;
    (void)fprintf(stderr, "%s:%d: rank %d: %s\n", site.file, site.line, rank, what);
    exit(EXIT_FAILURE);
}

static inline void expect_status(lodge_code code, const char *text, lodge_status status,
                                 lodge_site site) {
    expect_at(status.code == code && strstr(status.message, text),
              status.code == LODGE_OK ? "it did not fail" : status.message, site);
}

#define expect(condition) expect_at(condition, #condition, LODGE_HERE)
#define expect_ok(...) expect_status(LODGE_OK, "", __VA_ARGS__, LODGE_HERE)
#define expect_failure(code, text, ...) expect_status(code, text, __VA_ARGS__, LODGE_HERE)
#define RUN(test) ((void)(rank == 0 && puts(#test)), test(), ++passed)

static inline void start_ranks(void) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
}

static inline int finish_ranks(void) {
    MPI_Finalize();
    if (rank == 0)
        printf("%d passed, 0 failed, %d skipped\n", passed - skipped, skipped);
    return EXIT_SUCCESS;
}

static inline long sum_over_ranks(long value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
    return value;
}

/* Zeroed on every other rank. */
static inline Tables_sealed tables_on(int root, unsigned material_count) {
    Tables_sealed tables = {0};
    if (rank == root)
        expect_ok(make_tables(&tables, material_count, NULL));
    return tables;
}

static inline void expect_tables(Tables_sealed tables, unsigned material_count) {
    const Tables_host_const_reference view = lodge_view(tables);
    expect(lodge_size(view.materials) == material_count);
    for (unsigned number = 0; number < material_count; ++number)
        expect(weigh(view, lodge_id(Materials, number)) == expected_weight(number));
}

static inline int mapped_windows(void) {
    FILE *maps = fopen("/proc/self/maps", "re");
    expect(maps != NULL);
    int count = 0;
    for (char line[512]; fgets(line, sizeof line, maps);)
        if (strstr(line, "/lodge-window-")) {
            expect(strstr(line, "(deleted)") != NULL);
            ++count;
        }
    (void)fclose(maps);
    return count;
}

static inline void expect_nothing_held(void) {
    expect(mapped_windows() == 0);
    expect(lodge_backend_measure(lodge_host_backend()).bytes_in_use == 0);
}

#endif
