/* Finding, interpolating and drawing, for one type of real. reals.h includes this twice, with the
 * LODGE_REAL_ macros set, so it has no guard. The rules in src/ have checked every position that is
 * followed here. */

#define LODGE_SPAN_ LODGE_REAL_TYPE_(lodge_lookup_span_)
#define LODGE_PLACE_ LODGE_REAL_TYPE_(lodge_lookup_place_)
#define LODGE_POOLS_ LODGE_REAL_TYPE_(lodge_lookup_pools_)
#define LODGE_PAIR_ LODGE_REAL_TYPE_(lodge_lookup_pair_)
#define LODGE_PAIR_SPAN_ LODGE_REAL_TYPE_(lodge_lookup_pairs_)
#define LODGE_BIN_ LODGE_REAL_TYPE_(lodge_lookup_bin_)
#define LODGE_REAL_DECLARE_SPAN_(Name, Type) LODGE_LDG_SPAN(Name, const Type)

typedef struct LODGE_PAIR_ {
    LODGE_REAL_ even, odd;
} LODGE_PAIR_;

LODGE_REAL_DECLARE_SPAN_(LODGE_SPAN_, LODGE_REAL_);
LODGE_REAL_DECLARE_SPAN_(LODGE_PAIR_SPAN_, LODGE_PAIR_);

typedef struct LODGE_PLACE_ {
    uint32_t bin;
    LODGE_REAL_ fraction;
} LODGE_PLACE_;

typedef struct LODGE_POOLS_ {
    union {
        lodge_lookup_curve_span curves;
        lodge_lookup_field_span fields;
    } tables;
    LODGE_SPAN_ reals;
    lodge_lookup_word_span buckets;
} LODGE_POOLS_;

/* A bin, and the points at its ends. In a grid of one point, `step` is 0 and both are that point.
 */
typedef struct LODGE_BIN_ {
    uint32_t index, step;
    LODGE_REAL_ low, high;
} LODGE_BIN_;

/* The reals at `2 * pair` and the next, in one load. */
LODGE_LOOKUP_INLINE_ LODGE_PAIR_ LODGE_TYPED_(lodge_lookup_load_pair_)(LODGE_SPAN_ reals,
                                                                       size_t pair) {
    LODGE_PAIR_SPAN_ pairs;
    *pairs.extent_ = *reals.extent_;
    pairs.extent_->size /= 2;
    return lodge_nth(pairs, pair);
}

/* ---- Finding ---- */

/* The leading bits of a positive number rise with it, about as its logarithm does. Measured from an
 * origin far below, all points share an exponent, and the same bits rise linearly. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_BITS_ LODGE_TYPED_(lodge_lookup_bits_)(LODGE_REAL_ where,
                                                                       double origin) {
    const LODGE_REAL_ distance = LODGE_REAL_MINUS_(where, (LODGE_REAL_)origin);
    LODGE_REAL_BITS_ bits;
    memcpy(&bits, &distance, sizeof bits);
    return bits;
}

LODGE_LOOKUP_INLINE_ int32_t LODGE_TYPED_(lodge_lookup_rank_)(LODGE_REAL_ where, double origin) {
    return (int32_t)(LODGE_TYPED_(lodge_lookup_bits_)(where, origin) >> (8 * sizeof where - 32));
}

/* A larger number never has an earlier bucket, which is all that the index relies on. */
LODGE_LOOKUP_INLINE_ uint32_t LODGE_TYPED_(lodge_lookup_bucket_of_)(const lodge_lookup_grid *grid,
                                                                    LODGE_REAL_ where) {
    const int32_t rank = LODGE_TYPED_(lodge_lookup_rank_)(where, grid->origin);
    const uint32_t rise = (uint32_t)((rank > grid->base ? rank : grid->base) - grid->base);
    const uint32_t bucket = lodge_lookup_share_(rise, grid->scale);
    return bucket < grid->points.count - 2 ? bucket : grid->points.count - 2;
}

/* How far `where` is above `start`, as the difference of their bits, or 0 if it is below. A larger
 * `where` never gives less, which is all that slices rely on. */
LODGE_LOOKUP_INLINE_ LODGE_REAL_BITS_ LODGE_TYPED_(lodge_lookup_rise_)(LODGE_REAL_ where,
                                                                       LODGE_REAL_ start,
                                                                       double origin) {
    const LODGE_REAL_BITS_ top = LODGE_TYPED_(lodge_lookup_bits_)(where, origin),
                           bits = LODGE_TYPED_(lodge_lookup_bits_)(start, origin),
                           bottom = bits > 0 ? bits : 0;
    return top > bottom ? top - bottom : 0;
}

