/* The path between nodes, for real. nodes.sh starts two ranks on each of three hosts, which have
 * only TCP between them. The last host's /dev/shm has room for 8 MiB. */
#include "ranks.h"

#include <unistd.h>

enum {
    RANKS_PER_NODE = 2,
    SMALL_COUNT = 1000,
    REAL_COUNT = 1 << 19 /* 4 MiB */
};

/* By the kernel's count, for this host's network card. */
static long bytes_received(void) {
    FILE *file = fopen("/sys/class/net/eth0/statistics/rx_bytes", "re");
    char line[32] = "";
    expect(file && fgets(line, sizeof line, file));
    (void)fclose(file);
    return strtol(line, NULL, 10);
}

static Reals_sealed halves_on(int root, size_t count) {
    Reals_sealed reals = {0};
    if (rank != root)
        return reals;
    Reals_host_value building;
    expect_ok(lodge_create(Reals, &building, NULL));
    for (size_t index = 0; index < count; ++index)
        lodge_push(building, (double)index / 2);
    expect_ok(lodge_seal(&reals, &building));
    return reals;
}

static void each_pair_of_ranks_has_a_host_of_its_own(void) {
    char name[64] = "", expected[64];
    (void)snprintf(expected, sizeof expected, "node%d", 1 + rank / RANKS_PER_NODE);
    expect(gethostname(name, sizeof name) == 0 && strcmp(name, expected) == 0);
}

static void each_other_node_receives_the_group_once_and_holds_it_once(void) {
    const int root = 3;
    Reals_sealed reals = halves_on(root, REAL_COUNT);
    MPI_Barrier(MPI_COMM_WORLD);
    const long before = bytes_received();
    expect_ok(lodge_mpi_share(Reals, &reals, root, MPI_COMM_WORLD, NULL));
    const long copies = (bytes_received() - before) / (long)(REAL_COUNT * sizeof(double));
    expect(copies == (rank / RANKS_PER_NODE != root / RANKS_PER_NODE));

    volatile double *items = (double *)lodge_data(lodge_view(reals));
    expect(lodge_size(lodge_view(reals)) == REAL_COUNT);
    for (size_t index = 0; index < REAL_COUNT; ++index)
        expect(items[index] == (double)index / 2);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        items[0] = -1;
    MPI_Barrier(MPI_COMM_WORLD);
    expect((items[0] == -1) == (rank < RANKS_PER_NODE));
    lodge_free(&reals);
}

static void one_node_short_of_room_fails_every_rank(void) {
    Reals_sealed reals = halves_on(0, (size_t)3 * REAL_COUNT);
    expect_failure(LODGE_ERROR_OUT_OF_MEMORY, "rank 4: a shared window needs",
                   lodge_mpi_share(Reals, &reals, 0, MPI_COMM_WORLD, NULL));
    lodge_free(&reals);
    expect_nothing_held();
}

static void a_group_travels_on_from_node_to_node(void) {
    Tables_sealed tables = tables_on(0, SMALL_COUNT);
    for (int root = 0; root < rank_count; ++root) {
        expect_ok(lodge_mpi_share(Tables, &tables, root, MPI_COMM_WORLD, NULL));
        expect_tables(tables, SMALL_COUNT);
    }
    lodge_free(&tables);
    expect_nothing_held();
}

int main(void) {
    start_ranks();
    expect(rank_count == 3 * RANKS_PER_NODE);
    RUN(each_pair_of_ranks_has_a_host_of_its_own);
    RUN(each_other_node_receives_the_group_once_and_holds_it_once);
    RUN(one_node_short_of_room_fails_every_rank);
    RUN(a_group_travels_on_from_node_to_node);
    return finish_ranks();
}
