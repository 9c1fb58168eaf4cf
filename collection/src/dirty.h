/* The parts of a block that a mirror lacks: disjoint runs, in the order they were edited. A bitmap
 * of 128-byte granules keeps them disjoint, so a sync has nothing to sort or merge, and the list
 * cannot outgrow the block. */
#ifndef LODGE_COLLECTION_DIRTY_H
#define LODGE_COLLECTION_DIRTY_H

#include <lodge/arena/backend.h>

typedef struct dirty_set {
    uint64_t *granules;
    lodge_run *runs;
    size_t run_count, run_capacity, bytes;
    bool is_everything; /* so much that one copy is cheaper, or there was no memory to say less */
} dirty_set;

/* Adds the granules that `run` touches, cut off at `limit`, where its collection ends. */
void dirty_add(dirty_set *dirty, lodge_run run, size_t limit, size_t block_bytes);
void dirty_clear(dirty_set *dirty);
void dirty_destroy(dirty_set *dirty);

/* Makes room for one more of an array's items, and says whether it could. */
bool grow_array(void *array, size_t *capacity, size_t count, size_t item_size);

#endif
