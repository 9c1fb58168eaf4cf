/* All that differs between the host, the simulated device and a GPU. */
#ifndef LODGE_EXAMPLES_SHOWER_SPACE_H
#define LODGE_EXAMPLES_SHOWER_SPACE_H

#include "physics.h"

typedef struct Step {
    State_native_reference state;
    Tables_native_const_reference tables;
    Layers_id layer;
} Step;

LODGE_NATIVE void run_thread(const void *arguments, size_t thread) {
    const Step *step = (const Step *)arguments;
    if (thread < lodge_size(step->state.tracks))
        cross(step->state, step->tables, lodge_id(Tracks, thread), step->layer);
}

#ifdef __CUDACC__
static __global__ void run_kernel(Step step) { run_thread(&step, blockIdx.x * 128 + threadIdx.x); }
#endif

static lodge_status launch(Step step, lodge_stream stream) {
    const size_t count = lodge_size(step.state.tracks);
#ifdef __CUDACC__
    run_kernel<<<count / 128 + 1, 128, 0, (cudaStream_t)stream.handle>>>(step);
    const cudaError_t error = cudaGetLastError();
    return error ? lodge_fail(LODGE_ERROR_DEVICE, "%s", cudaGetErrorString(error)) : lodge_ok();
#elif LODGE_SIMULATE_DEVICE
    return lodge_simulated_launch(stream, run_thread, count, &step, sizeof step);
#else
    (void)stream;
    for (size_t thread = 0; thread < count; ++thread)
        run_thread(&step, thread);
    return lodge_ok();
#endif
}

#if LODGE_NATIVE_IS_DEVICE
typedef State_device_value State_native_value;
typedef Tracks_device_value Tracks_native_value;
#else
typedef State_host_value State_native_value;
typedef Tracks_host_value Tracks_native_value;
#endif

/* On the host there is no mirror, and each state is a host value. */
typedef struct Shower {
    Tables_sealed tables;
    Tables_mirror mirror;
    lodge_stream streams[STREAM_COUNT];
    State_native_value states[STREAM_COUNT];
} Shower;

#if LODGE_NATIVE_IS_DEVICE
static lodge_status share_tables(Shower *shower) {
    if (lodge_untyped(shower->mirror))
        return lodge_sync_async(shower->mirror, shower->tables);
    LODGE_TRY(lodge_mirror_async(&shower->mirror, shower->tables, shower->streams[0]));
    return lodge_add_reader(shower->mirror, shower->streams[1]);
}
static Tables_device_const_reference tables_of(const Shower *shower) {
    return lodge_view(shower->mirror);
}
static lodge_status create_state(State_device_value *state, lodge_stream stream,
                                 State_sizes sizes) {
    return lodge_create_state(State, state, stream, sizes);
}
#else
static lodge_status share_tables(Shower *shower) {
    return lodge_store_end_edits(lodge_untyped(shower->tables));
}
static Tables_host_const_reference tables_of(const Shower *shower) {
    return lodge_view(shower->tables);
}
static lodge_status create_state(State_host_value *state, lodge_stream stream, State_sizes sizes) {
    (void)stream;
    LODGE_TRY(lodge_create(State, state, NULL));
    return lodge_resize_each(*state, sizes);
}
#endif

#endif
