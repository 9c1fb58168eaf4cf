// Tables in vectors, and the two ways to get them into one piece of host memory: built with Lodge
// through a declared group, or packed by hand.
#ifndef LODGE_TESTS_BENCH_WHOLE_HPP
#define LODGE_TESTS_BENCH_WHOLE_HPP

#include "bench.hpp"

#include <cmath>
#include <random>

#define FOUR(X, name) X(Table, name##0) X(Table, name##1) X(Table, name##2) X(Table, name##3)
#define SIXTEEN(X, name) FOUR(X, name##0) FOUR(X, name##1) FOUR(X, name##2) FOUR(X, name##3)
#define SIXTY_FOUR(X, name) \
    SIXTEEN(X, name##0) SIXTEEN(X, name##1) SIXTEEN(X, name##2) SIXTEEN(X, name##3)
#define TABLES_64(X) SIXTY_FOUR(X, table)
#define TABLES_256(X) SIXTY_FOUR(X, a) SIXTY_FOUR(X, b) SIXTY_FOUR(X, c) SIXTY_FOUR(X, d)
#define RAGGED(X) X(Table, values) X(Rows, rows)

LODGE_COLLECTION(Table, double);
LODGE_COLLECTION(Rows, Table_range);
LODGE_GROUP(Tables64, TABLES_64);
LODGE_GROUP(Tables256, TABLES_256);
LODGE_GROUP(Ragged, RAGGED);

namespace bench {

using vectors = std::vector<std::vector<double>>;

template <class Size> vectors random_vectors(size_t count, Size size) {
    std::mt19937_64 random(count);
    vectors all(count);
    for (std::vector<double> &each : all) {
        each.resize(size(random));
        for (double &value : each)
            value = static_cast<double>(random());
    }
    return all;
}

// Sizes are log-uniform from 64 B to 16 KiB.
inline vectors table_vectors(size_t count) {
    return random_vectors(count, [](std::mt19937_64 &random) {
        return static_cast<size_t>(std::exp2(std::uniform_real_distribution<>(3, 11)(random)));
    });
}

inline vectors row_vectors() {
    return random_vectors(10000, [](std::mt19937_64 &random) { return 1 + random() % 64; });
}

inline size_t count_values(const vectors &all) {
    size_t count = 0;
    for (const std::vector<double> &each : all)
        count += each.size();
    return count;
}

// One malloc, and a memcpy for each vector. The caller frees `bytes`.
struct packed {
    char *bytes;
    size_t size;
};

// Ragged rows need a first index and a count each, which go behind the values.
inline packed pack_by_hand(const vectors &all, bool with_ranges) {
    const size_t value_count = count_values(all);
    const size_t size =
        value_count * sizeof(double) + with_ranges * all.size() * sizeof(Table_range);
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): no row has empty tables
    double *values = static_cast<double *>(malloc(size));
    check(values, "out of memory");
    Table_range *range = reinterpret_cast<Table_range *>(values + value_count);
    size_t first = 0;
    for (const std::vector<double> &each : all) {
        memcpy(values + first, each.data(), each.size() * sizeof(double));
        if (with_ranges)
            *range++ = lodge_range(Table, first, each.size());
        first += each.size();
    }
    return {reinterpret_cast<char *>(values), size};
}

#define GIVE_SIZE(Type, name) sizes.name = (table++)->size();
#define APPEND_TABLE(Type, name) lodge_append(building.name, table->data(), table->size()), ++table;
#define DEFINE_BUILD(Name, TABLES)                                                   \
    inline void build(Name##_sealed *sealed, const vectors &tables, bool reserves) { \
        Name##_host_value building;                                                  \
        check(lodge_create(Name, &building, nullptr));                               \
        if (reserves) {                                                              \
            Name##_sizes sizes{};                                                    \
            auto table = tables.begin();                                             \
            TABLES(GIVE_SIZE)                                                        \
            check(lodge_reserve_each(building, sizes));                              \
        }                                                                            \
        auto table = tables.begin();                                                 \
        TABLES(APPEND_TABLE)                                                         \
        check(lodge_seal(sealed, &building));                                        \
    }
DEFINE_BUILD(Tables64, TABLES_64)
DEFINE_BUILD(Tables256, TABLES_256)

inline void build(Ragged_sealed *sealed, const vectors &rows, bool reserves) {
    Ragged_host_value building;
    check(lodge_create(Ragged, &building, nullptr));
    if (reserves) {
        Ragged_sizes sizes{};
        sizes.values = count_values(rows);
        sizes.rows = rows.size();
        check(lodge_reserve_each(building, sizes));
    }
    for (const std::vector<double> &row : rows)
        lodge_push(building.rows, lodge_append(building.values, row.data(), row.size()));
    check(lodge_seal(sealed, &building));
}

} // namespace bench

#endif
