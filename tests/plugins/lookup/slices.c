/* Grids whose points crowd into a few buckets of their index, which are then sliced. */
#include "kinds.h"

#include <lodge/image/image.h>

enum {
    POINTS = 400,
    CROWD = 160
};

/* The whole numbers from 1, and a resonance just above 50. */
static void resonant_grid(double *points) {
    for (int each = 0; each < POINTS; ++each)
        points[each] = each < CROWD ? 50 + (each + 1) * 0x1p-16 : each - CROWD + 1;
    qsort(points, POINTS, sizeof *points, rising);
}

static void assert_finds_every_point(Grids_host_const_reference grids, Grids_id grid) {
    const Grids_points span = lodge_grid_points(grids, grid);
    const double *points = lodge_data(span);
    for (size_t each = 0; each < 2 * lodge_size(span); ++each) {
        const double where = each % 2 ? points[each / 2] : nextafter(points[each / 2], -INFINITY);
        if (lodge_find(grids, grid, where).bin != bisected_bin(points, lodge_size(span), where))
            cr_assert_fail("grid %u is wrong at %a", grid.index, where);
    }
}

static Grids_sealed sealed_grid(const double *points) {
    Grids_host_value building;
    Grids_sealed sealed;
    Grids_id grid;
    assert_ok(lodge_create(Grids, &building, NULL));
    assert_ok(lodge_add_grid(&grid, building, lodge_points(points, POINTS), NULL));
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

Test(slices, take_a_word_for_four_points_and_only_where_they_save_steps) {
    double points[POINTS];
    resonant_grid(points);
    Grids_sealed sealed = sealed_grid(points);
    cr_assert_eq(lodge_size(sealed.buckets), POINTS + 1 + POINTS / 4);
    assert_finds_every_point(lodge_view(sealed), lodge_id(Grids, 0));
    lodge_free(&sealed);

    for (int each = 0; each < POINTS; ++each) /* a crowd on one spot cannot be sliced */
        points[each] = each < 125 ? each : each < 275 ? 125 : each - 149;
    sealed = sealed_grid(points);
    cr_assert_eq(lodge_size(sealed.buckets), POINTS);
    lodge_free(&sealed);
}

Test(slices, make_an_index_pay_where_nearly_all_points_are_in_one_crowd) {
    enum {
        MANY = 20000
    };
    static double points[MANY];
    for (int each = 0; each < MANY; ++each)
        points[each] = each < 2 ? each + 1 : each < MANY - 2 ? 50 + each * 1e-9 : each;
    Grids_host_value building;
    Grids_id grid;
    assert_ok(lodge_create(Grids, &building, NULL));
    assert_ok(lodge_add_grid(&grid, building, lodge_points(points, MANY), NULL));
    cr_assert_eq(lodge_size(building.buckets), MANY + 1 + MANY / 4);
    assert_finds_every_point(lodge_view(building), grid);
    lodge_free(&building);
}

Test(slices, serve_curves_with_values_beside_their_points_and_fields) {
    double points[POINTS], values[2 * POINTS];
    resonant_grid(points);
    for (int each = 0; each < 2 * POINTS; ++each)
        values[each] = each * each;
    const lodge_axis axes[] = {lodge_uniform_points(0, 1, 2), lodge_points(points, POINTS)};
    const Kinds_host_value building = begin_kinds();
    Curves_id curve;
    FloatCurves_id pairs;
    Fields_id field;
    assert_ok(lodge_add_curve(&curve, building.curves, axes[1], values, NULL));
    assert_ok(lodge_add_curve(&pairs, building.float_curves, axes[1], values,
                              &(lodge_table_options){.width = 2}));
    assert_ok(lodge_add_field(&field, building.fields, axes, 2, values, NULL));
    Kinds_sealed sealed = seal_kinds(building);
    const Kinds_host_const_reference kinds = lodge_view(sealed);
    cr_assert(lodge_size(kinds.curves.buckets) > POINTS &&
              lodge_size(kinds.float_curves.buckets) > POINTS &&
              lodge_size(kinds.fields.buckets) > POINTS);
    for (size_t each = 0; each + 1 < POINTS; ++each) {
        const double middle = (points[each] + points[each + 1]) / 2;
        cr_assert_eq(lodge_curve_value(kinds.curves, curve, middle),
                     (values[each] + values[each + 1]) / 2);
        cr_assert_eq(lodge_curve_value(kinds.float_curves, pairs, middle),
                     (values[2 * each] + values[2 * each + 2]) / 2);
        cr_assert_eq(lodge_field_value(kinds.fields, field, 0, middle),
                     (values[each] + values[each + 1]) / 2);
    }
    lodge_free(&sealed);
}

Test(slices, that_are_damaged_are_refused_or_harmless) {
    double points[POINTS];
    resonant_grid(points);
    Grids_sealed sealed = sealed_grid(points);
    size_t refused = 0;
    for (size_t position = POINTS; position < lodge_size(sealed.buckets); ++position) {
        const uint32_t good = lodge_nth(lodge_view(sealed.buckets), position);
        const uint32_t tries[] = {0, good + 1, good - 1, 64, UINT32_MAX, good};
        for (size_t each = 0; each < sizeof tries / sizeof *tries; ++each) {
            lodge_extent word;
            assert_ok(lodge_member_edit(&word, lodge_untyped(sealed.buckets),
                                        (lodge_bounds){position, 1}));
            *(uint32_t *)word.data = tries[each];
            const lodge_code code = lodge_store_end_edits(lodge_untyped(sealed)).code;
            cr_assert(code == LODGE_OK || (code == LODGE_ERROR_CONTENTS && tries[each] != good));
            refused += code != LODGE_OK;
            if (code == LODGE_OK)
                assert_finds_every_point(lodge_view(sealed), lodge_id(Grids, 0));
        }
    }
    cr_assert_geq(refused, CROWD);

    Grids_host_value building;
    assert_ok(lodge_reopen(&building, &sealed));
    assert_ok(lodge_resize(building.buckets, POINTS + 2));
    assert_fails(LODGE_ERROR_CONTENTS, "its index is not sound", lodge_seal(&sealed, &building));
    lodge_free(&building);
}

/* The file has the resonant grid and then its squares, so that one index is followed by
 * another, and one by nothing. */
Test(slices, may_be_absent_from_a_crowded_grid_in_a_file) {
    double points[POINTS];
    resonant_grid(points);
    Grids_sealed sealed;
    assert_ok(lodge_open(Grids, &sealed, UNSLICED_GRIDS, NULL));
    cr_assert_eq(lodge_size(sealed.buckets), 2 * POINTS);
    Grids_host_value building;
    Grids_id added;
    assert_finds_every_point(lodge_view(sealed), lodge_id(Grids, 1));
    assert_ok(lodge_reopen(&building, &sealed));
    assert_ok(lodge_add_grid(&added, building, lodge_points(points + 1, POINTS - 1), NULL));
    assert_ok(lodge_seal(&sealed, &building));
    for (uint32_t grid = 0; grid <= added.index; ++grid)
        assert_finds_every_point(lodge_view(sealed), lodge_id(Grids, grid));
    cr_assert_eq(lodge_nth(lodge_grid_points(lodge_view(sealed), lodge_id(Grids, 1)), 60),
                 points[60] * points[60]);
    lodge_free(&sealed);
}
