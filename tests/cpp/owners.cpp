#include "support/support.h"
#include "support/tables.h"
#include "wrappers.hpp"

#include <array>
#include <string>
#include <string_view>

LODGE_COLLECTION(Letters, char);

namespace {

using reals = std::vector<double>;

template <class Call> lodge_status thrown_by(Call call) {
    try {
        call();
    } catch (const lodge::error &error) {
        cr_assert(error.code() == error.status().code && error.what() == error.status().message);
        return error.status();
    }
    return lodge_ok();
}
#define assert_throws(code, text, ...) \
    assert_fails(code, text, thrown_by([&] { (void)(__VA_ARGS__); }))

size_t bytes_on(const lodge::device &device) {
    return lodge_backend_measure(device.get()).bytes_in_use;
}

lodge::owner<Reals_sealed> seal_reals(const reals &items) {
    auto building = lodge::create<Reals_host_value>();
    lodge::append(building, items);
    return lodge::seal(std::move(building));
}

template <class T>
constexpr bool is_move_only =
    std::is_nothrow_move_constructible_v<T> &&std::is_nothrow_move_assignable_v<T> &&
    !std::is_copy_constructible_v<T> && !std::is_copy_assignable_v<T>;
static_assert(is_move_only<lodge::owner<Tables_mirror>> && is_move_only<lodge::device> &&
              is_move_only<lodge::stream>);

// A temporary lends nothing.
template <class Source, class = void> constexpr bool can_view = false;
template <class Source>
constexpr bool can_view<Source, std::void_t<decltype(lodge::view(std::declval<Source>()))>> = true;
static_assert(can_view<lodge::owner<Tables_mirror> &> && !can_view<lodge::owner<Tables_mirror>>);
static_assert(std::is_convertible_v<lodge::stream &, lodge_stream> &&
              !std::is_convertible_v<lodge::stream, lodge_stream>);

} // namespace

Test(owners, a_group_goes_to_a_device_and_back) {
    const lodge::stream stream(lodge::device::simulated());
    auto building = lodge::create<Tables_host_value>();
    add_materials(*building, 10);
    const auto tables = lodge::seal(std::move(building));
    const auto mirror = lodge::mirror_async(tables, stream);
    const lodge::owner<Tables_sealed> copy = lodge::download(mirror);
    cr_assert(lodge::to_vector(mirror->reals) == lodge::to_vector(tables->reals));
    cr_assert_eq(lodge::view(copy).materials[Materials_id{7}].density.value, 8);
    cr_assert_eq(lodge::view(copy).cutoff, 0.5);
}

Test(owners, memory_goes_with_the_last_holder) {
    const auto device = lodge::device::simulated();
    const lodge::stream stream(device);
    {
        auto first = lodge::create_state<Reals_device_value>(stream, 100);
        const size_t one = bytes_on(device);
        auto second = lodge::create_state<Reals_device_value>(stream, 100);
        const double *const items = lodge::reference(first).data();
        second = std::move(first);
        cr_assert(!first && second && bytes_on(device) == one); // NOLINT(bugprone-use-after-move)
        cr_assert_eq(lodge::frozen_view(second).data(), items);
    }
    cr_assert_eq(bytes_on(device), 0);
}

Test(owners, pass_to_and_from_c) {
    const auto device = lodge::device::simulated();
    const lodge::stream stream(device);
    const auto sealed = seal_reals({1, 2});
    lodge::owner<Reals_mirror> mirror;
    lodge::check(lodge_mirror(mirror.out(), *sealed, stream));
    const size_t one = bytes_on(device);
    lodge::check(lodge_mirror(mirror.out(), *sealed, stream));
    const Reals_mirror raw = mirror.release();
    cr_assert(!mirror && bytes_on(device) == one && lodge::to_vector(raw) == (reals{1, 2}));
    lodge::owner(raw).reset();
    cr_assert_eq(bytes_on(device), 0);
}

// NOLINTBEGIN(bugprone-use-after-move): what is left after a move is what this tests.
Test(owners, a_failed_seal_throws_and_keeps_the_value_for_another_try) {
    auto building = lodge::create<Tables_host_value>();
    add_materials(*building, 3);
    (*building).materials[Materials_id{1}].fractions = {{2}, 5};
    assert_throws(LODGE_ERROR_CONTENTS, "materials[1].fractions", lodge::seal(std::move(building)));
    lodge::extend(building->reals, 10);
    const auto tables = lodge::seal(std::move(building));
    cr_assert_eq(tables->reals.size(), 13);
    assert_throws(LODGE_ERROR_ARGUMENT, "the owner is empty", lodge::view(building));
}
// NOLINTEND(bugprone-use-after-move)

Test(owners, failures_of_devices_throw) {
    const lodge::stream stream(lodge::device::simulated({4096}));
    assert_throws(LODGE_ERROR_OUT_OF_MEMORY, "Reals",
                  lodge::mirror(seal_reals(reals(1000)), stream));
    cr_assert(thrown_by([] { (void)lodge::device::cuda(-1); }).code != LODGE_OK);
    cr_assert(thrown_by([] { (void)lodge::stream(lodge::device()); }).code == LODGE_ERROR_ARGUMENT);
}