/* Narrows the `bins` of a crowded bucket to those of the slice that `where` is in. */
LODGE_LOOKUP_INLINE_ lodge_lookup_run
LODGE_TYPED_(lodge_lookup_find_slice_)(const LODGE_POOLS_ *pools, const lodge_lookup_grid *grid,
                                       lodge_lookup_run bins, LODGE_REAL_ where) {
    const lodge_lookup_crowd_ crowd = lodge_lookup_crowd_of_(grid, bins);
    const size_t first = grid->first_bucket + crowd.shift_word;
    const LODGE_REAL_ start =
        lodge_nth(pools->reals, grid->points.first + crowd.start_point * grid->stride);
    const LODGE_REAL_BITS_ rise = LODGE_TYPED_(lodge_lookup_rise_)(where, start, grid->origin);
    const uint32_t slice =
        lodge_lookup_slice_of_(crowd, (uint64_t)(rise >> lodge_nth(pools->buckets, first)));
    return lodge_lookup_bins_at_(pools->buckets, first + 1 + slice);
}

/* Gives the bin, but not yet its ends. `stride` is the grid's, which most kinds know when they are
 * compiled. */
LODGE_LOOKUP_INLINE_ LODGE_BIN_ LODGE_TYPED_(lodge_lookup_bisect_)(const LODGE_POOLS_ *pools,
                                                                   const lodge_lookup_grid *grid,
                                                                   uint32_t stride,
                                                                   LODGE_REAL_ where) {
    uint32_t point = grid->points.first, bins = grid->points.count - 1, index = 0;
    if (grid->scale != 0) {
        lodge_lookup_run run = lodge_lookup_bins_at_(
            pools->buckets,
            grid->first_bucket + LODGE_TYPED_(lodge_lookup_bucket_of_)(grid, where));
        if (run.count > LODGE_LOOKUP_CROWD_ && lodge_lookup_has_slices_(pools->buckets, grid))
            run = LODGE_TYPED_(lodge_lookup_find_slice_)(pools, grid, run, where);
        index = run.first, bins = run.count;
        point += index * stride;
    }
    while (bins > 1) {
        const uint32_t half = bins / 2, middle = point + half * stride;
        if (lodge_nth(pools->reals, middle) <= where) {
            point = middle;
            index += half;
        }
        bins -= half;
    }
    const LODGE_BIN_ bin = {stride == 1 ? point - grid->points.first : index, bins, 0, 0};
    return bin;
}

LODGE_LOOKUP_INLINE_ LODGE_BIN_ LODGE_TYPED_(lodge_lookup_with_ends_)(LODGE_BIN_ bin,
                                                                      LODGE_SPAN_ reals,
                                                                      uint32_t first_point,
                                                                      uint32_t stride) {
    const uint32_t low = first_point + bin.index * stride;
    bin.low = lodge_nth(reals, low);
    bin.high = lodge_nth(reals, low + bin.step * stride);
    return bin;
}

LODGE_LOOKUP_INLINE_ LODGE_BIN_ LODGE_TYPED_(lodge_lookup_search_)(const LODGE_POOLS_ *pools,
                                                                   const lodge_lookup_grid *grid,
                                                                   uint32_t stride,
                                                                   LODGE_REAL_ where) {
    const LODGE_BIN_ bin = LODGE_TYPED_(lodge_lookup_bisect_)(pools, grid, stride, where);
    return LODGE_TYPED_(lodge_lookup_with_ends_)(bin, pools->reals, grid->points.first, stride);
}

/* The same for a grid that has a shortcut. With so few steps each load counts, so this loop stops
 * as soon as the bin is known. Having a loop of its own also keeps a GPU compiler from merging the
 * two searches, after which a short grid would idle through all the instructions of an index. */
LODGE_LOOKUP_INLINE_ LODGE_BIN_ LODGE_TYPED_(lodge_lookup_search_short_)(LODGE_SPAN_ reals,
                                                                         uint32_t shortcut,
                                                                         LODGE_REAL_ where) {
    const uint32_t first = shortcut / LODGE_LOOKUP_SHORT_POINTS_;
    uint32_t point = first, bins = shortcut % LODGE_LOOKUP_SHORT_POINTS_;
    do {
        const uint32_t half = bins / 2, middle = point + half;
        const bool is_above = lodge_nth(reals, middle) <= where;
        point = is_above ? middle : point;
        bins = is_above ? bins - half : half;
    } while (bins > 1);
    const LODGE_BIN_ bin = {point - first, 1, 0, 0};
    return LODGE_TYPED_(lodge_lookup_with_ends_)(bin, reals, first, 1);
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
    struct {
        LODGE_POOLS_ pools;
        lodge_extent digests;
        lodge_lookup_word_span shortcuts;
    } group;
    lodge_lookup_open_(&group, sizeof group, table);
    const uint32_t shortcut = lodge_nth(group.shortcuts, table.index);
    LODGE_BIN_ bin;
    if (shortcut != 0) {
        bin = LODGE_TYPED_(lodge_lookup_search_short_)(group.pools.reals, shortcut, where);
    } else {
        const lodge_lookup_grid grid =
            lodge_nth_member(group.pools.tables.curves, table.index, grid);
        bin = LODGE_TYPED_(lodge_lookup_search_)(&group.pools, &grid, 1, where);
    }
    lodge_lookup_form form = {0, 0, 0, LODGE_OUTSIDE_CLAMP, 0};
    if (LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where))
        form = lodge_nth_member(group.pools.tables.curves, table.index, form);
    const LODGE_PLACE_ place = {
        bin.index, form.outside == LODGE_OUTSIDE_VALUE
                       ? (LODGE_REAL_)form.outside_value
                       : LODGE_TYPED_(lodge_lookup_fraction_)(
                             bin, where, form.outside == LODGE_OUTSIDE_EXTRAPOLATE, false)};
    return (void)tag, place;
}

