/* The ranges that deduplicating appends have added to one collection, found by their contents. */
#ifndef LODGE_COLLECTION_OWNERS_KNOWN_RANGES_H
#define LODGE_COLLECTION_OWNERS_KNOWN_RANGES_H

#include "../store.h"

struct known_ranges;

/* Makes room to add one range, and says whether it could. `*known` is null at first. */
bool known_ranges_make_room(struct known_ranges **known, const lodge_member *collection);
void known_ranges_destroy(struct known_ranges *known);

/* Gives a known range that holds the same `count` items, or else an empty one. Sets `*hash`. */
lodge_bounds known_ranges_find(uint64_t *hash, struct known_ranges *known,
                               const lodge_member *collection, const void *items, size_t count);

/* Adds the range just appended, with the hash from the search for it. */
void known_ranges_add(struct known_ranges *known, uint64_t hash, lodge_bounds bounds);

/* Forgets the ranges that reach past `size`. `known` may be null. */
void known_ranges_cut(struct known_ranges *known, size_t size);

#endif
