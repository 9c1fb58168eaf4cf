/* A sealed group: the host owner that is read and mirrored.
 *
 * - Every collection lies in the block, and its size is fixed.
 * - Every stored id, range and bool has been checked, except in the open edits.
 * - Padding is zero, except in edits that no sync or save has ended. Making a mirror only reads the
 *   block, because other threads may be viewing it, and cleans its own copy of those edits.
 * - The block is neither written nor released while a copy may still be reading it.
 * - Any number of threads may view, mirror or save it at once. */
#ifndef LODGE_COLLECTION_OWNERS_SEALED_H
#define LODGE_COLLECTION_OWNERS_SEALED_H

#include "../block/contents.h"
#include "../store.h"
#include "history.h"

#include <pthread.h>

struct sealed {
    const lodge_member *root;
    struct sealed *next, **link; /* among all sealed groups; `link` points to this one */
    struct history *history;
    pthread_mutex_t lock;        /* for the rest, since many threads may end the edits */
    struct contents_part *edits; /* the open ones whose items must be checked again */
    size_t edit_count, edit_capacity, edited_bytes;
    size_t first_edited, end_edited; /* entry numbers that span all the edits, for the rules */
    bool must_check_everything;
    bool is_unlocked; /* the pages of a foreign block have been made writable */
    unsigned char *edit_witness;
};

/* The fields for `store` to be sealed. */
lodge_status sealed_prepare(struct sealed **fresh, const struct lodge_store *store);

/* Frees those fields. No copy may still be reading the block. */
void sealed_discard(struct sealed *sealed);

/* A new sealed group. Its members are not set: see store_create. */
lodge_status sealed_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream);
void sealed_destroy(struct lodge_store *store);

/* Blocks until the block may be written or released. */
lodge_status sealed_wait_for_copies(struct lodge_store *store);

/* Sets `*span` to the items of an edit, and remembers to check them when it ends. */
void sealed_open_edit(lodge_extent *span, struct lodge_store *store, struct contents_part edit);

/* Checks what the open edits wrote, and zeroes their padding. If the check fails they stay open, so
 * that they can be mended. */
lodge_status sealed_end_edits(struct lodge_store *store);

/* Checks the same without writing to the block, and then calls `copy`. If any padding is left to
 * zero, `is_unclean` is true, and no other thread zeroes it during the call. */
lodge_status sealed_copy_out(struct lodge_store *store,
                             lodge_status (*copy)(void *context, bool is_unclean), void *context);

/* Steps through the parts whose padding may not be zero, from a `*cursor` of 0. */
bool sealed_next_unclean_part(struct contents_part *part, size_t *cursor,
                              const struct lodge_store *store);

#endif
