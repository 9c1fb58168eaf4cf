/* Making an owner from one in the other space. */
#include "transfer.h"

#include "../owners/mirror.h"
#include "../owners/sealed.h"
#include "../owners/state.h"
#include "../owners/value.h"
#include "free.h"

/* ---- Blocks ---- */

/* Pinned memory needs no staging. A plain copy is right whichever device it was pinned for. */
static lodge_status copy_run(struct lodge_store *to, const struct lodge_store *from,
                             lodge_run run) {
    char *target = (char *)to->block.memory.address + run.offset;
    const char *source = (const char *)from->block.memory.address + run.offset;
    if (to->tags & LODGE_DEVICE)
        return (store_is_pinned(from) ? lodge_memory_copy : lodge_memory_upload)(
            target, source, run.bytes, store_stream(to));
    return (store_is_pinned(to) ? lodge_memory_copy : lodge_memory_download)(
        target, source, run.bytes, store_stream(from));
}

/* One copy. A checked build has one per collection, since its guard zones must not be touched. */
lodge_status transfer_copy_block(struct lodge_store *to, const struct lodge_store *from) {
    if (!LODGE_CHECKED)
        return copy_run(to, from, (lodge_run){0, from->block.bytes});
    FOR_EACH_COLLECTION (collection, from->members)
        LODGE_TRY(copy_run(to, from,
                           (lodge_run){block_offset_of(&from->block, collection),
                                       columns_span(collection, collection->extent.size)}));
    return lodge_ok();
}

/* Gives a new owner room for the block of `from`. */
static lodge_status allocate_like(struct lodge_store *to, const struct lodge_store *from) {
    const lodge_status status =
        block_allocate(&to->block, from->block.bytes, to->tags == STORE_MIRROR, store_stream(to));
    if (status.code == LODGE_OK)
        return lodge_ok();
    store_start_members(to); /* so that it can be freed */
    return lodge_blame(store_name(from), status);
}

/* A checked build's copy leaves out the guard zones, so those are zeroed first. */
static lodge_status copy_to_new_block(struct lodge_store *to, const struct lodge_store *from) {
    if (LODGE_CHECKED)
        LODGE_TRY(
            lodge_memory_fill(to->block.memory.address, 0, to->block.bytes, store_stream(to)));
    return transfer_copy_block(to, from);
}

/* Queues the copy first, and sets the members of `to` while the bytes travel. */
static lodge_status clone_block(struct lodge_store *to, const struct lodge_store *from) {
    const lodge_status status = copy_to_new_block(to, from);
    store_copy_members(to, from);
    store_protect(to);
    return pass_on(&status);
}

/* ---- To a device ---- */

static size_t measure_unclean_parts(const struct lodge_store *sealed) {
    size_t bytes = 0;
    struct contents_part part;
    for (size_t cursor = 0; sealed_next_unclean_part(&part, &cursor, sealed);)
        bytes += part.bounds.count * part.member->entry->item_size * part.member->entry->planes;
    return bytes;
}

/* Sends edited records once more, from `scratch`, where their padding can be zeroed. */
static lodge_status send_clean_parts(struct lodge_store *mirror, const struct lodge_store *sealed,
                                     char *scratch) {
    struct contents_part part;
    for (size_t cursor = 0; sealed_next_unclean_part(&part, &cursor, sealed);) {
        const lodge_entry *entry = part.member->entry;
        const lodge_member *target = &mirror->members[store_number_of(part.member)];
        const size_t bytes = part.bounds.count * entry->item_size;
        for (size_t plane = 0; plane < entry->planes; ++plane, scratch += bytes) {
            memcpy(scratch, columns_item(part.member, plane, part.bounds.first), bytes);
            contents_zero_padding_of(sealed->schema, entry, scratch, part.bounds.count);
            const size_t offset = (size_t)(columns_item(target, plane, part.bounds.first) -
                                           (char *)mirror->block.memory.read_address);
            LODGE_TRY(lodge_memory_upload((char *)mirror->block.memory.address + offset, scratch,
                                          bytes, store_stream(mirror)));
        }
    }
    return lodge_ok();
}

