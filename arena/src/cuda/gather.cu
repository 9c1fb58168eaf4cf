#include "gather.h"

namespace {

constexpr unsigned threads_per_piece = 16, pieces_per_block = 64;

__global__ void gather(uint4 *to, const uint4 *from, const gather_piece *pieces, size_t count) {
    // Every read crosses the link, so the block fetches its part of the list in one.
    __shared__ gather_piece own[pieces_per_block];
    const size_t first = size_t{blockIdx.x} * pieces_per_block;
    if (threadIdx.x < pieces_per_block)
        own[threadIdx.x] =
            first + threadIdx.x < count ? pieces[first + threadIdx.x] : gather_piece{};
    __syncthreads();

    const gather_piece piece = own[threadIdx.x / threads_per_piece];
    const unsigned lane = threadIdx.x % threads_per_piece;
    const unsigned words = piece.bytes / GATHER_WORD_BYTES;
    to += piece.to_word;
    from += piece.from_word;
    for (unsigned word = lane; word < words; word += threads_per_piece)
        to[word] = from[word];
    if (lane < piece.bytes % GATHER_WORD_BYTES)
        reinterpret_cast<char *>(to + words)[lane] =
            reinterpret_cast<const char *>(from + words)[lane];
}

} // namespace

cudaError_t launch_gather(void *to, const void *from, const gather_piece *pieces, size_t count,
                          cudaStream_t stream) {
    const auto blocks = static_cast<unsigned>((count + pieces_per_block - 1) / pieces_per_block);
    void *arguments[] = {&to, &from, &pieces, &count};
    return cudaLaunchKernel((const void *)gather, blocks, threads_per_piece * pieces_per_block,
                            arguments, 0, stream);
}
