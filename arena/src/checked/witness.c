/* A witness is one byte that says whether some memory is still valid. In a checked build each view
 * points to one, and looks at it before every read. The byte must outlive every copy of the view,
 * so it is cut from a slab that the backend keeps until it closes. */
#include "../device/backend.h"

#include <lodge/arena/guard.h>

#include <stdlib.h>

enum {
    WITNESSES_PER_SLAB = 1 << 16
};

/* A slab comes straight from the backend, so that it appears in no statistics. */
static lodge_status allocate_zeroed(lodge_memory *memory, lodge_stream stream) {
    LODGE_TRY(BACKEND_CALL(stream.backend, allocate, memory, stream.handle));
    lodge_status status = lodge_memory_fill(memory->address, 0, memory->bytes, stream);
    lodge_keep_first_failure(&status, lodge_stream_wait(stream));
    if (status.code != LODGE_OK)
        BACKEND_CALL(stream.backend, release, *memory, stream.handle);
    return status;
}

/* It is zeroed on a stream of its own, so that it waits for none of the user's work. */
static witness_slab *new_slab(lodge_backend *backend, uint64_t epoch) {
    witness_slab *slab = malloc(sizeof *slab);
    if (!slab)
        return NULL;
    *slab = (witness_slab){.memory.bytes = WITNESSES_PER_SLAB, .epoch = epoch};
    lodge_stream stream;
    lodge_status status = lodge_stream_create(&stream, backend);
    if (status.code == LODGE_OK)
        status = allocate_zeroed(&slab->memory, stream);
    lodge_stream_destroy(stream);
    if (status.code == LODGE_OK)
        return slab;
    free(slab);
    return NULL;
}

/* Takes a byte from the newest slab, which is `fresh` if that is given. Null if it has none. */
static unsigned char *cut_witness(lodge_backend *backend, witness_slab *fresh, uint64_t epoch) {
    pthread_mutex_lock(&backend->lock);
    if (fresh) {
        fresh->next = backend->witness_slabs;
        backend->witness_slabs = fresh;
    }
    witness_slab *slab = backend->witness_slabs;
    const bool has_room = slab && slab->epoch == epoch && slab->used < WITNESSES_PER_SLAB;
    unsigned char *witness = has_room ? (unsigned char *)slab->memory.address + slab->used++ : NULL;
    pthread_mutex_unlock(&backend->lock);
    return witness;
}

unsigned char *lodge_witness_create(lodge_backend *backend) {
    if (!LODGE_CHECKED)
        return NULL;
    const uint64_t epoch = backend_epoch(backend);
    unsigned char *witness = cut_witness(backend, NULL, epoch);
    return witness ? witness : cut_witness(backend, new_slab(backend, epoch), epoch);
}

void lodge_witness_expire(unsigned char *witness, unsigned char reason, lodge_stream stream) {
    if (witness)
        (void)lodge_memory_fill(witness, reason, 1, stream);
}
