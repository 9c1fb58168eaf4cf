#include "kinds.h"

static bool is_near(double got, double expected, double tolerance) {
    return fabs(got - expected) <= tolerance * fabs(expected);
}

/* ENDF-102, section 0.5.2, written out as it is there. */
static double by_endf(lodge_law law, double x1, double y1, double x2, double y2, double x) {
    switch (law) {
    case LODGE_LAW_HISTOGRAM:
        return x < x2 ? y1 : y2;
    case LODGE_LAW_LOG_X:
        return y1 + (y2 - y1) * log(x / x1) / log(x2 / x1);
    case LODGE_LAW_LOG_Y:
        return y1 * pow(y2 / y1, (x - x1) / (x2 - x1));
    case LODGE_LAW_LOG_LOG:
        return y1 * pow(x / x1, log(y2 / y1) / log(x2 / x1));
    default:
        return y1 + (y2 - y1) * (x - x1) / (x2 - x1);
    }
}

Test(curves, follow_each_of_endfs_laws_inside_and_when_extrapolated) {
    const double x[] = {1, 2, 8, 9}, y[] = {5, 50, 3, 30, 0.25, 70, 0.5, 60};
    for (lodge_law law = LODGE_LAW_DEFAULT; law <= LODGE_LAW_LOG_LOG; ++law) {
        const Kinds_host_value building = begin_kinds();
        const lodge_table_options options = {
            .law = law, .outside = LODGE_OUTSIDE_EXTRAPOLATE, .width = 2};
        Curves_id curve;
        FloatCurves_id float_curve;
        assert_ok(lodge_add_curve(&curve, building.curves, lodge_points(x, 4), y, &options));
        assert_ok(
            lodge_add_curve(&float_curve, building.float_curves, lodge_points(x, 4), y, &options));
        Kinds_sealed sealed = seal_kinds(building);
        const Kinds_host_const_reference kinds = lodge_view(sealed);
        for (int eighths = 2; eighths < 90; ++eighths) {
            const double where = eighths / 8.0;
            const size_t bin = bisected_bin(x, 4, where);
            double values[3];
            float floats[2];
            lodge_curve_values(values, 3, kinds.curves, curve, where);
            lodge_curve_values(floats, 2, kinds.float_curves, float_curve, where);
            for (size_t each = 0; each < 2; ++each) {
                const double expected = by_endf(law, x[bin], y[2 * bin + each], x[bin + 1],
                                                y[2 * bin + 2 + each], where);
                cr_assert(is_near(values[each], expected, 1e-13), "law %d at %g", law, where);
                cr_assert(is_near(floats[each], expected, 1e-5), "law %d at %g", law, where);
            }
            cr_assert(isnan(values[2]) &&
                      lodge_curve_value(kinds.curves, curve, where) == values[0]);
        }
        for (size_t point = 0; point < 4; ++point)
            cr_assert(lodge_curve_value(kinds.curves, curve, x[point]) == y[2 * point]);
        lodge_free(&sealed);
    }
}

