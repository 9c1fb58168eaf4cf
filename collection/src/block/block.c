#include "block.h"

#include <lodge/arena/detail/host_pages.h>
#include <lodge/arena/guard.h>

lodge_status block_measure(size_t *bytes, const lodge_schema *schema, const size_t *capacities) {
    const lodge_entry *entries = lodge_schema_entry(schema, 0);
    size_t sum = 0;
    for (size_t number = 0, count = entries->end; number < count; ++number) {
        const lodge_entry *entry = &entries[number];
        if (!entry->is_collection)
            continue;
        if (capacities[number] > entry->max_size)
            return columns_check_size(entry, capacities[number]);
        sum += columns_footprint(entry, capacities[number]);
    }
    *bytes = sum;
    return lodge_ok();
}

lodge_status block_allocate(struct block *block, size_t bytes, bool read_only,
                            lodge_stream stream) {
    *block = (struct block){0};
    LODGE_TRY(lodge_memory_allocate(&block->memory, bytes, read_only, stream));
    block->bytes = bytes;
    return lodge_ok();
}

/* Guards would be seen by others who share foreign memory, and on a device compute-sanitizer cannot
 * be made to hand it back as it was. */
static bool may_guard(const struct block *block, const lodge_backend *backend) {
    return !block->foreign.address ||
           (block->foreign.is_private &&
            lodge_backend_describe(backend)->kind != LODGE_DEVICE_MEMORY);
}

void block_guard(const struct block *block, const lodge_member *root, lodge_backend *backend) {
    if (!LODGE_CHECKED || !may_guard(block, backend))
        return;
    lodge_run *runs = malloc(root->entry->end * sizeof *runs);
    if (!runs)
        return;
    size_t count = 0;
    FOR_EACH_COLLECTION (member, root) {
        const size_t room = lodge_larger(member->extent.size, member->capacity);
        if (block_holds(block, member))
            runs[count++] = (lodge_run){block_offset_of(block, member), columns_span(member, room)};
    }
    lodge_memory_guard(block->memory, runs, count, backend);
    free(runs);
}

void block_release(struct block *block, lodge_stream stream) {
    if (block->foreign.address) {
        if (may_guard(block, stream.backend))
            lodge_memory_guard(block->memory, NULL, 0, stream.backend);
        if (block->foreign.release)
            block->foreign.release(block->foreign.context);
    } else if (block->is_mapped) {
        host_pages_unmap(block->memory, stream.backend);
    } else {
        lodge_memory_release(block->memory, stream);
    }
    *block = (struct block){0};
}
