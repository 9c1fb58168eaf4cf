/* Writes an image to a file or to memory, chunk by chunk. Only items are read from the block: its
 * gaps may be poisoned, and the image has zeros in their place. */
#include "internal.h"

#include <lodge/arena/parallel.h>

#include <stdlib.h>
#include <string.h>

struct writer {
    image_plan plan;
    const lodge_image_options *options;
    char *memory; /* the target, unless it is `file` */
    int file;
    char *buffers[LODGE_MAX_THREADS]; /* for a file: a chunk for each worker that has needed one */
};

/* The last member that starts at or before `offset`. */
static size_t member_at(const image_plan *plan, size_t offset) {
    size_t low = 0, high = plan->member_count;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(plan->offsets[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}

/* The payload from `offset` to the end of a plane, or of a gap, where `items` is null. */
struct stretch {
    const char *items;
    size_t bytes;
};

static struct stretch stretch_at(const image_plan *plan, size_t offset) {
    const size_t number = member_at(plan, offset), within = offset - plan->offsets[number];
    const lodge_member *member = &plan->members[number];
    const lodge_entry *entry = member->entry;
    const size_t size = member->extent.size, used = size * entry->item_size,
                 pitch = lodge_entry_stride(entry, size) * entry->item_size;
    if (within >= pitch * entry->planes)
        return (struct stretch){NULL, lodge_entry_footprint(entry, size) - within};
    const size_t plane = within / pitch, in_plane = within % pitch;
    if (in_plane >= used)
        return (struct stretch){NULL, pitch - in_plane};
    const char *items = member->extent.data;
    return (struct stretch){items + plane * member->stride * entry->item_size + in_plane,
                            used - in_plane};
}

static char *gather(char *target, const image_plan *plan, lodge_run chunk) {
    for (size_t done = 0; done < chunk.bytes;) {
        const struct stretch stretch = stretch_at(plan, chunk.offset + done);
        const size_t bytes = lodge_smaller(stretch.bytes, chunk.bytes - done);
        if (stretch.items)
            memcpy(target + done, stretch.items, bytes);
        else
            memset(target + done, 0, bytes);
        done += bytes;
    }
    return target;
}

/* Where the chunk lies in one piece, or null for lack of memory. */
static const char *assemble(struct writer *writer, lodge_run chunk, unsigned worker) {
    const image_plan *plan = &writer->plan;
    if (writer->memory)
        return gather(writer->memory + plan->header->payload_offset + chunk.offset, plan, chunk);
    const struct stretch stretch = stretch_at(plan, chunk.offset);
    if (stretch.items && stretch.bytes >= chunk.bytes)
        return stretch.items;
    if (!writer->buffers[worker])
        writer->buffers[worker] = malloc(lodge_smaller(CHUNK_BYTES, plan->header->payload_bytes));
    return writer->buffers[worker] ? gather(writer->buffers[worker], plan, chunk) : NULL;
}

static lodge_status write_chunk(void *context, lodge_run chunk, unsigned worker) {
    struct writer *writer = context;
    image_header *header = writer->plan.header;
    const char *bytes = assemble(writer, chunk, worker);
    if (!bytes)
        return lodge_out_of_host_memory("a chunk of it");
    uint64_t *checksums = (uint64_t *)((char *)header + checksums_offset(header));
    checksums[chunk.offset / CHUNK_BYTES] = checksum(bytes, chunk.bytes);
    return writer->memory
               ? lodge_ok()
               : write_at(writer->file, header->payload_offset + chunk.offset, bytes, chunk.bytes);
}

static lodge_status write_image(struct writer *writer) {
    image_header *header = writer->plan.header;
    LODGE_TRY(for_each_chunk(header->payload_bytes, writer->options, write_chunk, writer));
    header->directory_checksum = directory_checksum(header);
    header->header_checksum = header_checksum(header);
    if (!writer->memory)
        return write_at(writer->file, 0, header, header->payload_offset);
    memcpy(writer->memory, header, header->payload_offset);
    return lodge_ok();
}

static lodge_status fill_file(void *context, int file) {
    struct writer *writer = context;
    writer->file = file;
    const lodge_status status = write_image(writer);
    for (unsigned worker = 0; worker < LODGE_MAX_THREADS; ++worker)
        free(writer->buffers[worker]);
    return status;
}

static lodge_status prepare(struct writer *writer, lodge_member *sealed) {
    LODGE_TRY(plan_image(&writer->plan, sealed));
    return lodge_store_end_edits(sealed);
}

static size_t planned_bytes(const image_plan *plan) {
    return plan->header->payload_offset + plan->header->payload_bytes;
}

lodge_status lodge_image_save(const char *path, lodge_member *sealed,
                              const lodge_image_options *options) {
    if (!path || !path[0])
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot save: the path is empty");
    struct writer writer = {.options = options};
    lodge_status status = prepare(&writer, sealed);
    if (status.code == LODGE_OK)
        status = replace_file(path, fill_file, &writer);
    discard_plan(&writer.plan);
    return blame_file(path, status);
}

lodge_status lodge_image_measure(size_t *size, const lodge_member *sealed) {
    image_plan plan;
    const lodge_status status = plan_image(&plan, sealed);
    *size = status.code == LODGE_OK ? planned_bytes(&plan) : 0;
    discard_plan(&plan);
    return status;
}

lodge_status lodge_image_write(void *bytes, size_t capacity, lodge_member *sealed,
                               const lodge_image_options *options) {
    struct writer writer = {.options = options, .memory = bytes};
    lodge_status status = prepare(&writer, sealed);
    if (status.code == LODGE_OK)
        status = bytes && capacity >= planned_bytes(&writer.plan)
                     ? write_image(&writer)
                     : lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its image needs %zu bytes, not %zu",
                                  sealed->entry->path, planned_bytes(&writer.plan),
                                  bytes ? capacity : 0);
    discard_plan(&writer.plan);
    return status;
}
