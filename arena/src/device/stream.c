/* Waiting for streams and ordering them, and events. A host backend has done its work by the time
 * it returns, so for it these do nothing. */
#include "backend.h"

lodge_status lodge_stream_check_ready(lodge_stream stream, const char *action) {
    if (!stream.backend)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot %s: the stream has no backend", action);
    if (backend_operations(stream.backend)->is_capturing &&
        BACKEND_CALL(stream.backend, is_capturing, stream.handle))
        return lodge_fail(LODGE_ERROR_CAPTURE, "cannot %s while the stream is captured in a graph",
                          action);
    return lodge_ok();
}

lodge_status lodge_stream_wait(lodge_stream stream) {
    LODGE_TRY(lodge_stream_check_ready(stream, "wait"));
    if (!backend_is_device(stream.backend))
        return lodge_ok();
    return BACKEND_CALL(stream.backend, wait_for_stream, stream.handle);
}

lodge_status lodge_stream_order_after(lodge_stream stream, lodge_stream earlier) {
    if (stream.backend != earlier.backend)
        return lodge_stream_wait(earlier);
    if (stream.handle == earlier.handle)
        return lodge_ok();
    lodge_event event;
    LODGE_TRY(lodge_event_record(&event, earlier));
    const lodge_status status =
        event.backend ? BACKEND_CALL(stream.backend, order_after_event, event.handle, stream.handle)
                      : lodge_ok();
    lodge_event_release(event);
    return status;
}

lodge_status lodge_event_record(lodge_event *event, lodge_stream stream) {
    *event = (lodge_event){0};
    if (backend_is_device(stream.backend)) {
        LODGE_TRY(BACKEND_CALL(stream.backend, record_event, &event->handle, stream.handle));
        event->backend = lodge_backend_retain(stream.backend);
    }
    return lodge_ok();
}

bool lodge_event_is_done(lodge_event event) {
    return !event.backend || BACKEND_CALL(event.backend, event_is_done, event.handle);
}

lodge_status lodge_event_wait(lodge_event event) {
    return event.backend ? BACKEND_CALL(event.backend, wait_for_event, event.handle) : lodge_ok();
}

void lodge_event_release(lodge_event event) {
    if (!event.backend)
        return;
    BACKEND_CALL(event.backend, release_event, event.handle);
    lodge_backend_close(event.backend);
}
