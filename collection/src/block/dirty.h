/* The parts of a block that a mirror lacks, as disjoint runs in the order they were edited.
 *
 * Edits are rounded out to granules of 128 bytes. A bitmap of the granules already listed keeps the
 * runs disjoint, so a sync has nothing to sort or merge, and the list cannot outgrow the block. */
#ifndef LODGE_COLLECTION_BLOCK_DIRTY_H
#define LODGE_COLLECTION_BLOCK_DIRTY_H

#include <lodge/arena/backend.h>

typedef struct dirty_set {
    uint64_t *granules;
    lodge_run *runs;
    size_t run_count, run_capacity, bytes;
    bool is_everything; /* one copy is cheaper by now, or memory for the list ran out */
} dirty_set;

/* Adds the granules that `run` touches, cut off at `limit`, where its collection ends. */
void dirty_add(dirty_set *dirty, lodge_run run, size_t limit, size_t block_bytes);
void dirty_clear(dirty_set *dirty);
void dirty_destroy(dirty_set *dirty);

#endif