LODGE_LOOKUP_INLINE_ LODGE_SPAN_ LODGE_TYPED_(lodge_grid_points_)(const LODGE_REAL_ *tag,
                                                                  lodge_lookup_table_ table) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    return (void)tag, lodge_subspan(pools.reals, curve.grid.points.first, curve.grid.points.count);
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
    LODGE_BIN_ bin =
        LODGE_TYPED_(lodge_lookup_bisect_)(&pools, &curve.grid, curve.grid.stride, where);
    const uint32_t pitch = lodge_lookup_pitch_(form, &curve.grid);
    const uint32_t low = form.first_value + bin.index * pitch, high = low + bin.step * pitch;

    /* The first values are loaded with the points, while the cache still has them. */
    LODGE_REAL_ below, above;
    if (form.width == 1 && pitch == 2) {
        const LODGE_PAIR_ start = LODGE_TYPED_(lodge_lookup_load_pair_)(pools.reals, low / 2);
        const LODGE_PAIR_ end = LODGE_TYPED_(lodge_lookup_load_pair_)(pools.reals, high / 2);
        bin.low = start.even, below = start.odd;
        bin.high = end.even, above = end.odd;
    } else {
        bin = LODGE_TYPED_(lodge_lookup_with_ends_)(bin, pools.reals, curve.grid.points.first,
                                                    curve.grid.stride);
        below = lodge_nth(pools.reals, low), above = lodge_nth(pools.reals, high);
    }

    const bool is_given =
        form.outside == LODGE_OUTSIDE_VALUE && LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where);
    LODGE_REAL_ fraction = LODGE_TYPED_(lodge_lookup_fraction_)(
        bin, where, form.outside == LODGE_OUTSIDE_EXTRAPOLATE,
        form.law == LODGE_LAW_LOG_X || form.law == LODGE_LAW_LOG_LOG);
    if (form.law == LODGE_LAW_HISTOGRAM && where < bin.high)
        fraction = 0; /* just below the end of a bin, the fraction may have been rounded up to 1 */
    LODGE_UNROLL
    for (size_t each = 0; each < count; ++each) {
        const bool exists = each == 0 || each < form.width;
        if (each != 0 && exists)
            below = lodge_nth(pools.reals, low + each), above = lodge_nth(pools.reals, high + each);
        results[each] = !exists ? (LODGE_REAL_)NAN
                        : is_given
                            ? (LODGE_REAL_)form.outside_value
                            : LODGE_TYPED_(lodge_lookup_by_law_)(form.law, below, above, fraction);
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

#include "reading_fields.h"

/* ---- Distributions ---- */

/* The points are the CDF, so a bin of no weight is a step, and is never found. Each point has two
 * values beside it: where it lies, and its density's share of those at both ends of the bin that it
 * starts.
 */
LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_draw_)(const LODGE_REAL_ *tag,
                                                           lodge_lookup_table_ table,
                                                           LODGE_REAL_ random) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_curve curve = lodge_nth(pools.tables.curves, table.index);
    const LODGE_REAL_ below_one = 1 - LODGE_REAL_LIMIT_(_EPSILON) / 2;
    const LODGE_REAL_ level = random < 0 ? 0 : random > below_one ? below_one : random;
    const LODGE_BIN_ bin = LODGE_TYPED_(lodge_lookup_search_)(&pools, &curve.grid, 3, level);
    const size_t first = curve.form.first_value + 3 * bin.index;
    const LODGE_REAL_ low = lodge_nth(pools.reals, first),
                      share = lodge_nth(pools.reals, first + 1),
                      high = lodge_nth(pools.reals, first + 3);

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
#undef LODGE_PAIR_
#undef LODGE_PAIR_SPAN_
#undef LODGE_BIN_
#undef LODGE_REAL_DECLARE_SPAN_
#undef LODGE_REAL_
#undef LODGE_REAL_BITS_
#undef LODGE_REAL_LIMIT_
#undef LODGE_REAL_MATH_
#undef LODGE_REAL_MINUS_
#undef LODGE_REAL_TYPE_
#undef LODGE_TYPED_
