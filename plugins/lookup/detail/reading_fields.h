/* Interpolating in a field, for one type of real. It is a part of reading.h, and so has no guard.
 */

#define LODGE_CELL_ LODGE_REAL_TYPE_(lodge_lookup_cell_)

/* Where a point lies in a field: the first value of its cell, and along each axis the reals from
 * one side of the cell to the other, and the point's fraction. */
typedef struct LODGE_CELL_ {
    unsigned axes;
    uint32_t first, strides[LODGE_LOOKUP_MAX_AXES_];
    LODGE_REAL_ fractions[LODGE_LOOKUP_MAX_AXES_];
} LODGE_CELL_;

/* Reads `2 * count` reals in a row from `first`, in pairs, wherever that falls in a pair. */
LODGE_LOOKUP_INLINE_ void LODGE_TYPED_(lodge_lookup_load_run_)(LODGE_REAL_ *run, LODGE_SPAN_ reals,
                                                               size_t first, size_t count) {
    const bool is_odd = first % 2 != 0;
    LODGE_PAIR_ pair = LODGE_TYPED_(lodge_lookup_load_pair_)(reals, first / 2), next = pair;
    LODGE_UNROLL
    for (size_t each = 0; each < LODGE_LOOKUP_BATCH_; ++each) {
        if (each + 1 < count)
            next = LODGE_TYPED_(lodge_lookup_load_pair_)(reals, first / 2 + each + 1);
        else if (each + 1 == count && is_odd)
            next.even = lodge_nth(reals, first + 2 * each + 1);
        run[2 * each] = is_odd ? pair.odd : pair.even;
        run[2 * each + 1] = is_odd ? next.even : pair.odd;
        pair = next;
    }
}

/* Interpolates up to a batch of values, from number `first` on. It takes the cell an edge at a
 * time, along the last axis, and reads all that it needs of an edge at once: a GPU's cache would
 * not keep it for a second visit. `is_run` says that an edge is just those reals in a row. */
LODGE_LOOKUP_INLINE_ void LODGE_TYPED_(lodge_lookup_in_cell_)(LODGE_REAL_ *sums, LODGE_SPAN_ reals,
                                                              const LODGE_CELL_ *cell, size_t first,
                                                              size_t count, bool is_run) {
    const unsigned last = cell->axes - 1;
    LODGE_UNROLL
    for (unsigned edge = 0; edge < 1U << last; ++edge) {
        uint32_t start = cell->first + (uint32_t)first;
        LODGE_REAL_ weight = 1, run[2 * LODGE_LOOKUP_BATCH_] = {0};
        LODGE_UNROLL
        for (unsigned axis = 0; axis < last; ++axis) {
            const bool is_far = (edge >> axis & 1) != 0;
            start += is_far ? cell->strides[axis] : 0;
            weight *= is_far ? cell->fractions[axis] : 1 - cell->fractions[axis];
        }
        if (is_run)
            LODGE_TYPED_(lodge_lookup_load_run_)(run, reals, start, count);
        const LODGE_REAL_ near_weight = weight * (1 - cell->fractions[last]),
                          far_weight = weight * cell->fractions[last];
        LODGE_UNROLL
        for (size_t each = 0; each < LODGE_LOOKUP_BATCH_; ++each)
            if (each < count) {
                sums[each] += near_weight * (is_run ? run[each] : lodge_nth(reals, start + each));
                sums[each] +=
                    far_weight * (is_run ? run[count + each]
                                         : lodge_nth(reals, start + cell->strides[last] + each));
            }
    }
}

/* The caller wants `count` values in all, and the field has the first `known` of them. */
LODGE_LOOKUP_INLINE_ void
LODGE_TYPED_(lodge_lookup_sum_batch_)(LODGE_REAL_ *sums, LODGE_SPAN_ reals, const LODGE_CELL_ *cell,
                                      size_t first, size_t known, size_t count) {
    if (count <= LODGE_LOOKUP_BATCH_ && cell->strides[cell->axes - 1] == count)
        LODGE_TYPED_(lodge_lookup_in_cell_)(sums, reals, cell, 0, count, true);
    else
        LODGE_TYPED_(lodge_lookup_in_cell_)(sums, reals, cell, first, known - first, false);
}

LODGE_LOOKUP_INLINE_ void
LODGE_TYPED_(lodge_field_values_)(const LODGE_REAL_ *tag, lodge_lookup_table_ table, unsigned axes,
                                  LODGE_REAL_ first, LODGE_REAL_ second, LODGE_REAL_ third,
                                  LODGE_REAL_ fourth, LODGE_REAL_ *results, size_t count) {
    LODGE_POOLS_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_field field = lodge_nth(pools.tables.fields, table.index);
    const LODGE_REAL_ where[] = {first, second, third, fourth};
    LODGE_CELL_ cell = {axes, field.form.first_value, {0}, {0}};
    bool is_outside = false;
    bool is_number = lodge_lookup_has_axes_(&field, axes);
    if (is_number) {
        uint32_t stride = field.form.width;
        LODGE_UNROLL
        for (unsigned after = 0; after < axes; ++after) {
            const unsigned axis = axes - 1 - after;
            const LODGE_BIN_ bin =
                LODGE_TYPED_(lodge_lookup_search_)(&pools, &field.grids[axis], 1, where[axis]);
            cell.fractions[axis] = LODGE_TYPED_(lodge_lookup_fraction_)(
                bin, where[axis], field.form.outside == LODGE_OUTSIDE_EXTRAPOLATE, false);
            cell.first += bin.index * stride;
            cell.strides[axis] = bin.step * stride;
            stride *= field.grids[axis].points.count;
            is_outside |= LODGE_TYPED_(lodge_lookup_is_outside_)(bin, where[axis]);
            is_number &= where[axis] == where[axis];
        }
    }

    const bool is_given = is_outside && field.form.outside == LODGE_OUTSIDE_VALUE;
    const size_t width = is_number ? field.form.width : 0, known = count < width ? count : width;
    LODGE_UNROLL
    for (size_t done = 0; done < count; done += LODGE_LOOKUP_BATCH_) {
        LODGE_REAL_ sums[LODGE_LOOKUP_BATCH_] = {0};
        if (!is_given && done < known)
            LODGE_TYPED_(lodge_lookup_sum_batch_)(sums, pools.reals, &cell, done, known, count);
        LODGE_UNROLL
        for (size_t each = 0; each < LODGE_LOOKUP_BATCH_; ++each)
            if (done + each < count)
                results[done + each] = done + each >= known ? (LODGE_REAL_)NAN
                                       : is_given           ? (LODGE_REAL_)field.form.outside_value
                                                            : sums[each];
    }
    (void)tag;
}

LODGE_LOOKUP_INLINE_ LODGE_REAL_ LODGE_TYPED_(lodge_field_value_)(
    const LODGE_REAL_ *tag, lodge_lookup_table_ table, unsigned axes, LODGE_REAL_ first,
    LODGE_REAL_ second, LODGE_REAL_ third, LODGE_REAL_ fourth) {
    LODGE_REAL_ result;
    LODGE_TYPED_(lodge_field_values_)(tag, table, axes, first, second, third, fourth, &result, 1);
    return result;
}

#undef LODGE_CELL_
