/* Checks a fill, turns it into jobs, and runs them where the stream says. */
#include "jobs.h"

#include <lodge/arena/device.h>
#include <lodge/fill/fill.h>

static const lodge_member *owner_of(lodge_fill_target_ target) {
    return target.tags & LODGE_VALUE ? (const lodge_member *)target.extent : NULL;
}

static const char *name_of(lodge_fill_target_ target) {
    return owner_of(target) ? owner_of(target)->entry->path : "view";
}

static bool is_on_device(lodge_stream stream) {
    return lodge_backend_describe(stream.backend)->kind == LODGE_DEVICE_MEMORY;
}

static lodge_status refuse(lodge_fill_target_ target, const char *cause) {
    return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot fill: %s", name_of(target), cause);
}

static lodge_status locate(region *to, lodge_fill_target_ target, lodge_stream stream) {
    const lodge_member *owner = owner_of(target);
    if (!target.extent)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot fill: the owner is empty or freed");
    if (owner)
        LODGE_TRY(lodge_member_check(owner, target.tags, "fill"));
    if (!stream.backend)
        return refuse(target, "the stream has no backend");
    if (is_on_device(stream) != ((target.tags & LODGE_DEVICE) != 0))
        return refuse(target, is_on_device(stream) ? "host memory needs a host stream"
                                                   : "device memory needs a device's stream");
    if (owner && is_on_device(stream) &&
        lodge_store_describe(owner).stream.backend != stream.backend)
        return refuse(target, "the stream is on another device");

    lodge_column_extent column = {*target.extent, 0, 1};
    if (owner)
        column = (lodge_column_extent){owner->extent, owner->stride, owner->entry->planes};
    else if (target.is_matrix_view)
        column = *(const lodge_column_extent *)target.extent;
    *to = (region){column.extent.data, column.extent.size, target.item_size, column.planes,
                   column.stride * target.item_size};
    return lodge_ok();
}

/* The host and the simulated device do a whole job in one thread. */
static lodge_status launch(lodge_stream stream, void (*on_host)(const void *job, size_t thread),
                           int (*on_gpu)(const void *job, void *stream), const void *job,
                           size_t job_size) {
    const lodge_kernel kernel = {on_host, 1, on_gpu, job, job_size};
    return lodge_blame("cannot fill", lodge_launch(stream, &kernel));
}

/* ---- One value ---- */

static void write_value(const void *untyped, size_t thread) {
    (void)thread;
    const value_job *job = untyped;
    const region to = job->to;
    /* Whole items lie end to end, so as many as a piece holds are written at once. */
    const size_t batch = job->bytes == to.item_size ? PIECE_BYTES / to.item_size : 1;
    for (size_t plane = 0; plane < to.planes; ++plane) {
        char *items = to.data + plane * to.plane_bytes;
        for (size_t index = 0; index < to.count; index += batch)
            memcpy(items + index * to.item_size, job->piece,
                   lodge_smaller(batch, to.count - index) * job->bytes);
    }
}

static lodge_status fill_with(region to, lodge_stream stream, const unsigned char *value) {
    if (to.planes == 1 && memcmp(value, value + 1, to.item_size - 1) == 0)
        return lodge_memory_fill(to.data, value[0], to.count * to.item_size, stream);

    for (size_t offset = 0; offset < to.item_size; offset += PIECE_BYTES) {
        const size_t left = to.item_size - offset;
        value_job job = {.bytes = lodge_smaller(left, PIECE_BYTES), .to = to};
        job.to.data += offset;
        for (size_t copy = 0; copy < PIECE_BYTES / job.bytes && copy < to.count; ++copy)
            memcpy(job.piece + copy * job.bytes, value + offset, job.bytes);
        LODGE_TRY(launch(stream, write_value, launch_value_job, &job, sizeof job));
    }
    return lodge_ok();
}

lodge_status lodge_fill_value_(lodge_fill_target_ target, lodge_stream stream, const void *value) {
    region to = {0};
    LODGE_TRY(locate(&to, target, stream));
    return to.count ? lodge_blame(name_of(target), fill_with(to, stream, value)) : lodge_ok();
}

lodge_status lodge_fill_broadcast_(lodge_fill_target_ target, lodge_stream stream,
                                   size_t component_size, const void *scalar) {
    unsigned char item[4 * sizeof(uint64_t)] = {0};
    for (size_t offset = 0; offset < sizeof item; offset += component_size)
        memcpy(item + offset, scalar, component_size);
    return lodge_fill_value_(target, stream, item);
}

/* ---- Sequences ---- */

static void write_sequence(const void *untyped, size_t thread) {
    (void)thread;
    const sequence_job job = *(const sequence_job *)untyped; /* a copy that no store can alias */
    for (size_t position = 0; position < job.to.count; ++position)
        write_sequence_item(&job, position);
}

/* An integer needs no sign: only its own low bytes are ever stored. */
static wide_number widen(const void *component, size_t size, bool is_real) {
    wide_number wide = {0};
    float narrow;
    if (is_real && size == sizeof narrow)
        wide.real = *(float *)memcpy(&narrow, component, size);
    else
        memcpy(&wide, component, size);
    return wide;
}

static lodge_status check_stripes(lodge_stripes stripes) {
    if (!stripes.warp_width || !stripes.items_per_thread || !stripes.threads_per_block)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "cannot fill: the warp width, items per thread and threads per block "
                          "must each be at least 1");
    if (stripes.threads_per_block % stripes.warp_width != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "cannot fill: a warp width of %u does not divide %u threads per block",
                          stripes.warp_width, stripes.threads_per_block);
    return lodge_ok();
}

static lodge_status check_ids(const void *first, size_t width, size_t count) {
    const uint64_t null = width == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
    uint64_t index = 0;
    memcpy(&index, first, width);
    if (count <= null - index)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_LIMIT, "cannot fill: %zu ids from %llu do not fit in %zu bits",
                      count, (unsigned long long)index, 8 * width);
}

lodge_status lodge_fill_numbers_(lodge_fill_target_ target, lodge_stream stream, lodge_kind kind,
                                 size_t component_size, const void *first, const void *step,
                                 const lodge_stripes *stripes) {
    const lodge_stripes shape = stripes ? *stripes : (lodge_stripes){1, 1, 1};
    const bool is_real = kind == LODGE_KIND_FLOAT;
    sequence_job job = {.component_size = component_size,
                        .warp_width = shape.warp_width,
                        .items_per_thread = shape.items_per_thread,
                        .first = widen(first, component_size, is_real),
                        .step = widen(step, component_size, is_real),
                        .is_real = is_real};
    LODGE_TRY(locate(&job.to, target, stream));
    LODGE_TRY(lodge_blame(name_of(target), check_stripes(shape)));
    if (job.to.count == 0)
        return lodge_ok();
    if (kind == LODGE_KIND_ID)
        LODGE_TRY(lodge_blame(name_of(target), check_ids(first, component_size, job.to.count)));
    return lodge_blame(name_of(target),
                       launch(stream, write_sequence, launch_sequence_job, &job, sizeof job));
}