Test(curves, take_the_upper_value_at_a_step_and_give_nan_for_nan) {
    const float x[] = {1, 1, 2, 2, 2, 3, 3}, y[] = {10, 20, 30, 99, 40, 50, 60};
    Kinds_host_value building = begin_kinds();
    for (lodge_law law = LODGE_LAW_HISTOGRAM; law <= LODGE_LAW_LOG_LOG; ++law)
        for (lodge_outside outside = LODGE_OUTSIDE_CLAMP; outside <= LODGE_OUTSIDE_VALUE;
             ++outside) {
            const bool is_given = outside == LODGE_OUTSIDE_VALUE;
            const lodge_table_options options = {law, outside, is_given ? -7 : 0, 1};
            Curves_id steps, lone;
            assert_ok(lodge_add_curve(&steps, building.curves, lodge_points(x, 7), y, &options));
            assert_ok(lodge_add_curve(&lone, building.curves, lodge_points(x, 1), y, &options));
            const Curves_host_const_reference curves = lodge_view(building.curves);
            cr_assert(lodge_curve_value(curves, steps, 1) == 20 &&
                      lodge_curve_value(curves, steps, 2) == 40 &&
                      lodge_curve_value(curves, steps, 3) == 60);
            cr_assert(is_near(lodge_curve_value(curves, steps, nextafter(2, 0)),
                              law == LODGE_LAW_HISTOGRAM ? 20 : 30, 1e-14));
            cr_assert(lodge_curve_value(curves, steps, -INFINITY) == (is_given ? -7 : 10));
            cr_assert(lodge_curve_value(curves, steps, 4) == (is_given ? -7 : 60));
            cr_assert(lodge_curve_value(curves, lone, 1) == 10 &&
                      lodge_curve_value(curves, lone, 2) == (is_given ? -7 : 10));
            cr_assert(isnan(lodge_curve_value(curves, steps, NAN)) &&
                      isnan(lodge_curve_value(curves, lone, NAN)));
        }
    lodge_free(&building);
}

Test(curves, stay_accurate_in_very_narrow_and_very_steep_bins) {
    const double close[] = {3, 3 + 0x1p-40}, far[] = {1e-300, 1e300}, ends[] = {-1e20, 1},
                 y[] = {1, 3};
    Kinds_host_value building = begin_kinds();
    Curves_id narrow, steep, long_step;
    assert_ok(lodge_add_curve(&narrow, building.curves, lodge_points(close, 2), y,
                              &(lodge_table_options){.law = LODGE_LAW_LOG_X}));
    assert_ok(lodge_add_curve(&steep, building.curves, lodge_points(far, 2), far,
                              &(lodge_table_options){.law = LODGE_LAW_LOG_LOG}));
    assert_ok(lodge_add_curve(&long_step, building.curves, lodge_points(ends, 2), y,
                              &(lodge_table_options){.law = LODGE_LAW_HISTOGRAM}));
    const Curves_host_const_reference curves = lodge_view(building.curves);
    cr_assert(is_near(lodge_curve_value(curves, narrow, 3 + 0x1p-42), 1.5, 1e-12));
    cr_assert(is_near(lodge_curve_value(curves, steep, 1e100), 1e100, 1e-12));
    cr_assert(lodge_curve_value(curves, long_step, 0.5) == 1);
    lodge_free(&building);
}

Test(curves, evaluate_each_argument_once_and_nest) {
    const double y[] = {0, 8};
    Kinds_host_value building = begin_kinds();
    Curves_id ids[1], *id = ids;
    const double *values = y;
    assert_ok(
        lodge_add_curve(id++, building.curves, lodge_uniform_points(0, 4, 2), values++, NULL));
    const Curves_host_const_reference views[] = {lodge_view(building.curves)}, *view = views;
    cr_assert(id == ids + 1 && values == y + 1);
    id = ids;
    int where = 1;
    const double twice =
        lodge_curve_value(views[0], ids[0], lodge_curve_value(*view++, *id++, where++));
    cr_assert(twice == 4 && view == views + 1 && id == ids + 1 && where == 2);
    lodge_free(&building);
}

/* ---- Fields ---- */

/* Linear in each coordinate, so interpolation reproduces it. */
static double multilinear(const double *at, size_t axes, size_t part) {
    double product = 1, sum = (double)part;
    for (size_t axis = 0; axis < axes; ++axis) {
        product *= at[axis] + (double)(axis + part);
        sum += at[axis] * (double)(axis + 1);
    }
    return product + sum;
}

static void field_at(double *values, Fields_host_const_reference fields, Fields_id field,
                     size_t axes, const double *at) {
    if (axes == 2)
        lodge_field_values(values, 3, fields, field, at[0], at[1]);
    else if (axes == 3)
        lodge_field_values(values, 3, fields, field, at[0], at[1], at[2]);
    else
        lodge_field_values(values, 3, fields, field, at[0], at[1], at[2], at[3]);
}

