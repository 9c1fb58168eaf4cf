// One row of an array in a large record, chosen at run time and read by reference.
#include "bench.hpp"

#include <lodge/lodge.hpp>

namespace {
using namespace bench;

#define FIT_FIELDS(X) X(double, threshold) X(double, coefficients, [2][6]) X(double, limit)
LODGE_RECORD(Fit, FIT_FIELDS);
LODGE_COLLECTION(Fits, Fit);
LODGE_COLLECTION(Sums, double);

constexpr unsigned blocks = 132 * 16, threads = 256, reads_per_thread = 64, fit_count = 1000;

struct from_view {
    Fits_device_const_reference fits;
    __device__ const Fit &operator[](uint32_t index) const {
        return *lodge_pointer_to(fits, Fits_id{index});
    }
};

template <class Table> __global__ void evaluate(Table table, double *sums) {
    const uint32_t thread = blockIdx.x * threads + threadIdx.x;
    uint32_t state = thread * 2654435761U;
    double sum = 0;
    for (unsigned read = 0; read < reads_per_thread; ++read) {
        state = state * 1664525U + 1013904223U;
        const Fit &fit = table[__umulhi(state, fit_count)];
        const double energy = (state >> 8 & 0xFF) / 256.0;
        double value = 0;
        for (const double coefficient : fit.coefficients[energy < fit.threshold])
            value = fma(value, energy, coefficient);
        sum += value;
    }
    sums[thread] = sum;
}

timing record_member() {
    const gpu device;
    auto building = lodge::create<Fits_host_value>();
    for (const Fits_id id : lodge::extend(building, fit_count)) {
        Fit &fit = (*building)[id];
        fit.threshold = 0.5;
        for (unsigned place = 0; place < 12; ++place)
            fit.coefficients[place / 6][place % 6] = id.index + place + 1;
    }
    const auto fits = lodge::mirror(lodge::seal(std::move(building)), device.stream);
    const auto sums = lodge::create_state<Sums_device_value>(device.stream, blocks * threads);
    const auto plain_sums = lodge::create_state<Sums_device_value>(device.stream, blocks * threads);

    const auto timed = [&](auto table, double *out) {
        return [=, &device] {
            return device.ms([&] { evaluate<<<blocks, threads, 0, device.native>>>(table, out); });
        };
    };
    const timing result =
        compare(11, timed(from_view{lodge::view(fits)}, lodge::reference(sums).data()),
                timed(lodge::view(fits).data(), lodge::reference(plain_sums).data()));
    const std::vector<double> found = lodge::to_vector(sums);
    check(found.front() > 0 && found == lodge::to_vector(plain_sums), "the sums differ");
    return result;
}

const row record_row{"record-member", needs::gpu, 0.98, record_member};

} // namespace
