/* The inside of an owner, and what the collection's source files share. */
#ifndef LODGE_COLLECTION_INTERNAL_H
#define LODGE_COLLECTION_INTERNAL_H

#include "schema/schema_internal.h"

#include <lodge/arena/guard.h>
#include <lodge/collection/store.h>

enum {
    HOST_VALUE = LODGE_HOST | LODGE_VALUE,
    SEALED = LODGE_HOST | LODGE_SEALED,
    STATE = LODGE_DEVICE | LODGE_VALUE,
    MIRROR = LODGE_DEVICE | LODGE_SEALED
};

/* What a host value keeps for each member. */
struct growth {
    lodge_memory own_memory; /* a large collection that has outgrown the block and the arena */
    struct known_ranges *known_ranges; /* for appends that deduplicate */
};

struct builder {
    lodge_status status; /* sticky */
    lodge_arena own_arena;
    lodge_arena *arena; /* the caller's, or `own_arena` */
    struct growth growths[];
};

struct lodge_store {
    lodge_schema *schema;
    unsigned tags;
    lodge_stream stream; /* on the host, the default stream of the block's backend */
    lodge_memory block;
    size_t block_bytes; /* the part of the block that is laid out */
    lodge_foreign_block foreign;
    struct builder *builder;   /* a host value's */
    struct history *history;   /* a sealed group's, shared with its mirrors */
    struct follower *follower; /* a mirror's place in that history */
    lodge_stream *readers;
    size_t reader_count;
    lodge_memory handle;
    lodge_member members[]; /* followed by the scalars' values */
};

#define FOR_EACH_MEMBER(member, store)                            \
    for (lodge_member *member = (lodge_member *)(store)->members; \
         member < (store)->members + (store)->schema->entry_count; ++member)
#define FOR_EACH_COLLECTION(member, store) \
    FOR_EACH_MEMBER (member, store)        \
        if (member->entry->is_collection)

static inline size_t number_of(const lodge_member *member) {
    return (size_t)(member - member->store->members);
}
static inline size_t descendants_of(const lodge_member *member) {
    return member->entry->end - number_of(member) - 1;
}
static inline const char *name_of(const struct lodge_store *store) {
    return store->schema->entries[0].path;
}

static inline char *item_at(const lodge_member *member, size_t plane, size_t index) {
    return (char *)member->extent.data +
           (plane * member->stride + index) * member->entry->item_size;
}

/* From a collection's first item to its last, across all planes. */
static inline size_t bytes_spanned(const lodge_member *member) {
    return (size_t)(item_at(member, member->entry->planes - 1, member->extent.size) -
                    item_at(member, 0, 0));
}

static inline size_t offset_in_block(const lodge_member *member) {
    return (uintptr_t)member->extent.data - (uintptr_t)member->store->block.read_address;
}

/* store.c */
lodge_status check_member(const lodge_member *member, unsigned tags, const char *action);
lodge_status check_root(const lodge_member *member, unsigned tags, const char *action);
lodge_status check_bounds(const lodge_member *member, lodge_bounds bounds);
lodge_status new_store(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                       lodge_stream stream);
lodge_status new_bare_store(struct lodge_store **fresh, lodge_schema *schema, unsigned tags,
                            lodge_stream stream);
void start_members(struct lodge_store *store);
lodge_status choose_host_stream(lodge_stream *stream, const lodge_options *options);
lodge_status publish(lodge_member **root, struct lodge_store *fresh, lodge_status status);
void destroy_store(struct lodge_store *store);
void copy_scalars(struct lodge_store *to, const struct lodge_store *from);
void expire_views(lodge_member *first, size_t count, lodge_expiry reason);
void watch_views(lodge_member *first, size_t count);

/* block.c. `capacities` has one count for each entry. */
lodge_status check_size(const lodge_entry *entry, size_t size);
lodge_status measure_block(size_t *bytes, const lodge_schema *schema, const size_t *capacities);
size_t *current_sizes(const struct lodge_store *store);
void set_size(lodge_member *member, size_t size);
bool is_in_block(const lodge_member *member);
lodge_status copy_planes(const lodge_member *to, const lodge_member *from, lodge_stream stream);
/* Gives `store` a new, guarded block that holds the items of `from`, which may be itself. */
lodge_status move_to_new_block(struct lodge_store *store, const struct lodge_store *from,
                               const size_t *capacities, lodge_expiry reason);
void guard_block(const struct lodge_store *store);
void release_block(struct lodge_store *store);

/* build.c */
lodge_status start_building(struct lodge_store *store, lodge_arena *arena);
lodge_stream growth_stream(const struct lodge_store *store);
void forget_growth(struct lodge_store *store);
void stop_building(struct lodge_store *store);
lodge_status note_failure(struct lodge_store *store, lodge_status status);
lodge_status check_arena_kept(const lodge_member *member);
/* No push failed, and no items were lost. */
lodge_status check_built(const struct lodge_store *store);
lodge_status make_room(lodge_member *member, size_t capacity, bool is_exact);
void resize_in_place(lodge_member *member, size_t size);

/* contents.c */
void zero_padding(const lodge_member *member, lodge_bounds bounds);
void zero_all_padding(const struct lodge_store *store);
lodge_status check_items(const lodge_member *member, lodge_bounds bounds);
lodge_status check_contents(const struct lodge_store *store);

/* readers.c */
lodge_status check_device_stream(lodge_stream stream, const char *action);
lodge_status check_streams_ready(const struct lodge_store *store, const char *action);
lodge_status follow_readers(struct lodge_store *store);
lodge_status lead_readers(struct lodge_store *store);

/* transfer.c */
lodge_status copy_block(struct lodge_store *to, const struct lodge_store *from);
void take_layout(struct lodge_store *to, const struct lodge_store *from);
bool is_pinned(const struct lodge_store *store);

/* history.c */
lodge_status start_history(struct lodge_store *sealed);
void end_history(struct lodge_store *sealed, bool leaves_mirrors_stale);
lodge_status follow_history(struct lodge_store *mirror, struct lodge_store *sealed);
void stop_following(struct lodge_store *mirror);
lodge_status wait_for_copies(struct lodge_store *sealed);
lodge_status hold_source_until_copied(struct lodge_store *sealed, lodge_stream stream);

#endif
