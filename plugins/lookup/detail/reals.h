/* The kinds that stand on grids: their records, and reading.h once for float and once for double.
 */
#ifndef LODGE_LOOKUP_DETAIL_REALS_H
#define LODGE_LOOKUP_DETAIL_REALS_H

#include "../axis.h"
#include "index.h"

#ifndef LODGE_UNDER_NVRTC_
#include <float.h>
#include <math.h>
#endif

enum {
    LODGE_LOOKUP_MAX_AXES_ = 4,
    LODGE_LOOKUP_SHORT_POINTS_ = 256, /* the most that a shortcut can count */
    LODGE_LOOKUP_BATCH_ = 4           /* a field's values that are summed at a time, in registers */
};

/* Where a table's values are, and its lodge_table_options. The first curve on a grid has its values
 * beside the points, so that one read from memory brings both. Other tables have theirs apart. */
#define LODGE_LOOKUP_FORM_(FIELD) \
    FIELD(uint32_t, first_value)  \
    FIELD(uint16_t, width)        \
    FIELD(uint8_t, law)           \
    FIELD(uint8_t, outside)       \
    FIELD(double, outside_value)
LODGE_RECORD(lodge_lookup_form, LODGE_LOOKUP_FORM_);

/* A grid is a curve of width 0. A distribution is one of width 2 whose points are its CDF: see
 * lodge_draw_. A field's unused grids have no points. */
#define LODGE_LOOKUP_CURVE_(FIELD) FIELD(lodge_lookup_form, form) FIELD(lodge_lookup_grid, grid)
LODGE_RECORD(lodge_lookup_curve, LODGE_LOOKUP_CURVE_);
#define LODGE_LOOKUP_FIELD_(FIELD) \
    FIELD(lodge_lookup_form, form) FIELD(lodge_lookup_grid, grids, [LODGE_LOOKUP_MAX_AXES_])
LODGE_RECORD(lodge_lookup_field, LODGE_LOOKUP_FIELD_);

LODGE_LOOKUP_INLINE_ bool lodge_lookup_has_axes_(const lodge_lookup_field *field, unsigned axes) {
    return field->grids[axes - 1].points.count != 0 &&
           (axes == LODGE_LOOKUP_MAX_AXES_ ||
            field->grids[axes % LODGE_LOOKUP_MAX_AXES_].points.count == 0);
}

/* The reals from one point's values to the next one's. */
LODGE_LOOKUP_INLINE_ uint32_t lodge_lookup_pitch_(lodge_lookup_form form,
                                                  const lodge_lookup_grid *grid) {
    return form.width + (uint32_t)(grid->stride > 1 && form.first_value == grid->points.first + 1);
}

/* Only adding a table reads these, to find an equal grid. */
LODGE_COLLECTION(lodge_lookup_digests, uint64_t);

LODGE_LDG_SPAN(lodge_lookup_curve_span, const lodge_lookup_curve);
LODGE_LDG_SPAN(lodge_lookup_field_span, const lodge_lookup_field);

/* ---- Declaring ---- */

