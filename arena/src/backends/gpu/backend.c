/* The GPU backend, for any vendor: its tables of operations, and opening and closing it. */
#include "backend.h"

#include "../../device/backend.h"
#include "events.h"
#include "memory.h"

#include <stdlib.h>

static gpu_context *context_of(void *device) { return &((gpu_device *)device)->context; }

static lodge_status fill(void *device, void *to, unsigned char value, size_t bytes, void *stream) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, context_of(device), stream, GPU_CAPTURABLE, "fill"));
    return gpu_leave(&visit, vendor_fill(to, value, bytes, stream));
}

static lodge_status launch(void *device, const lodge_kernel *kernel, void *stream) {
    if (!kernel->on_gpu)
        return backend_has_no_kernel(vendor_name);
    gpu_visit visit;
    LODGE_TRY(
        gpu_enter_stream(&visit, context_of(device), stream, GPU_CAPTURABLE, "launch a kernel"));
    return gpu_leave(&visit, kernel->on_gpu(kernel->arguments, stream));
}

static lodge_status create_stream(void *device, void **stream) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, context_of(device), "create a stream"));
    return gpu_leave(&visit, vendor_create_stream(stream));
}

static void destroy_stream(void *device, void *stream) {
    gpu_visit visit;
    if (gpu_enter(&visit, context_of(device), "destroy a stream").code == LODGE_OK)
        (void)gpu_leave(&visit, vendor_destroy_stream(stream));
}

static lodge_status wait_for_stream(void *device, void *stream) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter_stream(&visit, context_of(device), stream, GPU_NOT_CAPTURABLE,
                               "finish the stream's work"));
    return gpu_leave(&visit, vendor_wait_for_stream(stream));
}

static lodge_status wait_for_device(void *device) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, context_of(device), "finish the GPU's work"));
    return gpu_leave(&visit, vendor_wait_for_device());
}

static bool is_capturing(void *device, void *stream) {
    gpu_visit visit;
    const lodge_code code =
        gpu_enter_stream(&visit, context_of(device), stream, GPU_NOT_CAPTURABLE, "use it").code;
    if (code == LODGE_OK)
        gpu_leave_quietly(&visit);
    return code == LODGE_ERROR_CAPTURE;
}

static void *stream_for_any_thread(void *device, void *stream) {
    (void)device;
    return vendor_stream_for_any_thread(stream);
}

static uint64_t count_resets(void *device) { return gpu_epoch(context_of(device)); }

static lodge_status record_event(void *device, void **event, void *stream) {
    gpu_visit visit;
    LODGE_TRY(
        gpu_enter_stream(&visit, context_of(device), stream, GPU_CAPTURABLE, "record an event"));
    gpu_event *recorded = NULL;
    const vendor_error error = gpu_event_record(&recorded, device, &visit, stream);
    *event = recorded;
    return gpu_leave(&visit, error);
}

static lodge_status wait_for_event(void *device, void *event) {
    return gpu_event_wait(device, event);
}

static lodge_status order_after_event(void *device, void *event, void *stream) {
    return gpu_event_order_before(device, event, stream);
}

static bool event_is_done(void *device, void *event) { return gpu_event_is_done(device, event); }
static void release_event(void *device, void *event) { gpu_event_release(device, event); }

static lodge_status identify(void *device, lodge_identity *identity) {
    return gpu_status(vendor_identify(identity, context_of(device)->ordinal), "name the GPU");
}

static lodge_status export_memory(void *device, lodge_ticket *ticket, void *address) {
    if (((gpu_device *)device)->options.mirrors != LODGE_SHAREABLE_MIRRORS)
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "to share a mirror, open its GPU with LODGE_SHAREABLE_MIRRORS");
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, context_of(device), "share a mirror"));
    return gpu_leave(&visit, vendor_export(ticket, address));
}

static lodge_status import_memory(void *device, void **address, const lodge_ticket *ticket) {
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, context_of(device), "open a shared mirror"));
    lodge_memory imported = {0};
    const vendor_error error = vendor_import(&imported, ticket);
    if (!error) {
        *address = imported.address;
        /* A memory checker does not see what the exporter wrote, and would report every read. */
        vendor_mark_written(imported.address, &(lodge_run){0, imported.bytes}, 1);
    }
    return gpu_leave(&visit, error);
}

static void note_written(void *device, const void *address, size_t bytes) {
    gpu_visit visit;
    if (gpu_enter(&visit, context_of(device), "tell a memory checker").code != LODGE_OK)
        return;
    vendor_mark_written(address, &(lodge_run){0, bytes}, 1);
    gpu_leave_quietly(&visit);
}

