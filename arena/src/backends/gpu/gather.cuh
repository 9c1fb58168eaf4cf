// The kernel for a gather_job. Each vendor's folder compiles and launches it.
#ifndef LODGE_ARENA_SRC_GPU_GATHER_CUH
#define LODGE_ARENA_SRC_GPU_GATHER_CUH

#include "gather.h"

constexpr unsigned threads_per_piece = GATHER_PIECE_BYTES / sizeof(uint4), pieces_per_block = 64;

static __global__ void gather(gather_job job) {
    // Every read crosses the link, so the block fetches its part of the list in one.
    __shared__ gather_piece own[pieces_per_block];
    const size_t first = size_t{blockIdx.x} * pieces_per_block;
    if (threadIdx.x < pieces_per_block && first + threadIdx.x < job.count)
        own[threadIdx.x] = job.pieces[first + threadIdx.x];
    __syncthreads();

    const unsigned slot = threadIdx.x / threads_per_piece, lane = threadIdx.x % threads_per_piece;
    if (first + slot >= job.count)
        return;
    const size_t offset = own[slot] / GATHER_PIECE_BYTES;
    const unsigned bytes = own[slot] % GATHER_PIECE_BYTES + 1, words = bytes / sizeof(uint4);
    char *to = job.to + offset;
    const char *from = job.from + (job.is_packed ? (first + slot) * GATHER_PIECE_BYTES : offset);
    if (lane < words)
        reinterpret_cast<uint4 *>(to)[lane] = reinterpret_cast<const uint4 *>(from)[lane];
    if (const size_t tail = words * sizeof(uint4) + lane; tail < bytes)
        to[tail] = from[tail];
}

#endif
