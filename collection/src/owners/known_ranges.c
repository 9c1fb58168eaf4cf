/* A hash table with chains. The ranges lie in the order they were appended, which is also their
 * order in the collection. So a shrinking collection loses ranges from the end of the array, and
 * each of those is at the head of its chain. */
#include "known_ranges.h"

#include "../block/array.h"
#include "../block/contents.h"

/* A link is the number of a range plus 1, and 0 ends a chain. */
struct known_range {
    uint64_t hash;
    lodge_bounds bounds;
    size_t older; /* the next link */
};

struct known_ranges {
    struct known_range *ranges;
    size_t count, capacity;
    size_t *chains;
    size_t chain_count; /* a power of two */
    /* If items have padding: one item with 0 there and all ones elsewhere. Otherwise empty. */
    size_t mask_bytes;
    unsigned char mask[];
};

static struct known_ranges *create(const lodge_member *collection) {
    const lodge_schema *schema = collection->store->schema;
    const lodge_entry *entry = collection->entry;
    const size_t mask_bytes = contents_have_padding(schema, entry) ? entry->item_size : 0;
    struct known_ranges *known = calloc(1, sizeof *known + mask_bytes);
    if (!known)
        return NULL;
    known->mask_bytes = mask_bytes;
    memset(known->mask, 0xFF, mask_bytes);
    contents_zero_padding_of(schema, entry, known->mask, 1);
    return known;
}

void known_ranges_destroy(struct known_ranges *known) {
    if (!known)
        return;
    free(known->ranges);
    free(known->chains);
    free(known);
}

static size_t *chain_of(const struct known_ranges *known, uint64_t hash) {
    return &known->chains[hash & (known->chain_count - 1)];
}

static void link_range(struct known_ranges *known, size_t number) {
    size_t *chain = chain_of(known, known->ranges[number].hash);
    known->ranges[number].older = *chain;
    *chain = number + 1;
}

static bool add_chains(struct known_ranges *known) {
    const size_t chain_count = known->chain_count ? 4 * known->chain_count : 64;
    size_t *chains = calloc(chain_count, sizeof *chains);
    if (!chains)
        return false;
    free(known->chains);
    known->chains = chains;
    known->chain_count = chain_count;
    for (size_t number = 0; number < known->count; ++number)
        link_range(known, number);
    return true;
}

bool known_ranges_make_room(struct known_ranges **known, const lodge_member *collection) {
    if (!*known)
        *known = create(collection);
    struct known_ranges *table = *known;
    return table &&
           array_make_room(&table->ranges, &table->capacity, table->count, sizeof *table->ranges) &&
           (table->count < table->chain_count || add_chains(table));
}

void known_ranges_add(struct known_ranges *known, uint64_t hash, lodge_bounds bounds) {
    known->ranges[known->count] = (struct known_range){.hash = hash, .bounds = bounds};
    link_range(known, known->count++);
}

void known_ranges_cut(struct known_ranges *known, size_t size) {
    for (; known && known->count; --known->count) {
        const struct known_range *last = &known->ranges[known->count - 1];
        if (last->bounds.first + last->bounds.count <= size)
            return;
        size_t *chain = chain_of(known, last->hash);
        if (*chain == known->count) /* unless a search has unlinked it */
            *chain = last->older;
    }
}

/* ---- Contents, padding aside ---- */

/* Up to 8 bytes from `offset`. */
static uint64_t word_at(const unsigned char *bytes, size_t offset, size_t end) {
    uint64_t word = 0;
    if (end - offset >= sizeof word)
        memcpy(&word, bytes + offset, sizeof word);
    else
        memcpy(&word, bytes + offset, end - offset);
    return word;
}

/* Folds each word in with a full 64-by-64-bit multiplication, so that every bit reaches the low
 * ones that choose the chain. The constant is 2^64 over the golden ratio. */
static uint64_t hash_items(const struct known_ranges *known, const unsigned char *items,
                           size_t bytes) {
    const size_t step = known->mask_bytes ? known->mask_bytes : bytes;
    uint64_t hash = bytes;
    for (const unsigned char *item = items; item < items + bytes; item += step) {
        for (size_t offset = 0; offset < step; offset += sizeof hash) {
            const uint64_t mask =
                known->mask_bytes ? word_at(known->mask, offset, step) : UINT64_MAX;
            const __uint128_t product =
                (__uint128_t)(hash ^ (word_at(item, offset, step) & mask)) * 0x9E3779B97F4A7C15U;
            hash = (uint64_t)product ^ (uint64_t)(product >> 64);
        }
    }
    return hash;
}

static bool are_equal(const struct known_ranges *known, const unsigned char *left,
                      const unsigned char *right, size_t bytes) {
    const size_t step = known->mask_bytes;
    if (!step)
        return memcmp(left, right, bytes) == 0;
    uint64_t difference = 0;
    for (size_t item = 0; item < bytes; item += step)
        for (size_t offset = 0; offset < step; offset += sizeof difference)
            difference |=
                (word_at(left + item, offset, step) ^ word_at(right + item, offset, step)) &
                word_at(known->mask, offset, step);
    return difference == 0;
}

/* The stored items decide, since a known range may have been overwritten. One that was is unlinked,
 * or else every later search for its old contents would pass it again. */
lodge_bounds known_ranges_find(uint64_t *hash, struct known_ranges *known,
                               const lodge_member *collection, const void *items, size_t count) {
    const size_t bytes = count * collection->entry->item_size;
    *hash = hash_items(known, items, bytes);
    for (size_t *link = chain_of(known, *hash); *link;) {
        struct known_range *range = &known->ranges[*link - 1];
        const void *stored = columns_item(collection, 0, range->bounds.first);
        const bool is_candidate = range->hash == *hash && range->bounds.count == count;
        if (is_candidate && are_equal(known, stored, items, bytes))
            return range->bounds;
        if (is_candidate && hash_items(known, stored, bytes) != *hash)
            *link = range->older;
        else
            link = &range->older;
    }
    return (lodge_bounds){0};
}
