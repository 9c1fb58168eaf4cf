/** @file
 * How a table is described to the calls that add one. */
#ifndef LODGE_LOOKUP_AXIS_H
#define LODGE_LOOKUP_AXIS_H

#include "detail/kinds.h"

/** The points of a grid, from `lodge_points`, `lodge_uniform_points` or `lodge_log_points`. They
 * are checked when a table is added. */
typedef struct lodge_axis {
    size_t count; /**< the number of points */
    lodge_lookup_spacing_ spacing_;
    double low_, high_;
    lodge_lookup_numbers_ points_;
} lodge_axis;

static inline lodge_axis lodge_axis_of_(size_t count, lodge_lookup_spacing_ spacing, double low,
                                        double high, lodge_lookup_numbers_ points) {
    const lodge_axis axis = {count, spacing, low, high, points};
    return axis;
}

/** An axis of `count` finite floats or doubles that never fall. A repeated point is a step. It
 * borrows the array until the table is added. */
#define lodge_points(points, count) \
    lodge_axis_of_(count, LODGE_LOOKUP_LISTED_, 0, 0, LODGE_LOOKUP_NUMBERS_(points))

/** An axis of `count` points from `low` to `high`, both included, at equal distances. */
static inline lodge_axis lodge_uniform_points(double low, double high, size_t count) {
    return lodge_axis_of_(count, LODGE_LOOKUP_UNIFORM_, low, high, lodge_lookup_array_(NULL, 0));
}

/** An axis of `count` points from `low` to `high`, both included and positive, at equal ratios. */
static inline lodge_axis lodge_log_points(double low, double high, size_t count) {
    return lodge_axis_of_(count, LODGE_LOOKUP_LOG_, low, high, lodge_lookup_array_(NULL, 0));
}

/** How a curve goes from one point to the next. The numbers are ENDF's, and images store them.
 * Whatever a law takes the logarithm of must be positive. */
typedef enum lodge_law {
    LODGE_LAW_DEFAULT = 0,   /**< what zeroed options have: linear */
    LODGE_LAW_HISTOGRAM = 1, /**< y keeps its value until the next point */
    LODGE_LAW_LINEAR = 2,    /**< y is linear in x */
    LODGE_LAW_LOG_X = 3,     /**< y is linear in ln x */
    LODGE_LAW_LOG_Y = 4,     /**< ln y is linear in x */
    LODGE_LAW_LOG_LOG = 5    /**< ln y is linear in ln x */
} lodge_law;

/** What a table gives beyond its first and last points. Images store these numbers. */
typedef enum lodge_outside {
    LODGE_OUTSIDE_CLAMP = 0,       /**< what it gives at the nearest point */
    LODGE_OUTSIDE_EXTRAPOLATE = 1, /**< the nearest bin, continued by its law */
    LODGE_OUTSIDE_VALUE = 2        /**< `outside_value` */
} lodge_outside;

/** How a table is read. Zeroed or absent options mean one value at a point, linear and clamped. */
typedef struct lodge_table_options {
    lodge_law law;         /**< only a curve takes one that is not linear */
    lodge_outside outside; /**< the rule beyond the grid */
    double outside_value;  /**< must be 0 unless the rule is `LODGE_OUTSIDE_VALUE` */
    size_t width;          /**< values at each point, up to 65,535; 0 is 1 */
} lodge_table_options;

#endif
