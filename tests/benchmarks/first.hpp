// Timing what a process does only once. Each figure comes from a new run of this program.
#ifndef LODGE_TESTS_BENCH_FIRST_HPP
#define LODGE_TESTS_BENCH_FIRST_HPP

#include "bench.hpp"

namespace bench {

// Creates the context and one small allocation in it, which any program has by the time it turns to
// its tables. They last until the process ends.
inline void start_cuda() {
    void *other;
    check(cudaMalloc(&other, 256));
    check(cudaDeviceSynchronize());
}

// GPU 0's default stream. The backend lasts until the process ends.
inline lodge_stream open_default_stream() {
    lodge_backend *backend;
    check(lodge_cuda_open(&backend, 0, nullptr));
    return lodge_default_stream(backend);
}

// What a program without Lodge does. It waits, since cudaMemcpy may return while bytes still
// travel.
inline void *allocate_and_copy(const void *host, size_t bytes) {
    void *device;
    check(cudaMalloc(&device, bytes));
    check(cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice));
    check(cudaStreamSynchronize(nullptr));
    return device;
}

} // namespace bench

#endif
