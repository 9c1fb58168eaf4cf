// The host's side: arena allocations, and building a collection item by item.
#include "bench.hpp"

#include <dlfcn.h>
#include <memory_resource>
#include <random>
#include <vector>

#define PARTICLE(X) X(float, x) X(float, y) X(float, z) X(uint32_t, tag)
LODGE_RECORD(Particle, PARTICLE);
LODGE_COLLECTION(Particles, Particle);

namespace {
using namespace bench;

constexpr size_t alignment = 16;

// A million allocations of 16 to 256 bytes, whose addresses are kept as a program would keep them.
struct allocations {
    std::vector<uint16_t> sizes = std::vector<uint16_t>(1000000);
    std::vector<void *> addresses = std::vector<void *>(sizes.size());

    allocations() {
        std::mt19937 random(1);
        for (uint16_t &size : sizes)
            size = static_cast<uint16_t>(16 + random() % 241);
    }

    template <class Allocate, class ReleaseAll>
    double ms(Allocate allocate, ReleaseAll release_all) {
        const double elapsed = host_ms([&] {
            void **next = addresses.data();
            for (const size_t size : sizes)
                *next++ = allocate(size);
            release_all();
        });
        for (size_t index = 1; index < sizes.size(); ++index)
            check(addresses[index] && addresses[index] != addresses[index - 1] &&
                      reinterpret_cast<uintptr_t>(addresses[index]) % alignment == 0,
                  "an allocation is null, repeated or misaligned");
        return elapsed;
    }

    timing arena_beside(const trial &baseline) {
        lodge_arena arena = lodge_arena_create(nullptr);
        const auto allocate = [&](size_t size) {
            return lodge_arena_allocate(&arena, size, alignment);
        };
        const timing result = compare(
            31, [&] { return ms(allocate, [&] { lodge_arena_reset(&arena); }); }, baseline);
        lodge_arena_destroy(&arena);
        return result;
    }
};

// Lodge's private copy of jemalloc, since linking it here would replace `malloc`.
timing beside_jemalloc() {
    auto *const mallocx =
        reinterpret_cast<void *(*)(size_t, int)>(dlsym(RTLD_DEFAULT, "lodge_jemalloc_mallocx_"));
    auto *const sdallocx = reinterpret_cast<void (*)(void *, size_t, int)>(
        dlsym(RTLD_DEFAULT, "lodge_jemalloc_sdallocx_"));
    check(mallocx && sdallocx, "this build has no jemalloc");
    allocations job;
    const auto release_all = [&] {
        for (size_t index = 0; index < job.sizes.size(); ++index)
            sdallocx(job.addresses[index], job.sizes[index], 0);
    };
    return job.arena_beside(
        [&] { return job.ms([&](size_t size) { return mallocx(size, 0); }, release_all); });
}

// The resource is given a buffer that holds everything, so like a reset arena it never goes
// upstream.
timing beside_pmr() {
    allocations job;
    const size_t bytes = job.sizes.size() * 256;
    void *buffer = malloc(bytes);
    const timing result = job.arena_beside([&] {
        std::pmr::monotonic_buffer_resource resource(buffer, bytes);
        return job.ms([&](size_t size) { return resource.allocate(size, alignment); },
                      [&] { resource.release(); });
    });
    free(buffer);
    return result;
}

Particle particle(uint32_t number) { return {static_cast<float>(number), 1, 2, number}; }

timing build() {
    constexpr uint32_t count = 10000000;
    const auto check_last = [](size_t size, Particle last) {
        check(size == count && last.tag == count - 1, "the last item is wrong");
    };
    const auto with_lodge = [&] {
        Particles_sealed sealed;
        const double elapsed = host_ms([&] {
            Particles_host_value building;
            check(lodge_create(Particles, &building, nullptr));
            for (uint32_t number = 0; number < count; ++number)
                lodge_push(building, particle(number));
            check(lodge_seal(&sealed, &building));
        });
        check_last(sealed.size(), sealed.all().back());
        lodge_free(&sealed);
        return elapsed;
    };
    return compare(7, with_lodge, [&] {
        std::vector<Particle> items;
        const double elapsed = host_ms([&] {
            for (uint32_t number = 0; number < count; ++number)
                items.push_back(particle(number));
        });
        check_last(items.size(), items.back());
        return elapsed;
    });
}

const row rows[] = {
    {"arena", needs::host, 5, beside_jemalloc},
    {"arena-pmr", needs::host, 1, beside_pmr},
    {"build", needs::host, 1, build},
};

} // namespace
