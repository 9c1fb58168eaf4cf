/* Guard zones: the unused bytes after each collection or allocation, where a sanitizer reports any
 * touch. Host memory goes to ASan and valgrind, and a device's to its backend. */
#include "guard.h"

#include "../device/backend.h"
#include "host_bytes.h"

void lodge_memory_guard(lodge_memory memory, const lodge_run *runs, size_t run_count,
                        lodge_backend *backend) {
    if (!LODGE_CHECKED || !memory.address)
        return;
    if (!backend_is_device(backend)) {
        host_bytes_allow(memory.address, memory.bytes);
        for (size_t index = 0; index < run_count; ++index)
            host_bytes_forbid_gap(memory, runs[index]);
    } else if (backend_operations(backend)->guard) {
        BACKEND_CALL(backend, guard, memory, runs, run_count);
    }
}

void guard_forbid_from(lodge_memory chunk, size_t offset, const lodge_backend *backend) {
    if (!backend_is_device(backend))
        host_bytes_forbid((char *)chunk.address + offset, chunk.bytes - offset);
    else if (LODGE_CHECKED && backend->extensions.forbid_from)
        BACKEND_CALL_EXTENSION(backend, forbid_from, chunk, offset);
}

void guard_allow(lodge_memory chunk, lodge_run run, const lodge_backend *backend) {
    if (!backend_is_device(backend))
        host_bytes_allow((char *)chunk.address + run.offset, run.bytes);
    else if (LODGE_CHECKED && backend->extensions.allow)
        BACKEND_CALL_EXTENSION(backend, allow, chunk, run);
}
