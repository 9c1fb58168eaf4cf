/* Finding, interpolating and drawing, for one type of real. reals.h includes this twice, with the
 * LODGE_REAL_ macros set, so it has no guard. The rules in src/ have checked every position that is
 * followed here. */

#define LODGE_SPAN_ LODGE_REAL_TYPE_(lodge_lookup_span_)
#define LODGE_PLACE_ LODGE_REAL_TYPE_(lodge_lookup_place_)
#define LODGE_POOLS_ LODGE_REAL_TYPE_(lodge_lookup_pools_)
#define LODGE_BIN_ LODGE_REAL_TYPE_(lodge_lookup_bin_)
#define LODGE_REAL_DECLARE_SPAN_(Name) LODGE_LDG_SPAN(Name, const LODGE_REAL_)

LODGE_REAL_DECLARE_SPAN_(LODGE_SPAN_);

typedef struct LODGE_PLACE_ {
    uint32_t bin;
    LODGE_REAL_ fraction;
} LODGE_PLACE_;

typedef struct LODGE_POOLS_ {
    union {
        lodge_lookup_curve_span curves;
        lodge_lookup_field_span fields;
    } tables;
    LODGE_SPAN_ points;
    lodge_lookup_word_span buckets;
    LODGE_SPAN_ values;
} LODGE_POOLS_;

/* A bin, and the points at its ends. In a grid of one point, `step` is 0 and both are that point.
 */
typedef struct LODGE_BIN_ {
    uint32_t index, step;
    LODGE_REAL_ low, high;
} LODGE_BIN_;

/* ---- Finding ---- */

/* The leading bits of a positive number rise with it, about as its logarithm does. Measured from an
 * origin far below, all points share an exponent, and the same bits rise linearly. */
LODGE_LOOKUP_INLINE_ int32_t LODGE_TYPED_(lodge_lookup_rank_)(LODGE_REAL_ where, double origin) {
    const LODGE_REAL_ distance = LODGE_REAL_MINUS_(where, (LODGE_REAL_)origin);
    LODGE_REAL_BITS_ bits;
    memcpy(&bits, &distance, sizeof bits);
    return (int32_t)(bits >> (8 * sizeof bits - 32));
}

/* A larger number never has an earlier bucket, which is all that the index relies on. */
LODGE_LOOKUP_INLINE_ uint32_t LODGE_TYPED_(lodge_lookup_bucket_of_)(const lodge_lookup_grid *grid,
                                                                    LODGE_REAL_ where) {
    const int32_t rank = LODGE_TYPED_(lodge_lookup_rank_)(where, grid->origin);
    const uint32_t rise = (uint32_t)((rank > grid->base ? rank : grid->base) - grid->base);
    const uint32_t bucket = lodge_lookup_share_(rise, grid->scale);
    return bucket < grid->count - 2 ? bucket : grid->count - 2;
}

LODGE_LOOKUP_INLINE_ LODGE_BIN_ LODGE_TYPED_(lodge_lookup_search_)(const LODGE_POOLS_ *pools,
                                                                   const lodge_lookup_grid *grid,
                                                                   LODGE_REAL_ where) {
    uint32_t point = grid->first_point, bins = grid->count - 1;
    if (grid->scale != 0) {
        const size_t bucket =
            grid->first_bucket + LODGE_TYPED_(lodge_lookup_bucket_of_)(grid, where);
        const uint32_t first = lodge_nth(pools->buckets, bucket);
        point += first;
        bins = lodge_nth(pools->buckets, bucket + 1) - first + 1;
    }
    while (bins > 1) {
        const uint32_t half = bins / 2;
        point = lodge_nth(pools->points, point + half) <= where ? point + half : point;
        bins -= half;
    }
    const LODGE_BIN_ bin = {point - grid->first_point, bins, lodge_nth(pools->points, point),
                            lodge_nth(pools->points, point + bins)};
    return bin;
}

/* Only a grid's first and last bins are ever found for a value that is not in them. */
LODGE_LOOKUP_INLINE_ bool LODGE_TYPED_(lodge_lookup_is_outside_)(LODGE_BIN_ bin,
                                                                 LODGE_REAL_ where) {
    return where < bin.low || where > bin.high;
}

