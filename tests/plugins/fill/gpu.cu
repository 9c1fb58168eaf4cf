#include "cases.h"
#include "plugins/fill/graph.cuh"

#ifndef __HIP__
#include <cub/block/block_load.cuh>
#include <cub/warp/warp_load.cuh>
#endif

#include <vector>

static_assert(std::is_same_v<LODGE_COMPONENT(uchar1), unsigned char>);
static_assert(std::is_same_v<LODGE_COMPONENT(double2), double> &&
              LODGE_COMPONENT_COUNT(double2) == 2);

Test(fill_gpu, every_fill_is_captured_in_a_graph_and_replayed) {
    const lodge_stream stream = open_gpu();
    Canvas_device_value canvas;
    assert_ok(lodge_create_state(Canvas, &canvas, stream, canvas_sizes()));
    {
        const graph painting(stream, [&] { PAINT(canvas, stream); });
        int last = -1;
        assert_ok(
            lodge_download_items(&last, canvas.integers, lodge_range(Integers, COUNT - 1, 1)));
        cr_assert_eq(last, 0, "a captured fill ran");
        for (int replay = 0; replay < 2; ++replay) {
            painting.launch();
            assert_state_painted(canvas);
            assert_ok(lodge_fill(canvas.samples.grid, stream, 5));
        }
    }
    lodge_free(&canvas);
    close_device(stream);
}

#ifndef __HIP__ // CUB is only for NVIDIA's cards
constexpr int threads = 128, items = 5, blocks = 3, total = blocks * threads * items;

// Each thread stores, side by side, what CUB's load gave it.
template <int Width> __global__ void load_with_cub(int *held, const int *numbers) {
    const unsigned thread = blockIdx.x * threads + threadIdx.x;
    int own[items];
    if constexpr (Width == 0)
        cub::BlockLoad<int, threads, items, cub::BLOCK_LOAD_STRIPED>().Load(
            numbers + blockIdx.x * threads * items, own);
    else
        cub::WarpLoad<int, items, cub::WARP_LOAD_STRIPED, Width>().Load(
            numbers + thread / Width * Width * items, own);
    for (int item = 0; item < items; ++item)
        held[thread * items + item] = own[item];
}

Test(fill_gpu, stripes_are_what_cub_loads_from_a_sequence) {
    const lodge_stream stream = open_gpu();
    Integers_device_value numbers, result;
    assert_ok(lodge_create_state(Integers, &numbers, stream, total));
    assert_ok(lodge_create_state(Integers, &result, stream, total));
    assert_ok(lodge_fill_sequence(numbers, stream, 0, 1));

    const auto assert_alike = [&](unsigned width, auto kernel) {
        std::vector<int> loaded(total), filled(total);
        kernel<<<blocks, threads, 0, native(stream)>>>(lodge_data(result), lodge_data(numbers));
        assert_ok(lodge_download_items(loaded.data(), result, lodge_ids(result)));
        assert_ok(lodge_fill(result, stream, -1));
        assert_ok(lodge_fill_striped(result, stream, lodge_stripes{width, items, threads}));
        assert_ok(lodge_download_items(filled.data(), result, lodge_ids(result)));
        cr_assert(loaded == filled && filled[1] == static_cast<int>(width), "width %u", width);
    };
    assert_alike(4, load_with_cub<4>);
    assert_alike(16, load_with_cub<16>);
    assert_alike(32, load_with_cub<32>);
    assert_alike(threads, load_with_cub<0>);

    lodge_free(&result);
    lodge_free(&numbers);
    close_device(stream);
}
#endif

Test(fill_gpu, more_items_are_filled_than_the_largest_grid_has_threads) {
    const lodge_stream stream = open_gpu();
    constexpr int many = (1 << 22) + 77;
    int last[2];
    Integers_device_value result;
    assert_ok(lodge_create_state(Integers, &result, stream, many));
    assert_ok(lodge_fill(result, stream, 258));
    assert_ok(
        lodge_fill_sequence(lodge_all(lodge_reference(result)).subspan(0, many - 1), stream, 0, 1));
    assert_ok(lodge_download_items(last, result, lodge_range(Integers, many - 2, 2)));
    cr_assert(last[0] == many - 2 && last[1] == 258);
    lodge_free(&result);
    close_device(stream);
}
