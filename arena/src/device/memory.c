/* Allocations and copies: the checks and the counting that every backend gets. */
#include "../checked/host_bytes.h"
#include "backend.h"

#include <string.h>

lodge_status lodge_memory_allocate(lodge_memory *memory, size_t bytes, bool read_only,
                                   lodge_stream stream) {
    *memory = (lodge_memory){0};
    LODGE_TRY(lodge_stream_check_ready(stream, "allocate"));
    if (bytes > LODGE_MAX_BYTES)
        return lodge_fail(LODGE_ERROR_LIMIT, "%zu bytes is past the limit of %zu", bytes,
                          LODGE_MAX_BYTES);

    lodge_backend *backend = stream.backend;
    lodge_memory fresh = {.bytes = bytes ? bytes : 1, .read_only = read_only};
    LODGE_TRY(BACKEND_CALL(backend, allocate, &fresh, stream.handle));
    if (!fresh.address)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "%s: no memory for %zu bytes",
                          backend->definition.name, bytes);
    if (!fresh.read_address)
        fresh.read_address = fresh.address;
    if ((uintptr_t)fresh.address % LODGE_BLOCK_ALIGNMENT != 0) {
        BACKEND_CALL(backend, release, fresh, stream.handle);
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the allocator must align to %d bytes",
                          backend->definition.name, LODGE_BLOCK_ALIGNMENT);
    }
    atomic_fetch_add_explicit(&backend->allocations, 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&backend->bytes_in_use, fresh.bytes, memory_order_relaxed);
    *memory = fresh;
    return lodge_ok();
}

void lodge_memory_release(lodge_memory memory, lodge_stream stream) {
    if (!memory.address)
        return;
    if (!backend_is_device(stream.backend))
        host_bytes_allow(memory.address, memory.bytes);
    atomic_fetch_sub_explicit(&stream.backend->bytes_in_use, memory.bytes, memory_order_relaxed);
    BACKEND_CALL(stream.backend, release, memory, stream.handle);
}

lodge_status lodge_memory_copy(void *to, const void *from, size_t bytes, lodge_stream stream) {
    if (bytes == 0)
        return lodge_ok();
    if (backend_is_device(stream.backend))
        LODGE_TRY(BACKEND_CALL(stream.backend, copy, to, from, bytes, stream.handle));
    else
        memmove(to, from, bytes);
    backend_count_copy(stream.backend, bytes);
    return lodge_ok();
}

lodge_status lodge_memory_fill(void *to, unsigned char value, size_t bytes, lodge_stream stream) {
    if (bytes == 0)
        return lodge_ok();
    if (backend_is_device(stream.backend))
        return BACKEND_CALL(stream.backend, fill, to, value, bytes, stream.handle);
    memset(to, value, bytes);
    return lodge_ok();
}

lodge_status lodge_memory_patch(const lodge_patch *patch, lodge_stream stream) {
    LODGE_TRY(lodge_stream_check_ready(stream, "patch"));
    if (backend_operations(stream.backend)->patch) {
        LODGE_TRY(BACKEND_CALL(stream.backend, patch, patch, stream.handle));
        size_t bytes = 0;
        for (size_t index = 0; index < patch->run_count; ++index)
            bytes += patch->runs[index].bytes;
        backend_count_copy(stream.backend, bytes);
        return lodge_ok();
    }
    for (size_t index = 0; index < patch->run_count; ++index) {
        const lodge_run run = patch->runs[index];
        LODGE_TRY(lodge_memory_copy((char *)patch->device + run.offset,
                                    (const char *)patch->host + run.offset, run.bytes, stream));
    }
    return lodge_ok();
}