Test(owners, edits_sync_and_sealed_groups_reopen) {
    const lodge::stream stream(lodge::device::simulated());
    auto sealed = seal_reals({1, 2, 3});
    const auto mirror = lodge::mirror(sealed, stream);
    lodge::edit(sealed, {{1}, 1}).front() = 20;
    lodge::sync(mirror, sealed);
    lodge::edit(sealed, {{2}, 1}).front() = 30;
    lodge::sync_async(mirror, sealed);
    stream.wait();
    cr_assert(lodge::to_vector(mirror) == (reals{1, 20, 30}));
    assert_throws(LODGE_ERROR_ARGUMENT, "2..4", lodge::edit(sealed, {{2}, 2}));

    const auto reopened = lodge::reopen(std::move(sealed));
    cr_assert_eq(lodge::push(reopened, 4).index, 3);
}

Test(owners, state_is_sized_uploaded_and_downloaded) {
    const lodge::stream stream(lodge::device::simulated());
    Tables_sizes sizes{};
    sizes.every = 2;
    sizes.reals = 5;
    const auto state = lodge::create_state<Tables_device_value>(stream, sizes);
    cr_assert(state->reals.size() == 5 && state->bytes.size() == 2);
    cr_assert_eq(lodge::create_state<Tables_device_value>(stream, 9)->materials.size(), 9);
    sizes.reals = 1;
    lodge::resize_each(state, sizes);

    const lodge::owner<Tables_host_value> value = lodge::download(state);
    lodge::reserve_each(value, sizes);
    lodge::reserve(value->reals, 50);
    lodge::push(value->reals, 7);
    lodge::resize(value->reals, 3);
    cr_assert(lodge::to_vector(lodge::upload(value, stream)->reals) == (reals{0, 7, 0}));
}

Test(building, appends_any_contiguous_range) {
    const auto building = lodge::create<Reals_host_value>();
    const double array[] = {2, 3};
    lodge::append(building, {1});
    lodge::append(building, array);
    lodge::append(building, std::array<double, 1>{4});
    cr_assert(lodge::append(building, reals{}).count == 0);
    const Reals_range last = lodge::append(building, lodge::ldg_span(array));
    cr_assert(last == (Reals_range{{4}, 2}));
    lodge::append(building, (*building)[last]);
    lodge::append(building, lodge::view(building));
    cr_assert(lodge::to_vector(building) ==
              (reals{1, 2, 3, 4, 2, 3, 2, 3, 1, 2, 3, 4, 2, 3, 2, 3}));

    const auto letters = lodge::create<Letters_host_value>();
    const Letters_range iron = lodge::append_unique(letters, std::string("iron"));
    cr_assert(lodge::append_unique(letters, std::string_view("iron")) == iron);
    cr_assert(lodge::append_unique(letters, {'t', 'i', 'n'}).first.index == 4);
}

Test(building, pushes_its_own_items_while_it_grows) {
    const auto building = lodge::create<Reals_host_value>();
    lodge::push(building, 7);
    for (int round = 0; round < 100000; ++round)
        lodge::push(building, (*building)[Reals_id{0}]);
    cr_assert(lodge::to_vector(building) == reals(100001, 7));
}

Test(building, a_failure_throws_at_once_and_does_not_stick) {
    auto building = lodge::create<Reals_host_value>();
    assert_throws(LODGE_ERROR_LIMIT, "Reals", lodge::extend(building, size_t{1} << 32));
    lodge::push(building, 1);
    cr_assert_eq(lodge::seal(std::move(building))->size(), 1);
}

Test(building, a_push_past_the_budget_throws) {
    lodge_arena_options limits{};
    limits.budget = limits.chunk_bytes = 1024;
    lodge_arena arena = lodge_arena_create(&limits);
    auto building = lodge::create<Reals_host_value>({nullptr, &arena});
    const lodge_status status = thrown_by([&] {
        for (int round = 0; round < 1000; ++round)
            lodge::push(building, 1);
    });
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "budget", status);
    building.reset();
    lodge_arena_destroy(&arena);
}

Test(wrappers, are_elements_and_indexes) {
    const auto scene = lodge::seal(build_scene(1));
    const Placement placement = lodge::view(scene).placements.all().front();
    cr_assert_eq(lodge::view(scene).radii[placement.volume].number(), 2.5);
}

Test(wrappers, are_checked_and_described_as_what_they_wrap) {
    assert_throws(LODGE_ERROR_CONTENTS, "placements[0].volume", lodge::seal(build_scene(2)));
    const auto scene = build_scene(0);
    const lodge_field *const radius = lodge_untyped(scene->radii)->entry->element;
    cr_assert(radius->kind == LODGE_KIND_QUANTITY && std::string(radius->label) == "cm");
}
