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

__global__ void multiply(Squares_device_reference products,
                         Squares_device_const_reference squares) {
    const Squares_id id{blockIdx.x * blockDim.x + threadIdx.x};
    lodge_soa_set(Squares, products, id, times_transpose(lodge_soa_get(Squares, squares, id)));
}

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
    unsigned threads = 256;
    const auto compute = [&] {
        multiply<<<count / threads, threads, 0, gpu.native>>>(lodge_reference(products),
                                                              lodge_frozen_view(squares));
    };
    const auto measure = [&] {
        return bench::compare(
            15, [&] { return gpu.ms(compute); }, [&] { return gpu.ms(copy); });
    };
    for (const unsigned variant : {64U, 128U, 256U, 512U, 1024U}) {
        threads = variant;
        bench::detail("%u threads: %.3f", threads, measure().ratio());
    }
    threads = 256;
    const bench::timing timing = measure();
    compute();
    check_products(products);
    lodge_free(&products);
    lodge_free(&squares);
    return timing;
}

const bench::row row("soa-5x5", bench::needs::gpu, 0.92, run);

} // namespace
