/* Finding a slot for each key of a map, whatever the keys are made of. */
#ifndef LODGE_LOOKUP_SRC_CUCKOO_H
#define LODGE_LOOKUP_SRC_CUCKOO_H

#include "pools.h"

enum {
    SLOTS = 2 /* in a bucket */
};
#define NO_KEY UINT32_MAX

/* Keys are known by their positions. */
struct cuckoo_keys {
    const void *context;
    uint32_t count;
    uint64_t (*hash)(const void *context, uint64_t seed, uint32_t key);
    bool (*are_equal)(const void *context, uint32_t left, uint32_t right);
};

struct cuckoo {
    lodge_lookup_map map; /* its first bucket is 0 */
    uint32_t *slots;      /* a key or NO_KEY, bucket by bucket */
    uint64_t *hashes;     /* of each key */
};

/* Refuses a doubled key. Free the table even after a failure. */
lodge_status cuckoo_place(struct cuckoo *table, struct cuckoo_keys keys);
void cuckoo_free(struct cuckoo *table);

#endif
