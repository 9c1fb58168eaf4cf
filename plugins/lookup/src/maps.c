/* Maps from integers and from text: adding one, and checking those that are stored. */
#include "cuckoo.h"

/* The size of a bucket says which of the three it is. */
static bool has_wide_keys(const lodge_member *group) {
    return group[BUCKETS].entry->item_size == sizeof(lodge_lookup_wide_);
}
static bool has_text(const lodge_member *group) {
    return group[BUCKETS].entry->item_size == sizeof(lodge_lookup_text_);
}

/* ---- One slot of any of them ---- */

struct slot {
    uint64_t key;
    uint32_t id, first, length;
};

static struct slot read_slot(const lodge_member *group, size_t position) {
    const size_t bucket = position / SLOTS, side = position % SLOTS;
    const void *buckets = group[BUCKETS].extent.data;
    if (has_text(group)) {
        const lodge_lookup_text_ *text = (const lodge_lookup_text_ *)buckets + bucket;
        return (struct slot){text->keys[side], text->ids[side], text->firsts[side],
                             text->lengths[side]};
    }
    if (has_wide_keys(group)) {
        const lodge_lookup_wide_ *wide = (const lodge_lookup_wide_ *)buckets + bucket;
        return (struct slot){.key = wide->keys[side], .id = wide->ids[side]};
    }
    const lodge_lookup_narrow_ *narrow = (const lodge_lookup_narrow_ *)buckets + bucket;
    return (struct slot){.key = narrow->keys[side], .id = narrow->ids[side]};
}

static void write_slot(void *buckets, const lodge_member *group, size_t position,
                       struct slot slot) {
    const size_t bucket = position / SLOTS, side = position % SLOTS;
    if (has_text(group)) {
        lodge_lookup_text_ *text = (lodge_lookup_text_ *)buckets + bucket;
        text->keys[side] = (uint32_t)slot.key;
        text->ids[side] = slot.id;
        text->firsts[side] = slot.first;
        text->lengths[side] = slot.length;
    } else if (has_wide_keys(group)) {
        lodge_lookup_wide_ *wide = (lodge_lookup_wide_ *)buckets + bucket;
        wide->keys[side] = slot.key;
        wide->ids[side] = slot.id;
    } else {
        lodge_lookup_narrow_ *narrow = (lodge_lookup_narrow_ *)buckets + bucket;
        narrow->keys[side] = (uint32_t)slot.key;
        narrow->ids[side] = slot.id;
    }
}

/* ---- The rule ---- */

/* A search for the slot's key, as a kernel would make it. */
static uint32_t search_for(const lodge_member *group, size_t map, struct slot slot) {
    const struct {
        void *unused;
        lodge_extent extents[3];
    } view = {NULL,
              {group[TABLES].extent, group[BUCKETS].extent,
               group[has_text(group) ? BYTES : BUCKETS].extent}};
    const lodge_lookup_table_ table = {&view, (uint32_t)map, LODGE_HERE};
    if (has_text(group))
        return lodge_id_of_text_(table, lodge_offset(group[BYTES].extent.data, slot.first),
                                 slot.length);
    return lodge_id_of_(table, slot.key, has_wide_keys(group) ? sizeof(uint64_t) : sizeof(uint32_t),
                        false);
}

struct claims {
    size_t buckets, bytes;
};

static lodge_status check_map(struct claims *claims, const lodge_member *group, size_t number) {
    const lodge_lookup_map map = ((const lodge_lookup_map *)group[TABLES].extent.data)[number];
    if (map.bucket_count == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "it has no buckets");
    LODGE_TRY(pool_claim(&claims->buckets, &group[BUCKETS], map.first_bucket, map.bucket_count));
    const size_t first = SLOTS * (size_t)map.first_bucket,
                 end = first + SLOTS * (size_t)map.bucket_count;
    for (size_t position = first; has_text(group) && position < end; ++position) {
        const struct slot slot = read_slot(group, position);
        if (slot.id != NO_KEY)
            LODGE_TRY(pool_claim(&claims->bytes, &group[BYTES], slot.first, slot.length));
    }
    for (size_t position = first; position < end; ++position) {
        const struct slot slot = read_slot(group, position);
        if (slot.id != NO_KEY && search_for(group, number, slot) != slot.id)
            return lodge_fail(LODGE_ERROR_CONTENTS,
                              "the key in slot %zu is doubled, or is not where a search looks",
                              position - first);
    }
    return lodge_ok();
}

lodge_status lodge_lookup_check_maps_(const lodge_member *group) {
    struct claims claims = {0};
    for (size_t each = 0; each < group[TABLES].extent.size; ++each)
        LODGE_TRY(table_blame(group, each, check_map(&claims, group, each)));
    return lodge_ok();
}

/* ---- The caller's keys ---- */

struct request {
    lodge_member *group;
    const void *keys; /* integers, or pointers to text */
    const size_t *lengths;
    const uint32_t *ids;
    size_t count;
};

