/* Choosing, writing and checking the index of a grid. detail/index.h has its layout. */
#ifndef LODGE_LOOKUP_SRC_INDEX_H
#define LODGE_LOOKUP_SRC_INDEX_H

#include "pools.h"

enum index_use {
    INDEX_FOR_TABLE,
    INDEX_FOR_BARE_GRID, /* a search with no index would not load the record either */
    INDEX_FOR_DRAWS      /* every bucket is drawn as often, so slicing a few would gain nothing */
};

struct index_plan {
    lodge_lookup_grid grid; /* it does not say yet where the points and the index are stored */
    bool has_slices;
};

/* The best index for the points, or none if bisection is as quick. */
struct index_plan index_choose(numbers points, uint32_t count, enum index_use use);

/* The length of an index of `count` points. */
size_t index_words(size_t count, bool has_slices);

/* `words` is zeroed room for that many. */
void index_write(uint32_t *words, const struct index_plan *plan, numbers points);

/* Checks a stored index against points that have been checked. */
lodge_status index_check(const lodge_member *pool, const lodge_lookup_grid *grid, numbers points);

#endif
