/* The simulated device's memory. Each allocation is a mapping whose pages are closed except while a
 * task uses them, so that host code which touches it faults. The caller locks. */
#ifndef LODGE_ARENA_SRC_SIMULATED_MEMORY_H
#define LODGE_ARENA_SRC_SIMULATED_MEMORY_H

#include "../../checked/ledger.h"

typedef struct simulated_memory {
    void *by_address; /* a tree of all mappings, for tsearch */
    struct simulated_mapping *mappings;
    size_t mapped_bytes;
    uint64_t mappings_made;
} simulated_memory;

/* Which bytes of each guarded mapping a launch may touch. A launch runs long after it was queued,
 * so it carries this from that moment. */
typedef struct simulated_guards simulated_guards;

lodge_status simulated_memory_map(simulated_memory *all, lodge_memory *memory);
void simulated_memory_unmap(simulated_memory *all, const void *address);
void simulated_memory_unmap_all(simulated_memory *all);

/* Either address may be the host's. */
void simulated_memory_copy(simulated_memory *all, void *to, const void *from, size_t bytes);
void simulated_memory_fill(simulated_memory *all, void *to, unsigned char value, size_t bytes);

/* The backend's `guard`, `forbid_from` and `allow`. If host memory is short, a mapping goes
 * unguarded. */
void simulated_memory_guard(simulated_memory *all, lodge_memory memory, const lodge_run *runs,
                            size_t run_count);
void simulated_memory_forbid_from(simulated_memory *all, lodge_memory chunk, size_t offset);
void simulated_memory_allow(simulated_memory *all, lodge_memory chunk, lodge_run run);
simulated_guards *simulated_memory_save_guards(const simulated_memory *all);

/* A launch runs between these two. Opening frees `guards`. */
void simulated_memory_open(simulated_memory *all, simulated_guards *guards);
void simulated_memory_close(simulated_memory *all);

#endif
