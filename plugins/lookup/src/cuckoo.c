#include "cuckoo.h"

/* Half the slots stay empty, so a key nearly always settles within a few moves, and a seed nearly
 * always works. */
enum {
    MOST_MOVES = 500,
    MOST_SEEDS = 100
};

static uint32_t *bucket_for(const struct cuckoo *table, uint32_t key, bool is_second) {
    return &table->slots[SLOTS *
                         (size_t)lodge_lookup_home_(table->map, table->hashes[key], is_second)];
}

static uint32_t twin_of(const struct cuckoo *table, struct cuckoo_keys keys, uint32_t key) {
    for (int each = 0; each < 2 * SLOTS; ++each) {
        const uint32_t other = bucket_for(table, key, each >= SLOTS)[each % SLOTS];
        if (other != NO_KEY && table->hashes[other] == table->hashes[key] &&
            keys.are_equal(keys.context, other, key))
            return other;
    }
    return NO_KEY;
}

/* If all four of a key's slots are taken, it takes one at random, and that key moves on in turn. A
 * bucket that is full thus stays full, as a search expects. */
static bool settle(const struct cuckoo *table, uint32_t key) {
    uint64_t chance = table->hashes[key];
    for (int move = 0; move < MOST_MOVES; ++move) {
        for (int each = 0; each < 2 * SLOTS; ++each) {
            uint32_t *slot = &bucket_for(table, key, each >= SLOTS)[each % SLOTS];
            if (*slot == NO_KEY) {
                *slot = key;
                return true;
            }
        }
        chance = lodge_lookup_hash_(chance, (uint64_t)move + 1);
        uint32_t *slot = &bucket_for(table, key, chance >> 63)[chance >> 62 & 1];
        const uint32_t evicted = *slot;
        *slot = key;
        key = evicted;
    }
    return false;
}

lodge_status cuckoo_place(struct cuckoo *table, struct cuckoo_keys keys) {
    *table = (struct cuckoo){.map.bucket_count = keys.count ? keys.count : 1};
    const size_t slot_bytes = SLOTS * sizeof *table->slots * table->map.bucket_count;
    table->slots = malloc(slot_bytes);
    table->hashes = calloc(table->map.bucket_count, sizeof *table->hashes);
    if (!table->slots || !table->hashes)
        return lodge_out_of_host_memory("its buckets");

    for (uint64_t attempt = 1; attempt <= MOST_SEEDS; ++attempt) {
        /* Each seed comes from all the keys. So equal maps are stored alike, and yet keys cannot be
         * chosen to crowd the buckets of a seed that is known beforehand. */
        uint64_t seed = attempt;
        for (uint32_t key = 0; key < keys.count; ++key)
            seed = lodge_lookup_hash_(seed, keys.hash(keys.context, attempt, key));
        table->map.seed = seed;
        for (uint32_t key = 0; key < keys.count; ++key)
            table->hashes[key] = keys.hash(keys.context, seed, key);

        memset(table->slots, 0xFF, slot_bytes);
        uint32_t key = 0;
        for (; key < keys.count; ++key) {
            const uint32_t twin = twin_of(table, keys, key);
            if (twin != NO_KEY)
                return lodge_fail(LODGE_ERROR_CONTENTS, "key %u repeats key %u", key, twin);
            if (!settle(table, key))
                break;
        }
        if (key == keys.count)
            return lodge_ok();
    }
    return lodge_fail(LODGE_ERROR_LIMIT, "none of %d seeds spreads these keys", MOST_SEEDS);
}

void cuckoo_free(struct cuckoo *table) {
    free(table->slots);
    free(table->hashes);
}
