// How time grows with ten times the work. Each row's baseline is ten times the time of the small
// job, so a ratio near 1 is linear; a quadratic step would give 0.1. Caches account for the rest.
#include "tables.hpp"

LODGE_COLLECTION(Grids, double);
LODGE_COLLECTION(Links, Grids_range);
#define LINKED(X) X(Grids, grids) X(Links, links)
LODGE_GROUP(Linked, LINKED);

namespace {
using namespace bench;

timing tenfold(size_t size, double (*job)(size_t)) {
    return compare(
        5, [=] { return job(10 * size); }, [=] { return 10 * job(size); });
}

struct simulated {
    lodge_backend *backend = nullptr;
    simulated() { check(lodge_simulated_open(&backend, nullptr)); }
    simulated(const simulated &) = delete;
    ~simulated() { lodge_backend_close(backend); }
};

double collections(size_t count) {
    const std::vector<table> tables(count, table(256, 1));
    const simulated device;
    return host_ms([&] {
        lodge_member *group = build_group(tables, nullptr), *mirror;
        check(lodge_store_seal(group));
        check(lodge_store_upload(&mirror, group, lodge_default_stream(device.backend), true));
        check(lodge_store_free(mirror));
        check(lodge_store_free(group));
    });
}

template <class Add> double linked(size_t count, size_t grid_count, Add add) {
    Linked_sealed sealed;
    const double elapsed = host_ms([&] {
        Linked_host_value building;
        check(lodge_create(Linked, &building, nullptr));
        for (size_t number = 0; number < count; ++number)
            lodge_push(building.links, add(building.grids, number));
        check(lodge_seal(&sealed, &building));
    });
    check(sealed.grids.size() == grid_count, "the pool has the wrong size");
    lodge_free(&sealed);
    return elapsed;
}

double elements(size_t count) {
    return linked(count, count,
                  [](Grids_host_value grids, size_t) { return lodge_extend(grids, 1); });
}

double unique_ranges(size_t count) {
    return linked(count, 2 * count, [](Grids_host_value grids, size_t number) {
        const size_t pair = number / 2;
        const double grid[] = {0, 1, 2, static_cast<double>(pair)};
        return lodge_append_unique(grids, grid, 4);
    });
}

double dirty_runs(size_t count) {
    const simulated device;
    Grids_host_value building;
    Grids_sealed sealed;
    Grids_mirror mirror;
    check(lodge_create(Grids, &building, nullptr));
    check(lodge_resize(building, 8000000));
    check(lodge_seal(&sealed, &building));
    check(lodge_mirror(&mirror, sealed, lodge_default_stream(device.backend)));
    const double elapsed = host_ms([&] {
        Grids_host_span span;
        for (size_t run = 0; run < count; ++run)
            check(lodge_edit(&span, sealed, lodge_range(Grids, run * 7919 % 100000 * 64, 1)));
        check(lodge_sync(mirror, sealed));
    });
    lodge_free(&mirror);
    lodge_free(&sealed);
    return elapsed;
}

const row rows[] = {
    {"growth-collections", needs::host, 0, [] { return tenfold(300, collections); }},
    {"growth-elements", needs::host, 0, [] { return tenfold(500000, elements); }},
    {"growth-unique", needs::host, 0, [] { return tenfold(100000, unique_ranges); }},
    {"growth-dirty-runs", needs::host, 0, [] { return tenfold(1000, dirty_runs); }},
};

} // namespace
