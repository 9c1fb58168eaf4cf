/* What all four kinds of owner share: a schema, one member for each of its entries, a block and a
 * stream. Each kind adds fields of its own, in owners/. Whatever changes an owner's kind, or joins
 * two owners, is in steps/.
 *
 * A store and its members keep their addresses from creation to free, through seal and reopen. */
#ifndef LODGE_COLLECTION_SRC_STORE_H
#define LODGE_COLLECTION_SRC_STORE_H

#include "block/block.h"
#include "block/contents.h"
#include "pass_on.h"

#include <lodge/arena/detail/kept_stream.h>

/* The kinds, and the sets of kinds that lodge_member_check takes. */
enum {
    STORE_VALUE = LODGE_HOST | LODGE_VALUE,
    STORE_SEALED = LODGE_HOST | LODGE_SEALED,
    STORE_STATE = LODGE_DEVICE | LODGE_VALUE,
    STORE_MIRROR = LODGE_DEVICE | LODGE_SEALED,
    STORE_ANY_WRITABLE = STORE_VALUE | STORE_STATE,
    STORE_ANY_ON_HOST = STORE_VALUE | STORE_SEALED,
    STORE_ANY_ON_DEVICE = STORE_STATE | STORE_MIRROR,
    STORE_ANY_OWNER = STORE_ANY_ON_HOST | STORE_ANY_ON_DEVICE
};

struct lodge_store {
    lodge_schema *schema;
    unsigned tags;      /* one of the four kinds */
    kept_stream stream; /* on the host, the default stream of the block's backend */
    struct block block;
    struct outside *outside; /* a host owner's, once it has been checked against another group */
    bool starts_ids_null;    /* a value's or state's; it lasts through seal and reopen */
    struct attribute_list *attributes; /* null until one is set */
    union {
        struct value *value;
        struct sealed *sealed;
        struct state *state;
        struct mirror *mirror;
        struct device_use *device; /* the first field of both a state and a mirror */
    } as;
    lodge_member members[]; /* followed by the values of the scalars */
};

static inline size_t store_number_of(const lodge_member *member) {
    return (size_t)(member - member->store->members);
}

/* The member that follows the last descendant of `member`. */
static inline lodge_member *store_end_of(const lodge_member *member) {
    return member->store->members + member->entry->end;
}

#define FOR_EACH_COLLECTION_UNDER(each, member)                                              \
    for (lodge_member *each = (member), *each##_end = store_end_of(each); each < each##_end; \
         ++each)                                                                             \
        if (each->entry->is_collection)

static inline const char *store_name(const struct lodge_store *store) {
    return store->schema->entries[0].path;
}

/* The stream on which the calling thread queues the owner's work. */
static inline lodge_stream store_stream(const struct lodge_store *store) {
    return kept_stream_here(&store->stream);
}

static inline lodge_backend *store_backend(const struct lodge_store *store) {
    return store->stream.given.backend;
}

static inline bool store_is_pinned(const struct lodge_store *store) {
    return lodge_backend_describe(store_backend(store))->kind == LODGE_PINNED_MEMORY;
}

static inline struct contents store_contents(const struct lodge_store *store) {
    return (struct contents){store->schema, store->members, store->outside};
}

/* Makes a store with no block, to which the caller adds the fields of its kind. The members are not
 * set, so that a transfer can start its copy first: one of the next two functions must follow. */
lodge_status store_create(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                          lodge_stream stream);

/* Makes every collection empty, and every scalar zero. */
void store_start_members(struct lodge_store *store);

/* Gives `to`, whose block is set, the offsets, sizes and scalars of `from`. */
void store_copy_members(struct lodge_store *to, const struct lodge_store *from);

/* Copies what a transfer carries besides the block: the scalars, and how new ids start. */
void store_copy_scalars(struct lodge_store *to, const struct lodge_store *from);

/* Expires its views, releases its block, and frees it. The fields of its kind are already gone. */
void store_destroy(struct lodge_store *store);

/* The same for a store that has no block yet, and whose members have not been set. */
void store_destroy_unused(struct lodge_store *store);

/* `outside` may be null. */
void store_free_outside(struct outside *outside);

/* Like lodge_member_check, and also fails unless `member` is the root. */
lodge_status store_check_root(const lodge_member *member, unsigned tags, const char *action);

/* The stream of a new host owner. `options` may be null. */
lodge_status store_choose_host_stream(lodge_stream *stream, const lodge_options *options);

/* One size for each entry, which the caller frees; null if memory is short. */
size_t *store_copy_sizes(const struct lodge_store *store);

/* Waits for `stream`, keeps the first failure in `*status`, and says whether the work is over. */
bool store_wait(lodge_status *status, lodge_stream stream);

/* In a checked build each view points to a witness: a byte that outlives the memory viewed, and
 * says why the view has expired. These do nothing in a release build. */
void store_expire_views(lodge_member *first, size_t count, lodge_expiry reason);
void store_watch_views(lodge_member *first, size_t count);

/* Watches the views of every member, and guards the block. */
void store_protect(struct lodge_store *store);

#endif
