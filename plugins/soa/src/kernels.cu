#include "job.h"

namespace {

constexpr unsigned threads_per_block = 128;

template <class Word>
__device__ void move_field(lodge_soa_column_ field, size_t index, char *record, bool to_record) {
    for (size_t row = 0; row < field.rows; ++row) {
        for (size_t column = 0; column < field.columns; ++column) {
            auto *planar =
                reinterpret_cast<Word *>(lodge_soa_in_column_(field, index, row, column));
            auto *packed =
                reinterpret_cast<Word *>(lodge_soa_in_record_(field, record, row, column));
            for (size_t word = 0; word < field.value_size / sizeof(Word); ++word)
                (to_record ? packed : planar)[word] = (to_record ? planar : packed)[word];
        }
    }
}

// A thread takes one row. The columns' side coalesces, and the cache gathers the records' side.
__global__ void convert(const __grid_constant__ conversion_job job) {
    const size_t place = size_t{blockIdx.x} * threads_per_block + threadIdx.x;
    if (place >= job.rows.count)
        return;
    char *record = job.records + place * job.record_size;
    const size_t index = job.rows.first + place;
    for (size_t number = 0; number < job.field_count; ++number) {
        const lodge_soa_column_ field = job.fields[number];
        const size_t low_bits = field.value_size | field.offset | job.record_size;
        if (low_bits % 8 == 0)
            move_field<uint64_t>(field, index, record, job.to_records);
        else if (low_bits % 4 == 0)
            move_field<uint32_t>(field, index, record, job.to_records);
        else
            move_field<uint8_t>(field, index, record, job.to_records);
    }
}

} // namespace

int launch_conversion(const void *job, void *stream) {
    const size_t count = static_cast<const conversion_job *>(job)->rows.count;
    void *arguments[] = {const_cast<void *>(job)};
    return cudaLaunchKernel((const void *)convert,
                            static_cast<unsigned>((count - 1) / threads_per_block + 1),
                            threads_per_block, arguments, 0, static_cast<cudaStream_t>(stream));
}
