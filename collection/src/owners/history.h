/* What ties a sealed group to its mirrors: what each mirror lacks, and which copies may still be
 * reading the group's block. Either side may be freed first, and mirrors may be made and freed on
 * many threads at once, so a history is counted and locked. */
#ifndef LODGE_COLLECTION_OWNERS_HISTORY_H
#define LODGE_COLLECTION_OWNERS_HISTORY_H

#include "../block/block.h"
#include "../block/dirty.h"

#include <stdatomic.h>

struct history;
struct history_copy;

/* A mirror's place in a history. Zeroed, it follows none. */
struct history_follower {
    struct history *history;
    struct history_follower *next, **link; /* `link` is the pointer that points to this one */
    atomic_bool is_stale;
    dirty_set dirty;
};

/* Null if memory is short. */
struct history *history_create(void);

/* Drops the sealed group's reference. No copy may be left. */
void history_release(struct history *history);

void history_follow(struct history_follower *follower, struct history *history);
void history_stop_following(struct history_follower *follower);

/* Tells every follower that it lacks some items of `collection`. */
void history_mark_edit(struct history *history, const struct block *block,
                       const lodge_member *collection, lodge_bounds bounds);
void history_mark_all_stale(struct history *history);

/* Call the first before queueing a copy from the block; it gives null if memory is short. Call the
 * second afterwards, even if the copy failed, since part of it may be queued. That waits for the
 * stream if `wait`, and remembers the copy unless it is known to be over. */
struct history_copy *history_begin_copy(size_t scratch_bytes);
lodge_status history_end_copy(struct history *history, struct history_copy *copy,
                              lodge_stream stream, bool wait);

/* The bytes that were asked for. They last until the copy is over. */
char *history_copy_scratch(struct history_copy *copy);

/* Blocks until no copy is reading the block. After a failure, some may still be. */
lodge_status history_wait_for_copies(struct history *history);
bool history_has_copies(struct history *history);

#endif