#define LODGE_LOOKUP_ON_GRIDS_(Name, Real, kind, Record, LIST, more_pools)                     \
    static_assert(LODGE_LOOKUP_IS_REAL_((Real)0), #Name ": " #Real " is not float or double"); \
    LODGE_COLLECTION(Name##_reals, Real);                                                      \
    LODGE_LOOKUP_KIND_(Name, kind, Record, LIST, _##kind##_,                                   \
                       LODGE_LOOKUP_POOL_(Name, Name##_reals, reals)                           \
                           LODGE_LOOKUP_POOL_(Name, lodge_lookup_words, buckets)               \
                               LODGE_LOOKUP_POOL_(Name, lodge_lookup_digests, digests) more_pools)
#define LODGE_LOOKUP_POOLS_(EACH, Name) \
    EACH(Name##_reals, reals) EACH(lodge_lookup_words, buckets) EACH(lodge_lookup_digests, digests)

/* Loading a record takes as long as searching a short grid. So each grid also has a shortcut: a
 * word with its first point times LODGE_LOOKUP_SHORT_POINTS_, plus its number of bins. That is 0 if
 * they do not fit, if there is only one bin, or if the grid has an index. */
#define LODGE_LOOKUP_OF_GRIDS_(EACH, Name) \
    EACH(Name##_tables, grids) LODGE_LOOKUP_POOLS_(EACH, Name) EACH(lodge_lookup_words, shortcuts)
#define LODGE_LOOKUP_GRIDS_(Name, Real)                                                   \
    LODGE_LOOKUP_ON_GRIDS_(Name, Real, grids, lodge_lookup_curve, LODGE_LOOKUP_OF_GRIDS_, \
                           LODGE_LOOKUP_POOL_(Name, lodge_lookup_words, shortcuts));      \
    typedef LODGE_LOOKUP_TYPE_(lodge_lookup_span_, Real) Name##_points;                   \
    typedef LODGE_LOOKUP_TYPE_(lodge_lookup_place_, Real) Name##_place

#define LODGE_LOOKUP_OF_CURVES_(EACH, Name) \
    EACH(Name##_tables, curves) LODGE_LOOKUP_POOLS_(EACH, Name)
#define LODGE_LOOKUP_CURVES_(Name, Real) \
    LODGE_LOOKUP_ON_GRIDS_(Name, Real, curves, lodge_lookup_curve, LODGE_LOOKUP_OF_CURVES_, )

#define LODGE_LOOKUP_OF_FIELDS_(EACH, Name) \
    EACH(Name##_tables, fields) LODGE_LOOKUP_POOLS_(EACH, Name)
#define LODGE_LOOKUP_FIELDS_(Name, Real) \
    LODGE_LOOKUP_ON_GRIDS_(Name, Real, fields, lodge_lookup_field, LODGE_LOOKUP_OF_FIELDS_, )

#define LODGE_LOOKUP_OF_DISTRIBUTIONS_(EACH, Name) \
    EACH(Name##_tables, distributions) LODGE_LOOKUP_POOLS_(EACH, Name)
#define LODGE_LOOKUP_DISTRIBUTIONS_(Name, Real)                           \
    LODGE_LOOKUP_ON_GRIDS_(Name, Real, distributions, lodge_lookup_curve, \
                           LODGE_LOOKUP_OF_DISTRIBUTIONS_, )

/* ---- Choosing between float and double ----
 *
 * C++ overloads each function on a null pointer to the real. C has two functions, with the real's
 * name after theirs, and picks one by size. */
#ifdef __cplusplus
#define LODGE_LOOKUP_FUNCTION_(name, real) name
#define LODGE_LOOKUP_FOR_REAL_(name, view) name
#define LODGE_LOOKUP_TYPE_(name, Real) \
    ::std::conditional_t<sizeof(Real) == sizeof(float), name##float, name##double>
#define LODGE_LOOKUP_REAL_(view) ::std::remove_pointer_t<decltype((view).reals.family_->item)>
#else
#define LODGE_LOOKUP_FUNCTION_(name, real) name##real
#define LODGE_LOOKUP_FOR_REAL_(name, view)                                                \
    __builtin_choose_expr(sizeof(LODGE_LOOKUP_REAL_(view)) == sizeof(float), name##float, \
                          name##double)
#define LODGE_LOOKUP_TYPE_(name, Real)                                                 \
    __typeof__(*__builtin_choose_expr(sizeof(Real) == sizeof(float), (name##float *)0, \
                                      (name##double *)0))
#define LODGE_LOOKUP_REAL_(view) __typeof__(*(view).reals.family_->item)
#endif

#define LODGE_LOOKUP_REAL_TAG_(view) ((LODGE_LOOKUP_REAL_(view) *)0)
#define LODGE_LOOKUP_AS_REAL_(view, number) ((LODGE_LOOKUP_REAL_(view))(number))
#define LODGE_LOOKUP_READ_(name, view, kind, table, ...) \
    LODGE_LOOKUP_FOR_REAL_(name, view)                   \
    (LODGE_LOOKUP_REAL_TAG_(view), LODGE_LOOKUP_TABLE_(view, kind, table), __VA_ARGS__)

/* Two to four coordinates as five arguments: their number, and the four with zeros for any that
 * are missing. The numbers after the coordinates slide along as those grow. */
#define LODGE_LOOKUP_POINT_(view, ...)                \
    LODGE_LOOKUP_AXES_(__VA_ARGS__, 5, 4, 3, 2, 1, ), \
        LODGE_LOOKUP_FOUR_(view, __VA_ARGS__, 0, 0, 0, )
#define LODGE_LOOKUP_AXES_(first, second, third, fourth, fifth, count, ...) \
    (LODGE_REQUIRE((count) >= 2 && (count) <= 4, "a field has 2 to 4 coordinates"), count##U)
#define LODGE_LOOKUP_FOUR_(view, first, second, third, fourth, ...)          \
    LODGE_LOOKUP_AS_REAL_(view, first), LODGE_LOOKUP_AS_REAL_(view, second), \
        LODGE_LOOKUP_AS_REAL_(view, third), LODGE_LOOKUP_AS_REAL_(view, fourth)

#ifdef __cplusplus
extern "C++" {
#endif

/* A GPU compiler would fuse a plain subtraction with a product that the caller passed in. The
 * result could then belong to another bucket than the rounded product that is compared. */
#if LODGE_GPU_PASS
#define LODGE_LOOKUP_MINUS_(intrinsic, left, right) intrinsic(left, right)
#else
#define LODGE_LOOKUP_MINUS_(intrinsic, left, right) ((left) - (right))
#endif

#define LODGE_REAL_ float
#define LODGE_REAL_BITS_ int32_t
#define LODGE_REAL_LIMIT_(name) FLT##name
#define LODGE_REAL_MATH_(name) name##f
#define LODGE_REAL_MINUS_(left, right) LODGE_LOOKUP_MINUS_(__fsub_rn, left, right)
#define LODGE_REAL_TYPE_(name) name##float
#define LODGE_TYPED_(name) LODGE_LOOKUP_FUNCTION_(name, float)
#include "reading.h"

#define LODGE_REAL_ double
#define LODGE_REAL_BITS_ int64_t
#define LODGE_REAL_LIMIT_(name) DBL##name
#define LODGE_REAL_MATH_(name) name
#define LODGE_REAL_MINUS_(left, right) LODGE_LOOKUP_MINUS_(__dsub_rn, left, right)
#define LODGE_REAL_TYPE_(name) name##double
#define LODGE_TYPED_(name) LODGE_LOOKUP_FUNCTION_(name, double)
#include "reading.h"

#ifdef __cplusplus
}
#endif

#endif
