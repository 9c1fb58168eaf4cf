/* Runs on the machine's GPUs or, linked with stand_in_gpus.c, on two that are not there. */
#include "ranks.h"

enum {
    COUNT = 5000
};

static lodge_stream open_gpu(lodge_cuda_mirrors mirrors) {
    lodge_backend *gpu;
    lodge_stream stream;
    const int count = lodge_cuda_device_count();
    const int ordinal = count ? rank / 2 % count : 0;
    expect_ok(lodge_cuda_open(&gpu, ordinal, &(lodge_cuda_options){.mirrors = mirrors}));
    expect_ok(lodge_stream_create(&stream, gpu));
    return stream;
}

static void close_device(lodge_stream stream) {
    expect_ok(lodge_stream_wait(stream));
    expect(lodge_backend_measure(stream.backend).bytes_in_use == 0);
    lodge_stream_destroy(stream);
    lodge_backend_close(stream.backend);
}

static Tables_sealed shared_tables(void) {
    Tables_sealed tables = tables_on(0, COUNT);
    expect_ok(lodge_mpi_share(Tables, &tables, 0, MPI_COMM_WORLD, NULL));
    return tables;
}

static void expect_mirrored(Tables_mirror mirror) {
    Tables_sealed copy;
    expect_ok(lodge_download(&copy, mirror, NULL));
    expect_tables(copy, COUNT);
    lodge_free(&copy);
}

static void ranks_on_one_gpu_share_one_allocation(void) {
    const lodge_stream stream = open_gpu(LODGE_SHAREABLE_MIRRORS);
    Tables_sealed tables = shared_tables();
    Tables_mirror mirror;
    expect_ok(lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
    lodge_free(&tables);
    expect_mirrored(mirror);
    const lodge_store_facts facts = lodge_store_describe(lodge_untyped(mirror));
    expect((lodge_backend_measure(stream.backend).bytes_in_use >= facts.block_bytes) ==
           (rank % 2 == 0));

    /* What rank 0 writes, only its partner sees. */
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        expect_ok(lodge_memory_fill(lodge_untyped(mirror.reals)->extent.data, 0, 8, stream));
    expect_ok(lodge_stream_wait(stream));
    MPI_Barrier(MPI_COMM_WORLD);
    double first;
    expect_ok(lodge_download_items(&first, mirror.reals, lodge_range(Reals, 0, 1)));
    expect(first == (rank < 2 ? 0 : 10));
    lodge_free(&mirror);
    close_device(stream);
}

/* The leader frees first, and then meets its partner in a collective call. */
static void a_mirror_outlives_its_leaders_free_until_the_last_ranks(void) {
    const lodge_stream stream = open_gpu(LODGE_SHAREABLE_MIRRORS);
    Tables_sealed tables = shared_tables();
    Tables_mirror mirror;
    expect_ok(lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
    lodge_free(&tables);
    if (rank == 0)
        lodge_free(&mirror);
    expect_ok(lodge_mpi_agree(lodge_ok(), MPI_COMM_WORLD));
    if (rank == 0)
        expect(lodge_backend_measure(stream.backend).bytes_in_use > 0);
    else
        expect_mirrored(mirror);
    MPI_Barrier(MPI_COMM_WORLD);
    lodge_free(&mirror);
    expect_ok(lodge_mpi_agree(lodge_ok(), MPI_COMM_WORLD));
    expect(mapped_windows() == 0);
    close_device(stream);
}

static void a_gpu_that_cannot_share_fails_every_rank_unless_it_is_alone(void) {
    const lodge_stream stream = open_gpu(LODGE_POOLED_MIRRORS);
    Tables_sealed tables = shared_tables();
    Tables_mirror mirror;
    expect_failure(LODGE_ERROR_ARGUMENT, "LODGE_SHAREABLE_MIRRORS",
                   lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
    expect_ok(lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_SELF));
    expect_mirrored(mirror);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}

static void a_different_or_missing_group_fails_every_rank(void) {
    const lodge_stream stream = open_gpu(LODGE_SHAREABLE_MIRRORS);
    Tables_sealed tables = tables_on(rank, rank == 1 ? COUNT + 1 : COUNT);
    Tables_mirror mirror;
    expect_failure(LODGE_ERROR_MISMATCH, "rank 1: Tables: it is laid out differently",
                   lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
    if (rank == 1)
        lodge_free(&tables);
    expect_failure(LODGE_ERROR_ARGUMENT, "rank 1: cannot mirror",
                   lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
    lodge_free(&tables);
    close_device(stream);
}

#ifdef HAS_STAND_IN_GPUS
extern const char *failing_operation;

static void one_ranks_device_may_fail_at_any_step(void) {
    static const struct {
        int rank;
        const char *operation;
    } faults[] = {{1, "identify"}, {2, "create"}, {0, "allocate"}, {3, "import"}};
    for (size_t index = 0; index < sizeof faults / sizeof *faults; ++index) {
        const lodge_stream stream = open_gpu(LODGE_SHAREABLE_MIRRORS);
        Tables_sealed tables = shared_tables();
        Tables_mirror mirror;
        failing_operation = rank == faults[index].rank ? faults[index].operation : "";
        expect_failure(LODGE_ERROR_SYSTEM, faults[index].operation,
                       lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD));
        failing_operation = "";
        lodge_free(&tables);
        close_device(stream);
        expect_nothing_held();
    }
}
#endif

static lodge_status mirror_on_simulated(Tables_sealed tables, size_t capacity) {
    lodge_backend *device;
    lodge_stream stream;
    Tables_mirror mirror;
    expect_ok(lodge_simulated_open(&device, &(lodge_simulated_options){capacity}));
    expect_ok(lodge_stream_create(&stream, device));
    const lodge_status status = lodge_mpi_mirror(&mirror, tables, stream, MPI_COMM_WORLD);
    if (status.code == LODGE_OK)
        expect_mirrored(mirror);
    lodge_free(&mirror);
    close_device(stream);
    return status;
}

static void other_devices_get_a_mirror_each_or_all_fail(void) {
    Tables_sealed tables = shared_tables();
    expect_failure(LODGE_ERROR_OUT_OF_MEMORY,
                   "rank 1: ", mirror_on_simulated(tables, rank == 1 ? 8192 : 0));
    expect_ok(mirror_on_simulated(tables, 0));
    lodge_free(&tables);
}

int main(void) {
    start_ranks();
    expect(rank_count == 2 || rank_count == 4);
    RUN(ranks_on_one_gpu_share_one_allocation);
    RUN(a_mirror_outlives_its_leaders_free_until_the_last_ranks);
    RUN(a_gpu_that_cannot_share_fails_every_rank_unless_it_is_alone);
    RUN(a_different_or_missing_group_fails_every_rank);
#ifdef HAS_STAND_IN_GPUS
    RUN(one_ranks_device_may_fail_at_any_step);
#endif
    RUN(other_devices_get_a_mirror_each_or_all_fail);
    return finish_ranks();
}
