#include "injection.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static atomic_long countdown, live;

void fail_operation(long number) { countdown = number; }
bool has_failed(void) { return countdown <= 0; }
long live_allocations(void) { return live; }

static bool fails_now(void) { return --countdown == 0; }

static void *counted(void *address) {
    live += address != NULL;
    return address;
}

/* The names are the linker's. */
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *address, size_t bytes);
void *__real_aligned_alloc(size_t alignment, size_t bytes);
void __real_free(void *address);
void *__real_mremap(void *address, size_t old_bytes, size_t bytes, int flags);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);

void *__wrap_malloc(size_t bytes) { return fails_now() ? NULL : counted(__real_malloc(bytes)); }

void *__wrap_calloc(size_t count, size_t size) {
    return fails_now() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return fails_now() ? NULL : counted(__real_aligned_alloc(alignment, bytes));
}

void *__wrap_realloc(void *address, size_t bytes) {
    if (!address)
        return __wrap_malloc(bytes);
    return fails_now() ? NULL : __real_realloc(address, bytes);
}

void __wrap_free(void *address) {
    live -= address != NULL;
    __real_free(address);
}

void *__wrap_mremap(void *address, size_t old_bytes, size_t bytes, int flags) {
    return fails_now() ? MAP_FAILED : __real_mremap(address, old_bytes, bytes, flags);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    return fails_now() ? EAGAIN : __real_pthread_create(thread, attributes, run, argument);
}
// NOLINTEND(clang-diagnostic-reserved-identifier)

/* The simulated device allocates a record for each copy, fill, event and stream, so those fail with
 * the heap. A wait allocates nothing; like a real one, it reports a failure after the work is over.
 */
static lodge_backend *inner;
static const lodge_backend_operations *reliable;

static lodge_status after_waiting(lodge_status status) {
    return fails_now() ? lodge_fail(LODGE_ERROR_DEVICE, "a wait failed") : status;
}

static lodge_status wait_for_stream(void *context, void *stream) {
    return after_waiting(reliable->wait_for_stream(context, stream));
}

static lodge_status wait_for_event(void *context, void *event) {
    return after_waiting(reliable->wait_for_event(context, event));
}

static void close_inner(void *context) {
    (void)context;
    lodge_backend_close(inner);
}

lodge_status open_unreliable_device(lodge_backend **device) {
    static lodge_backend_operations operations;
    LODGE_TRY(lodge_simulated_open(&inner, NULL));
    lodge_backend_definition definition = *lodge_backend_describe(inner);
    reliable = definition.operations;
    operations = *reliable;
    operations.wait_for_stream = wait_for_stream;
    operations.wait_for_event = wait_for_event;
    operations.close = close_inner;
    definition.operations = &operations;
    const lodge_status status = lodge_backend_open(device, definition);
    if (status.code != LODGE_OK)
        lodge_backend_close(inner);
    return status;
}
