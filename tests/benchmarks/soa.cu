// soa-5x5: A times its transpose for 8M matrices, beside a device copy of as many bytes.
#include "bench.hpp"

#include <lodge/soa/soa.h>

namespace {

#define SQUARE_FIELDS(X) X(float, values, [5][5])
LODGE_RECORD(Square, SQUARE_FIELDS);
LODGE_SOA(Squares, Square, SQUARE_FIELDS);

constexpr unsigned count = 8 << 20;

LODGE_HOST_DEVICE Square times_transpose(const Square &square) {
    Square product{};
    for (int row = 0; row < 5; ++row)
        for (int column = 0; column < 5; ++column)
            for (int inner = 0; inner < 5; ++inner)
                product.values[row][column] +=
                    square.values[row][inner] * square.values[column][inner];
    return product;
}

// Small integers, so that products are exact.
LODGE_HOST_DEVICE Square square_number(unsigned number) {
    Square square;
    for (unsigned place = 0; place < 25; ++place)
        square.values[place / 5][place % 5] = static_cast<float>((number + place * place) % 251);
    return square;
}

__global__ void number_squares(Squares_device_reference squares) {
    const Squares_id id{blockIdx.x * blockDim.x + threadIdx.x};
    lodge_soa_set(Squares, squares, id, square_number(id.index));
}

// A block takes a run of `Threads * Rows` items from each plane; long runs suit the memory.
template <unsigned Threads, unsigned Rows>
__global__ void __launch_bounds__(Threads)
    multiply(Squares_device_reference products, Squares_device_const_reference squares) {
    const unsigned first = blockIdx.x * Threads * Rows + threadIdx.x;
    Square own[Rows];
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row)
        own[row] = lodge_soa_get(Squares, squares, Squares_id{first + row * Threads});
#pragma unroll
    for (unsigned row = 0; row < Rows; ++row)
        lodge_soa_set(Squares, products, Squares_id{first + row * Threads},
                      times_transpose(own[row]));
}

struct shape {
    unsigned threads, rows;
    void (*kernel)(Squares_device_reference, Squares_device_const_reference);
};

template <unsigned Threads, unsigned Rows>
constexpr shape shape_of{Threads, Rows, multiply<Threads, Rows>};

// Which is quickest depends on the card. The row tries each, then times the best afresh.
const shape shapes[] = {shape_of<256, 1>, shape_of<1024, 1>, shape_of<512, 2>, shape_of<256, 4>,
                        shape_of<512, 4>};

void check_products(Squares_device_value products) {
    for (const unsigned number : {0U, 1234567U, count - 1}) {
        float planes[25];
        bench::check(
            lodge_download_items(planes, products.values, lodge_range(Squares, number, 1)));
        const Square expected = times_transpose(square_number(number));
        for (int place = 0; place < 25; ++place)
            bench::check(planes[place] == expected.values[place % 5][place / 5], "a wrong product");
    }
}

bench::timing run() {
    const bench::gpu gpu;
    Squares_device_value squares, products;
    Squares_sizes sizes{};
    sizes.every = count;
    bench::check(lodge_create_state(Squares, &squares, gpu.stream, sizes));
    bench::check(lodge_create_state(Squares, &products, gpu.stream, sizes));
    number_squares<<<count / 256, 256, 0, gpu.native>>>(lodge_reference(squares));

    const auto copy = [&] {
        bench::check(cudaMemcpyAsync(lodge_data(products.values), lodge_data(squares.values),
                                     count * sizeof(Square), cudaMemcpyDeviceToDevice, gpu.native));
    };
    const auto compute = [&](shape with) {
        with.kernel<<<count / with.threads / with.rows, with.threads, 0, gpu.native>>>(
            lodge_reference(products), lodge_frozen_view(squares));
    };
    const auto measure = [&](shape with) {
        return bench::compare(
            15, [&] { return gpu.ms([&] { compute(with); }); }, [&] { return gpu.ms(copy); });
    };
    shape best = shapes[0];
    double best_ratio = 0;
    for (const shape each : shapes) {
        const double ratio = measure(each).ratio();
        bench::detail("%u threads of %u rows: %.3f", each.threads, each.rows, ratio);
        if (ratio > best_ratio) {
            best = each;
            best_ratio = ratio;
        }
    }
    const bench::timing timing = measure(best);
    compute(best);
    check_products(products);
    lodge_free(&products);
    lodge_free(&squares);
    return timing;
}

const bench::row row("soa-5x5", bench::needs::gpu, 0.92, run);

} // namespace
