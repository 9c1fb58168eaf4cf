/* The reactor example as an MPI job: one rank builds or opens the tables, every node holds them
 * once, every GPU once, and the ranks split the lookups. It takes the options of the demo. */
#include "memory.h"
#include "options.h"

#include <lodge/mpi/mpi.h>

typedef struct job {
    int rank, rank_count;
    options options;
    lodge_stream stream; /* no backend means the host */
    Reactor_sealed tables;
    Reactor_mirror mirror;
} job;

static const lodge_progress silent = {0};

/* A node's ranks take its GPUs in turn. */
static lodge_status choose_device(job *run) {
    MPI_Comm node;
    int place;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    int count = run->options.backend == BACKEND_HOST ? 0 : lodge_gpu_device_count();
    int fewest = count;
    MPI_Allreduce(&count, &fewest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (fewest == 0 && run->options.backend != BACKEND_GPU)
        return lodge_ok();
    const lodge_gpu_options shareable = {.mirrors = LODGE_SHAREABLE_MIRRORS};
    return lodge_gpu_open(&run->stream.backend, count ? place % count : 0, &shareable);
}

static lodge_status obtain_tables(job *run) {
    const options *chosen = &run->options;
    const lodge_image_options opening = {.trusts_payload = chosen->skips_verification};
    LODGE_TRY(chosen->load_path ? lodge_open(Reactor, &run->tables, chosen->load_path, &opening)
                                : build_reactor(&run->tables, chosen->shape, silent));
    LODGE_TRY(measure_reactor(&run->options.shape, lodge_view(run->tables)));
    return chosen->save_path ? lodge_save(chosen->save_path, run->tables, NULL) : lodge_ok();
}

static lodge_status share_tables(job *run) {
    LODGE_TRY(lodge_mpi_agree(run->rank == 0 ? obtain_tables(run) : lodge_ok(), MPI_COMM_WORLD));
    return lodge_mpi_share(Reactor, &run->tables, 0, MPI_COMM_WORLD, NULL);
}

static lodge_status share_mirror(job *run) {
    return lodge_mpi_mirror(&run->mirror, run->tables, run->stream, MPI_COMM_WORLD);
}

static void report_memory(const job *run, double own_bytes, const char *place) {
    double bytes;
    MPI_Reduce(&own_bytes, &bytes, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (run->rank == 0)
        printf("%s: %.1f MB over all ranks, for %.1f MB of tables\n", place, bytes / 1e6,
               (double)lodge_store_describe(lodge_untyped(run->tables)).block_bytes / 1e6);
}

static lodge_status sum_own_lookups(uint64_t *sum, const job *run) {
    const size_t rank = (size_t)run->rank,
                 each = run->options.lookup_count / (size_t)run->rank_count,
                 extra = run->options.lookup_count % (size_t)run->rank_count;
    const lodge_bounds own = {rank * each + (rank < extra ? rank : extra), each + (rank < extra)};
    return run->stream.backend ? sum_on_gpu(sum, lodge_view(run->mirror), own, run->stream, silent)
                               : sum_on_host(sum, lodge_view(run->tables), own, silent);
}

static lodge_status report_checksum(const job *run, uint64_t sum) {
    const long checksum = (long)(sum % CHECKSUM_MODULUS);
    const long expected = published_checksum(run->options.shape, run->options.lookup_count);
    printf("checksum: %ld\n", checksum);
    if (expected >= 0 && checksum != expected)
        return lodge_fail(LODGE_ERROR_CONTENTS, "XSBench's checksum is %ld", expected);
    return lodge_ok();
}

static lodge_status run_job(job *run) {
    LODGE_TRY(lodge_mpi_agree(choose_device(run), MPI_COMM_WORLD));
    const size_t memory_before = proportional_memory();
    LODGE_TRY(share_tables(run));
    report_memory(run, (double)proportional_memory() - (double)memory_before, "host memory");
    if (run->stream.backend) {
        LODGE_TRY(share_mirror(run));
        report_memory(run, (double)lodge_backend_measure(run->stream.backend).bytes_in_use,
                      "GPU memory");
    }

    uint64_t sum = 0;
    LODGE_TRY(lodge_mpi_agree(sum_own_lookups(&sum, run), MPI_COMM_WORLD));
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    return run->rank == 0 ? report_checksum(run, sum) : lodge_ok();
}

int main(int argc, char **argv) {
    job run = {0};
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.rank_count);

    lodge_status status = parse_options(&run.options, argv + (argc > 0));
    const bool is_misused = status.code != LODGE_OK;
    if (!is_misused && !run.options.wants_help)
        status = run_job(&run);
    if (run.rank == 0 && status.code != LODGE_OK)
        (void)fprintf(stderr, "reactor_mpi: %s\n", status.message);
    if (run.rank == 0 && (is_misused || run.options.wants_help))
        (void)fprintf(is_misused ? stderr : stdout,
                      "usage: mpirun -n RANKS reactor_mpi [option]...%s", strchr(usage, '\n'));

    lodge_free(&run.mirror);
    lodge_free(&run.tables);
    lodge_backend_close(run.stream.backend);
    MPI_Finalize();
    return is_misused ? 2 : status.code != LODGE_OK;
}
