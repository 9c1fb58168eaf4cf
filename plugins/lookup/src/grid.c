#include "grid.h"

enum {
    /* These take about as long as so many steps of bisection. */
    INDEX_COST = 3,  /* finding a bucket, and loading its two words */
    RECORD_COST = 2, /* the two wide loads of a grid's record */
    FEW_POINTS = 17  /* four steps, which no index can beat */
};

/* ---- Points ---- */

static lodge_status check_points(numbers points, size_t count) {
    for (size_t position = 0; position < count; ++position) {
        const double point = number_at(points, position);
        if (!isfinite(point))
            return lodge_fail(LODGE_ERROR_CONTENTS, "point %zu (%g) is not finite", position,
                              point);
        if (position > 0 && point < number_at(points, position - 1))
            return lodge_fail(LODGE_ERROR_CONTENTS, "point %zu (%.17g) is below the one before it",
                              position, point);
    }
    return lodge_ok();
}

/* As NumPy's linspace and geomspace do it, so that whole decades are exact. */
static lodge_status space_points(struct grid_draft *draft, lodge_axis axis) {
    const bool is_log = axis.spacing_ == LODGE_LOOKUP_LOG_;
    const double largest = number_limit(draft->real_size);
    if (!(axis.low_ >= -largest && axis.high_ <= largest && axis.low_ <= axis.high_ &&
          isfinite(axis.high_ - axis.low_)))
        return lodge_fail(LODGE_ERROR_CONTENTS,
                          "the points from %g to %g are not a finite, rising range", axis.low_,
                          axis.high_);
    if (is_log && axis.low_ <= 0)
        return lodge_fail(LODGE_ERROR_CONTENTS,
                          "point 0 (%g) is not positive, so it has no logarithm", axis.low_);

    const size_t last = axis.count - 1;
    const double start = is_log ? log10(axis.low_) : axis.low_;
    const double length = (is_log ? log10(axis.high_) : axis.high_) - start;
    double point = axis.low_;
    number_set(draft->points, draft->real_size, 0, point);
    for (size_t position = 1; position <= last; ++position) {
        const double along = (double)position * (length / (double)last);
        const double next = is_log ? pow(10, start + along) : start + along;
        point = position == last ? axis.high_ : fmin(fmax(next, point), axis.high_);
        number_set(draft->points, draft->real_size, position, point);
    }
    return lodge_ok();
}

