#include "fake_gpu.h"

#include "../../arena/src/backends/gpu/gather.h"
#include "../../arena/src/backends/gpu/vendor.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* The header before every allocation, stream, event and pool. */
typedef struct object {
    _Alignas(256) unsigned long long context_id;
    unsigned long long id;
    size_t device_bytes;
    bool is_done;
} object;

static const size_t heap_bytes = (size_t)1 << 38;

fake_gpus fake;
static fake_context primaries[FAKE_GPU_COUNT], own_context;
static _Thread_local fake_context *current;
static _Thread_local bool thread_is_relaxed;
static _Atomic(void *) captured_stream;
static atomic_bool capture_is_blocking;
static atomic_ullong contexts_made, objects_made;
static char *heap;
static atomic_size_t heap_used;
static struct {
    char *start;
    size_t bytes;
} pinned[64];

static fake_context *activate(fake_context *context, int gpu) {
    if (!context->id)
        *context = (fake_context){gpu, ++contexts_made};
    return context;
}

bool fake_has_primary_context(int gpu) { return primaries[gpu].id != 0; }
fake_context *fake_use_primary_context(int gpu) { return current = activate(&primaries[gpu], gpu); }
fake_context *fake_use_new_context(int gpu) { return current = activate(&own_context, gpu); }
fake_context *fake_current_context(void) { return current; }
bool fake_is_relaxed(void) { return thread_is_relaxed; }
void fake_set_current_context(fake_context *context) { current = context; }
fake_context *fake_retain_primary_context(int gpu) { return activate(&primaries[gpu], gpu); }

bool fake_exchange_relaxation(bool is_relaxed) {
    const bool was_relaxed = thread_is_relaxed;
    thread_is_relaxed = is_relaxed;
    return was_relaxed;
}

