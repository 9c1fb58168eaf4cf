/* A grid's record, and the layout of its index.
 *
 * The index divides the number line into one bucket for each bin (see lodge_lookup_bucket_of_). It
 * has a word for each point: the first bin that a value in each bucket can lie in, and then the
 * last bin.
 *
 * The points of a narrow resonance crowd into a few buckets. So an index may have a second level: a
 * mark, and then one word for every four points. A crowded bucket owns the words of its own points,
 * and is cut into slices of equal width. Its first word is the base-2 logarithm of that width. The
 * others give the first bin that a value in each slice can lie in, and then the bucket's last bin.
 */
#ifndef LODGE_LOOKUP_DETAIL_INDEX_H
#define LODGE_LOOKUP_DETAIL_INDEX_H

#include "kinds.h"

enum {
    LODGE_LOOKUP_CROWD_ = 128,      /* a bucket with no more bins is as quick to bisect */
    LODGE_LOOKUP_SLICE_POINTS_ = 4, /* the doubles in one read from a GPU's second-level cache */
    LODGE_LOOKUP_STRAGGLERS_ = 4    /* points at either end of a crowd that may lie far from it */
};

/* An index with no slices is followed by the next one, whose first word is 0, or by nothing. */
#define LODGE_LOOKUP_SLICES_MARK_ 0xFFFFFFFFU

/* The `count` points, `stride` reals apart, and their index unless `scale` is 0. */
#define LODGE_LOOKUP_GRID_(FIELD)   \
    FIELD(lodge_lookup_run, points) \
    FIELD(uint32_t, first_bucket)   \
    FIELD(uint32_t, scale)          \
    FIELD(double, origin)           \
    FIELD(int32_t, base)            \
    FIELD(uint32_t, stride)
LODGE_RECORD(lodge_lookup_grid, LODGE_LOOKUP_GRID_);

/* The bins of the bucket or slice whose word is at `position`. */
LODGE_LOOKUP_INLINE_ lodge_lookup_run lodge_lookup_bins_at_(lodge_lookup_word_span words,
                                                            size_t position) {
    const uint32_t first = lodge_nth(words, position);
    const lodge_lookup_run bins = {first, lodge_nth(words, position + 1) - first + 1};
    return bins;
}

LODGE_LOOKUP_INLINE_ bool lodge_lookup_has_slices_(lodge_lookup_word_span words,
                                                   const lodge_lookup_grid *grid) {
    const size_t mark = (size_t)grid->first_bucket + grid->points.count;
    return mark < lodge_size(words) && lodge_nth(words, mark) == LODGE_LOOKUP_SLICES_MARK_;
}

/* A crowded bucket. Positions count from the grid's first word and its first point. */
typedef struct lodge_lookup_crowd_ {
    uint32_t shift_word, slice_count;
    uint32_t start_point; /* where its slices are measured from */
} lodge_lookup_crowd_;

LODGE_LOOKUP_INLINE_ lodge_lookup_crowd_ lodge_lookup_crowd_of_(const lodge_lookup_grid *grid,
                                                                lodge_lookup_run bins) {
    const uint32_t first = bins.first / LODGE_LOOKUP_SLICE_POINTS_ + 1,
                   last = (bins.first + bins.count - 1) / LODGE_LOOKUP_SLICE_POINTS_;
    const lodge_lookup_crowd_ crowd = {grid->points.count + first, last - first - 1,
                                       bins.first + 1 + LODGE_LOOKUP_STRAGGLERS_};
    return crowd;
}

/* The slice that is so many `widths` above the crowd's start. The last has all that lies beyond. */
LODGE_LOOKUP_INLINE_ uint32_t lodge_lookup_slice_of_(lodge_lookup_crowd_ crowd, uint64_t widths) {
    return widths < crowd.slice_count ? (uint32_t)widths : crowd.slice_count - 1;
}

#endif
