#include "grid.h"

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
    draft->index = calloc(index_words(axis.count, true), sizeof *draft->index);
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

void grid_draft_index(struct grid_draft *draft, enum index_use use) {
    const numbers points = grid_draft_numbers(draft);
    const struct index_plan plan = index_choose(points, draft->record.points.count, use);
    index_write(draft->index, &plan, points);
    draft->record = plan.grid;
    draft->index_words = index_words(plan.grid.points.count, plan.has_slices);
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
        LODGE_TRY(pool_make_room(&group[INDEXES], draft->index_words));
        const lodge_bounds index =
            lodge_member_append_unique(&group[INDEXES], draft->index, draft->index_words);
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
    return grid->scale ? index_check(&group[INDEXES], grid, points) : lodge_ok();
}