fake_error fake_start(void) {
    if (!heap)
        heap = mmap(NULL, heap_bytes, PROT_READ | PROT_WRITE,
                    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return heap == MAP_FAILED ? FAKE_OUT_OF_MEMORY : FAKE_SUCCESS;
}

void fake_reset(int gpu) {
    primaries[gpu].id = 0;
    heap_used = fake.device_bytes = 0;
    fake.live_objects = 0;
    if (FAKE_IS_HIP)
        return;
    fake.pinned_bytes = 0;
    memset(pinned, 0, sizeof pinned);
}

void fake_capture(void *stream, bool is_blocking) {
    captured_stream = stream;
    capture_is_blocking = is_blocking;
}

static bool is_built_in_stream(const void *stream) {
    return (uintptr_t)stream <= (uintptr_t)FAKE_PER_THREAD_STREAM;
}

fake_error fake_use(const void *handle) {
    fake.misuses +=
        !current || !current->id ||
        (!is_built_in_stream(handle) && ((const object *)handle)[-1].context_id != current->id);
    return FAKE_SUCCESS;
}

/* Allocating, freeing and waiting. */
static void do_what_a_capture_bars(void) {
    if (captured_stream && !fake_is_relaxed())
        fake.has_spoiled_capture = true;
}

static bool is_barred(const void *stream) {
    return captured_stream && capture_is_blocking && (!stream || stream == FAKE_LEGACY_STREAM);
}

fake_error fake_queue_on(void *stream) {
    if (is_barred(stream))
        fake.has_spoiled_capture = true;
    return fake_use(stream);
}

static size_t span_of(size_t bytes) { return (bytes / sizeof(object) + 2) * sizeof(object); }

fake_error fake_make(void *handle, size_t bytes) {
    if (fake.capacity && fake.device_bytes + bytes > fake.capacity)
        return FAKE_OUT_OF_MEMORY;
    fake_use(NULL);
    object *fresh = (object *)(heap + atomic_fetch_add(&heap_used, span_of(bytes)));
    *fresh = (object){.context_id = current->id, .id = ++objects_made, .device_bytes = bytes};
    memcpy(handle, &(object *){fresh + 1}, sizeof(void *));
    fake.device_bytes += bytes;
    ++fake.live_objects;
    return FAKE_SUCCESS;
}

fake_error fake_destroy(void *handle) {
    fake_use(handle);
    object *doomed = (object *)handle - 1;
    fake.device_bytes -= doomed->device_bytes;
    doomed->context_id = 0;
    --fake.live_objects;
    return FAKE_SUCCESS;
}

fake_error fake_allocate(void *address, size_t bytes) {
    do_what_a_capture_bars();
    return fake_make(address, bytes);
}

fake_error fake_free(void *address) {
    do_what_a_capture_bars();
    ++fake.device_waits;
    return fake_destroy(address);
}

static size_t find_pinned(const char *address) {
    size_t index = 0;
    while (index < 63 && (uintptr_t)address - (uintptr_t)pinned[index].start >= pinned[index].bytes)
        ++index;
    return index;
}

fake_error fake_pin(void *host, size_t bytes) {
    do_what_a_capture_bars();
    if (fake.refuses_pinning)
        return FAKE_OUT_OF_MEMORY;
    size_t index = 0;
    while (pinned[index].bytes)
        ++index;
    pinned[index].start = host;
    fake.pinned_bytes += pinned[index].bytes = bytes;
    return fake_use(NULL);
}

fake_error fake_unpin(void *host) {
    do_what_a_capture_bars();
    const size_t index = find_pinned(host);
    fake.misuses += pinned[index].bytes == 0;
    fake.pinned_bytes -= pinned[index].bytes;
    pinned[index].bytes = 0;
    ++fake.device_waits;
    return FAKE_IS_HIP ? FAKE_SUCCESS : fake_use(NULL); /* HIP's pins are of no one GPU */
}

bool fake_is_pinned(const void *address) { return pinned[find_pinned(address)].bytes != 0; }

unsigned long long fake_allocation_id(const void *address) {
    const size_t offset = (uintptr_t)address - (uintptr_t)heap;
    if (offset >= heap_used)
        return 0;
    const object *found = (const object *)heap;
    for (size_t end = 0; (end += span_of(found->device_bytes)) <= offset;)
        found = (const object *)(heap + end);
    return found->context_id ? found->id : 0;
}

fake_error fake_wait_for_device(void) {
    ++fake.device_waits;
    return fake_use(NULL);
}

fake_error fake_wait_for_stream(void *stream) {
    do_what_a_capture_bars();
    if (stream && stream == captured_stream)
        fake.has_spoiled_capture = true;
    if (stream && stream == fake.marking_stream) {
        fake.marked_bytes += fake.queued_bytes;
        fake.queued_bytes = 0;
    }
    return fake.fails_waits ? FAKE_ILLEGAL_ADDRESS : fake_queue_on(stream);
}

fake_error fake_record_event(void *event, void *stream) {
    ((object *)event)[-1].is_done = !fake.is_busy;
    fake_use(event);
    return fake_queue_on(stream);
}

fake_error fake_query_event(void *event) {
    do_what_a_capture_bars();
    fake_use(event);
    if (fake.fails_waits)
        return FAKE_ILLEGAL_ADDRESS;
    return ((object *)event)[-1].is_done ? FAKE_SUCCESS : FAKE_NOT_READY;
}

fake_error fake_wait_for_event(void *event) {
    ((object *)event)[-1].is_done |= !fake.fails_waits;
    return fake_query_event(event);
}

fake_error fake_order_after_event(void *event, void *stream) {
    fake.last_ordered_stream = stream;
    fake_use(event);
    return fake_queue_on(stream);
}

fake_error fake_ask_about_capture(bool *is_captured, void *stream) {
    *is_captured = stream && stream == captured_stream;
    return is_barred(stream) ? FAKE_BARRED_BY_CAPTURE : fake_use(stream);
}

fake_error fake_fill(void *to, int value, size_t bytes, void *stream) {
    memset(to, value, bytes);
    return fake_queue_on(stream);
}

fake_error fake_copy(void *to, const void *from, size_t bytes, void *stream) {
    memcpy(to, from, bytes);
    ++fake.copies;
    fake.last_copied_stream = stream;
    return fake_queue_on(stream);
}

vendor_error vendor_gather(const gather_job *job, void *stream) {
    if (fake.refuses_kernels)
        return FAKE_NO_KERNEL_IMAGE;
    fake.misuses += !fake_is_pinned(job->from);
    for (size_t index = 0; index < job->count; ++index) {
        const size_t offset = job->pieces[index] / GATHER_PIECE_BYTES;
        memcpy(job->to + offset, job->from + (job->is_packed ? index * GATHER_PIECE_BYTES : offset),
               job->pieces[index] % GATHER_PIECE_BYTES + 1);
    }
    ++fake.kernel_launches;
    return (vendor_error)fake_queue_on(stream);
}
