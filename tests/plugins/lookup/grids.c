#include "kinds.h"

enum {
    MOST_POINTS = 700
};

static void check_place(const double *points, size_t count, double where, uint32_t bin,
                        double fraction) {
    cr_assert(bin == bisected_bin(points, count, where), "%zu points from %a, at %a", count,
              points[0], where);
    const long double low = points[bin], high = points[count > 1 ? bin + 1 : 0];
    const long double expected = where >= high ? 1 : where < low ? 0 : (where - low) / (high - low);
    cr_assert(fabsl(fraction - expected) < 1e-6L && fraction >= 0 && fraction <= 1,
              "%a in %La..%La gave %g", where, low, high, fraction);
}

Test(grids, find_the_bin_that_bisection_finds_on_awkward_grids) {
    uint64_t seed = 18;
    size_t indexed = 0, sliced = 0;
    for (size_t round = 0; round < 40 * (size_t)GRID_SHAPES; ++round) {
        const size_t shape = round % GRID_SHAPES;
        const size_t count = round < 4 * (size_t)GRID_SHAPES ? 1 + round / GRID_SHAPES
                                                             : 1 + random_below(&seed, MOST_POINTS);
        double wide[MOST_POINTS], narrow[MOST_POINTS];
        awkward_grid(wide, count, &seed, shape, false);
        awkward_grid(narrow, count, &seed, shape, true);
        const Kinds_host_value building = begin_kinds();
        Grids_id grid;
        FloatGrids_id float_grid;
        assert_ok(lodge_add_grid(&grid, building.grids, lodge_points(wide, count), NULL));
        assert_ok(
            lodge_add_grid(&float_grid, building.float_grids, lodge_points(narrow, count), NULL));
        Kinds_sealed sealed = seal_kinds(building);
        const Kinds_host_const_reference kinds = lodge_view(sealed);
        indexed += lodge_size(kinds.grids.buckets) > 0;
        sliced += lodge_size(kinds.grids.buckets) > count &&
                  lodge_size(kinds.float_grids.buckets) > count;

        for (size_t each = 0; each < count; ++each) {
            const float point = (float)narrow[each];
            const double other = awkward_point(&seed, each % GRID_SHAPES, FLT_MAX, 0x1p-149);
            const double places[] = {wide[each], nextafter(wide[each], INFINITY),
                                     nextafter(wide[each], -INFINITY), other,
                                     each % 2 ? INFINITY : -INFINITY};
            const float float_places[] = {point, nextafterf(point, INFINITY),
                                          nextafterf(point, -INFINITY), (float)other,
                                          (float)places[4]};
            for (size_t which = 0; which < 5; ++which) {
                const Grids_place place = lodge_find(kinds.grids, grid, places[which]);
                const FloatGrids_place float_place =
                    lodge_find(kinds.float_grids, float_grid, float_places[which]);
                check_place(wide, count, places[which], place.bin, place.fraction);
                check_place(narrow, count, float_places[which], float_place.bin,
                            float_place.fraction);
            }
        }
        for (int sign = -1; sign <= 1; sign += 2) {
            const Grids_place place = lodge_find(kinds.grids, grid, copysign(NAN, sign));
            cr_assert(isnan(place.fraction) && (place.bin == 0 || place.bin + 1 < count));
        }
        lodge_free(&sealed);
    }
    cr_assert(indexed > 100 && indexed < 470, "%zu grids had an index", indexed);
    cr_assert(sliced > 15, "%zu grids had slices", sliced);
}

Test(grids, space_their_points_evenly_and_find_each_one_exactly) {
    Kinds_host_value building = begin_kinds();
    Grids_id uniform, logarithmic, lone;
    assert_ok(
        lodge_add_grid(&uniform, building.grids, lodge_uniform_points(-0.3, 0.7, 1001), NULL));
    assert_ok(
        lodge_add_grid(&logarithmic, building.grids, lodge_log_points(1e-5, 1e7, 1201), NULL));
    assert_ok(lodge_add_grid(&lone, building.grids, lodge_uniform_points(2, 2, 1), NULL));
    const Grids_host_const_reference grids = lodge_view(building.grids);
    const Grids_points steps = lodge_grid_points(grids, uniform),
                       decades = lodge_grid_points(grids, logarithmic);
    cr_assert(lodge_size(steps) == 1001 && lodge_front(steps) == -0.3 && lodge_back(steps) == 0.7);
    cr_assert(lodge_front(decades) == 1e-5 && lodge_nth(decades, 500) == 1 &&
              lodge_back(decades) == 1e7);
    cr_assert(lodge_front(lodge_grid_points(grids, lone)) == 2);
    for (uint32_t each = 0; each < 1000; ++each) {
        cr_assert(fabs(lodge_nth(steps, each) - (each / 1000.0 - 0.3)) < 1e-15);
        cr_assert(fabs(lodge_nth(decades, each + 100) / lodge_nth(decades, each) - 10) < 1e-12);
        const Grids_place step = lodge_find(grids, uniform, lodge_nth(steps, each));
        const Grids_place decade = lodge_find(grids, logarithmic, lodge_nth(decades, each));
        cr_assert(step.bin == each && step.fraction == 0 && decade.bin == each &&
                  decade.fraction == 0);
    }
    lodge_free(&building);
}

Test(grids, apply_their_rule_for_outside_to_the_fraction) {
    Kinds_host_value building = begin_kinds();
    const lodge_axis axis = lodge_uniform_points(0, 4, 3);
    Grids_id clamped, extended, marked;
    assert_ok(lodge_add_grid(&clamped, building.grids, axis, NULL));
    assert_ok(lodge_add_grid(&extended, building.grids, axis,
                             &(lodge_table_options){.outside = LODGE_OUTSIDE_EXTRAPOLATE}));
    assert_ok(lodge_add_grid(
        &marked, building.grids, axis,
        &(lodge_table_options){.outside = LODGE_OUTSIDE_VALUE, .outside_value = -1}));
    const Grids_host_const_reference grids = lodge_view(building.grids);
    cr_assert(lodge_find(grids, clamped, -1).fraction == 0 &&
              lodge_find(grids, clamped, 5).fraction == 1);
    cr_assert(lodge_find(grids, extended, -1).fraction == -0.5 &&
              lodge_find(grids, extended, 5).fraction == 1.5);
    cr_assert(lodge_find(grids, marked, 5).fraction == -1 &&
              lodge_find(grids, marked, 4).fraction == 1);
    lodge_free(&building);
}

Test(grids, that_are_equal_are_stored_once_with_a_word_a_point) {
    const Kinds_host_value building = begin_kinds();
    const double values[500] = {0};
    const lodge_axis axis = lodge_log_points(1, 1e9, 500);
    Grids_id first, other, again;
    assert_ok(lodge_add_grid(&first, building.grids, axis, NULL));
    assert_ok(lodge_add_grid(&other, building.grids, lodge_uniform_points(0, 1, 4), NULL));
    assert_ok(lodge_add_grid(&again, building.grids, axis, NULL));
    cr_assert(again.index == first.index && other.index != first.index);
    for (uint32_t each = 0; each < 3; ++each) {
        Curves_id curve;
        assert_ok(lodge_add_curve(&curve, building.curves, axis, values, NULL));
        cr_assert(curve.index == each);
    }
    Kinds_sealed sealed = seal_kinds(building);
    cr_assert(lodge_size(sealed.grids.reals) == 504 && lodge_size(sealed.grids.buckets) == 500);
    cr_assert(lodge_size(sealed.curves.reals) == 2000 && lodge_size(sealed.curves.buckets) == 500);
    lodge_free(&sealed);
}