static const double listed[] = {1, 1.5, 3.5, 4};

/* Every axis runs from 1 to 4, and a point has two values. */
static Fields_id add_multilinear(Kinds_host_value building, size_t axis_count,
                                 lodge_outside outside) {
    const lodge_axis axes[] = {lodge_uniform_points(1, 4, 31), lodge_points(listed, 4),
                               lodge_log_points(1, 4, 3), lodge_uniform_points(1, 4, 2)};
    static double values[31 * 4 * 3 * 2][2];
    size_t count = 1;
    for (size_t axis = 0; axis < axis_count; ++axis)
        count *= axes[axis].count;
    for (size_t each = 0; each < count; ++each) {
        size_t steps[4] = {0};
        for (size_t axis = axis_count, rest = each; axis-- > 0; rest /= axes[axis].count)
            steps[axis] = rest % axes[axis].count;
        const double at[] = {1 + (double)steps[0] / 10, listed[steps[1]], 1 << steps[2],
                             1 + 3 * (double)steps[3]};
        values[each][0] = multilinear(at, axis_count, 0);
        values[each][1] = multilinear(at, axis_count, 1);
    }
    Fields_id field;
    assert_ok(lodge_add_field(&field, building.fields, axes, axis_count, &values[0][0],
                              &(lodge_table_options){.outside = outside, .width = 2}));
    return field;
}

Test(fields, reproduce_a_multilinear_function_under_each_rule_for_outside) {
    uint64_t seed = 4;
    const Kinds_host_value building = begin_kinds();
    for (size_t axes = 2; axes <= 4; ++axes)
        for (lodge_outside outside = LODGE_OUTSIDE_CLAMP; outside <= LODGE_OUTSIDE_VALUE;
             ++outside) {
            const Fields_id field = add_multilinear(building, axes, outside);
            for (int round = 0; round < 200; ++round) {
                double at[4], clamped[4], values[3];
                bool is_outside = false;
                for (size_t axis = 0; axis < axes; ++axis) {
                    at[axis] = 0.5 + 4 * random_unit(&seed);
                    clamped[axis] = fmin(fmax(at[axis], 1), 4);
                    is_outside |= at[axis] != clamped[axis];
                }
                field_at(values, lodge_view(building.fields), field, axes, at);
                for (size_t part = 0; part < 2; ++part) {
                    const double expected =
                        multilinear(outside == LODGE_OUTSIDE_CLAMP ? clamped : at, axes, part);
                    cr_assert(is_near(values[part],
                                      is_outside && outside == LODGE_OUTSIDE_VALUE ? 0 : expected,
                                      1e-12));
                }
                cr_assert(isnan(values[2]));
                field_at(values, lodge_view(building.fields), field, axes == 4 ? 2 : axes + 1,
                         listed);
                cr_assert(isnan(values[0]), "the wrong number of coordinates");
                at[random_below(&seed, axes)] = NAN;
                field_at(values, lodge_view(building.fields), field, axes, at);
                cr_assert(isnan(values[0]) && isnan(values[1]));
            }
        }
    Kinds_sealed sealed = seal_kinds(building);
    lodge_free(&sealed);
}

Test(fields, of_floats_may_have_an_axis_of_one_point) {
    const float values[] = {1, 2, 5, 10};
    const lodge_axis axes[] = {lodge_uniform_points(0, 1, 2), lodge_uniform_points(7, 7, 1),
                               lodge_uniform_points(0, 1, 2)};
    Kinds_host_value building = begin_kinds();
    FloatFields_id field;
    assert_ok(lodge_add_field(&field, building.float_fields, axes, 3, values, NULL));
    const FloatFields_host_const_reference fields = lodge_view(building.float_fields);
    cr_assert(lodge_field_value(fields, field, 0.5, 7, 0.5) == 4.5F &&
              lodge_field_value(fields, field, 1, 8, 0.25) == 6.25F);
    lodge_free(&building);
}
