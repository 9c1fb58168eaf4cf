/* A block is the one allocation that holds a group's collections. Each starts on a 128-byte
 * boundary and is followed by a guard zone, in checked and release builds alike. A block holds no
 * pointers, so a copy of it is valid at any address. */
#ifndef LODGE_COLLECTION_BLOCK_BLOCK_H
#define LODGE_COLLECTION_BLOCK_BLOCK_H

#include "columns.h"

struct block {
    lodge_memory memory;
    size_t bytes;                /* the part of the memory that is laid out */
    bool is_mapped;              /* it came from host_pages_map, and not from the backend */
    lodge_foreign_block foreign; /* set if the memory is someone else's */
};

static inline size_t block_offset_of(const struct block *block, const lodge_member *collection) {
    return (uintptr_t)collection->extent.data - (uintptr_t)block->memory.read_address;
}

static inline bool block_holds(const struct block *block, const lodge_member *collection) {
    return block_offset_of(block, collection) < block->bytes;
}

/* The bytes of a block with room for `capacities`, which has one count for each entry. */
lodge_status block_measure(size_t *bytes, const lodge_schema *schema, const size_t *capacities);

lodge_status block_allocate(struct block *block, size_t bytes, bool read_only, lodge_stream stream);

/* Has the sanitizers report a touch of any guard zone, in a checked build. */
void block_guard(const struct block *block, const lodge_member *root, lodge_backend *backend);

/* Releases the memory in the stream's order, and zeroes `block`. Foreign memory is handed back at
 * once, so the caller must have waited for all work on it. */
void block_release(struct block *block, lodge_stream stream);

#endif
