#include "events.h"

#include <stdlib.h>

enum {
    MOST_SPARE_EVENTS = 64
};

static void destroy_event(gpu_device *device, gpu_event *event) {
    gpu_visit visit;
    if (event->handle && gpu_enter_epoch(&visit, &device->context, event->epoch)) {
        (void)vendor_destroy_event(event->handle);
        gpu_leave_quietly(&visit);
    }
    free(event);
}

static gpu_event *take_spare(gpu_device *device) {
    pthread_mutex_lock(&device->lock);
    gpu_event *spare = device->spare_events;
    if (spare) {
        device->spare_events = spare->next;
        --device->spare_event_count;
    }
    pthread_mutex_unlock(&device->lock);
    return spare;
}

vendor_error gpu_event_record(gpu_event **event, gpu_device *device, const gpu_visit *visit,
                              void *stream) {
    gpu_event *fresh = take_spare(device);
    if (!fresh && !(fresh = calloc(1, sizeof *fresh)))
        return vendor_out_of_memory;
    *fresh = (gpu_event){.handle = fresh->epoch == visit->epoch ? fresh->handle : NULL,
                         .epoch = visit->epoch,
                         .capture = visit->capture};
    vendor_error error = fresh->handle ? 0 : vendor_create_event(&fresh->handle);
    if (!error)
        error = vendor_record_event(fresh->handle, stream);
    if (error)
        destroy_event(device, fresh);
    else
        *event = fresh;
    return error;
}

static bool is_from_before_a_reset(gpu_device *device, const gpu_event *event) {
    return event->epoch != gpu_epoch(&device->context);
}

bool gpu_event_is_done(gpu_device *device, const gpu_event *event) {
    gpu_visit visit;
    if (event->capture || !gpu_enter_epoch(&visit, &device->context, event->epoch))
        return is_from_before_a_reset(device, event);
    const bool is_done = !vendor_query_event(event->handle);
    gpu_leave_quietly(&visit);
    return is_done;
}

lodge_status gpu_event_wait(gpu_device *device, const gpu_event *event) {
    if (is_from_before_a_reset(device, event))
        return lodge_ok();
    if (event->capture)
        return gpu_refuse_in_capture("wait for an event recorded");
    gpu_visit visit;
    LODGE_TRY(gpu_enter(&visit, &device->context, "finish a copy"));
    return gpu_leave(&visit, vendor_wait_for_event(event->handle));
}

/* Within a capture this is an edge of the graph, and an idle stream joins the capture by it. No
 * edge can lead into a capture from outside. */
lodge_status gpu_event_order_before(gpu_device *device, const gpu_event *event, void *stream) {
    if (is_from_before_a_reset(device, event))
        return lodge_ok();
    gpu_visit visit;
    LODGE_TRY(
        gpu_enter_stream(&visit, &device->context, stream, GPU_CAPTURABLE, "order two streams"));
    if (visit.capture == event->capture || (!visit.capture && vendor_can_join_capture(stream)))
        return gpu_leave(&visit, vendor_order_after_event(event->handle, stream));
    gpu_leave_quietly(&visit);
    return gpu_refuse_in_capture(visit.action);
}

void gpu_event_release(gpu_device *device, gpu_event *event) {
    if (!event)
        return;
    pthread_mutex_lock(&device->lock);
    const bool is_kept = device->spare_event_count < MOST_SPARE_EVENTS;
    if (is_kept) {
        event->next = device->spare_events;
        device->spare_events = event;
        ++device->spare_event_count;
    }
    pthread_mutex_unlock(&device->lock);
    if (!is_kept)
        destroy_event(device, event);
}

void gpu_events_close(gpu_device *device) {
    for (gpu_event *spare; (spare = take_spare(device));)
        destroy_event(device, spare);
}
