/* Guard zones and witnesses. */
#include "internal.h"

#include <stdlib.h>

#if LODGE_CHECKED

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_NOACCESS(address, bytes) 0
#define VALGRIND_MAKE_MEM_DEFINED(address, bytes) 0
#endif

/* Weak, so that a program built with ASan gets guards from a library built without it. */
// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
__attribute__((weak)) void __asan_poison_memory_region(const volatile void *address, size_t bytes);
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void *address,
                                                         size_t bytes);
// NOLINTEND(clang-diagnostic-reserved-identifier)

void forbid_host_bytes(const void *address, size_t bytes) {
    if (__asan_poison_memory_region)
        __asan_poison_memory_region(address, bytes);
    (void)VALGRIND_MAKE_MEM_NOACCESS(address, bytes);
}

void allow_host_bytes(const void *address, size_t bytes) {
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(address, bytes);
    (void)VALGRIND_MAKE_MEM_DEFINED(address, bytes);
}
#else
void forbid_host_bytes(const void *address, size_t bytes) { (void)address, (void)bytes; }
void allow_host_bytes(const void *address, size_t bytes) { (void)address, (void)bytes; }
#endif

void guard_host_memory(lodge_memory memory, const lodge_run *runs, size_t run_count) {
    allow_host_bytes(memory.address, memory.bytes);
    for (size_t index = 0; index < run_count; ++index) {
        const size_t end = runs[index].offset + runs[index].bytes;
        const size_t gap_end = lodge_align_up(end + LODGE_GUARD_BYTES, LODGE_BLOCK_ALIGNMENT);
        forbid_host_bytes((char *)memory.address + end, lodge_smaller(gap_end, memory.bytes) - end);
    }
}

void lodge_memory_guard(lodge_memory memory, const lodge_run *runs, size_t run_count,
                        lodge_backend *backend) {
    if (!LODGE_CHECKED || !memory.address)
        return;
    if (!is_device(backend))
        guard_host_memory(memory, runs, run_count);
    else if (operations_of(backend)->guard)
        CALL(backend, guard, memory, runs, run_count);
}

enum {
    WITNESSES_PER_SLAB = 1 << 16
};

typedef struct witness_slab {
    lodge_memory memory;
    size_t used;
    struct witness_slab *next;
} witness_slab;

/* Slabs go straight to the backend, on a stream of their own: they appear in no statistics, and
 * wait for none of the user's work. */
static lodge_status zero_slab(lodge_memory *memory, lodge_stream stream) {
    LODGE_TRY(CALL(stream.backend, allocate, memory, stream.handle));
    lodge_status status = lodge_memory_fill(memory->address, 0, memory->bytes, stream);
    lodge_keep_first_failure(&status, lodge_stream_wait(stream));
    if (status.code != LODGE_OK)
        CALL(stream.backend, release, *memory, stream.handle);
    return status;
}

static witness_slab *add_slab(lodge_backend *backend) {
    witness_slab *slab = malloc(sizeof *slab);
    if (!slab)
        return NULL;
    *slab = (witness_slab){.memory.bytes = WITNESSES_PER_SLAB, .next = backend->witness_slabs};
    lodge_stream stream;
    lodge_status status = lodge_stream_create(&stream, backend);
    if (status.code == LODGE_OK)
        status = zero_slab(&slab->memory, stream);
    lodge_stream_destroy(stream);
    if (status.code == LODGE_OK)
        return backend->witness_slabs = slab;
    free(slab);
    return NULL;
}

unsigned char *lodge_witness_create(lodge_backend *backend) {
    if (!LODGE_CHECKED)
        return NULL;
    pthread_mutex_lock(&backend->witness_lock);
    witness_slab *slab = backend->witness_slabs;
    if (!slab || slab->used == WITNESSES_PER_SLAB)
        slab = add_slab(backend);
    unsigned char *witness = slab ? (unsigned char *)slab->memory.address + slab->used++ : NULL;
    pthread_mutex_unlock(&backend->witness_lock);
    return witness;
}

void lodge_witness_expire(unsigned char *witness, unsigned char reason, lodge_stream stream) {
    if (witness)
        (void)lodge_memory_fill(witness, reason, 1, stream);
}

void release_witnesses(lodge_backend *backend) {
    while (backend->witness_slabs) {
        witness_slab *slab = backend->witness_slabs;
        backend->witness_slabs = slab->next;
        CALL(backend, release, slab->memory, NULL);
        free(slab);
    }
}
