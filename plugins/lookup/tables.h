/** @file
 * Grids, and the curves and fields that are interpolated over them. lookup.h has the rules that
 * all look-ups share. `Real` is float or double; input of either type is rounded to it. */
#ifndef LODGE_LOOKUP_TABLES_H
#define LODGE_LOOKUP_TABLES_H

#include "detail/reals.h"

/* ---- Grids ---- */

/** Declares `Name`, a group of grids. Beside the names of any group, it generates these:
 *
 * | name | is |
 * |---|---|
 * | `Name_id` | names one grid |
 * | `Name_place` | a struct of a `uint32_t bin` and a `Real fraction` |
 * | `Name_points` | an ldg span of `const Real` |
 */
#define LODGE_GRIDS(Name, Real) LODGE_LOOKUP_GRIDS_(Name, Real)

/** Adds a grid, and sets `*grid` to its id. The last argument points to a `lodge_table_options`, or
 * is null. A grid takes only the rule for outside, which applies to its fractions. An equal grid
 * with an equal rule gets the same id. Points that fall or are not finite are refused. */
#define lodge_add_grid(grid, owner, axis, ...) \
    LODGE_GIVES_STATUS(lodge_add_grid_(LODGE_LOOKUP_ADDS_(grid, owner, grids), axis, __VA_ARGS__))

/** The `Name_place` of `where`: the last bin that starts at or below it, or else the first, and how
 * far through that bin it lies, from 0 to 1. NaN has a valid bin, and NaN for its fraction. */
#define lodge_find(view, grid, where) \
    LODGE_LOOKUP_READ_(lodge_find_, view, grids, grid, LODGE_LOOKUP_AS_REAL_(view, where))

/** A grid's points, as a `Name_points` that is valid for as long as the view. */
#define lodge_grid_points(view, grid)                \
    LODGE_LOOKUP_FOR_REAL_(lodge_grid_points_, view) \
    (LODGE_LOOKUP_REAL_TAG_(view), LODGE_LOOKUP_TABLE_(view, grids, grid))

/* ---- Curves ---- */

/** Declares `Name`, a group of curves, and `Name_id`, which names one. */
#define LODGE_CURVES(Name, Real) LODGE_LOOKUP_CURVES_(Name, Real)

/** Adds a curve, and sets `*curve` to its id. `values` has `width` numbers for the first point,
 * then for the second, and so on. The last argument points to a `lodge_table_options`, or is null.
 */
#define lodge_add_curve(curve, owner, axis, values, ...)                                \
    LODGE_GIVES_STATUS(lodge_add_curve_(LODGE_LOOKUP_ADDS_(curve, owner, curves), axis, \
                                        LODGE_LOOKUP_NUMBERS_(values), __VA_ARGS__))

/** The curve's first value at `where`, as a `Real`. NaN gives NaN, and a step its upper value. */
#define lodge_curve_value(view, curve, where) \
    LODGE_LOOKUP_READ_(lodge_curve_value_, view, curves, curve, LODGE_LOOKUP_AS_REAL_(view, where))

/** Writes the curve's first `count` values at `where` to the `Real`s at `results`. Any past its
 * width are NaN. */
#define lodge_curve_values(results, count, view, curve, where)   \
    LODGE_LOOKUP_READ_(lodge_curve_values_, view, curves, curve, \
                       LODGE_LOOKUP_AS_REAL_(view, where), results, count)

/* ---- Fields ---- */

/** Declares `Name`, a group of fields, and `Name_id`, which names one. A field here is a function
 * of 2 to 4 coordinates, such as a magnetic field, and has nothing to do with a record's
 * `lodge_field`. */
#define LODGE_FIELDS(Name, Real) LODGE_LOOKUP_FIELDS_(Name, Real)

/** Adds a field that is linear along each axis, and sets `*field` to its id. `axes` has 2 to 4
 * items, and `values` is the C array `[first axis]...[last axis][width]`. The last argument points
 * to a `lodge_table_options`, or is null. */
#define lodge_add_field(field, owner, axes, axis_count, values, ...)                    \
    LODGE_GIVES_STATUS(lodge_add_field_(LODGE_LOOKUP_ADDS_(field, owner, fields), axes, \
                                        axis_count, LODGE_LOOKUP_NUMBERS_(values), __VA_ARGS__))

/** The field's first value at a point, which has a coordinate for each axis. Any other number of
 * them gives NaN, as does a coordinate that is NaN. */
#define lodge_field_value(view, field, ...)                     \
    LODGE_LOOKUP_READ_(lodge_field_value_, view, fields, field, \
                       LODGE_LOOKUP_POINT_(view, __VA_ARGS__))

/** Writes the field's first `count` values at a point to the `Real`s at `results`. Any past its
 * width are NaN. */
#define lodge_field_values(results, count, view, field, ...)     \
    LODGE_LOOKUP_READ_(lodge_field_values_, view, fields, field, \
                       LODGE_LOOKUP_POINT_(view, __VA_ARGS__), results, count)

/* ---- Editing ---- */

/** Replaces `count` values of a curve in a sealed group, from number `first` in the order in which
 * they were given. It is an edit, to be synced, and blocks as `lodge_edit` does. It refuses what
 * adding would, and then changes nothing. */
#define lodge_edit_curve(sealed, curve, first, values, count)                                \
    LODGE_GIVES_STATUS(lodge_edit_values_(LODGE_LOOKUP_EDITS_(sealed, curves, curve), first, \
                                          LODGE_LOOKUP_NUMBERS_(values), count))

/** `lodge_edit_curve` for a field. */
#define lodge_edit_field(sealed, field, first, values, count)                                \
    LODGE_GIVES_STATUS(lodge_edit_values_(LODGE_LOOKUP_EDITS_(sealed, fields, field), first, \
                                          LODGE_LOOKUP_NUMBERS_(values), count))

LODGE_BEGIN_C

LODGE_API lodge_status lodge_add_grid_(uint32_t *grid, lodge_member *group, lodge_axis axis,
                                       const lodge_table_options *options);
LODGE_API lodge_status lodge_add_curve_(uint32_t *curve, lodge_member *group, lodge_axis axis,
                                        lodge_lookup_numbers_ values,
                                        const lodge_table_options *options);
LODGE_API lodge_status lodge_add_field_(uint32_t *field, lodge_member *group,
                                        const lodge_axis *axes, size_t axis_count,
                                        lodge_lookup_numbers_ values,
                                        const lodge_table_options *options);
LODGE_API lodge_status lodge_edit_values_(lodge_member *group, uint32_t table, size_t first,
                                          lodge_lookup_numbers_ values, size_t count);

LODGE_END_C

#endif
