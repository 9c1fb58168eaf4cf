#include "jobs.h"

#include <algorithm>

namespace {

constexpr unsigned threads_per_block = 256, most_blocks = 1 << 14;

__device__ size_t first_index() { return size_t{blockIdx.x} * threads_per_block + threadIdx.x; }
__device__ size_t thread_count() { return size_t{gridDim.x} * threads_per_block; }

// Neighbouring threads write neighbouring words, whatever the size of an item.
template <class Word> __global__ void write_value(const __grid_constant__ value_job job) {
    __shared__ Word piece[PIECE_BYTES / sizeof(Word)];
    const size_t words = job.bytes / sizeof(Word);
    for (unsigned word = threadIdx.x; word < words; word += threads_per_block)
        piece[word] = reinterpret_cast<const Word *>(job.piece)[word];
    __syncthreads();

    for (size_t index = first_index(); index < job.to.count * words; index += thread_count()) {
        const size_t item = words == 1 ? index : index / words, word = index - item * words;
        char *place = job.to.data + item * job.to.item_size;
        for (size_t plane = 0; plane < job.to.planes; ++plane, place += job.to.plane_bytes)
            reinterpret_cast<Word *>(place)[word] = piece[word];
    }
}

__global__ void write_sequence(const __grid_constant__ sequence_job job) {
    for (size_t index = first_index(); index < job.to.count; index += thread_count())
        write_sequence_item(&job, index);
}

template <class Job> int launch(void (*kernel)(Job), const Job &job, size_t count, void *stream) {
    const auto blocks =
        static_cast<unsigned>(std::min<size_t>((count - 1) / threads_per_block + 1, most_blocks));
    void *arguments[] = {const_cast<Job *>(&job)};
    return cudaLaunchKernel((const void *)kernel, blocks, threads_per_block, arguments, 0,
                            static_cast<cudaStream_t>(stream));
}

} // namespace

int launch_value_job(const void *untyped, void *stream) {
    const auto &job = *static_cast<const value_job *>(untyped);
    const size_t width = LODGE_LOAD_WIDTH(job.to.item_size);
    const auto kernel = width == 16  ? write_value<uint4>
                        : width == 8 ? write_value<uint64_t>
                        : width == 4 ? write_value<uint32_t>
                        : width == 2 ? write_value<uint16_t>
                                     : write_value<uint8_t>;
    return launch(kernel, job, job.to.count * job.bytes / width, stream);
}

int launch_sequence_job(const void *untyped, void *stream) {
    const auto &job = *static_cast<const sequence_job *>(untyped);
    return launch(write_sequence, job, job.to.count, stream);
}
