// Tables, ids and searches in templates.
#include "../../docs/examples/generic/tables.hpp"
#include "support/stops.h"
#include "support/support.h"

#include <lodge/soa/soa.h>

#include <algorithm>
#include <numeric>

LODGE_KEY(Legacy);
// An operator that a program had to write for itself. It gives an answer of its own, to be known
// by.
constexpr int operator>(Legacy_id, Legacy_id) { return 7; }
static_assert((Legacy_id{1} > Legacy_id{2}) == 7);

namespace {

LODGE_COLLECTION(Counts, int);
LODGE_KEY64(Wide);
LODGE_COLLECTION(Pairs, std::array<OpaqueId<Counts_id>, 2>);
#define SPOT(X) X(int, mark) X(float, place, [2])
LODGE_RECORD(Spot, SPOT);
LODGE_KEYED_SOA(Spots, Spot, SPOT, Counts);
#define BOTH(X)               \
    X(single::Tables, narrow) \
    X(twice::Tables, wide)    \
    X(Counts, counts)         \
    X(Pairs, pairs) X(Spots, spots) X(LODGE_SCALAR(std::array<std::array<short, 3>, 2>), grid)
LODGE_GROUP(Both, BOTH);

template <class Any, class Expected, unsigned Ownership, unsigned Space>
constexpr bool is_tagged =
    std::is_same_v<lodge::retagged<Any, Ownership, Space>, Expected>
        &&lodge::ownership_of<Expected> == Ownership &&lodge::space_of<Expected> == Space;
static_assert(is_tagged<Both_host_value, Both_mirror, LODGE_SEALED, LODGE_DEVICE>);
static_assert(is_tagged<const Both_mirror &, Both_host_reference, LODGE_REFERENCE, LODGE_HOST>);
static_assert(
    is_tagged<Counts_sealed, Counts_device_const_reference, LODGE_CONST_REFERENCE, LODGE_DEVICE>);
static_assert(is_tagged<Spots_place_sealed, Spots_place_device_value, LODGE_VALUE, LODGE_DEVICE>);
static_assert(is_tagged<twice::Tables_mirror, twice::Tables<LODGE_VALUE, LODGE_HOST>, LODGE_VALUE,
                        LODGE_HOST>);
static_assert(
    std::is_same_v<lodge::retagged<Spots_mirror, LODGE_REFERENCE>, Spots_device_reference>);

constexpr Counts_id three{3}, five{5};
static_assert(five > three && three <= three && five >= three && !(three >= five));
static_assert(three + 2 == five && five - 2U == three && five + -2 == three && three - five == -2);
static_assert((Wide_id{1} + (int64_t{1} << 40)).index == (uint64_t{1} << 40) + 1);

template <class Job> lodge_status status_of(Job job) try {
    return (void)job(), lodge_ok();
} catch (const lodge::error &error) {
    return error.status();
}

} // namespace

Test(generic, a_users_id_is_checked_in_every_instantiation) {
    const auto sound = build<single::Tables_host_value>(0);
    cr_assert_eq(evaluate(lodge::view(sound), 1), 12.5F);
    assert_fails(LODGE_ERROR_CONTENTS, "choices[0]: id 1 exceeds lines (1)",
                 status_of([] { return build<twice::Tables_host_value>(1); }));

    auto both = lodge::create<Both_host_value>();
    lodge::extend(both->counts, 2);
    lodge::push(both->pairs, {OpaqueId<Counts_id>(1), OpaqueId<Counts_id>(2)});
    assert_fails(LODGE_ERROR_CONTENTS, "pairs[0].values[1]: id 2 exceeds counts (2)",
                 status_of([&] { return lodge::seal(std::move(both)); }));
}

Test(generic, a_users_id_indexes_views_and_columns) {
    const auto both = lodge::create<Both_host_value>();
    lodge::append(both->counts, {10, 11});
    lodge::extend(both->spots, 2);
    const OpaqueId<Counts_id> second(1);
    lodge_soa_set(Spots, both->spots, second, Spot{4, {5, 6}});
    cr_assert(both->counts[second] == 11 && lodge_at(both->counts, second) == 11);
    cr_assert(lodge_pointer_to(both->counts, second) == both->counts.data() + 1);
    cr_assert(both->spots.mark[Counts_id{1}] == 4 &&
              lodge_vector_at(both->spots.place, second, 1) == 6);
}

Test(generic, traits_give_units_and_shapes) {
    const auto both = lodge::create<Both_host_value>();
    const lodge_field *narrow = lodge_untyped(both->narrow.lines)->entry->element->fields;
    const lodge_field *wide = lodge_untyped(both->wide.lines)->entry->element->fields;
    cr_assert(narrow->kind == LODGE_KIND_QUANTITY && strcmp(narrow->label, "MeV") == 0);
    cr_assert(narrow->fields->size == 4 && wide->fields->size == 8);

    const lodge_schema *schema = lodge_store_describe(lodge_untyped(*both)).schema;
    const lodge_field *rows =
        lodge_schema_entry(schema, lodge_schema_find(schema, "grid"))->element->fields;
    cr_assert(rows->rows == 2 && rows->fields->rows == 3 &&
              rows->fields->kind == LODGE_KIND_SIGNED);
}

Test(generic, ids_step_and_ranges_are_random_access) {
    Counts_id id = three;
    cr_assert(id++ == three && ++id == five && (id -= 4).index == 1 && (id += 3U).index == 4);
    cr_assert(id-- == Counts_id{4} && --id == Counts_id{2});

    const Counts_range range{three, 10};
    cr_assert(range[2] == five && range.end() - range.begin() == 10 &&
              range.begin()[9].index == 12);
    cr_assert(std::lower_bound(range.begin(), range.end(), five) == 2 + range.begin());
    cr_assert_eq((*std::make_reverse_iterator(range.end())).index, 12);
    if (LODGE_CHECKED)
        assert_stops(range[10], "index 10 is out of bounds (a range of 10)");
}

Test(generic, openmp_shares_out_a_range) {
#ifndef _OPENMP
    cr_skip_test("no OpenMP");
#else
    const auto counts = lodge::create<Counts_host_value>();
    lodge::extend(counts, 1000);
    const auto view = lodge::reference(counts);
    const Counts_range range{five, 900};
#pragma omp parallel for num_threads(3)
    for (const Counts_id id : range)
        view[id] += static_cast<int>(id.index);
    cr_assert_eq(std::accumulate(view.begin(), view.end(), 0), (5 + 904) * 900 / 2);
#endif
}
