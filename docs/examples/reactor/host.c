/* The lookups on the host's cores: each thread takes a round, sorts it, and looks it up. */
#include "lookup.h"
#include "reactor.h"

#include <lodge/arena/parallel.h>

#include <stdatomic.h>

enum {
    ROUND = 1 << 20,  /* lookups */
    BUCKET_SHIFT = 6, /* the low bits of a sort key, which are not worth a counter each */
    BUCKET_COUNT = 1 << (SORT_KEY_BITS - BUCKET_SHIFT)
};

LODGE_COLLECTION(Buckets, uint32_t);
#define WORKSPACE(X) X(Lookups, sorted) X(Buckets, buckets)
LODGE_GROUP(Workspace, WORKSPACE);

typedef struct job {
    Reactor_host_const_reference tables;
    lodge_bounds lookups;
    lodge_progress progress;
    atomic_size_t taken;
    _Atomic uint64_t sum;
} job;

/* A counting sort. Drawing the lookups twice costs less than keeping them. */
static void sort_round(Workspace_host_reference space, lodge_bounds round) {
    uint32_t *next = memset(lodge_data(space.buckets), 0, BUCKET_COUNT * sizeof *next);
    uint64_t state = state_before_lookup(round.first);
    for (size_t done = 0; done < round.count; ++done)
        ++next[sort_key(draw_lookup(&state)) >> BUCKET_SHIFT];
    for (uint32_t bucket = 0, total = 0; bucket < BUCKET_COUNT; ++bucket) {
        total += next[bucket];
        next[bucket] = total - next[bucket];
    }

    state = state_before_lookup(round.first);
    for (size_t done = 0; done < round.count; ++done) {
        const Lookup lookup = draw_lookup(&state);
        const SortKeys_id id = {next[sort_key(lookup) >> BUCKET_SHIFT]++};
        lodge_at(space.sorted.keys, id) = sort_key(lookup);
        lodge_at(space.sorted.energies, id) = lookup.energy;
    }
}

static uint64_t sum_round(const job *work, Workspace_host_reference space, lodge_bounds round) {
    sort_round(space, round);
    const Lookups_host_const_reference sorted = lodge_view(space.sorted);
    uint64_t sum = 0;
    for (uint32_t next = 0; next < round.count;) {
        const Batch batch = load_batch(sorted, next, (uint32_t)round.count);
        sum += look_up(work->tables, &batch);
        next += batch.count;
    }
    return sum;
}

static lodge_status take_rounds(void *context, unsigned worker) {
    job *work = context;
    Workspace_host_value space;
    LODGE_TRY(lodge_create(Workspace, &space, NULL));
    const lodge_status status =
        lodge_resize_each(space, (Workspace_sizes){.every = ROUND, .buckets = BUCKET_COUNT});
    const size_t total = work->lookups.count;
    while (status.code == LODGE_OK) {
        const size_t done = atomic_fetch_add(&work->taken, ROUND);
        if (done >= total)
            break;
        if (worker == 0)
            report_progress(work->progress, done, total);
        const lodge_bounds round = {work->lookups.first + done,
                                    total - done < ROUND ? total - done : ROUND};
        work->sum += sum_round(work, lodge_reference(space), round);
    }
    lodge_free(&space);
    return status;
}

lodge_status sum_on_host(uint64_t *sum, Reactor_host_const_reference tables, lodge_bounds lookups,
                         lodge_progress progress) {
    job work = {.tables = tables, .lookups = lookups, .progress = progress};
    const size_t rounds = lookups.count / ROUND + 1, threads = lodge_available_threads();
    LODGE_TRY(
        lodge_run_in_parallel((unsigned)(rounds < threads ? rounds : threads), take_rounds, &work));
    *sum = work.sum;
    return lodge_ok();
}

#ifndef LODGE_HAS_GPU
lodge_status sum_on_gpu(uint64_t *sum, Reactor_device_const_reference tables, lodge_bounds lookups,
                        lodge_stream stream, lodge_progress progress) {
    (void)sum, (void)tables, (void)lookups, (void)stream, (void)progress;
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "the example was built without its GPU code");
}
#endif