static uint64_t integer_at(const struct request *request, uint32_t key) {
    uint64_t integer = 0; /* the low bytes come first on every host that CUDA supports */
    if (has_wide_keys(request->group))
        memcpy(&integer, (const uint64_t *)request->keys + key, sizeof(uint64_t));
    else
        memcpy(&integer, (const uint32_t *)request->keys + key, sizeof(uint32_t));
    return integer;
}

static const char *text_at(const struct request *request, size_t key) {
    return ((const char *const *)request->keys)[key];
}

static size_t length_at(const struct request *request, size_t key) {
    return request->lengths ? request->lengths[key] : strlen(text_at(request, key));
}

static uint64_t hash_key(const void *context, uint64_t seed, uint32_t key) {
    const struct request *request = context;
    return has_text(request->group)
               ? lodge_lookup_hash_text_(seed, text_at(request, key), length_at(request, key))
               : lodge_lookup_hash_(seed, integer_at(request, key));
}

static bool keys_are_equal(const void *context, uint32_t left, uint32_t right) {
    const struct request *request = context;
    if (!has_text(request->group))
        return integer_at(request, left) == integer_at(request, right);
    const size_t length = length_at(request, left);
    return length == length_at(request, right) &&
           memcmp(text_at(request, left), text_at(request, right), length) == 0;
}

/* Also adds up the bytes of text. */
static lodge_status check_request(size_t *bytes, const struct request *request) {
    LODGE_TRY(pool_check_limit(&request->group[BUCKETS], request->count));
    if (request->count && !request->keys)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the keys are null");
    for (size_t key = 0; key < request->count; ++key) {
        if (request->ids && request->ids[key] == NO_KEY)
            return lodge_fail(LODGE_ERROR_CONTENTS, "key %zu has a null id, which means absent",
                              key);
        if (!has_text(request->group))
            continue;
        if (!text_at(request, key))
            return lodge_fail(LODGE_ERROR_ARGUMENT, "key %zu is null", key);
        *bytes += lodge_smaller(length_at(request, key), (size_t)UINT32_MAX + 1);
        LODGE_TRY(pool_check_limit(&request->group[BYTES], *bytes));
    }
    return lodge_ok();
}

/* ---- Adding ---- */

struct draft {
    struct cuckoo table;
    void *buckets;
    char *bytes;
};

static void fill_slots(const struct draft *draft, const struct request *request) {
    const lodge_member *group = request->group;
    size_t bytes = 0;
    for (size_t position = 0; position < SLOTS * (size_t)draft->table.map.bucket_count;
         ++position) {
        const uint32_t key = draft->table.slots[position];
        struct slot slot = {.id = key != NO_KEY && request->ids ? request->ids[key] : key};
        if (key != NO_KEY && has_text(group)) {
            slot.key = draft->table.hashes[key];
            slot.first = (uint32_t)(group[BYTES].extent.size + bytes);
            slot.length = (uint32_t)length_at(request, key);
            memcpy(draft->bytes + bytes, text_at(request, key), slot.length);
            bytes += slot.length;
        } else if (key != NO_KEY) {
            slot.key = integer_at(request, key);
        }
        write_slot(draft->buckets, group, position, slot);
    }
}

static lodge_status draft_and_store(struct draft *draft, const struct request *request) {
    lodge_member *group = request->group;
    size_t bytes = 0;
    LODGE_TRY(check_request(&bytes, request));
    LODGE_TRY(cuckoo_place(&draft->table, (struct cuckoo_keys){request, (uint32_t)request->count,
                                                               hash_key, keys_are_equal}));
    lodge_lookup_map map = draft->table.map;
    draft->buckets = calloc(map.bucket_count, group[BUCKETS].entry->item_size);
    draft->bytes = malloc(bytes + 1);
    if (!draft->buckets || !draft->bytes)
        return lodge_out_of_host_memory("its buckets");
    fill_slots(draft, request);

    LODGE_TRY(pool_make_room(&group[TABLES], 1));
    LODGE_TRY(pool_make_room(&group[BUCKETS], map.bucket_count));
    if (bytes) {
        LODGE_TRY(pool_make_room(&group[BYTES], bytes));
        (void)lodge_member_append(&group[BYTES], draft->bytes, bytes);
    }
    map.first_bucket =
        (uint32_t)lodge_member_append(&group[BUCKETS], draft->buckets, map.bucket_count).first;
    (void)lodge_member_append(&group[TABLES], &map, 1);
    return lodge_ok();
}

static lodge_status add(uint32_t *map, struct request request) {
    LODGE_TRY(table_begin(map, request.group));
    struct draft draft = {0};
    const lodge_status status = draft_and_store(&draft, &request);
    cuckoo_free(&draft.table);
    free(draft.buckets);
    free(draft.bytes);
    return table_end(map, request.group, status);
}

lodge_status lodge_add_map_(uint32_t *map, lodge_member *group, const void *keys, const void *ids,
                            size_t count) {
    return add(map, (struct request){group, keys, NULL, ids, count});
}

lodge_status lodge_add_text_map_(uint32_t *map, lodge_member *group, const char *const *texts,
                                 const size_t *lengths, const void *ids, size_t count) {
    return add(map, (struct request){group, texts, lengths, ids, count});
}
