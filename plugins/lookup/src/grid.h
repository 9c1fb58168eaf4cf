/* One grid: making its points and its index, storing them, and checking what is stored. */
#ifndef LODGE_LOOKUP_SRC_GRID_H
#define LODGE_LOOKUP_SRC_GRID_H

#include "pools.h"

/* A grid that is not yet in a group. */
struct grid_draft {
    lodge_lookup_grid record;
    size_t real_size;
    void *points;
    uint32_t *index; /* room for one, whether or not it pays */
};

/* Gives the draft checked points and no index. Free it even after a failure. */
lodge_status grid_draft_points(struct grid_draft *draft, const lodge_member *group,
                               lodge_axis axis);

/* Gives it the best index for its points, or none if bisection is as quick. */
void grid_draft_index(struct grid_draft *draft);
void grid_draft_free(struct grid_draft *draft);

/* Stores the points and index, unless equal ones are there, and notes where in the record. */
lodge_status grid_store(struct grid_draft *draft, lodge_member *group);

/* Checks a stored grid's points and index. They are known to be within their pool. */
lodge_status grid_check(const lodge_member *group, const lodge_lookup_grid *grid);

#endif
