/* The life of a backend object. */
#include "backend.h"

#include <stdlib.h>
#include <string.h>

static const char *first_missing_operation(const lodge_backend_definition *definition) {
    const lodge_backend_operations *operations = definition->operations;
    const struct {
        const char *name;
        bool is_present;
    } needs[] = {
        {"allocate", operations->allocate},
        {"release", operations->release},
        {"copy", operations->copy},
        {"fill", operations->fill},
        {"create_stream", operations->create_stream},
        {"destroy_stream", operations->destroy_stream},
        {"wait_for_stream", operations->wait_for_stream},
        {"record_event", operations->record_event},
        {"wait_for_event", operations->wait_for_event},
        {"order_after_event", operations->order_after_event},
        {"event_is_done", operations->event_is_done},
        {"release_event", operations->release_event},
    };
    const size_t count = definition->kind == LODGE_DEVICE_MEMORY ? sizeof needs / sizeof *needs : 2;
    for (size_t index = 0; index < count; ++index)
        if (!needs[index].is_present)
            return needs[index].name;
    return NULL;
}

lodge_status lodge_backend_open(lodge_backend **backend, lodge_backend_definition definition) {
    *backend = NULL;
    if (!definition.name || !definition.operations)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a backend needs a name and operations");
    const char *missing = first_missing_operation(&definition);
    if (missing)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: the backend has no %s operation",
                          definition.name, missing);

    lodge_backend *opened = calloc(1, sizeof *opened);
    if (!opened)
        return lodge_out_of_host_memory(definition.name);
    opened->definition = definition;
    atomic_init(&opened->references, 1);
    pthread_mutex_init(&opened->lock, NULL);
    lodge_backend_retain(definition.pinned);
    *backend = opened;
    return lodge_ok();
}

lodge_status lodge_backend_extend(lodge_backend *backend,
                                  const lodge_backend_extensions *extensions) {
    if (!backend || backend->is_built_in)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "only an opened backend can be extended");
    if (extensions->size == 0 || extensions->size % sizeof(void *) != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: set the extensions' size to sizeof(lodge_backend_extensions)",
                          backend->definition.name);
    lodge_backend_extensions known = {0};
    memcpy(&known, extensions, lodge_smaller(extensions->size, sizeof known));
    if (!known.export_memory != !known.import_memory || !known.import_memory != !known.drop_import)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "%s: sharing needs export_memory, import_memory and drop_import",
                          backend->definition.name);
    backend->extensions = known;
    return lodge_ok();
}

lodge_backend *lodge_backend_retain(lodge_backend *backend) {
    if (backend && !backend->is_built_in)
        atomic_fetch_add(&backend->references, 1);
    return backend;
}

static void release_witness_slabs(lodge_backend *backend) {
    while (backend->witness_slabs) {
        witness_slab *slab = backend->witness_slabs;
        backend->witness_slabs = slab->next;
        BACKEND_CALL(backend, release, slab->memory, NULL);
        free(slab);
    }
}

void lodge_backend_close(lodge_backend *backend) {
    if (!backend || backend->is_built_in || atomic_fetch_sub(&backend->references, 1) > 1)
        return;
    release_witness_slabs(backend);
    if (backend_operations(backend)->close)
        backend_operations(backend)->close(backend->definition.context);
    lodge_backend_close(backend->definition.pinned);
    pthread_mutex_destroy(&backend->lock);
    free(backend);
}

const lodge_backend_definition *lodge_backend_describe(const lodge_backend *backend) {
    return &backend->definition;
}

lodge_backend *lodge_pinned_backend(const lodge_backend *device) {
    return device->definition.pinned;
}

lodge_backend_statistics lodge_backend_measure(const lodge_backend *backend) {
    return (lodge_backend_statistics){.allocations = backend->allocations,
                                      .bytes_in_use = backend->bytes_in_use,
                                      .copies = backend->copies,
                                      .bytes_copied = backend->bytes_copied};
}

void lodge_backend_trim(lodge_backend *backend) {
    for (; backend; backend = backend->definition.pinned)
        if (backend_operations(backend)->trim)
            backend_operations(backend)->trim(backend->definition.context);
}
