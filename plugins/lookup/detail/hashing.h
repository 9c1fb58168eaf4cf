/* Cuckoo hashing (Pagh and Rodler, 2001), with two slots in a bucket and one bucket for each key.
 * A key lies in one of the two buckets that its hash names, and in the second only if the first is
 * full. A slot with a null id is empty, and a bucket fills from its first slot. */
#ifndef LODGE_LOOKUP_DETAIL_HASHING_H
#define LODGE_LOOKUP_DETAIL_HASHING_H

#include "kinds.h"

#define LODGE_LOOKUP_MAP_(FIELD) \
    FIELD(uint64_t, seed) FIELD(uint32_t, first_bucket) FIELD(uint32_t, bucket_count)
LODGE_RECORD(lodge_lookup_map, LODGE_LOOKUP_MAP_);
LODGE_COLLECTION(lodge_lookup_bytes, uint8_t);

/* A declaration has buckets of its own, with typed ids for the seal to check. These are laid out
 * the same. For text, `keys` are the low halves of the hashes. */
typedef struct lodge_lookup_narrow_ {
    uint32_t keys[2], ids[2];
} lodge_lookup_narrow_;
typedef struct lodge_lookup_wide_ {
    uint64_t keys[2];
    uint32_t ids[2];
} lodge_lookup_wide_;
typedef struct lodge_lookup_text_ {
    uint32_t keys[2], ids[2], firsts[2], lengths[2];
} lodge_lookup_text_;

/* ---- Declaring ---- */

