/* All that the GPU backend asks of a vendor. Each of the folders cuda/ and hip/ defines
 * these functions, each as little more than one call of that vendor's own. The policy is all up
 * here.
 *
 * Unless a function says otherwise, it is called between `gpu_enter` and `gpu_leave`. */
#ifndef LODGE_ARENA_SRC_GPU_VENDOR_H
#define LODGE_ARENA_SRC_GPU_VENDOR_H

#include <lodge/arena/device.h>

LODGE_BEGIN_C

/* The vendor's own error code, where 0 is success. */
typedef int vendor_error;

/* Where vendors differ in ways that the policy must know. */
typedef struct vendor_traits {
    bool can_protect;         /* it has `vendor_map_protected` */
    bool reuses_stream_ids;   /* two streams may have the same `vendor_stream_id` */
    bool reset_ends_pools;    /* and not only their memory */
    bool reset_may_keep_pins; /* `vendor_unpin` is then called after one too, outside a visit */
} vendor_traits;

/* ---- These need no context ---- */

extern const vendor_traits vendor;
extern const char vendor_name[];
extern const vendor_error vendor_out_of_memory;
const char *vendor_error_text(vendor_error error);

/* Starts the driver, if it has not started. Nothing below may be called unless this succeeded. */
vendor_error vendor_count_devices(int *count);
vendor_error vendor_identify(lodge_identity *identity, int ordinal);
bool vendor_has_pools(int ordinal);

/* A context is the home of a GPU's memory, streams and kernels. Null is none. */
vendor_error vendor_current_context(void **context);
vendor_error vendor_set_current_context(void *context);
/* The current context if it is alive and on that GPU, or else the GPU's primary one. */
vendor_error vendor_choose_context(void **context, int ordinal);
/* No two contexts have the same id, though they may have the same address. 0 means it has ended. */
vendor_error vendor_context_id(uint64_t *id, void *context);

/* See `stream_for_any_thread` in device.h. */
void *vendor_stream_for_any_thread(void *stream);

/* ---- Captures ---- */

/* Lets this thread allocate and wait while a graph is being captured, and gives the mode that it
 * had before. */
vendor_error vendor_relax_capture_mode(int *previous_mode);
void vendor_restore_capture_mode(int mode);

/* The id of the capture that `stream` is part of, 0 for none, or VENDOR_BARRED_BY_CAPTURE if any
 * work on it would ruin a capture. */
#define VENDOR_BARRED_BY_CAPTURE UINT64_MAX
vendor_error vendor_capture_id(uint64_t *id, void *stream);
bool vendor_can_join_capture(void *stream);

/* ---- Streams and events ---- */

vendor_error vendor_create_stream(void **stream);
vendor_error vendor_destroy_stream(void *stream);
/* Unlike a handle, an id is never used again, nor shared between threads, unless the
 * vendor's traits say so. */
vendor_error vendor_stream_id(uint64_t *id, void *stream);
vendor_error vendor_wait_for_stream(void *stream);
vendor_error vendor_wait_for_device(void); /* it leaves captures valid */

vendor_error vendor_create_event(void **event);
vendor_error vendor_destroy_event(void *event);
vendor_error vendor_record_event(void *event, void *stream);
vendor_error vendor_query_event(void *event); /* succeeds only if the event is done */
vendor_error vendor_wait_for_event(void *event);
vendor_error vendor_order_after_event(void *event, void *stream);

/* ---- Memory ---- */

vendor_error vendor_copy(void *to, const void *from, size_t bytes, void *stream);
vendor_error vendor_fill(void *to, unsigned char value, size_t bytes, void *stream);

/* Freeing and unpinning may wait for the whole device. */
vendor_error vendor_allocate(void **address, size_t bytes);
vendor_error vendor_free(void *address);
vendor_error vendor_pin(void *host, size_t bytes);
vendor_error vendor_unpin(void *host);
/* Where this GPU's kernels can read `host`, or null if they cannot. */
const void *vendor_address_for_kernels(const void *host);

/* One allocation at two addresses, of which the second is read-only. */
vendor_error vendor_map_protected(lodge_memory *memory, int ordinal);
void vendor_unmap_protected(lodge_memory memory, int ordinal);

/* A pool keeps what is freed until it is trimmed. */
vendor_error vendor_create_pool(void **pool, int ordinal);
vendor_error vendor_destroy_pool(void *pool);
vendor_error vendor_trim_pool(void *pool);
vendor_error vendor_allocate_from_pool(void **address, size_t bytes, void *pool, void *stream);
vendor_error vendor_free_to_pool(void *address, void *stream);

vendor_error vendor_export(lodge_ticket *ticket, void *address);
/* The size is needed only where there is a memory checker. */
vendor_error vendor_import(lodge_memory *memory, const lodge_ticket *ticket);
vendor_error vendor_drop_import(void *address);

/* Launches the kernel of gather.cuh. */
struct gather_job;
vendor_error vendor_gather(const struct gather_job *job, void *stream);

/* ---- The vendor's memory checker ---- */

/* A watch has the checker report any touch of an allocation outside the runs that were allowed. It
 * is null if no checker is attached. Once it ends, the allocation may only be freed. */
typedef struct vendor_watch vendor_watch;
vendor_watch *vendor_watch_start(lodge_memory memory);
void vendor_watch_forbid_from(vendor_watch *watch, size_t offset);
void vendor_watch_allow(vendor_watch *watch, lodge_run run);
/* Null is ignored. If the allocation is lost, the checker is not told, and no visit is needed. */
void vendor_watch_end(vendor_watch *watch, bool is_lost);

/* Tells the checker that these runs hold values, though it did not see them written. */
void vendor_mark_written(const void *address, const lodge_run *runs, size_t run_count);

LODGE_END_C

#endif
