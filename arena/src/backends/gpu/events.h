/* A GPU's events. Making one costs as much as recording it, so a few are kept for reuse. */
#ifndef LODGE_ARENA_SRC_GPU_EVENTS_H
#define LODGE_ARENA_SRC_GPU_EVENTS_H

#include "device.h"

/* Records a new event during a visit to `stream`. */
vendor_error gpu_event_record(gpu_event **event, gpu_device *device, const gpu_visit *visit,
                              void *stream);

/* These make their own visits. An event from before a reset is done, since its work has ended. One
 * that cannot be asked is not. */
bool gpu_event_is_done(gpu_device *device, const gpu_event *event);
lodge_status gpu_event_wait(gpu_device *device, const gpu_event *event);
lodge_status gpu_event_order_before(gpu_device *device, const gpu_event *event, void *stream);
void gpu_event_release(gpu_device *device, gpu_event *event); /* null is ignored */
void gpu_events_close(gpu_device *device);

#endif