struct mirroring {
    lodge_member **root;
    struct lodge_store *sealed;
    lodge_stream stream;
    bool wait;
};

static lodge_status fill_mirror(struct lodge_store *mirror, const struct mirroring *job,
                                bool is_unclean) {
    struct lodge_store *sealed = job->sealed;
    struct history *history = sealed->as.sealed->history;
    LODGE_TRY(allocate_like(mirror, sealed));
    struct history_copy *copy = history_begin_copy(is_unclean ? measure_unclean_parts(sealed) : 0);
    if (!copy) {
        store_start_members(mirror);
        return lodge_out_of_host_memory(store_name(sealed));
    }
    lodge_status status = clone_block(mirror, sealed);
    if (is_unclean && status.code == LODGE_OK)
        status = send_clean_parts(mirror, sealed, history_copy_scratch(copy));
    history_follow(&mirror->as.mirror->follower, history);
    lodge_keep_first_failure(&status,
                             history_end_copy(history, copy, store_stream(mirror), job->wait));
    return lodge_blame(store_name(sealed), status);
}

static lodge_status make_mirror(void *context, bool is_unclean) {
    const struct mirroring *job = context;
    struct lodge_store *mirror;
    LODGE_TRY(mirror_create(&mirror, job->sealed->schema, job->stream));
    return free_unless_made(job->root, mirror, fill_mirror(mirror, job, is_unclean));
}

static lodge_status fill_state(struct lodge_store *state, const struct lodge_store *value) {
    size_t *sizes = store_copy_sizes(value);
    if (!sizes)
        return lodge_out_of_host_memory(store_name(value));
    store_copy_scalars(state, value);
    lodge_status status = state_lay_out(state, value, sizes);
    free(sizes);
    /* Even after a failure, some copies may be queued and reading the value. */
    lodge_keep_first_failure(
        &status, lodge_blame(store_name(value), lodge_stream_wait(store_stream(state))));
    return status;
}

lodge_status lodge_store_upload(lodge_member **root, lodge_member *source, lodge_stream stream,
                                bool wait) {
    LODGE_TRY(store_check_root(source, STORE_ANY_ON_HOST, "copy to a device"));
    struct lodge_store *from = source->store, *to;
    if (from->tags == STORE_VALUE) {
        LODGE_TRY(lodge_blame(store_name(from), device_check_stream(stream, "upload")));
        LODGE_TRY(value_check_complete(from));
        LODGE_TRY(state_create(&to, from->schema, stream));
        return free_unless_made(root, to, fill_state(to, from));
    }
    LODGE_TRY(lodge_blame(store_name(from), device_check_stream(stream, "mirror")));
    return sealed_copy_out(from, make_mirror, &(struct mirroring){root, from, stream, wait});
}

/* ---- From a device ---- */

static lodge_status fill_host_owner(struct lodge_store *to, const struct lodge_store *from) {
    LODGE_TRY(allocate_like(to, from));
    lodge_status status = clone_block(to, from);
    /* If the copy may still be writing the block, losing it is better than having it reused. */
    if (!store_wait(&status, store_stream(from)))
        to->block = (struct block){0};
    return lodge_blame(store_name(from), status);
}

lodge_status lodge_store_download(lodge_member **root, lodge_member *source,
                                  const lodge_options *options) {
    LODGE_TRY(store_check_root(source, STORE_ANY_ON_DEVICE, "download"));
    struct lodge_store *from = source->store, *to;
    lodge_stream host;
    LODGE_TRY(lodge_blame(store_name(from), store_choose_host_stream(&host, options)));
    LODGE_TRY(device_follow_all_work(source, "download"));
    LODGE_TRY(from->tags == STORE_MIRROR ? sealed_create(&to, from->schema, host)
                                         : value_create(&to, from->schema, options));
    return free_unless_made(root, to, fill_host_owner(to, from));
}
