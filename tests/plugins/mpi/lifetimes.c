/* Ranks that share, reopen and free at different times neither hang nor keep anything. */
#include "ranks.h"

enum {
    COUNT = 300
};

static Tables_sealed shared_tables(unsigned count) {
    Tables_sealed tables = tables_on(0, count);
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    return tables;
}

static void ranks_free_in_different_orders_around_their_own_collectives(void) {
    Tables_sealed groups[] = {shared_tables(COUNT), shared_tables(COUNT + 1)};
    const unsigned first = (unsigned)rank % 2;
    lodge_free(&groups[first]);
    MPI_Barrier(MPI_COMM_WORLD);
    expect_tables(groups[1 - first], COUNT + 1 - first);
    lodge_free(&groups[1 - first]);
    expect_nothing_held();
}

static void one_rank_reopens_and_shares_again_while_the_others_keep_reading(void) {
    Tables_sealed tables = shared_tables(COUNT);
    if (rank == 1) {
        Tables_host_value own;
        expect_ok(lodge_reopen(&own, &tables));
        lodge_push(own.reals, 7.0);
        expect_ok(lodge_seal(&tables, &own));
    }
    MPI_Barrier(MPI_COMM_WORLD);
    expect_tables(tables, COUNT);
    expect_ok(lodge_mpi_share(Tables, &tables, 1, MPI_COMM_WORLD, NULL));
    const size_t size = lodge_size(lodge_view(tables.reals));
    expect(lodge_data(lodge_view(tables.reals))[size - 1] == 7);
    expect(mapped_windows() == 1);
    lodge_free(&tables);
    expect_nothing_held();
}

static void a_shared_group_can_be_shared_again_from_any_root(void) {
    Tables_sealed tables = shared_tables(COUNT);
    for (int root = 0; root < rank_count; ++root) {
        const lodge_mpi_options options = {.domain = rank % (root + 1)};
        expect_ok(lodge_mpi_share(Tables, &tables, root, MPI_COMM_WORLD, &options));
        expect_tables(tables, COUNT);
        expect(mapped_windows() == 1);
    }
    lodge_free(&tables);
    expect_nothing_held();
}

static void a_ranks_own_group_is_kept_on_failure_and_freed_on_success(void) {
    Tables_sealed tables = tables_on(rank, COUNT + (unsigned)rank);
    const lodge_mpi_options nowhere = {.window_folder = "/no/such/folder"};
    expect_failure(LODGE_ERROR_SYSTEM, "rank 0: cannot make a shared window: No such file",
                   lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, &nowhere));
    expect_tables(tables, COUNT + (unsigned)rank);
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    expect_tables(tables, COUNT);
    lodge_free(&tables);
    expect_nothing_held();
}

static void groups_moved_out_of_one_owner_all_live_on(void) {
    Tables_sealed owner = {0}, kept[3];
    for (unsigned round = 0; round < 3; ++round) {
        const int root = (int)round % 2;
        if (rank == root)
            owner = tables_on(root, COUNT + round);
        expect_ok(lodge_mpi_share(Tables, &owner, root, MPI_COMM_WORLD, NULL));
        kept[round] = owner;
    }
    for (unsigned round = 0; round < 3; ++round) {
        expect_tables(kept[round], COUNT + round);
        lodge_free(&kept[round]);
    }
    expect_nothing_held();
}

/* What an uninitialised owner might hold: any bits, or the start of another owner, of any type. */
static void an_owner_that_holds_no_group_is_only_written(void) {
    Tables_sealed bystander = tables_on(rank, 2), tables = tables_on(0, COUNT);
    Reals_host_value building;
    Reals_sealed stranger;
    expect_ok(lodge_create(Reals, &building, NULL));
    expect_ok(lodge_seal(&stranger, &building));
    if (rank != 0)
        memset(&tables, 0xA5, sizeof tables);
    if (rank == 2)
        memcpy(&tables, &bystander, sizeof(void *));
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    expect_tables(tables, COUNT);
    expect_tables(bystander, 2);
    if (rank != 0) {
        lodge_free(&tables);
        memcpy(&tables, &stranger, sizeof(void *));
    }
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    expect_ok(lodge_reopen(&building, &stranger));
    lodge_free(&building);
    lodge_free(&tables);
    lodge_free(&bystander);
    expect_nothing_held();
}

int main(void) {
    start_ranks();
    expect(rank_count == 3);
    RUN(ranks_free_in_different_orders_around_their_own_collectives);
    RUN(one_rank_reopens_and_shares_again_while_the_others_keep_reading);
    RUN(a_shared_group_can_be_shared_again_from_any_root);
    RUN(a_ranks_own_group_is_kept_on_failure_and_freed_on_success);
    RUN(groups_moved_out_of_one_owner_all_live_on);
    RUN(an_owner_that_holds_no_group_is_only_written);

    Tables_sealed survivor = shared_tables(COUNT);
    const int code = finish_ranks();
    expect_tables(survivor, COUNT);
    lodge_free(&survivor);
    expect_nothing_held();
    return code;
}
