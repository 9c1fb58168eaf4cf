/* Through MPI's profiling interface, each MPI call that Lodge makes fails in turn. Lodge must pass
 * on the cause, leave the group as it was, and keep no communicator or window. */
#include "ranks.h"

#include <sys/resource.h>
#include <unistd.h>

enum {
    COUNT = 20
};

static int countdown, error, live_objects;

static bool fails_now(void) { return --countdown == 0; }

/* A communicator may fail on one rank alone, after that rank has played its part for the others. */
static int lone_countdown;

static int count_new(int result, MPI_Comm *communicator) {
    if (--lone_countdown != 0) {
        live_objects += *communicator != MPI_COMM_NULL;
        return result;
    }
    if (*communicator != MPI_COMM_NULL)
        PMPI_Comm_free(communicator);
    return error;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
int MPI_Comm_dup(MPI_Comm whole, MPI_Comm *copy) {
    return fails_now() ? error : count_new(PMPI_Comm_dup(whole, copy), copy);
}

int MPI_Comm_split(MPI_Comm whole, int color, int key, MPI_Comm *part) {
    return fails_now() ? error : count_new(PMPI_Comm_split(whole, color, key, part), part);
}

int MPI_Comm_split_type(MPI_Comm whole, int type, int key, MPI_Info info, MPI_Comm *part) {
    return fails_now() ? error
                       : count_new(PMPI_Comm_split_type(whole, type, key, info, part), part);
}

int MPI_Comm_free(MPI_Comm *communicator) { return --live_objects, PMPI_Comm_free(communicator); }

int MPI_Allreduce(const void *from, void *to, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm team) {
    return fails_now() ? error : PMPI_Allreduce(from, to, count, type, operation, team);
}

int MPI_Bcast(void *items, int count, MPI_Datatype type, int root, MPI_Comm team) {
    return fails_now() ? error : PMPI_Bcast(items, count, type, root, team);
}

int MPI_Barrier(MPI_Comm team) { return fails_now() ? error : PMPI_Barrier(team); }
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

static void fail_each_call_of(lodge_status (*attempt)(void), int mpi_error, lodge_code expected) {
    char cause[MPI_MAX_ERROR_STRING];
    int length, number = 0;
    MPI_Error_string(error = mpi_error, cause, &length);
    do {
        countdown = ++number;
        const lodge_status status = attempt();
        expect(live_objects == 0);
        expect_nothing_held();
        if (countdown <= 0)
            expect_failure(expected, cause, status);
        else
            expect_ok(status);
    } while (countdown <= 0);
    countdown = 0;
    expect(number > 2);
}

/* With a domain each, the ranks all make the same calls. */
static lodge_status share(void) {
    Tables_sealed tables = tables_on(0, COUNT);
    const lodge_mpi_options options = {.domain = rank};
    const lodge_status status = lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, &options);
    if (rank == 0 || status.code == LODGE_OK)
        expect_tables(tables, COUNT);
    else
        expect(!lodge_untyped(tables));
    lodge_free(&tables);
    return status;
}

static lodge_status mirror_on_simulated(void) {
    Tables_sealed tables = tables_on(rank, COUNT);
    Tables_mirror mirror;
    lodge_backend *device;
    expect_ok(lodge_simulated_open(&device, NULL));
    const lodge_stream stream = lodge_default_stream(device);
    const lodge_status status = lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD);
    expect((lodge_untyped(mirror) != NULL) == (status.code == LODGE_OK));
    lodge_free(&mirror);
    lodge_free(&tables);
    expect_ok(lodge_stream_wait(stream));
    expect(lodge_backend_measure(device).bytes_in_use == 0);
    lodge_backend_close(device);
    return status;
}

static void any_call_may_fail_while_sharing(void) {
    fail_each_call_of(share, MPI_ERR_NO_MEM, LODGE_ERROR_OUT_OF_MEMORY);
}

static void any_call_may_fail_while_mirroring(void) {
    fail_each_call_of(mirror_on_simulated, MPI_ERR_INTERN, LODGE_ERROR_SYSTEM);
}

