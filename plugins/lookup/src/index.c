/* A value's bin is the number of inner points, all but the first and last, that are at or below it.
 * Those in earlier buckets are below it and those in later ones above, so only its own bucket's are
 * left to bisect. The same holds for the slices of a bucket. */
#include "index.h"

enum {
    /* These take about as long as so many steps of bisection. */
    INDEX_COST = 3,  /* finding a bucket, and loading its two words */
    SLICE_COST = 4,  /* the same for a slice, and loading what says where it is */
    RECORD_COST = 2, /* the two wide loads of a grid's record */
    FEW_POINTS = 17  /* four steps, which no index can beat */
};

/* ---- Buckets ---- */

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

/* ---- Slices ---- */

/* One crowded bucket of a grid. */
struct crowd {
    const lodge_lookup_grid *grid;
    numbers points;
    lodge_lookup_crowd_ layout;
    uint32_t first_bin, last_bin;
    uint32_t shift; /* the logarithm of a slice's width */
};

static uint64_t rise_of(const struct crowd *crowd, size_t position) {
    const double point = number_at(crowd->points, position), origin = crowd->grid->origin,
                 start = number_at(crowd->points, crowd->layout.start_point);
    return (uint64_t)(crowd->points.item_size == sizeof(float)
                          ? lodge_lookup_rise_float((float)point, (float)start, origin)
                          : lodge_lookup_rise_double(point, start, origin));
}

/* Says whether a bucket with these bins is crowded. If so its slices are the narrowest that span
 * the crowd. */
static bool find_crowd(struct crowd *crowd, uint32_t first_bin, uint32_t last_bin) {
    const lodge_lookup_run bins = {first_bin, last_bin - first_bin + 1};
    if (bins.count <= LODGE_LOOKUP_CROWD_)
        return false;
    crowd->first_bin = first_bin;
    crowd->last_bin = last_bin;
    crowd->layout = lodge_lookup_crowd_of_(crowd->grid, bins);
    const uint64_t span = rise_of(crowd, last_bin - LODGE_LOOKUP_STRAGGLERS_);
    for (crowd->shift = 0; span >> crowd->shift >= crowd->layout.slice_count;)
        ++crowd->shift;
    return true;
}

/* The crowd's word for `slice`, given the word before it. */
static uint32_t next_slice_word(const struct crowd *crowd, uint32_t slice, uint32_t word) {
    while (word < crowd->last_bin &&
           lodge_lookup_slice_of_(crowd->layout, rise_of(crowd, word + 1) >> crowd->shift) < slice)
        ++word;
    return word;
}

static void write_slices(uint32_t *words, const struct crowd *crowd) {
    uint32_t *slices = &words[crowd->layout.shift_word + 1];
    words[crowd->layout.shift_word] = crowd->shift;
    for (uint32_t slice = 0, word = crowd->first_bin; slice <= crowd->layout.slice_count; ++slice)
        slices[slice] = word = next_slice_word(crowd, slice, word);
}

static bool slices_match(const uint32_t *words, const struct crowd *crowd) {
    const uint32_t *slices = &words[crowd->layout.shift_word + 1];
    bool match = words[crowd->layout.shift_word] == crowd->shift;
    for (uint32_t slice = 0, word = crowd->first_bin; match && slice <= crowd->layout.slice_count;
         ++slice) {
        word = next_slice_word(crowd, slice, word);
        match = slices[slice] == word;
    }
    return match;
}

/* ---- Choosing ----
 *
 * A cost is the steps that it takes to find each of the inner points. A table is made dense where
 * it matters, so its points stand for its queries. */

static uint64_t cost_to_bisect(uint32_t points) {
    return points ? (uint64_t)points * (uint64_t)(32 - __builtin_clz(points)) : 0;
}

static uint64_t cost_by_slices(const struct crowd *crowd) {
    uint64_t cost = (uint64_t)(crowd->last_bin - crowd->first_bin) * SLICE_COST;
    for (uint32_t slice = 1, word = crowd->first_bin; word < crowd->last_bin; ++slice) {
        const uint32_t next = next_slice_word(crowd, slice, word);
        cost += cost_to_bisect(next - word);
        word = next;
    }
    return cost;
}

