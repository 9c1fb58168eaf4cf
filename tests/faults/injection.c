#include "injection.h"

#include <errno.h>
#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <sys/mman.h>

static atomic_long countdown, live;

void fail_operation(long number) { countdown = number; }
bool has_failed(void) { return countdown <= 0; }
long live_allocations(void) { return live; }

static bool fails_now(void) { return --countdown == 0; }

static bool fails_rare_operations;
void fail_rare_operations_too(void) { fails_rare_operations = true; }
static bool rare_one_fails_now(void) { return fails_rare_operations && fails_now(); }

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

__typeof__(lodge_arena_allocate_array) __real_lodge_arena_allocate_array;
__typeof__(lodge_member_reserve) __real_lodge_member_reserve;
__typeof__(lodge_member_edit) __real_lodge_member_edit;
__typeof__(tsearch) __real_tsearch;
__typeof__(open_memstream) __real_open_memstream;

void *__wrap_lodge_arena_allocate_array(lodge_arena *arena, size_t count, size_t item_size,
                                        size_t alignment) {
    if (!rare_one_fails_now())
        return __real_lodge_arena_allocate_array(arena, count, item_size, alignment);
    arena->status = lodge_out_of_host_memory("arena");
    return NULL;
}

lodge_status __wrap_lodge_member_reserve(lodge_member *member, const size_t *sizes,
                                         bool every_only) {
    return rare_one_fails_now() ? lodge_out_of_host_memory("reserving")
                                : __real_lodge_member_reserve(member, sizes, every_only);
}

lodge_status __wrap_lodge_member_edit(lodge_extent *span, lodge_member *member,
                                      lodge_bounds bounds) {
    return rare_one_fails_now() ? lodge_out_of_host_memory("editing")
                                : __real_lodge_member_edit(span, member, bounds);
}

void *__wrap_tsearch(const void *key, void **tree, int (*compare)(const void *, const void *)) {
    return rare_one_fails_now() ? NULL : __real_tsearch(key, tree, compare);
}

/* Its text is the caller's to free. */
FILE *__wrap_open_memstream(char **text, size_t *size) {
    return fails_now() ? NULL : counted(__real_open_memstream(text, size));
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
