/* The deduplicating append: an open-addressed table of the ranges it has added. */
#include "internal.h"

#include <stdlib.h>

typedef struct known_range {
    uint64_t hash;
    lodge_bounds bounds; /* an empty one marks a free slot */
} known_range;

typedef struct known_ranges {
    size_t count, capacity; /* a power of two, and at least twice the count */
    known_range slots[];
} known_ranges;

/* Folds each word in with a full 64-by-64-bit multiplication, so that every bit reaches the low
 * ones that choose the slot. The constant is 2^64 over the golden ratio. */
static uint64_t hash_bytes(const char *bytes, size_t count) {
    uint64_t hash = count;
    for (size_t offset = 0; offset < count; offset += sizeof hash) {
        uint64_t word = 0;
        if (count - offset >= sizeof word)
            memcpy(&word, bytes + offset, sizeof word);
        else
            memcpy(&word, bytes + offset, count - offset);
        const __uint128_t product = (__uint128_t)(hash ^ word) * 0x9E3779B97F4A7C15U;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    return hash;
}

static size_t next_slot(const known_ranges *table, size_t slot) {
    return (slot + 1) & (table->capacity - 1);
}

static void insert(known_ranges *table, known_range range) {
    size_t slot = next_slot(table, range.hash);
    while (table->slots[slot].bounds.count)
        slot = next_slot(table, slot);
    table->slots[slot] = range;
    ++table->count;
}

static bool make_room_for_one(known_ranges **table) {
    known_ranges *old = *table;
    if (old && 2 * (old->count + 1) <= old->capacity)
        return true;
    const size_t capacity = old ? 2 * old->capacity : 64;
    known_ranges *grown = calloc(1, sizeof *grown + capacity * sizeof(known_range));
    if (!grown)
        return false;
    grown->capacity = capacity;
    for (size_t slot = 0; old && slot < old->capacity; ++slot)
        if (old->slots[slot].bounds.count)
            insert(grown, old->slots[slot]);
    free(old);
    *table = grown;
    return true;
}

/* The items themselves decide, since a known range may have been overwritten or cut off. */
static bool are_equal(const lodge_member *member, known_range known, known_range fresh) {
    return known.hash == fresh.hash && known.bounds.count == fresh.bounds.count &&
           known.bounds.first + known.bounds.count <= fresh.bounds.first &&
           memcmp(item_at(member, 0, known.bounds.first), item_at(member, 0, fresh.bounds.first),
                  fresh.bounds.count * member->entry->item_size) == 0;
}

/* The items are appended first, because only the copy's padding can be zeroed, and taken off again
 * if they turn out to be known. */
lodge_bounds lodge_member_append_unique(lodge_member *member, const void *items, size_t count) {
    known_range fresh = {.bounds = lodge_member_append(member, items, count)};
    if (fresh.bounds.count == 0)
        return (lodge_bounds){0};
    known_ranges **table = &member->store->builder->growths[number_of(member)].known_ranges;
    if (!make_room_for_one(table)) {
        member->extent.size -= count;
        note_failure(member->store, lodge_out_of_host_memory(member->entry->path));
        return (lodge_bounds){0};
    }

    zero_padding(member, fresh.bounds);
    fresh.hash =
        hash_bytes(item_at(member, 0, fresh.bounds.first), count * member->entry->item_size);
    for (size_t slot = next_slot(*table, fresh.hash); (*table)->slots[slot].bounds.count;
         slot = next_slot(*table, slot)) {
        if (are_equal(member, (*table)->slots[slot], fresh)) {
            member->extent.size -= count;
            return (*table)->slots[slot].bounds;
        }
    }
    insert(*table, fresh);
    return fresh.bounds;
}
