/* A host value: the owner that is built.
 *
 * - It is the only kind whose collections have a capacity, so the inline push needs no other test.
 * - Each collection lies in the block, in the workspace or in the caller's arena, and moves alone.
 * - Its ids have not been checked.
 * - The first failure of a push or an append sticks until it is taken. */
#ifndef LODGE_COLLECTION_OWNERS_VALUE_H
#define LODGE_COLLECTION_OWNERS_VALUE_H

#include "known_ranges.h"
#include "workspace.h"

/* What a value keeps for a collection once it has deduplicated or failed. */
struct value_notes {
    struct known_ranges *known_ranges;
    size_t refused_size; /* the least that could not be had since the failure stuck; 0 if none */
};

struct value {
    lodge_status stuck;
    bool has_reserved_whole; /* a reserve for the whole group has laid out a block */
    struct workspace workspace;
    struct value_notes *notes; /* by entry number; made when first needed */
    struct chunk *homes[];     /* the workspace's */
};

/* The fields for `store` to be a value. `arena` is the caller's, or null. */
lodge_status value_prepare(struct value **fresh, struct lodge_store *store, lodge_arena *arena);

/* Frees those fields, and the memory of every collection outside the block. */
void value_discard(struct value *value);

/* A new value. Its members are not set: see store_create. */
lodge_status value_create(struct lodge_store **fresh, lodge_schema *schema,
                          const lodge_options *options);
void value_destroy(struct lodge_store *store);

/* Null if memory is short. */
struct value_notes *value_notes_for(const lodge_member *collection);

/* Fails in a checked build if the caller has reset the arena that `collection` lies in. */
lodge_status value_check_arena(const lodge_member *collection);

/* Fails if a push has failed, or items were lost with the caller's arena. */
lodge_status value_check_complete(const struct lodge_store *store);

/* Makes room for `capacity` items, which may invalidate the collection's views. If `is_exact` it
 * adds no room for later growth. */
lodge_status value_make_room(lodge_member *collection, size_t capacity, bool is_exact);

/* Sets a size within the capacity. New items are zero, or have null ids if it asked for that. */
void value_set_size(lodge_member *collection, size_t size);

/* Moves every collection to a new block. `capacities` has one count for each entry. */
lodge_status value_lay_out(struct lodge_store *store, const size_t *capacities);

#endif
