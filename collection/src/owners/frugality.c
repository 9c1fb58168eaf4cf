#include "frugality.h"

#include "chunks.h"

enum {
    LITTLE_BYTES = 256 << 10,  /* any value may leave this much behind */
    OTHERS_FRACTION = 16,      /* and this part of what other groups hold */
    MOVED_PER_BYTE = 4,        /* growing by doubling and then sealing moves less than this */
    MOST_WARM_BYTES = 16 << 20 /* a larger group is built in mappings, so it warms no heap */
};

static size_t bytes_held_by_others(const struct workspace *space) {
    const size_t all = lodge_backend_measure(space->backend).bytes_in_use,
                 own = space->held_bytes + space->store->block.memory.bytes;
    return all - lodge_smaller(own, all); /* the block may be pinned or foreign, and not in `all` */
}

static size_t bytes_that_may_stay(const struct workspace *space) {
    const size_t freed_bytes =
        atomic_load_explicit(&space->store->schema->most_freed_bytes, memory_order_relaxed);
    return LITTLE_BYTES + MOVED_PER_BYTE * freed_bytes +
           bytes_held_by_others(space) / OTHERS_FRACTION;
}

void frugality_expect_move(struct workspace *space, size_t bytes) {
    space->moved_bytes += bytes;
    space->is_frugal |= space->is_built_in && space->moved_bytes > bytes_that_may_stay(space);
}

/* If two threads race here, the smaller figure may win, which only slows one build. */
void frugality_note_freed(lodge_schema *schema, size_t bytes) {
    if (bytes <= MOST_WARM_BYTES &&
        bytes > atomic_load_explicit(&schema->most_freed_bytes, memory_order_relaxed))
        atomic_store_explicit(&schema->most_freed_bytes, bytes, memory_order_relaxed);
}

void frugality_copy(char *to, char *from, size_t bytes) {
    while (bytes) {
        const size_t piece =
            lodge_smaller(bytes, FRUGAL_PIECE_BYTES - (uintptr_t)from % FRUGAL_PIECE_BYTES);
        memcpy(to, from, piece);
        host_pages_discard(from, piece);
        to += piece, from += piece, bytes -= piece;
    }
}

/* Neighbours share pages, so a page goes back when the last of them has left it. If there is no
 * memory to count in, the pages go back with the chunk. */
void frugality_vacate(struct chunk *chunk, char *start, size_t bytes) {
    const size_t page_bytes = host_pages_size();
    if (!chunk->vacated_bytes)
        chunk->vacated_bytes = calloc(chunk->memory.bytes / page_bytes + 2, sizeof(uint32_t));
    if (!chunk->vacated_bytes)
        return;
    const uintptr_t first_page = (uintptr_t)chunk->memory.address / page_bytes;
    char *empty_end = NULL;
    size_t empty_bytes = 0;
    for (char *next = start; next < start + bytes;) {
        const size_t to_page_end = page_bytes - (uintptr_t)next % page_bytes,
                     part = lodge_smaller(to_page_end, (size_t)(start + bytes - next));
        uint32_t *vacated = &chunk->vacated_bytes[(uintptr_t)next / page_bytes - first_page];
        *vacated += (uint32_t)part;
        if (*vacated == page_bytes) {
            empty_end = next + to_page_end;
            empty_bytes += page_bytes;
        }
        next += part;
    }
    if (empty_end)
        host_pages_discard(empty_end - empty_bytes, empty_bytes);
}
