/* Host threads share one stack, overflow it, and retry once it has grown. */
#include "crowd.h"

#include <lodge/arena/parallel.h>

enum {
    THREADS = 8
};

typedef struct round_plan {
    Crowd_host_reference crowd;
    bool is_greedy;
} round_plan;

static lodge_status take_share(void *context, unsigned worker) {
    const round_plan *plan = context;
    for (size_t taker = worker; taker < TAKERS; taker += THREADS)
        take_and_sign(plan->crowd, taker, plan->is_greedy);
    return lodge_ok();
}

static lodge_status run_round(Crowd_host_value crowd, bool is_greedy, bool is_all_granted) {
    round_plan plan = {lodge_reference(crowd), is_greedy};
    LODGE_TRY(lodge_run_in_parallel(THREADS, take_share, &plan));
    const char *fault = fault_in(crowd, is_greedy, is_all_granted);
    return fault ? lodge_fail(LODGE_ERROR_CONTENTS, "%s", fault) : lodge_ok();
}

static lodge_status run_rounds(Crowd_host_value crowd) {
    const lodge_stream host = lodge_default_stream(lodge_host_backend());
    LODGE_TRY(lodge_resize_each(crowd, crowd_sizes()));
    LODGE_TRY(run_round(crowd, true, false));
    LODGE_TRY(lodge_stack_reset(crowd.stack, host));
    LODGE_TRY(lodge_fill(crowd.grants, host, lodge_range(Slots, 0, 0)));
    LODGE_TRY(run_round(crowd, false, false));
    LODGE_TRY(lodge_stack_grow(crowd.stack));
    return run_round(crowd, false, true);
}

int main(void) {
    Crowd_host_value crowd;
    lodge_status status = lodge_create(Crowd, &crowd, NULL);
    if (status.code == LODGE_OK)
        status = run_rounds(crowd);
    lodge_free(&crowd);
    puts(status.code == LODGE_OK ? "grants are disjoint" : status.message);
    return status.code != LODGE_OK;
}