lodge_status grid_draft_points(struct grid_draft *draft, const lodge_member *group,
                               lodge_axis axis) {
    *draft = (struct grid_draft){.real_size = group[REALS].entry->item_size};
    if (axis.count == 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a grid needs at least one point");
    LODGE_TRY(pool_check_limit(&group[REALS], axis.count));
    draft->record.points.count = (uint32_t)axis.count;
    draft->points = calloc(axis.count, draft->real_size);
    draft->index = calloc(axis.count, sizeof *draft->index);
    if (!draft->points || !draft->index)
        return lodge_out_of_host_memory("its grid");
    if (axis.spacing_ != LODGE_LOOKUP_LISTED_)
        return space_points(draft, axis);
    LODGE_TRY(numbers_convert(draft->points, draft->real_size, numbers_given(axis.points_),
                              axis.count, "point"));
    return check_points(grid_draft_numbers(draft), axis.count);
}

void grid_draft_free(struct grid_draft *draft) {
    free(draft->points);
    free(draft->index);
}

/* ---- The index ----
 *
 * A value's bin is the number of inner points, all but the first and last, that are at or below it.
 * Those in earlier buckets are below it and those in later ones above, so only its own bucket's are
 * left to bisect. */

static int32_t rank_of(numbers points, size_t position, double origin) {
    const double point = number_at(points, position);
    return points.item_size == sizeof(float) ? lodge_lookup_rank_float((float)point, origin)
                                             : lodge_lookup_rank_double(point, origin);
}

static uint32_t bucket_of(const lodge_lookup_grid *grid, numbers points, size_t position) {
    const double point = number_at(points, position);
    return points.item_size == sizeof(float) ? lodge_lookup_bucket_of_float(grid, (float)point)
                                             : lodge_lookup_bucket_of_double(grid, point);
}

/* The index's word for `bucket`, given the word before it. */
static uint32_t next_word(const lodge_lookup_grid *grid, numbers points, uint32_t bucket,
                          uint32_t word) {
    while (word < grid->points.count - 2 && bucket_of(grid, points, (size_t)word + 1) < bucket)
        ++word;
    return word;
}

static bool is_origin(double origin, size_t real_size) {
    return fabs(origin) <= number_limit(real_size);
}

/* Spreads the buckets over the inner points that lie above `origin`. Gives no index if none do. */
static lodge_lookup_grid index_from(double origin, numbers points, uint32_t count) {
    lodge_lookup_grid grid = {.points.count = count};
    if (!is_origin(origin, points.item_size))
        return grid;
    for (size_t inner = 1; inner < count - 1 && grid.base <= 0; ++inner)
        grid.base = rank_of(points, inner, origin);
    if (grid.base <= 0)
        return (lodge_lookup_grid){.points.count = count};
    const uint64_t ranks = (uint64_t)(rank_of(points, count - 2, origin) - grid.base) + 1;
    grid.scale = (uint32_t)lodge_smaller(((uint64_t)(count - 1) << 32) / ranks, UINT32_MAX);
    grid.origin = origin;
    return grid;
}

static uint64_t steps_to_bisect(uint32_t points) { return (uint64_t)(32 - __builtin_clz(points)); }

/* The steps that it takes to find each of the inner points, since a table is made dense where it
 * matters. */
static uint64_t cost_of(const lodge_lookup_grid *grid, numbers points) {
    const uint32_t inner = grid->points.count - 2;
    if (grid->scale == 0)
        return inner * steps_to_bisect(inner);
    uint64_t cost = (uint64_t)inner * INDEX_COST;
    for (uint32_t done = 0; done < inner;) {
        const uint32_t bucket = bucket_of(grid, points, (size_t)done + 1);
        const uint32_t crowd = next_word(grid, points, bucket + 1, done + 1) - done;
        cost += crowd * steps_to_bisect(crowd);
        done += crowd;
    }
    return cost;
}

void grid_draft_index(struct grid_draft *draft, bool has_shortcut) {
    const numbers points = grid_draft_numbers(draft);
    const uint32_t count = draft->record.points.count;
    lodge_lookup_grid best = {.points.count = count};
    if (count > FEW_POINTS) {
        /* Buckets of equal ratio, of equal ratio from the first point, and of equal width. */
        const double low = number_at(points, 1), width = number_at(points, count - 2) - low;
        const double origins[] = {0, number_at(points, 0), low - 2 * exp2(logb(width))};
        uint64_t least = cost_of(&best, points);
        if (has_shortcut && count <= LODGE_LOOKUP_SHORT_POINTS_)
            least -= (uint64_t)(count - 2) * RECORD_COST;
        for (size_t each = 0; each < sizeof origins / sizeof *origins; ++each) {
            const lodge_lookup_grid grid = index_from(origins[each], points, count);
            const uint64_t cost = cost_of(&grid, points);
            if (cost < least) {
                least = cost;
                best = grid;
            }
        }
    }
    for (uint32_t bucket = 0, word = 0; bucket < count; ++bucket) {
        word = best.scale ? next_word(&best, points, bucket, word) : 0;
        draft->index[bucket] = word;
    }
    draft->record = best;
}

/* ---- In a group ---- */

static uint64_t digest_of(numbers points, size_t count) {
    uint64_t digest = count;
    for (size_t position = 0; position < count; ++position) {
        const double point = number_at(points, position);
        uint64_t bits;
        memcpy(&bits, &point, sizeof bits);
        digest = lodge_lookup_hash_(digest, bits ^ bits >> 32);
    }
    return digest;
}

static bool lies_at(const struct grid_draft *draft, const lodge_member *pool, size_t first,
                    size_t stride) {
    bool is_equal = pool_holds(pool, first, draft->record.points.count * stride);
    for (size_t position = 0; is_equal && position < draft->record.points.count; ++position)
        is_equal = number_at(pool_numbers(pool, first, stride), position) ==
                   number_at(grid_draft_numbers(draft), position);
    return is_equal;
}

/* Points with values between them cannot be matched by `lodge_append_unique`. So that matches the
 * grid's digest instead, and the item after a digest says where its grid is. */
lodge_status grid_store(bool *is_new, struct grid_draft *draft, lodge_member *group, size_t width) {
    lodge_lookup_grid *grid = &draft->record;
    lodge_member *reals = &group[REALS], *digests = &group[DIGESTS];
    if (grid->scale) {
        LODGE_TRY(pool_make_room(&group[INDEXES], grid->points.count));
        const lodge_bounds index =
            lodge_member_append_unique(&group[INDEXES], draft->index, grid->points.count);
        if (index.count == 0)
            return lodge_out_of_host_memory("its index");
        grid->first_bucket = (uint32_t)index.first;
    }
    LODGE_TRY(pool_make_room(digests, 2));
    const uint64_t digest = digest_of(grid_draft_numbers(draft), grid->points.count);
    const lodge_bounds known = lodge_member_append_unique(digests, &digest, 1);
    if (known.count == 0)
        return lodge_out_of_host_memory("its digest");
    if (known.first + 1 == digests->extent.size)
        (void)lodge_member_extend(digests, 1);

    uint64_t *place = (uint64_t *)digests->extent.data + known.first + 1;
    *is_new = *place == 0 || !lies_at(draft, reals, (uint32_t)*place, *place >> 32);
    if (*is_new) {
        const size_t stride = 1 + width, padding = stride == 2 ? reals->extent.size % 2 : 0;
        const size_t first =
            lodge_member_extend(reals, padding + grid->points.count * stride).first + padding;
        for (size_t position = 0; position < grid->points.count; ++position)
            number_set(reals->extent.data, draft->real_size, first + position * stride,
                       number_at(grid_draft_numbers(draft), position));
        *place = stride << 32 | first;
    }
    grid->points.first = (uint32_t)*place;
    grid->stride = (uint32_t)(*place >> 32);
    return lodge_ok();
}

uint32_t grid_shortcut(const lodge_lookup_grid *grid) {
    const lodge_lookup_run points = grid->points;
    if (grid->scale != 0 || points.count < 3 || points.count > LODGE_LOOKUP_SHORT_POINTS_ ||
        points.first > UINT32_MAX / LODGE_LOOKUP_SHORT_POINTS_)
        return 0;
    return points.first * LODGE_LOOKUP_SHORT_POINTS_ + (points.count - 1);
}

lodge_status grid_check(const lodge_member *group, const lodge_lookup_grid *grid) {
    const numbers points = pool_numbers(&group[REALS], grid->points.first, grid->stride);
    LODGE_TRY(check_points(points, grid->points.count));
    if (grid->scale == 0)
        return lodge_ok();
    if (grid->points.count < 2 || grid->base < 0 || !is_origin(grid->origin, points.item_size) ||
        !pool_holds(&group[INDEXES], grid->first_bucket, grid->points.count))
        return lodge_fail(LODGE_ERROR_CONTENTS, "its index is not sound");
    const uint32_t *index = (const uint32_t *)group[INDEXES].extent.data + grid->first_bucket;
    for (uint32_t bucket = 0, word = 0; bucket < grid->points.count; ++bucket) {
        word = next_word(grid, points, bucket, word);
        if (index[bucket] != word)
            return lodge_fail(LODGE_ERROR_CONTENTS,
                              "bucket %u of its index does not match its points", bucket);
    }
    return lodge_ok();
}