/* Gives the cost of an index, and slices it if it may and if that costs less. */
static uint64_t weigh(struct index_plan *plan, numbers points, bool may_slice) {
    const lodge_lookup_grid *grid = &plan->grid;
    const uint32_t inner = grid->points.count - 2;
    struct crowd crowd = {.grid = grid, .points = points};
    uint64_t unsliced = 0, sliced = 0;
    for (uint32_t word = 0; word < inner;) {
        const uint32_t bucket = bucket_of(grid, points, (size_t)word + 1);
        const uint32_t next = next_word(grid, points, bucket + 1, word + 1);
        const uint64_t cost = cost_to_bisect(next - word);
        unsliced += cost;
        sliced += may_slice && find_crowd(&crowd, word, next) ? cost_by_slices(&crowd) : cost;
        word = next;
    }
    plan->has_slices = sliced < unsliced;
    return (uint64_t)inner * INDEX_COST + lodge_smaller(sliced, unsliced);
}

struct index_plan index_choose(numbers points, uint32_t count, enum index_use use) {
    struct index_plan best = {.grid.points.count = count};
    if (count <= FEW_POINTS)
        return best;
    /* Buckets of equal ratio, of equal ratio from the first point, and of equal width. */
    const double low = number_at(points, 1), width = number_at(points, count - 2) - low;
    const double origins[] = {0, number_at(points, 0), low - 2 * exp2(logb(width))};
    const bool may_slice = use != INDEX_FOR_DRAWS && index_words(count, true) <= UINT32_MAX;
    uint64_t least = cost_to_bisect(count - 2);
    if (use == INDEX_FOR_BARE_GRID && count <= LODGE_LOOKUP_SHORT_POINTS_)
        least -= (uint64_t)(count - 2) * RECORD_COST;
    for (size_t each = 0; each < sizeof origins / sizeof *origins; ++each) {
        struct index_plan plan = {.grid = index_from(origins[each], points, count)};
        const uint64_t cost = plan.grid.scale ? weigh(&plan, points, may_slice) : least;
        if (cost < least) {
            least = cost;
            best = plan;
        }
    }
    return best;
}

/* ---- Writing and checking ---- */

size_t index_words(size_t count, bool has_slices) {
    return has_slices ? count + 1 + count / LODGE_LOOKUP_SLICE_POINTS_ : count;
}

void index_write(uint32_t *words, const struct index_plan *plan, numbers points) {
    const uint32_t count = plan->grid.points.count;
    struct crowd crowd = {.grid = &plan->grid, .points = points};
    for (uint32_t bucket = 1; plan->grid.scale && bucket < count; ++bucket) {
        words[bucket] = next_word(&plan->grid, points, bucket, words[bucket - 1]);
        if (plan->has_slices && find_crowd(&crowd, words[bucket - 1], words[bucket]))
            write_slices(words, &crowd);
    }
    if (plan->has_slices)
        words[count] = LODGE_LOOKUP_SLICES_MARK_;
}

static lodge_status wrong_bucket(uint32_t bucket) {
    return lodge_fail(LODGE_ERROR_CONTENTS, "bucket %u of its index does not match its points",
                      bucket);
}

lodge_status index_check(const lodge_member *pool, const lodge_lookup_grid *grid, numbers points) {
    const uint32_t count = grid->points.count;
    lodge_lookup_word_span all_words;
    *all_words.extent_ = pool->extent;
    const bool has_slices = lodge_lookup_has_slices_(all_words, grid);
    if (count < 2 || grid->base < 0 || !is_origin(grid->origin, points.item_size) ||
        !pool_holds(pool, grid->first_bucket, index_words(count, has_slices)))
        return lodge_fail(LODGE_ERROR_CONTENTS, "its index is not sound");

    const uint32_t *words = (const uint32_t *)pool->extent.data + grid->first_bucket;
    for (uint32_t bucket = 0, word = 0; bucket < count; ++bucket) {
        word = next_word(grid, points, bucket, word);
        if (words[bucket] != word)
            return wrong_bucket(bucket);
    }
    struct crowd crowd = {.grid = grid, .points = points};
    for (uint32_t bucket = 0; has_slices && bucket < count - 1; ++bucket)
        if (find_crowd(&crowd, words[bucket], words[bucket + 1]) && !slices_match(words, &crowd))
            return wrong_bucket(bucket);
    return lodge_ok();
}
