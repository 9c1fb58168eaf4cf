// Racing two ways of doing a look-up. Each is a job: a function of a random number generator.
#ifndef LODGE_TESTS_BENCH_LOOKUP_CUH
#define LODGE_TESTS_BENCH_LOOKUP_CUH

#include "bench.hpp"

#include <cmath>
#include <numeric>

namespace bench::lookups {

constexpr unsigned blocks = 132 * 32, threads = 256, jobs_per_thread = 16;
constexpr double job_count = double{blocks} * threads * jobs_per_thread;

// Gives distinct numbers distinct results, scattered over all 32 bits.
__host__ __device__ inline uint32_t scramble(uint32_t number) {
    number *= 0x9E3779B1U;
    return (number ^ number >> 15) * 0x85EBCA6BU;
}

// As light as the gather rows' generator, since a draw takes fewer instructions than a better one.
struct generator {
    uint32_t state;

    __host__ __device__ explicit generator(uint32_t seed) : state(scramble(seed)) {}
    __host__ __device__ uint32_t word() { return state = state * 1664525U + 1013904223U; }
    __host__ __device__ uint32_t below(uint32_t limit) {
        return static_cast<uint32_t>(uint64_t{word()} * limit >> 32);
    }
    __host__ __device__ double unit() {
        const uint64_t bits = uint64_t{word()} << 20 | uint64_t{0x3FF} << 52;
        double number;
        memcpy(&number, &bits, sizeof number);
        return number - 1;
    }
};

template <class Job> __global__ void look_up(Job job, double *sums) {
    const uint32_t thread = blockIdx.x * threads + threadIdx.x;
    generator random(thread);
    decltype(job(random)) sum = 0;
#pragma unroll 4
    for (unsigned each = 0; each < jobs_per_thread; ++each)
        sum += job(random);
    sums[thread] = sum;
}

template <class Item> __host__ __device__ Item load(const Item *item) {
#ifdef __CUDA_ARCH__
    return __ldg(item);
#else
    return *item;
#endif
}

// The number of items that are not above `value`.
template <class Item>
__host__ __device__ uint32_t bisect(const Item *items, uint32_t count, Item value) {
    uint32_t low = 0, high = count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (load(items + middle) <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Arrays where a job can read them: as they are on the host, or copied to the GPU.
struct on_host {
    template <class Item> const Item *operator()(const std::vector<Item> &items) const {
        return items.data();
    }
};
struct on_gpu {
    std::vector<void *> copies;

    template <class Item> Item *operator()(const std::vector<Item> &items) {
        check(cudaMalloc(&copies.emplace_back(), items.size() * sizeof(Item)));
        check(cudaMemcpy(copies.back(), items.data(), items.size() * sizeof(Item),
                         cudaMemcpyHostToDevice));
        check(cudaDeviceSynchronize());
        return static_cast<Item *>(copies.back());
    }
    ~on_gpu() {
        for (void *copy : copies)
            cudaFree(copy);
    }
};

// Threads' sums must agree to within `tolerance`. Two ways of drawing agree only in the mean.
enum class agree {
    by_thread,
    in_the_mean
};

template <class Lodge, class Baseline>
timing race_on_gpu(const gpu &device, Lodge lodge, Baseline baseline, double tolerance,
                   agree how = agree::by_thread) {
    on_gpu place;
    std::vector<double> ours(blocks * threads), theirs = ours;
    double *const our_sums = place(ours), *const their_sums = place(theirs);
    const auto timed = [&](auto job, double *sums) {
        return [=, &device] {
            return device.ms([&] { look_up<<<blocks, threads, 0, device.native>>>(job, sums); });
        };
    };
    const timing result = compare(7, timed(lodge, our_sums), timed(baseline, their_sums));
    check(cudaMemcpy(ours.data(), our_sums, ours.size() * sizeof(double), cudaMemcpyDeviceToHost));
    check(cudaMemcpy(theirs.data(), their_sums, ours.size() * sizeof(double),
                     cudaMemcpyDeviceToHost));
    if (how == agree::in_the_mean) {
        ours = {std::accumulate(ours.begin(), ours.end(), 0.0)};
        theirs = {std::accumulate(theirs.begin(), theirs.end(), 0.0)};
    }
    for (size_t each = 0; each < ours.size(); ++each)
        check(std::abs(ours[each] - theirs[each]) <= tolerance * std::abs(theirs[each]),
              "the results differ");
    return result;
}

template <class Lodge, class Baseline>
void race_on_host(Lodge lodge, Baseline baseline, size_t index_bytes, size_t table_bytes) {
    constexpr int count = 200000;
    const auto timed = [](auto job) {
        return [job, random = generator(0)]() mutable {
            return host_ms([&] {
                double sum = 0;
                for (int each = 0; each < count; ++each)
                    sum += job(random);
                check(std::isfinite(sum), "the host's sum is not finite");
            });
        };
    };
    const timing result = compare(3, timed(lodge), timed(baseline));
    detail("one host thread: %.1f ns, against %.1f ns (%.2f); index: %.0f KiB, against %.0f KiB of "
           "the baseline's tables",
           result.lodge_ms * 1e6 / count, *result.baseline_ms * 1e6 / count, result.ratio(),
           static_cast<double>(index_bytes) / 1024, static_cast<double>(table_bytes) / 1024);
}

template <class View> size_t bytes_in(const View &view) {
    return view.size() * sizeof(typename View::element_type);
}

struct worst_case {
    timing worst{1, 1e9};
    double consider(timing result) {
        worst = result.ratio() < worst.ratio() ? result : worst;
        return result.ratio();
    }
};

// One job serves host views and device views.
#define ON_HOST_OR_GPU _Pragma("nv_exec_check_disable") template <class = void> __host__ __device__

} // namespace bench::lookups

#endif