#define LODGE_LOOKUP_BUCKETS_(Name, Integer, Key, members, ...)                                  \
    static_assert(sizeof(Key##_id) == sizeof(uint32_t), #Name ": a map needs 32-bit ids");       \
    typedef struct Name##_bucket {                                                               \
        Integer keys[2];                                                                         \
        Key##_id ids[2];                                                                         \
        members                                                                                  \
    } Name##_bucket;                                                                             \
    LODGE_ADMIT(Integer, #Name);                                                                 \
    LODGE_ADMIT(Key##_id, #Name);                                                                \
    LODGE_DESCRIBE_RECORD(Name##_bucket,                                                         \
                          LODGE_FIELD_PART(Name##_bucket, Integer, keys, 2, 1)                   \
                              LODGE_FIELD_PART(Name##_bucket, Key##_id, ids, 2, 1) __VA_ARGS__); \
    LODGE_COLLECTION(Name##_buckets, Name##_bucket)

#define LODGE_LOOKUP_OF_MAPS_(EACH, Name) EACH(Name##_tables, maps) EACH(Name##_buckets, buckets)
#define LODGE_LOOKUP_MAPS_(Name, Integer, Key)                                      \
    static_assert((sizeof(Integer) == 4 || sizeof(Integer) == 8) &&                 \
                      LODGE_LOOKUP_IS_INTEGER_((Integer)0),                         \
                  #Name ": " #Integer " is not an integer of 32 or 64 bits");       \
    LODGE_LOOKUP_BUCKETS_(Name, Integer, Key, , );                                  \
    LODGE_LOOKUP_KIND_(Name, maps, lodge_lookup_map, LODGE_LOOKUP_OF_MAPS_, _maps_, \
                       LODGE_LOOKUP_POOL_(Name, Name##_buckets, buckets))

#define LODGE_LOOKUP_OF_TEXT_MAPS_(EACH, Name) \
    EACH(Name##_tables, text_maps) EACH(Name##_buckets, buckets) EACH(lodge_lookup_bytes, bytes)
#define LODGE_LOOKUP_TEXT_MAPS_(Name, Key)                                                    \
    LODGE_LOOKUP_BUCKETS_(Name, uint32_t, Key, uint32_t firsts[2]; uint32_t lengths[2];       \
                          , LODGE_FIELD_PART(Name##_bucket, uint32_t, firsts, 2, 1)           \
                                LODGE_FIELD_PART(Name##_bucket, uint32_t, lengths, 2, 1));    \
    LODGE_LOOKUP_KIND_(Name, text_maps, lodge_lookup_map, LODGE_LOOKUP_OF_TEXT_MAPS_, _maps_, \
                       LODGE_LOOKUP_POOL_(Name, Name##_buckets, buckets)                      \
                           LODGE_LOOKUP_POOL_(Name, lodge_lookup_bytes, bytes))

/* ---- Types, from a view or an owner ---- */

#define LODGE_LOOKUP_IS_INTEGER_(number) LODGE_SAME_TYPE((number)*0ULL, 0ULL)
#define LODGE_LOOKUP_INTEGER_(maps) __typeof__((maps).buckets.family_->item->keys[0] + 0)
#define LODGE_LOOKUP_TARGET_(maps) ((maps).buckets.family_->item->ids[0])
#define LODGE_LOOKUP_IDS_(maps, ids)                                      \
    (LODGE_REQUIRE(LODGE_SAME_TYPE(*(ids), LODGE_LOOKUP_TARGET_(maps)) || \
                       LODGE_SAME_TYPE(*(ids), *LODGE_POSITIONS),         \
                   "these are not the ids that the map gives"),           \
     (const void *)(ids))
struct lodge_lookup_positions_ {
    char unused_;
};

#ifdef __cplusplus
#define LODGE_LOOKUP_ID_(maps, index) (::std::decay_t<decltype(LODGE_LOOKUP_TARGET_(maps))>{index})
#else
#define LODGE_LOOKUP_ID_(maps, index) ((__typeof__(LODGE_LOOKUP_TARGET_(maps))){index})
#endif

/* ---- Searching ---- */

LODGE_LDG_SPAN(lodge_lookup_map_span, const lodge_lookup_map);
LODGE_LDG_SPAN(lodge_lookup_narrow_span, const lodge_lookup_narrow_);
LODGE_LDG_SPAN(lodge_lookup_wide_span, const lodge_lookup_wide_);
LODGE_LDG_SPAN(lodge_lookup_text_span, const lodge_lookup_text_);
LODGE_LDG_SPAN(lodge_lookup_byte_span, const uint8_t);

typedef struct lodge_lookup_maps_ {
    lodge_lookup_map_span tables;
    union {
        lodge_lookup_narrow_span narrow;
        lodge_lookup_wide_span wide;
    } buckets;
} lodge_lookup_maps_;
typedef struct lodge_lookup_text_maps_ {
    lodge_lookup_map_span tables;
    lodge_lookup_text_span buckets;
    lodge_lookup_byte_span bytes;
} lodge_lookup_text_maps_;

/* Images depend on both hashes: never change them. The constants are SplitMix64's. */
LODGE_LOOKUP_INLINE_ uint64_t lodge_lookup_hash_(uint64_t seed, uint64_t key) {
    const uint64_t mixed = (key ^ seed) * 0xBF58476D1CE4E5B9U;
    return (mixed ^ mixed >> 32) * 0x94D049BB133111EBU;
}

LODGE_LOOKUP_INLINE_ uint64_t lodge_lookup_hash_text_(uint64_t seed, const char *text,
                                                      size_t length) {
    uint64_t hash = lodge_lookup_hash_(seed, length);
    for (size_t first = 0; first < length; first += 4) {
        uint32_t word = 0;
        for (size_t each = first; each < length && each < first + 4; ++each)
            word = word << 8 | (uint8_t)text[each];
        hash = lodge_lookup_hash_(hash, word);
    }
    return hash;
}

/* The place in the pool of a key's first or second bucket. */
LODGE_LOOKUP_INLINE_ uint32_t lodge_lookup_home_(lodge_lookup_map map, uint64_t hash,
                                                 bool is_second) {
    return map.first_bucket +
           lodge_lookup_share_((uint32_t)(is_second ? hash : hash >> 32), map.bucket_count);
}

/* Gives the id of `key` in one bucket, and says whether the bucket is full. An empty slot that
 * happens to match gives its null id, which is right, since the key would have been put there. */
LODGE_LOOKUP_INLINE_ uint32_t lodge_lookup_probe_(bool *is_full, const lodge_lookup_maps_ *pools,
                                                  uint32_t home, uint64_t key, size_t key_size) {
    if (key_size == sizeof(uint32_t)) {
        const lodge_lookup_narrow_ bucket = lodge_nth(pools->buckets.narrow, home);
        *is_full = bucket.ids[1] != UINT32_MAX;
        return bucket.keys[0] == (uint32_t)key   ? bucket.ids[0]
               : bucket.keys[1] == (uint32_t)key ? bucket.ids[1]
                                                 : UINT32_MAX;
    }
    const lodge_lookup_wide_ bucket = lodge_nth(pools->buckets.wide, home);
    *is_full = bucket.ids[1] != UINT32_MAX;
    return bucket.keys[0] == key   ? bucket.ids[0]
           : bucket.keys[1] == key ? bucket.ids[1]
                                   : UINT32_MAX;
}

LODGE_LOOKUP_INLINE_ uint32_t lodge_id_of_(lodge_lookup_table_ table, uint64_t key, size_t key_size,
                                           bool is_signed) {
    lodge_lookup_maps_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    if (key_size == sizeof(uint32_t)) {
        if (key != (is_signed ? (uint64_t)(int32_t)key : (uint32_t)key))
            return UINT32_MAX;
        key = (uint32_t)key;
    }
    const lodge_lookup_map map = lodge_nth(pools.tables, table.index);
    const uint64_t hash = lodge_lookup_hash_(map.seed, key);
    bool is_full;
    const uint32_t found =
        lodge_lookup_probe_(&is_full, &pools, lodge_lookup_home_(map, hash, false), key, key_size);
    if (found != UINT32_MAX || !is_full)
        return found;
    return lodge_lookup_probe_(&is_full, &pools, lodge_lookup_home_(map, hash, true), key,
                               key_size);
}

LODGE_LOOKUP_INLINE_ bool lodge_lookup_spells_(lodge_lookup_byte_span bytes, size_t first,
                                               const char *text, size_t length) {
    for (size_t each = 0; each < length; ++each)
        if (lodge_nth(bytes, first + each) != (uint8_t)text[each])
            return false;
    return true;
}

LODGE_LOOKUP_INLINE_ uint32_t lodge_id_of_text_(lodge_lookup_table_ table, const char *text,
                                                size_t length) {
    lodge_lookup_text_maps_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_map map = lodge_nth(pools.tables, table.index);
    const uint64_t hash = lodge_lookup_hash_text_(map.seed, text, length);
    for (int probe = 0; probe < 2; ++probe) {
        const lodge_lookup_text_ bucket =
            lodge_nth(pools.buckets, lodge_lookup_home_(map, hash, probe != 0));
        LODGE_UNROLL
        for (int slot = 0; slot < 2; ++slot)
            if (bucket.ids[slot] == UINT32_MAX ||
                (bucket.keys[slot] == (uint32_t)hash && bucket.lengths[slot] == length &&
                 lodge_lookup_spells_(pools.bytes, bucket.firsts[slot], text, length)))
                return bucket.ids[slot];
    }
    return UINT32_MAX;
}

#endif