static void one_rank_alone_may_fail_to_make_any_communicator(void) {
    error = MPI_ERR_INTERN;
    for (int number = 1; number <= 4; ++number) {
        lone_countdown = rank * number;
        expect_failure(LODGE_ERROR_SYSTEM, "rank 1: cannot", share());
        lone_countdown = rank * number;
        expect_failure(LODGE_ERROR_SYSTEM, "rank 1: cannot", mirror_on_simulated());
        expect(live_objects == 0);
    }
}

/* With no descriptor to spare, the leader cannot make the window's file, nor another open it. */
static void any_rank_may_fail_to_get_at_the_window(void) {
    for (int unlucky = 0; unlucky < rank_count; ++unlucky) {
        Tables_sealed tables = tables_on(0, COUNT);
        struct rlimit old;
        expect(getrlimit(RLIMIT_NOFILE, &old) == 0);
        const int first_free = dup(STDOUT_FILENO);
        close(first_free);
        if (rank == unlucky)
            setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)first_free, old.rlim_max});
        const lodge_status status = lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL);
        setrlimit(RLIMIT_NOFILE, &old);
        expect_failure(LODGE_ERROR_SYSTEM, unlucky ? "rank 1: cannot open" : "rank 0: cannot make",
                       status);
        lodge_free(&tables);
        expect_nothing_held();
    }
}

static void a_failure_that_cannot_be_sent_is_still_a_failure(void) {
    const lodge_status own = rank ? lodge_fail(LODGE_ERROR_LIMIT, "too many") : lodge_ok();
    countdown = 2, error = MPI_ERR_INTERN;
    expect_failure(LODGE_ERROR_SYSTEM, "cannot agree", lodge_mpi_agree(own, MPI_COMM_WORLD));
    expect_failure(LODGE_ERROR_LIMIT, "rank 1: too many", lodge_mpi_agree(own, MPI_COMM_WORLD));
}

static void what_cannot_be_used_is_refused(void) {
    Tables_sealed tables = tables_on(rank, COUNT);
    Tables_mirror mirror;
    MPI_Comm bridge;
    MPI_Intercomm_create(MPI_COMM_SELF, 0, MPI_COMM_WORLD, 1 - rank, 0, &bridge);
    expect_failure(LODGE_ERROR_ARGUMENT, "intercommunicator", lodge_mpi_agree(lodge_ok(), bridge));
    PMPI_Comm_free(&bridge);
    expect_failure(LODGE_ERROR_ARGUMENT, "the communicator is null",
                   lodge_mpi_mirror(&mirror, tables, (lodge_stream){0}, MPI_COMM_NULL));
    expect_failure(LODGE_ERROR_ARGUMENT, "the stream has no backend",
                   lodge_mpi_mirror(&mirror, tables, (lodge_stream){0}, MPI_COMM_WORLD));
    lodge_member *shared = NULL;
    expect_failure(LODGE_ERROR_ARGUMENT, "the root is 2, but there are 2 ranks",
                   lodge_store_share(&shared, NULL, NULL, 2, MPI_COMM_WORLD, NULL));
    lodge_free(&tables);

    Tables_host_value building;
    expect_ok(lodge_create(Tables, &building, NULL));
    expect_failure(
        LODGE_ERROR_ARGUMENT, "not sealed",
        lodge_store_share(&shared, NULL, lodge_untyped(building), 0, MPI_COMM_WORLD, NULL));
    expect_failure(LODGE_ERROR_ARGUMENT, "not sealed",
                   lodge_store_share_mirror(&shared, lodge_untyped(building), (lodge_stream){0},
                                            MPI_COMM_WORLD));
    expect(!shared);
    lodge_free(&building);
}

int main(void) {
    start_ranks();
    expect(rank_count == 2);
    RUN(any_call_may_fail_while_sharing);
    RUN(any_call_may_fail_while_mirroring);
    RUN(one_rank_alone_may_fail_to_make_any_communicator);
    RUN(any_rank_may_fail_to_get_at_the_window);
    RUN(a_failure_that_cannot_be_sent_is_still_a_failure);
    RUN(what_cannot_be_used_is_refused);
    const int code = finish_ranks();
    expect_failure(LODGE_ERROR_UNAVAILABLE, "MPI_Finalize",
                   lodge_mpi_agree(lodge_ok(), MPI_COMM_WORLD));
    return code;
}
