/* The memory that a host value's collections grow in, arranged so that it can become their block.
 *
 * It is made of chunks. Small collections share the open chunk, laid out as they would be in a
 * block. The last of them grows where it is, and any other moves to more room. So tables that are
 * filled one after another are written once, and sealing only takes the chunk over. A large
 * collection gets a chunk of its own, which can become the block too.
 *
 * Chunks come from the heap at first, because the heap reuses warm pages. Once the value is frugal,
 * as frugality.h explains, they are mapped instead. A mapping grows without a copy, and its spare
 * room stays free even on a system that gives every heap huge pages.
 *
 * Growing one collection never moves another. */
#ifndef LODGE_COLLECTION_OWNERS_WORKSPACE_H
#define LODGE_COLLECTION_OWNERS_WORKSPACE_H

#include "../store.h"

struct workspace {
    struct lodge_store *store;
    lodge_backend *backend;
    lodge_arena *callers_arena; /* if set, collections grow there and not in chunks */
    struct chunk **homes;       /* by entry number; null for a collection that is in no chunk */
    struct chunk *open;
    size_t held_bytes, shared_bytes; /* in all chunks now, and in all shared chunks so far */
    size_t moved_bytes;              /* of items, in all moves so far */
    bool is_built_in;                /* see host_pages_suit */
    bool is_large, is_frugal, has_own_chunks;
};

/* `homes` is zeroed room for one pointer for each entry. `arena` may be null. */
void workspace_start(struct workspace *space, struct lodge_store *store, struct chunk **homes,
                     lodge_arena *arena);

/* Releases every chunk. */
void workspace_clear(struct workspace *space);

/* Gives `collection` room for `needed` items, which is past its capacity and within its limit.
 * This is the usual case, which moves nothing and has no status to pass around. It says whether it
 * was enough. The room may become resident, so it is for items that are about to be written. */
bool workspace_grow_quickly(struct workspace *space, lodge_member *collection, size_t needed);

/* The same in any case, and it touches no spare page. If `is_exact` it adds no room for later
 * growth. */
lodge_status workspace_grow(struct workspace *space, lodge_member *collection, size_t needed,
                            bool is_exact);

/* Moves every collection to a new block. `capacities` has one count for each entry. */
lodge_status workspace_lay_out(struct workspace *space, const size_t *capacities);

/* Gathers every collection in a block with little room to spare, moving as few as it can. */
lodge_status workspace_pack(struct workspace *space);

#endif
