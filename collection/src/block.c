/* The block: every collection on a 128-byte boundary, with a guard zone after it. The layout is
 * the same in checked and release builds. */
#include "internal.h"

#include <stdlib.h>

lodge_status check_size(const lodge_entry *entry, size_t size) {
    if (size <= entry->max_size)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_LIMIT, "%s: %zu items is past its limit of %zu%s", entry->path,
                      size, entry->max_size,
                      entry->max_size == UINT32_MAX ? "; LODGE_KEY64 declares wider ids" : "");
}

lodge_status measure_block(size_t *bytes, const lodge_schema *schema, const size_t *capacities) {
    *bytes = 0;
    for (size_t number = 0; number < schema->entry_count; ++number) {
        const lodge_entry *entry = &schema->entries[number];
        if (!entry->is_collection)
            continue;
        if (capacities[number] > entry->max_size)
            return check_size(entry, capacities[number]);
        *bytes += lodge_entry_footprint(entry, capacities[number]);
    }
    return lodge_ok();
}

size_t *current_sizes(const struct lodge_store *store) {
    size_t *sizes = calloc(store->schema->entry_count, sizeof *sizes);
    if (sizes)
        FOR_EACH_MEMBER (member, store)
            sizes[number_of(member)] = member->extent.size;
    return sizes;
}

void set_size(lodge_member *member, size_t size) {
    member->extent.size = size;
    if (member->entry->is_column)
        member->store->members[member->entry->parent].extent.size = size;
}

static lodge_member placed(lodge_member member, char *address, size_t capacity) {
    member.extent.data = address;
    member.extent.size = lodge_smaller(member.extent.size, capacity);
    member.stride = lodge_entry_stride(member.entry, capacity);
    member.capacity = member.store->tags == HOST_VALUE ? capacity : 0;
    return member;
}

lodge_status copy_planes(const lodge_member *to, const lodge_member *from, lodge_stream stream) {
    const size_t bytes = to->extent.size * to->entry->item_size;
    for (size_t plane = 0; plane < to->entry->planes; ++plane) {
        char *target = item_at(to, plane, 0);
        const char *source = item_at(from, plane, 0);
        if ((from->store->tags & LODGE_HOST) && (to->store->tags & LODGE_DEVICE))
            LODGE_TRY(lodge_memory_upload(target, source, bytes, stream));
        else if (target != source)
            LODGE_TRY(lodge_memory_copy(target, source, bytes, stream));
    }
    return lodge_ok();
}

/* Copies every collection of `from` into `block`, and leaves their new places in `moved`. The
 * collection numbered `lead` comes first; the rest keep their order. */
static lodge_status fill_block(struct lodge_store *store, const struct lodge_store *from,
                               lodge_member *moved, char *block, const size_t *capacities,
                               size_t lead) {
    const size_t count = store->schema->entry_count;
    for (size_t step = 0; step < count; ++step) {
        const size_t number = step == 0 ? lead : step - (step <= lead);
        const lodge_member *source = &from->members[number];
        moved[number] = store->members[number];
        if (!source->entry->is_collection)
            continue;
        moved[number].extent.size = source->extent.size;
        moved[number] = placed(moved[number], block, capacities[number]);
        LODGE_TRY(copy_planes(&moved[number], source, store->stream));
        block += lodge_entry_footprint(source->entry, capacities[number]);
    }
    return lodge_ok();
}

static void switch_blocks(struct lodge_store *store, const lodge_member *moved,
                          const size_t *capacities, lodge_memory block, size_t bytes,
                          lodge_expiry reason) {
    const size_t count = store->schema->entry_count;
    memcpy(store->members, moved, count * sizeof *moved);
    expire_views(store->members, count, reason);
    release_block(store);
    forget_growth(store);
    store->block = block;
    store->block_bytes = bytes;
    watch_views(store->members, count);
    if (store->tags == STATE) /* which has no spare room */
        FOR_EACH_COLLECTION (member, store)
            set_size(member, capacities[number_of(member)]);
    guard_block(store);
}

/* A collection whose own memory suits the whole block: it then need not be copied. */
static const lodge_member *find_host(const struct lodge_store *store, size_t bytes) {
    if (!store->builder || store->stream.backend != growth_stream(store).backend)
        return NULL;
    FOR_EACH_COLLECTION (member, store) {
        const size_t own_bytes = store->builder->growths[number_of(member)].own_memory.bytes;
        /* Doubling leaves up to half unused; much more means that it has shrunk since. */
        if (member->entry->planes == 1 && own_bytes >= bytes && own_bytes / 3 < bytes)
            return member;
    }
    return NULL;
}

static lodge_status take_block(lodge_memory *block, struct lodge_store *store,
                               const lodge_member *host, size_t bytes) {
    if (host) {
        lodge_memory *own = &store->builder->growths[number_of(host)].own_memory;
        lodge_memory_guard(*own, NULL, 0, store->stream.backend);
        *block = *own;
        *own = (lodge_memory){0};
        return lodge_ok();
    }
    LODGE_TRY(lodge_memory_allocate(block, bytes, false, store->stream));
    return store->tags == STATE ? lodge_memory_fill(block->address, 0, bytes, store->stream)
                                : lodge_ok();
}

lodge_status move_to_new_block(struct lodge_store *store, const struct lodge_store *from,
                               const size_t *capacities, lodge_expiry reason) {
    size_t bytes;
    LODGE_TRY(measure_block(&bytes, store->schema, capacities));
    lodge_member *moved = malloc(store->schema->entry_count * sizeof *moved);
    if (!moved)
        return lodge_out_of_host_memory(name_of(store));

    const lodge_member *host = find_host(store, bytes);
    lodge_memory block = {0};
    lodge_status status = take_block(&block, store, host, bytes);
    if (status.code == LODGE_OK)
        status =
            fill_block(store, from, moved, block.address, capacities, host ? number_of(host) : 0);
    if (status.code == LODGE_OK)
        switch_blocks(store, moved, capacities, block, bytes, reason);
    else
        lodge_memory_release(block, store->stream);
    free(moved);
    return lodge_blame(name_of(store), status);
}

bool is_in_block(const lodge_member *member) {
    return offset_in_block(member) < member->store->block_bytes;
}

/* compute-sanitizer cannot be made to hand someone else's memory back as it was. */
static bool may_guard(const struct lodge_store *store) {
    return !store->foreign.address || (store->foreign.is_private && (store->tags & LODGE_HOST));
}

void guard_block(const struct lodge_store *store) {
    if (!LODGE_CHECKED || !may_guard(store))
        return;
    lodge_run *runs = malloc(store->schema->entry_count * sizeof *runs);
    if (!runs)
        return;
    size_t count = 0;
    FOR_EACH_COLLECTION (member, store) {
        lodge_member room = *member;
        room.extent.size = lodge_larger(member->extent.size, member->capacity);
        if (is_in_block(member))
            runs[count++] = (lodge_run){offset_in_block(member), bytes_spanned(&room)};
    }
    lodge_memory_guard(store->block, runs, count, store->stream.backend);
    free(runs);
}

void release_block(struct lodge_store *store) {
    lodge_memory_release(store->handle, store->stream);
    if (store->foreign.address) {
        (void)lodge_stream_wait(store->stream);
        if (may_guard(store))
            lodge_memory_guard(store->block, NULL, 0, store->stream.backend);
        if (store->foreign.release)
            store->foreign.release(store->foreign.context);
    } else {
        lodge_memory_release(store->block, store->stream);
    }
    store->foreign = (lodge_foreign_block){0};
    store->block = store->handle = (lodge_memory){0};
    store->block_bytes = 0;
}
