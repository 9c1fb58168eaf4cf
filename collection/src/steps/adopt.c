/* Owners over memory that someone else laid out: a mapped file, a shared window, an imported
 * mirror. */
#include "../block/contents.h"
#include "../owners/mirror.h"
#include "../owners/sealed.h"
#include "free.h"

/* The bytes of the block that one collection says are its own. */
struct claim {
    lodge_run run;
    const char *path;
};

static int compare_claims(const void *left, const void *right) {
    const size_t a = ((const struct claim *)left)->run.offset,
                 b = ((const struct claim *)right)->run.offset;
    return (a > b) - (a < b);
}

static lodge_status misplaced(const char *path, const char *cause) {
    return lodge_fail(LODGE_ERROR_FORMAT, "%s: %s", path, cause);
}

static lodge_status place(lodge_member *member, lodge_placement placement, struct claim *claim,
                          lodge_foreign_block block) {
    const lodge_entry *entry = member->entry;
    if (entry->is_collection)
        LODGE_TRY(columns_check_size(entry, placement.size));
    const size_t bytes =
        entry->is_scalar ? entry->item_size : columns_footprint(entry, placement.size);
    if (placement.offset > block.bytes || bytes > block.bytes - placement.offset)
        return misplaced(entry->path, "it reaches past the end of the block");
    char *address = (char *)block.address + placement.offset;
    if (entry->is_scalar) {
        memcpy(member->extent.data, address, bytes);
        return lodge_ok();
    }

    if (placement.offset % LODGE_BLOCK_ALIGNMENT != 0)
        return misplaced(entry->path, "it is not on a 128-byte boundary");
    if (entry->field->fixed_size && placement.size != entry->field->fixed_size)
        return misplaced(entry->path, "it does not have its fixed size");
    if (!columns_agree_on_size(member, placement.size))
        return misplaced(entry->path, "its size differs from the other columns'");
    member->extent.data = address;
    member->stride = columns_stride(entry, placement.size);
    columns_set_size(member, placement.size);
    *claim = (struct claim){{placement.offset, bytes}, entry->path};
    return lodge_ok();
}

/* The block is narrowed to the collections in use, so that a mirror copies no more than that. */
static lodge_status place_all(struct lodge_store *store, const lodge_placement *placements,
                              struct claim *claims, lodge_foreign_block block) {
    size_t count = 0;
    FOR_EACH_MEMBER (member, store->members) {
        if (member->entry->element)
            LODGE_TRY(place(member, placements[store_number_of(member)], &claims[count], block));
        count += member->entry->is_collection;
    }
    sort(claims, count, sizeof *claims, compare_claims);
    const size_t begin = count ? claims[0].run.offset : 0;
    size_t end = begin;
    for (size_t index = 0; index < count; ++index) {
        if (claims[index].run.offset < end)
            return misplaced(claims[index].path, "it overlaps another collection");
        end = claims[index].run.offset + claims[index].run.bytes;
    }
    store->block.memory.read_address = (char *)block.address + begin;
    store->block.bytes = end - begin;
    return lodge_ok();
}

/* This comes after everything that can fail, since from here on the store releases the block. */
static void take_over(struct lodge_store *store, lodge_foreign_block foreign) {
    struct block *block = &store->block;
    block->foreign = foreign;
    block->memory.address = block->memory.read_address;
    block->memory.bytes = block->bytes;
    store_protect(store);
}

static lodge_status check_alignment(const lodge_schema *schema, lodge_foreign_block block) {
    if (block.address && (uintptr_t)block.address % LODGE_BLOCK_ALIGNMENT == 0)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its block must start on a 128-byte boundary",
                      schema->entries[0].path);
}

lodge_status lodge_store_adopt(lodge_member **root, lodge_schema *schema,
                               const lodge_placement *placements, lodge_foreign_block block,
                               bool checks_contents) {
    struct lodge_store *fresh;
    LODGE_TRY(check_alignment(schema, block));
    LODGE_TRY(sealed_create(&fresh, schema, lodge_default_stream(lodge_host_backend())));
    store_start_members(fresh);
    struct claim *claims = calloc(schema->entry_count, sizeof *claims);
    lodge_status status = claims ? place_all(fresh, placements, claims, block)
                                 : lodge_out_of_host_memory(store_name(fresh));
    free(claims);
    if (status.code == LODGE_OK && checks_contents)
        status = contents_check_all(store_contents(fresh));
    if (status.code == LODGE_OK)
        take_over(fresh, block);
    return free_unless_made(root, fresh, status);
}

lodge_status lodge_store_adopt_mirror(lodge_member **root, const lodge_member *sealed,
                                      lodge_foreign_block block, lodge_stream stream) {
    LODGE_TRY(store_check_root(sealed, STORE_SEALED, "mirror"));
    const struct lodge_store *source = sealed->store;
    LODGE_TRY(lodge_blame(store_name(source), device_check_stream(stream, "mirror")));
    LODGE_TRY(check_alignment(source->schema, block));
    if (block.bytes < source->block.bytes)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its block has %zu bytes, not %zu",
                          store_name(source), source->block.bytes, block.bytes);
    struct lodge_store *fresh;
    LODGE_TRY(mirror_create(&fresh, source->schema, stream));
    fresh->block =
        (struct block){.memory.read_address = block.address, .bytes = source->block.bytes};
    store_copy_members(fresh, source);
    take_over(fresh, block);
    return free_unless_made(root, fresh, lodge_ok());
}
