// What stops a checked build. ldg/ is headers only, so this program is checked in every build.
#undef LODGE_CHECKED
#define LODGE_CHECKED 1

#include "support/stops.h"

#include <lodge/ldg/ldg.h>

namespace {

LODGE_SHAPE(Mesh, 2);

alignas(16) const int six[6] = {0, 1, 2, 3, 4, 5};
const lodge::ldg_span numbers(six);

} // namespace

#define SPAN "borrowed span: "

Test(checked, indexes_and_sub_spans_out_of_bounds_stop) {
    cr_assert_eq(numbers[5], 5);
    assert_stops(numbers[6], SPAN "index 6 is out of bounds (size 6)");
    assert_stops(numbers.subspan(1, 2)[2], SPAN "index 2 is out of bounds (size 2)");
    assert_stops(numbers.subspan(4, 3), SPAN "range 4..7 is out of bounds (size 6)");
    assert_stops(numbers.subspan(6).front(), SPAN "index 0 is out of bounds (size 0)");
    assert_stops(numbers.subspan(6).back(), SPAN "index 0 is out of bounds (size 0)");
}

Test(checked, each_index_of_a_cell_is_held_to_its_own_extent) {
    static const Mesh mesh = {{2, 3}}, too_large = {{3, 3}};
    cr_assert_eq(lodge_cell(numbers, mesh, 1, 2), 5);
    const char *text = "index 3 is out of bounds in dimension 1 (extent 3)";
    assert_stops(lodge_cell(numbers, mesh, 0, 3), text);
    text = "index -1 is out of bounds in dimension 0 (extent 2)";
    assert_stops(lodge_cell(numbers, mesh, -1, 0), text);
    assert_stops(lodge_cell(numbers, too_large, 2, 0), SPAN "index 6 is out of bounds (size 6)");
}

Test(checked, a_rank_outside_its_team_stops) {
    static int tile[2];
    assert_stops(lodge::bulk_for_each(numbers, {0, 0}, [](int) {}), "rank 0 is not in a team of 0");
    assert_stops(lodge::load_striped(tile, numbers, {4, 4}), "rank 4 is not in a team of 4");
}

Test(checked, a_span_constructor_stops_at_a_refused_pointer) {
    const char *text =
        "cannot make an ldg span: the pointer is not aligned to the element's load width";
    assert_stops(lodge::ldg_span(reinterpret_cast<const Mesh *>(six + 2), 1), text);
    text = "cannot make an ldg span: the pointer is null";
    assert_stops(lodge::ldg_span(static_cast<const int *>(nullptr), 1), text);
}
