// An arena of GPU memory. In a checked build, compute-sanitizer must find no fault in this either.
#include "support/gpu.cuh"

namespace {

__global__ void set_all(int *items, int value) { items[threadIdx.x] = value; }
__global__ void add_up(int *sum, const int *items) { atomicAdd(sum, items[threadIdx.x]); }

} // namespace

Test(arena_gpu, scratch_is_rewound_and_reused_in_the_streams_order) {
    const lodge_stream stream = open_gpu();
    const lodge_arena_options options{stream, 0, 256};
    lodge_arena arena = lodge_arena_create(&options);
    for (int round = 0; round < 2; ++round) {
        int *sum = lodge_arena_new(&arena, int, 1), total;
        set_all<<<1, 1, 0, native(stream)>>>(sum, 0);
        const lodge_arena_mark mark = lodge_arena_save(&arena);
        for (int count = 1; count <= 30; ++count) {
            int *items = lodge_arena_new(&arena, int, count);
            set_all<<<1, count, 0, native(stream)>>>(items, count);
            add_up<<<1, count, 0, native(stream)>>>(sum, items);
            if (count % 10 == 0)
                lodge_arena_rewind(&arena, mark);
        }
        assert_ok(lodge_memory_download(&total, sum, sizeof total, stream));
        assert_ok(lodge_stream_wait(stream));
        cr_assert(total == 30 * 31 * 61 / 6); // the sum of the squares
        lodge_arena_reset(&arena);
    }
    cr_assert(lodge_arena_measure(&arena).chunks > 1);
    lodge_arena_destroy(&arena);
    close_device(stream);
}
