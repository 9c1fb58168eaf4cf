/* What ties a sealed group to its mirrors. Either side may be freed first, and mirrors may be made
 * and freed on many threads, so it is counted and locked. */
#ifndef LODGE_COLLECTION_HISTORY_H
#define LODGE_COLLECTION_HISTORY_H

#include "dirty.h"
#include "internal.h"

#include <pthread.h>

typedef struct open_edit {
    const lodge_member *member;
    lodge_bounds bounds;
} open_edit;

struct follower {
    struct history *history;
    struct follower *next, **link; /* `link` is what points to this one */
    atomic_bool is_stale;
    dirty_set dirty;
};

struct history {
    atomic_size_t references;
    pthread_mutex_t lock;
    struct follower *followers;
    lodge_event *copies; /* those that may still be reading the block */
    size_t copy_count, copy_capacity;
    open_edit *edits; /* those whose items must be checked again */
    size_t edit_count, edit_capacity, edited_bytes;
    bool must_check_everything;
    unsigned char *edit_witness;
};

#endif
