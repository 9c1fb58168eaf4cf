#include "gather.h"

namespace {

constexpr unsigned threads_per_piece = GATHER_PIECE_BYTES / sizeof(uint4), pieces_per_block = 64;

__global__ void gather(char *to, const char *from, bool is_packed, const gather_piece *pieces,
                       size_t count) {
    // Every read crosses the link, so the block fetches its part of the list in one.
    __shared__ gather_piece own[pieces_per_block];
    const size_t first = size_t{blockIdx.x} * pieces_per_block;
    if (threadIdx.x < pieces_per_block && first + threadIdx.x < count)
        own[threadIdx.x] = pieces[first + threadIdx.x];
    __syncthreads();

    const unsigned slot = threadIdx.x / threads_per_piece, lane = threadIdx.x % threads_per_piece;
    if (first + slot >= count)
        return;
    const size_t offset = own[slot] / GATHER_PIECE_BYTES;
    const unsigned bytes = own[slot] % GATHER_PIECE_BYTES + 1, words = bytes / sizeof(uint4);
    to += offset;
    from += is_packed ? (first + slot) * GATHER_PIECE_BYTES : offset;
    if (lane < words)
        reinterpret_cast<uint4 *>(to)[lane] = reinterpret_cast<const uint4 *>(from)[lane];
    if (const size_t tail = words * sizeof(uint4) + lane; tail < bytes)
        to[tail] = from[tail];
}

} // namespace

cudaError_t launch_gather(void *to, const void *from, bool is_packed, const gather_piece *pieces,
                          size_t count, cudaStream_t stream) {
    const auto blocks = static_cast<unsigned>((count + pieces_per_block - 1) / pieces_per_block);
    void *arguments[] = {&to, &from, &is_packed, &pieces, &count};
    return cudaLaunchKernel(reinterpret_cast<const void *>(gather), blocks,
                            threads_per_piece * pieces_per_block, arguments, 0, stream);
}