/* ln(top / bottom), accurate when they are close, and when their ratio would overflow. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_lookup_log_ratio_)(LODGE_REAL_ top,
                                                                       LODGE_REAL_ bottom) {
    const LODGE_REAL_ larger = top < bottom ? bottom : top, smaller = top < bottom ? top : bottom;
    LODGE_REAL_ rise = (larger - smaller) / smaller;
    int doublings = 0, halvings = 0;
    if (rise > LODGE_REAL_LIMIT_(_MAX))
        rise = LODGE_REAL_MATH_(frexp)(larger, &doublings) /
                   LODGE_REAL_MATH_(frexp)(smaller, &halvings) -
               1;
    const LODGE_REAL_ ln_2 = (LODGE_REAL_)0.69314718055994531;
    const LODGE_REAL_ result =
        LODGE_REAL_MATH_(log1p)(rise) + (LODGE_REAL_)(doublings - halvings) * ln_2;
    return top < bottom ? -result : result;
}

/* How far through its bin `where` lies. It passes 0 or 1 only if `extrapolates`, and then not in a
 * bin of no width, which has no slope to continue. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_lookup_fraction_)(LODGE_BIN_ bin,
                                                                      LODGE_REAL_ where,
                                                                      bool extrapolates,
                                                                      bool is_log) {
    if (!(where >= bin.low && where < bin.high) && !(extrapolates && bin.low < bin.high))
        return where >= bin.high ? 1 : where < bin.low ? 0 : where;
    if (is_log)
        return LODGE_TYPED_(lodge_lookup_log_ratio_)(where, bin.low) /
               LODGE_TYPED_(lodge_lookup_log_ratio_)(bin.high, bin.low);
    LODGE_REAL_ part = LODGE_REAL_MINUS_(where, bin.low), whole = bin.high - bin.low;
    if (whole > LODGE_REAL_LIMIT_(_MAX)) {
        part = where / 2 - bin.low / 2;
        whole = bin.high / 2 - bin.low / 2;
    }
    return part / whole;
}

LODGE_LOOKUP_INLINE_ LODGE_PLACE_ LODGE_TYPED_(lodge_find_)(const LODGE_REAL_ *tag,
                                                            lodge_lookup_table_ table,
                                                            LODGE_REAL_ where) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    const LODGE_BIN_ bin = LODGE_TYPED_(lodge_lookup_search_)(&pools, &curve.grid, where);
    LODGE_PLACE_ place = {bin.index,
                          LODGE_TYPED_(lodge_lookup_fraction_)(
                              bin, where, curve.form.outside == LODGE_OUTSIDE_EXTRAPOLATE, false)};
    if (curve.form.outside == LODGE_OUTSIDE_VALUE &&
        LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where))
        place.fraction = (LODGE_REAL_)curve.form.outside_value;
    return (void)tag, place;
}

LODGE_LOOKUP_INLINE_ LODGE_SPAN_ LODGE_TYPED_(lodge_grid_points_)(const LODGE_REAL_ *tag,
                                                                  lodge_lookup_table_ table) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    return (void)tag, lodge_subspan(pools.points, curve.grid.first_point, curve.grid.count);
}

/* ---- Curves ---- */

/* Exact at both ends. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_lookup_blend_)(LODGE_REAL_ low,
                                                                   LODGE_REAL_ high,
                                                                   LODGE_REAL_ fraction) {
    return fraction == 1 ? high : low + fraction * (high - low);
}

LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_lookup_by_law_)(unsigned law, LODGE_REAL_ low,
                                                                    LODGE_REAL_ high,
                                                                    LODGE_REAL_ fraction) {
    if (law == LODGE_LAW_LINEAR || law == LODGE_LAW_LOG_X)
        return LODGE_TYPED_(lodge_lookup_blend_)(low, high, fraction);
    if (law == LODGE_LAW_HISTOGRAM)
        return fraction < 1 ? low : fraction >= 1 ? high : fraction;
    /* Starting from the nearer end is exact at both, and keeps the power from overflowing. */
    const LODGE_REAL_ growth = LODGE_TYPED_(lodge_lookup_log_ratio_)(high, low);
    const bool is_nearer_low = 2 * fraction < 1;
    return (is_nearer_low ? low : high) *
           LODGE_REAL_MATH_(exp)((is_nearer_low ? fraction : fraction - 1) * growth);
}

