/* Grids, and the curves and fields that are interpolated over them. lookup.h has the rules that
 * all look-ups share. `Real` is float or double; input of either type is rounded to it. */
#ifndef LODGE_LOOKUP_TABLES_H
#define LODGE_LOOKUP_TABLES_H

#include "detail/reals.h"

/* ---- Grids ---- */

/* Also declares `Name_place`, a struct of a `uint32_t bin` and a `Real fraction`. */
#define LODGE_GRIDS(Name, Real) LODGE_LOOKUP_GRIDS_(Name, Real)

/* The last argument of each `lodge_add_` call here points to a lodge_table_options, or is null. Of
 * the options a grid takes only the rule for outside, which applies to its fractions. An equal
 * grid with an equal rule gets the same id. */
#define lodge_add_grid(grid, owner, axis, ...) \
    LODGE_GIVES_STATUS(lodge_add_grid_(LODGE_LOOKUP_ADDS_(grid, owner, grids), axis, __VA_ARGS__))

/* The place of `where`: the last bin that starts at or below it, or else the first, and how far
 * through that bin it lies, from 0 to 1. NaN has a valid bin, and NaN for its fraction. */
#define lodge_find(view, grid, where) \
    LODGE_LOOKUP_READ_(lodge_find_, view, grids, grid, LODGE_LOOKUP_AS_REAL_(view, where))

/* An ldg span of a grid's points, of the type `Name_points`. */
#define lodge_grid_points(view, grid)                \
    LODGE_LOOKUP_FOR_REAL_(lodge_grid_points_, view) \
    (LODGE_LOOKUP_REAL_TAG_(view), LODGE_LOOKUP_TABLE_(view, grids, grid))

/* ---- Curves ---- */

#define LODGE_CURVES(Name, Real) LODGE_LOOKUP_CURVES_(Name, Real)

/* `values` has `width` numbers for the first point, then for the second, and so on. */
#define lodge_add_curve(curve, owner, axis, values, ...)                                \
    LODGE_GIVES_STATUS(lodge_add_curve_(LODGE_LOOKUP_ADDS_(curve, owner, curves), axis, \
                                        LODGE_LOOKUP_NUMBERS_(values), __VA_ARGS__))

/* The curve's first value at `where`. */
#define lodge_curve_value(view, curve, where) \
    LODGE_LOOKUP_READ_(lodge_curve_value_, view, curves, curve, LODGE_LOOKUP_AS_REAL_(view, where))

/* Writes its first `count` values to `results`. Any past the curve's width are NaN. */
#define lodge_curve_values(results, count, view, curve, where)   \
    LODGE_LOOKUP_READ_(lodge_curve_values_, view, curves, curve, \
                       LODGE_LOOKUP_AS_REAL_(view, where), results, count)

/* ---- Fields ---- */

#define LODGE_FIELDS(Name, Real) LODGE_LOOKUP_FIELDS_(Name, Real)

/* `axes` has 2 to 4 items, and `values` is the C array `[first axis]...[last axis][width]`. A field
 * is linear along each axis. */
#define lodge_add_field(field, owner, axes, axis_count, values, ...)                    \
    LODGE_GIVES_STATUS(lodge_add_field_(LODGE_LOOKUP_ADDS_(field, owner, fields), axes, \
                                        axis_count, LODGE_LOOKUP_NUMBERS_(values), __VA_ARGS__))

/* As for a curve, with a coordinate for each axis. Any other number of them gives NaN. */
#define lodge_field_value(view, field, ...)                     \
    LODGE_LOOKUP_READ_(lodge_field_value_, view, fields, field, \
                       LODGE_LOOKUP_POINT_(view, __VA_ARGS__))
#define lodge_field_values(results, count, view, field, ...)     \
    LODGE_LOOKUP_READ_(lodge_field_values_, view, fields, field, \
                       LODGE_LOOKUP_POINT_(view, __VA_ARGS__), results, count)

/* ---- Editing ---- */

/* These replace `count` values of a table of a sealed group, from number `first` in the order in
 * which they were given, and return a status. Each is an edit, to be synced, and blocks as
 * `lodge_edit` does. */
#define lodge_edit_curve(sealed, curve, first, values, count)                                \
    LODGE_GIVES_STATUS(lodge_edit_values_(LODGE_LOOKUP_EDITS_(sealed, curves, curve), first, \
                                          LODGE_LOOKUP_NUMBERS_(values), count))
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
