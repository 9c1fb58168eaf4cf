/* The chunks of a workspace: getting them, moving collections out of them, and giving them back.
 * The chunk that a collection lies in is its home. */
#ifndef LODGE_COLLECTION_OWNERS_CHUNKS_H
#define LODGE_COLLECTION_OWNERS_CHUNKS_H

#include "workspace.h"

#include <lodge/arena/detail/host_pages.h>

enum {
    WASTE_FRACTION = 8 /* the most that a block, or huge pages, may waste */
};

struct chunk {
    lodge_memory memory;
    size_t used;      /* bytes, to the end of the last footprint */
    size_t populated; /* where chunk_populate goes on from; SIZE_MAX if it is never needed */
    size_t resident_count;
    bool is_mapped, is_shared;
    bool has_holes;          /* where collections have moved away */
    uint32_t *vacated_bytes; /* of each page, by those holes; only a frugal value counts them */
};

static inline size_t chunk_offset_of(const struct chunk *chunk, const lodge_member *collection) {
    return (size_t)((char *)collection->extent.data - (char *)chunk->memory.address);
}

/* The bytes that a collection takes with all of its room. */
static inline size_t footprint_of(const lodge_member *collection) {
    return columns_footprint(collection->entry, collection->capacity);
}

static inline bool chunk_ends_with(const struct chunk *chunk, const lodge_member *resident) {
    return chunk_offset_of(chunk, resident) + footprint_of(resident) == chunk->used;
}

/* Whether a run of so many bytes wastes little by ending in a huge page that is hardly used. */
static inline bool huge_pages_suit(size_t bytes) {
    return bytes / WASTE_FRACTION >= HOST_HUGE_PAGE_BYTES;
}

/* Notes that `bytes` more are about to be allocated. A value that has become large stays so. */
void chunks_expect_more(struct workspace *space, size_t bytes);

lodge_status chunk_add(struct chunk **fresh, struct workspace *space, size_t bytes,
                       bool wants_huge_pages);

/* Resizes a mapped chunk. The caller must then point its residents to its new address. */
lodge_status chunk_remap(struct workspace *space, struct chunk *chunk, size_t bytes,
                         bool wants_huge_pages);

/* Gets the pages ready for items that are about to fill `chunk` from `offset` to its used end. */
void chunk_populate(struct chunk *chunk, size_t offset);

/* Makes `chunk`, which may be null, the one that small collections share from now on. */
void chunk_set_open(struct workspace *space, struct chunk *chunk);

/* Moves a collection's items to room for `capacity` at `address`, and leaves it with no home. */
void chunks_move(struct workspace *space, lodge_member *collection, void *address, size_t capacity);

#endif
