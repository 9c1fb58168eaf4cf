/* The calls of device.h: each uses a backend's extension, or says what it means to have none. */
#include "backend.h"

#include <stdio.h>

static lodge_status check_backend(const lodge_backend *backend, const char *action) {
    return backend ? lodge_ok()
                   : lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: there is no backend", action);
}

static lodge_status cannot(const lodge_backend *backend, const char *action) {
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "%s cannot %s", backend->definition.name, action);
}

lodge_status lodge_launch(lodge_stream stream, const lodge_kernel *kernel) {
    const lodge_backend *backend = stream.backend;
    LODGE_TRY(check_backend(backend, "launch a kernel"));
    if (backend->extensions.launch)
        return BACKEND_CALL_EXTENSION(backend, launch, kernel, stream.handle);
    if (backend_is_device(backend) || !kernel->on_host)
        return backend_has_no_kernel(backend->definition.name);
    for (size_t thread = 0; thread < kernel->thread_count; ++thread)
        kernel->on_host(kernel->arguments, thread);
    return lodge_ok();
}

lodge_status lodge_backend_identify(lodge_identity *identity, const lodge_backend *backend) {
    LODGE_TRY(check_backend(backend, "identify a device"));
    *identity = (lodge_identity){.can_share = backend->extensions.export_memory != NULL};
    (void)snprintf(identity->name, sizeof identity->name, "%s", backend->definition.name);
    return backend->extensions.identify ? BACKEND_CALL_EXTENSION(backend, identify, identity)
                                        : lodge_ok();
}

lodge_status lodge_backend_wait(lodge_backend *backend) {
    LODGE_TRY(check_backend(backend, "wait"));
    if (backend->extensions.wait_for_device)
        return backend->extensions.wait_for_device(backend->definition.context);
    return backend_is_device(backend) ? cannot(backend, "wait for all of its streams") : lodge_ok();
}

static lodge_status check_sharing(const lodge_backend *device) {
    LODGE_TRY(check_backend(device, "share memory"));
    return device->extensions.export_memory ? lodge_ok()
                                            : cannot(device, "share memory between processes");
}

lodge_status lodge_memory_export(lodge_ticket *ticket, void *address, lodge_backend *device) {
    LODGE_TRY(check_sharing(device));
    return BACKEND_CALL_EXTENSION(device, export_memory, ticket, address);
}

lodge_status lodge_memory_import(void **address, const lodge_ticket *ticket,
                                 lodge_backend *device) {
    LODGE_TRY(check_sharing(device));
    return BACKEND_CALL_EXTENSION(device, import_memory, address, ticket);
}

void lodge_memory_drop_import(void *address, lodge_backend *device) {
    if (check_sharing(device).code == LODGE_OK)
        BACKEND_CALL_EXTENSION(device, drop_import, address);
}