static void drop_import(void *device, void *address) {
    gpu_visit visit;
    if (gpu_enter_epoch(&visit, context_of(device), count_resets(device)))
        (void)gpu_leave(&visit, vendor_drop_import(address));
}

static void close_device(void *context) {
    gpu_device *device = context;
    if (atomic_fetch_sub(&device->users, 1) > 1)
        return;
    gpu_memory_close(device);
    gpu_events_close(device);
    pthread_mutex_destroy(&device->lock);
    pthread_mutex_destroy(&device->context.lock);
    free(device);
}

static const lodge_backend_operations device_operations = {
    .allocate = gpu_allocate,
    .release = gpu_release,
    .copy = gpu_copy,
    .fill = fill,
    .create_stream = create_stream,
    .destroy_stream = destroy_stream,
    .wait_for_stream = wait_for_stream,
    .record_event = record_event,
    .wait_for_event = wait_for_event,
    .order_after_event = order_after_event,
    .event_is_done = event_is_done,
    .release_event = release_event,
    .patch = gpu_patch,
    .is_capturing = is_capturing,
    .guard = gpu_guard,
    .trim = gpu_trim,
    .close = close_device,
};

static const lodge_backend_extensions device_extensions = {
    .size = sizeof device_extensions,
    .launch = launch,
    .identify = identify,
    .wait_for_device = wait_for_device,
    .export_memory = export_memory,
    .import_memory = import_memory,
    .drop_import = drop_import,
    .forbid_from = gpu_forbid_from,
    .allow = gpu_allow,
    .count_resets = count_resets,
    .stream_for_any_thread = stream_for_any_thread,
};

static const lodge_backend_operations pinned_operations = {
    .allocate = gpu_allocate_pinned, .release = gpu_release_pinned, .close = close_device};

static lodge_status check_ordinal(int ordinal) {
    int count = 0;
    const vendor_error error = vendor_count_devices(&count);
    if (error)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no usable GPU: %s", vendor_error_text(error));
    if (ordinal < 0 || ordinal >= count)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no GPU %d: there are %d", ordinal, count);
    return lodge_ok();
}

static lodge_status open_user(lodge_backend **backend, gpu_device *device,
                              lodge_backend_definition definition) {
    definition.context = device;
    LODGE_TRY(lodge_backend_open(backend, definition));
    atomic_fetch_add(&device->users, 1);
    return lodge_ok();
}

int lodge_gpu_device_count(void) {
    int count = 0;
    return vendor_count_devices(&count) ? 0 : count;
}

lodge_status lodge_gpu_open(lodge_backend **device, int ordinal, const lodge_gpu_options *options) {
    *device = NULL;
    if (options && !options->allocator.allocate != !options->allocator.release)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a %s allocator needs allocate and release",
                          vendor_name);
    LODGE_TRY(check_ordinal(ordinal));
    if (options && options->mirrors == LODGE_PROTECTED_MIRRORS && !vendor.can_protect)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "%s cannot protect mirrors", vendor_name);
    gpu_device *gpu = malloc(sizeof *gpu);
    if (!gpu)
        return lodge_out_of_host_memory(vendor_name);
    *gpu = (gpu_device){.context.ordinal = ordinal, .users = 1};
    if (options)
        gpu->options = *options;
    pthread_mutex_init(&gpu->lock, NULL);
    pthread_mutex_init(&gpu->context.lock, NULL);

    lodge_backend *pinned;
    lodge_status status = open_user(&pinned, gpu,
                                    (lodge_backend_definition){.name = "pinned",
                                                               .operations = &pinned_operations,
                                                               .kind = LODGE_PINNED_MEMORY});
    if (status.code == LODGE_OK)
        status = open_user(device, gpu,
                           (lodge_backend_definition){.name = vendor_name,
                                                      .operations = &device_operations,
                                                      .kind = LODGE_DEVICE_MEMORY,
                                                      .pinned = pinned});
    if (status.code == LODGE_OK) {
        (*device)->extensions = device_extensions;
        (*device)->upload = gpu_upload;
        (*device)->note_written = note_written;
    }
    lodge_backend_close(pinned);
    close_device(gpu);
    return status;
}

int gpu_backend_ordinal(const lodge_backend *backend) {
    return backend && backend_operations(backend) == &device_operations
               ? context_of(backend->definition.context)->ordinal
               : -1;
}

lodge_status lodge_gpu_use_pool(lodge_backend *device) {
    const int ordinal = gpu_backend_ordinal(device);
    if (ordinal < 0)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "only a GPU has memory pools");
    if (!vendor_has_pools(ordinal))
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "GPU %d has no memory pools", ordinal);
    ((gpu_device *)device->definition.context)->uses_pool = true;
    return lodge_ok();
}
