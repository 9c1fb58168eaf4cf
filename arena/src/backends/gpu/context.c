#include "context.h"

lodge_status gpu_status(vendor_error error, const char *action) {
    if (!error)
        return lodge_ok();
    return lodge_fail(error == vendor_out_of_memory ? LODGE_ERROR_OUT_OF_MEMORY
                                                    : LODGE_ERROR_DEVICE,
                      "%s could not %s: %s", vendor_name, action, vendor_error_text(error));
}

lodge_status gpu_refuse_in_capture(const char *action) {
    return lodge_fail(LODGE_ERROR_CAPTURE, "cannot %s while the stream is captured in a graph",
                      action);
}

/* A context that cannot be asked, as after a kernel's fault, has not ended. */
static bool has_ended(const gpu_context *context) {
    void *handle = context->handle;
    uint64_t id;
    return handle && !vendor_context_id(&id, handle) && id != context->id;
}

uint64_t gpu_epoch(gpu_context *context) {
    if (has_ended(context)) {
        pthread_mutex_lock(&context->lock);
        if (has_ended(context)) {
            ++context->epoch;
            context->handle = NULL;
        }
        pthread_mutex_unlock(&context->lock);
    }
    return context->epoch;
}

static vendor_error bind_to_context(gpu_context *context) {
    pthread_mutex_lock(&context->lock);
    void *handle = context->handle;
    uint64_t id = context->id;
    vendor_error error = handle ? 0 : vendor_choose_context(&handle, context->ordinal);
    if (!error && !context->handle)
        error = vendor_context_id(&id, handle);
    if (!error) {
        context->id = id; /* first, so that no thread sees the new handle with the old id */
        context->handle = handle;
    }
    pthread_mutex_unlock(&context->lock);
    return error;
}

static void restore_context(const gpu_visit *visit) {
    if (visit->has_switched_context)
        (void)vendor_set_current_context(visit->callers_context);
}

static vendor_error begin_visit(gpu_visit *visit, void *handle) {
    vendor_error error = vendor_current_context(&visit->callers_context);
    visit->has_switched_context = visit->callers_context != handle;
    if (!error && visit->has_switched_context)
        error = vendor_set_current_context(handle);
    if (error)
        return error;
    error = vendor_relax_capture_mode(&visit->callers_capture_mode);
    if (error)
        restore_context(visit);
    return error;
}

lodge_status gpu_enter(gpu_visit *visit, gpu_context *context, const char *action) {
    *visit = (gpu_visit){.action = action, .epoch = gpu_epoch(context)};
    vendor_error error = context->handle ? 0 : bind_to_context(context);
    if (!error)
        error = begin_visit(visit, context->handle);
    if (!error)
        return lodge_ok();
    return lodge_fail(gpu_status(error, action).code, "%s could not start GPU %d to %s: %s",
                      vendor_name, context->ordinal, action, vendor_error_text(error));
}

lodge_status gpu_enter_stream(gpu_visit *visit, gpu_context *context, void *stream,
                              gpu_capture_rule rule, const char *action) {
    LODGE_TRY(gpu_enter(visit, context, action));
    const vendor_error error = vendor_capture_id(&visit->capture, stream);
    if (error)
        return gpu_leave(visit, error);
    if (visit->capture == VENDOR_BARRED_BY_CAPTURE ||
        (visit->capture && rule == GPU_NOT_CAPTURABLE)) {
        gpu_leave_quietly(visit);
        return gpu_refuse_in_capture(action);
    }
    return lodge_ok();
}

bool gpu_enter_epoch(gpu_visit *visit, gpu_context *context, uint64_t epoch) {
    *visit = (gpu_visit){.action = "tidy up", .epoch = epoch};
    return gpu_epoch(context) == epoch && context->handle && !begin_visit(visit, context->handle);
}

void gpu_leave_quietly(const gpu_visit *visit) {
    vendor_restore_capture_mode(visit->callers_capture_mode);
    restore_context(visit);
}

lodge_status gpu_leave(const gpu_visit *visit, vendor_error error) {
    gpu_leave_quietly(visit);
    return gpu_status(error, visit->action);
}
