/* One grid: making its points, storing them, and checking what is stored. */
#ifndef LODGE_LOOKUP_SRC_GRID_H
#define LODGE_LOOKUP_SRC_GRID_H

#include "index.h"

/* A grid that is not yet in a group. */
struct grid_draft {
    lodge_lookup_grid record;
    size_t real_size;
    void *points;
    uint32_t *index; /* room for one, whether or not it pays */
    size_t index_words;
};

/* Gives the draft checked points and no index. Free it even after a failure. */
lodge_status grid_draft_points(struct grid_draft *draft, const lodge_member *group,
                               lodge_axis axis);

/* Gives it the best index for its points, or none if bisection is as quick. */
void grid_draft_index(struct grid_draft *draft, enum index_use use);
void grid_draft_free(struct grid_draft *draft);

static inline numbers grid_draft_numbers(const struct grid_draft *draft) {
    return (numbers){draft->points, draft->real_size, 1};
}

/* Finds an equal grid in the group, or else stores this one with room for `width` values beside
 * each point. Either way it completes the record, and says whether the grid is new. The caller has
 * made room for the reals, and one more. */
lodge_status grid_store(bool *is_new, struct grid_draft *draft, lodge_member *group, size_t width);

/* The word that lets a search pass over a stored grid's record: see LODGE_LOOKUP_OF_GRIDS_. */
uint32_t grid_shortcut(const lodge_lookup_grid *grid);

/* Checks a stored grid's points and index. The points are known to be within their pool. */
lodge_status grid_check(const lodge_member *group, const lodge_lookup_grid *grid);

#endif