LODGE_LOOKUP_INLINE_ void LODGE_TYPED_(lodge_curve_values_)(const LODGE_REAL_ *tag,
                                                            lodge_lookup_table_ table,
                                                            LODGE_REAL_ where, LODGE_REAL_ *results,
                                                            size_t count) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    const lodge_lookup_form form = curve.form;
    const LODGE_BIN_ bin = LODGE_TYPED_(lodge_lookup_search_)(&pools, &curve.grid, where);
    const bool is_given =
        form.outside == LODGE_OUTSIDE_VALUE && LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where);
    LODGE_REAL_ fraction = LODGE_TYPED_(lodge_lookup_fraction_)(
        bin, where, form.outside == LODGE_OUTSIDE_EXTRAPOLATE,
        form.law == LODGE_LAW_LOG_X || form.law == LODGE_LAW_LOG_LOG);
    if (form.law == LODGE_LAW_HISTOGRAM && where < bin.high)
        fraction = 0; /* just below the end of a bin, the fraction may have been rounded up to 1 */
    const uint32_t low = form.first_value + bin.index * form.width,
                   high = low + bin.step * form.width;
    LODGE_UNROLL
    for (size_t each = 0; each < count; ++each) {
        if (each != 0 && each >= form.width)
            results[each] = (LODGE_REAL_)NAN;
        else if (is_given)
            results[each] = (LODGE_REAL_)form.outside_value;
        else
            results[each] =
                LODGE_TYPED_(lodge_lookup_by_law_)(form.law, lodge_nth(pools.values, low + each),
                                                   lodge_nth(pools.values, high + each), fraction);
    }
    (void)tag;
}

LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_curve_value_)(const LODGE_REAL_ *tag,
                                                                  lodge_lookup_table_ table,
                                                                  LODGE_REAL_ where) {
    LODGE_REAL_ result;
    LODGE_TYPED_(lodge_curve_values_)(tag, table, where, &result, 1);
    return result;
}

/* ---- Fields ---- */

/* Interpolates in the cell whose lowest corner is the value at `first`. Bit n of a corner's number
 * says whether it is at the far end of axis n, which is `strides[n]` values on. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_lookup_in_cell_)(LODGE_SPAN_ values,
                                                                     size_t first, unsigned axes,
                                                                     const uint32_t *strides,
                                                                     const LODGE_REAL_ *fractions) {
    LODGE_REAL_ corners[1 << LODGE_LOOKUP_MAX_AXES_] = {0};
    LODGE_UNROLL
    for (unsigned corner = 0; corner < 1U << axes; ++corner) {
        uint32_t offset = 0;
        LODGE_UNROLL
        for (unsigned axis = 0; axis < axes; ++axis)
            offset += corner >> axis & 1 ? strides[axis] : 0;
        corners[corner] = lodge_nth(values, first + offset);
    }
    LODGE_UNROLL
    for (unsigned axis = 0; axis < axes; ++axis) {
        LODGE_UNROLL
        for (unsigned pair = 0; pair < 1U << (LODGE_LOOKUP_MAX_AXES_ - 1); ++pair)
            if (pair < 1U << (axes - 1 - axis))
                corners[pair] = LODGE_TYPED_(lodge_lookup_blend_)(
                    corners[2 * (size_t)pair], corners[2 * (size_t)pair + 1], fractions[axis]);
    }
    return corners[0];
}

LODGE_LOOKUP_INLINE_ void
LODGE_TYPED_(lodge_field_values_)(const LODGE_REAL_ *tag, lodge_lookup_table_ table, unsigned axes,
                                  LODGE_REAL_ first, LODGE_REAL_ second, LODGE_REAL_ third,
                                  LODGE_REAL_ fourth, LODGE_REAL_ *results, size_t count) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_field field = lodge_nth(pools.tables.fields, table.index);
    const LODGE_REAL_ where[] = {first, second, third, fourth};
    const bool has_these_axes =
        field.grids[axes - 1].count != 0 &&
        (axes == LODGE_LOOKUP_MAX_AXES_ || field.grids[axes % LODGE_LOOKUP_MAX_AXES_].count == 0);

    LODGE_REAL_ fractions[LODGE_LOOKUP_MAX_AXES_] = {0};
    uint32_t strides[LODGE_LOOKUP_MAX_AXES_] = {0};
    uint32_t cell = field.form.first_value, stride = field.form.width;
    bool is_outside = false, is_number = has_these_axes;
    if (has_these_axes) {
        LODGE_UNROLL
        for (unsigned after = 0; after < axes; ++after) {
            const unsigned axis = axes - 1 - after;
            const LODGE_BIN_ bin =
                LODGE_TYPED_(lodge_lookup_search_)(&pools, &field.grids[axis], where[axis]);
            fractions[axis] = LODGE_TYPED_(lodge_lookup_fraction_)(
                bin, where[axis], field.form.outside == LODGE_OUTSIDE_EXTRAPOLATE, false);
            is_outside |= LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where[axis]);
            is_number &= where[axis] == where[axis];
            cell += bin.index * stride;
            strides[axis] = bin.step * stride;
            stride *= field.grids[axis].count;
        }
    }
    const bool is_given = is_outside && field.form.outside == LODGE_OUTSIDE_VALUE;
    /* The usual case has no branch between its loads, so that all are in flight at once. */
    if (is_number && !is_given && count <= field.form.width) {
        LODGE_UNROLL
        for (size_t each = 0; each < count; ++each)
            results[each] = LODGE_TYPED_(lodge_lookup_in_cell_)(pools.values, cell + each, axes,
                                                                strides, fractions);
        return;
    }
    LODGE_UNROLL
    for (size_t each = 0; each < count; ++each)
        results[each] = !is_number || each >= field.form.width ? (LODGE_REAL_)NAN
                        : is_given ? (LODGE_REAL_)field.form.outside_value
                                   : LODGE_TYPED_(lodge_lookup_in_cell_)(pools.values, cell + each,
                                                                         axes, strides, fractions);
    (void)tag;
}

LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_field_value_)(
    const LODGE_REAL_ *tag, lodge_lookup_table_ table, unsigned axes, LODGE_REAL_ first,
    LODGE_REAL_ second, LODGE_REAL_ third, LODGE_REAL_ fourth) {
    LODGE_REAL_ result;
    LODGE_TYPED_(lodge_field_values_)(tag, table, axes, first, second, third, fourth, &result, 1);
    return result;
}

/* ---- Distributions ---- */

/* The points are the CDF, so a bin of no weight is a step, and is never found. Each point has two
 * values: where it lies, and its density's share of those at both ends of the bin that it starts.
 */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_draw_)(const LODGE_REAL_ *tag,
                                                           lodge_lookup_table_ table,
                                                           LODGE_REAL_ random) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    const LODGE_REAL_ below_one = 1 - LODGE_REAL_LIMIT_(_EPSILON) / 2;
    const LODGE_REAL_ level = random < 0 ? 0 : random > below_one ? below_one : random;
    const LODGE_BIN_ bin = LODGE_TYPED_(lodge_lookup_search_)(&pools, &curve.grid, level);
    const size_t first = curve.form.first_value + 2 * bin.index;
    const LODGE_REAL_ low = lodge_nth(pools.values, first),
                      share = lodge_nth(pools.values, first + 1),
                      high = lodge_nth(pools.values, first + 2);

    LODGE_REAL_ part = LODGE_REAL_MINUS_(level, bin.low) / (bin.high - bin.low);
    if (2 * share != 1 && part > 0) {
        /* The root of the bin's quadratic CDF, in a form that subtracts nothing. */
        const LODGE_REAL_ rest = 1 - share;
        part /= share + LODGE_REAL_MATH_(sqrt)((1 - part) * share * share + part * rest * rest);
    }
    /* The end of the bin may be the start of one with no weight. */
    const LODGE_REAL_ drawn = low + part * (high - low);
    return (void)tag, drawn >= high ? LODGE_REAL_MATH_(nextafter)(high, low) : drawn;
}

#undef LODGE_SPAN_
#undef LODGE_PLACE_
#undef LODGE_POOLS_
#undef LODGE_BIN_
#undef LODGE_REAL_DECLARE_SPAN_
#undef LODGE_REAL_
#undef LODGE_REAL_BITS_
#undef LODGE_REAL_LIMIT_
#undef LODGE_REAL_MATH_
#undef LODGE_REAL_MINUS_
#undef LODGE_REAL_TYPE_
#undef LODGE_TYPED_
