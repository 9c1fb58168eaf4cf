#include "memory.h"

#include "../../checked/host_bytes.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    GARBAGE = 0xA5,
    MOST_GARBAGE_BYTES = 16 << 20 /* beyond it, pages stay untouched and cost nothing */
};

typedef enum forbidden_bytes {
    NO_BYTES,
    GAPS_AFTER_RUNS, /* of a block */
    ALL_BUT_RUNS     /* of an arena's chunk */
} forbidden_bytes;

typedef struct guard {
    forbidden_bytes forbidden;
    ledger *runs;
} guard;

typedef struct simulated_mapping {
    lodge_memory memory; /* first, so that the tree can be searched with one alone */
    uint64_t serial;
    guard guard;
    struct simulated_mapping *next, **link;
} mapping;

struct simulated_guards {
    lodge_memory memory;
    uint64_t serial;
    guard guard;
    simulated_guards *next;
};

/* Ranges that overlap are equal, so any byte of a mapping finds it. */
static int compare_ranges(const void *untyped_left, const void *untyped_right) {
    const lodge_memory *left = untyped_left, *right = untyped_right;
    if ((uintptr_t)left->address + left->bytes <= (uintptr_t)right->address)
        return -1;
    return (uintptr_t)right->address + right->bytes <= (uintptr_t)left->address;
}

static mapping *find_mapping(const simulated_memory *all, const void *address) {
    const lodge_memory byte = {.address = (void *)address, .bytes = 1};
    mapping **found = tfind(&byte, &all->by_address, compare_ranges);
    return found ? *found : NULL;
}

lodge_status simulated_memory_map(simulated_memory *all, lodge_memory *memory) {
    void *address =
        mmap(NULL, memory->bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (address == MAP_FAILED)
        return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY,
                          "simulated device: out of memory for %zu bytes", memory->bytes);
    mapping *fresh = malloc(sizeof *fresh);
    if (fresh) {
        *fresh = (mapping){.memory = *memory, .next = all->mappings, .link = &all->mappings};
        fresh->memory.address = address;
        fresh->serial = all->mappings_made++;
    }
    if (!fresh || !tsearch(fresh, &all->by_address, compare_ranges)) {
        free(fresh);
        munmap(address, memory->bytes);
        return lodge_out_of_host_memory("simulated device");
    }
    if (fresh->next)
        fresh->next->link = &fresh->next;
    all->mappings = fresh;
    all->mapped_bytes += memory->bytes;
    memset(address, GARBAGE, lodge_smaller(memory->bytes, MOST_GARBAGE_BYTES));
    mprotect(address, memory->bytes, PROT_NONE);
    memory->address = address;
    return lodge_ok();
}

static void unmap(simulated_memory *all, mapping *doomed) {
    tdelete(doomed, &all->by_address, compare_ranges);
    *doomed->link = doomed->next;
    if (doomed->next)
        doomed->next->link = doomed->link;
    all->mapped_bytes -= doomed->memory.bytes;
    munmap(doomed->memory.address, doomed->memory.bytes);
    ledger_rewind(&doomed->guard.runs, 0);
    free(doomed);
}

void simulated_memory_unmap(simulated_memory *all, const void *address) {
    unmap(all, find_mapping(all, address));
}

void simulated_memory_unmap_all(simulated_memory *all) {
    for (mapping *each = all->mappings, *next; each; each = next) {
        next = each->next;
        unmap(all, each);
    }
}

/* Only the pages in use change, so that a small copy is quick however large its mapping. */
static void protect(const simulated_memory *all, const void *address, size_t bytes,
                    int protection) {
    const size_t lead = (uintptr_t)address % (size_t)sysconf(_SC_PAGESIZE);
    if (find_mapping(all, address))
        mprotect((char *)address - lead, lead + bytes, protection);
}

void simulated_memory_copy(simulated_memory *all, void *to, const void *from, size_t bytes) {
    protect(all, from, bytes, PROT_READ);
    protect(all, to, bytes, PROT_READ | PROT_WRITE);
    memmove(to, from, bytes);
    protect(all, from, bytes, PROT_NONE);
    protect(all, to, bytes, PROT_NONE);
}

void simulated_memory_fill(simulated_memory *all, void *to, unsigned char value, size_t bytes) {
    protect(all, to, bytes, PROT_READ | PROT_WRITE);
    memset(to, value, bytes);
    protect(all, to, bytes, PROT_NONE);
}

static void restart_guard(guard *own, forbidden_bytes forbidden) {
    ledger_rewind(&own->runs, 0);
    own->forbidden = forbidden;
}

static void add_run(guard *own, lodge_run run) {
    if (own->forbidden != NO_BYTES && !ledger_add(&own->runs, run))
        restart_guard(own, NO_BYTES);
}

void simulated_memory_guard(simulated_memory *all, lodge_memory memory, const lodge_run *runs,
                            size_t run_count) {
    guard *own = &find_mapping(all, memory.address)->guard;
    restart_guard(own, GAPS_AFTER_RUNS);
    for (size_t index = 0; index < run_count; ++index)
        add_run(own, runs[index]);
}

void simulated_memory_forbid_from(simulated_memory *all, lodge_memory chunk, size_t offset) {
    guard *own = &find_mapping(all, chunk.address)->guard;
    if (offset == 0)
        restart_guard(own, ALL_BUT_RUNS);
    else
        ledger_rewind(&own->runs, offset);
}

void simulated_memory_allow(simulated_memory *all, lodge_memory chunk, lodge_run run) {
    add_run(&find_mapping(all, chunk.address)->guard, run);
}

simulated_guards *simulated_memory_save_guards(const simulated_memory *all) {
    simulated_guards *saved = NULL;
    for (const mapping *each = LODGE_CHECKED ? all->mappings : NULL; each; each = each->next) {
        simulated_guards *fresh = each->guard.forbidden != NO_BYTES ? malloc(sizeof *fresh) : NULL;
        if (fresh) {
            *fresh = (simulated_guards){each->memory, each->serial, each->guard, saved};
            ledger_share(fresh->guard.runs);
            saved = fresh;
        }
    }
    return saved;
}

static void raise_guard(lodge_memory memory, guard own) {
    if (own.forbidden == ALL_BUT_RUNS)
        host_bytes_forbid(memory.address, memory.bytes);
    for (const ledger *each = own.runs; each; each = each->earlier) {
        if (own.forbidden == ALL_BUT_RUNS)
            host_bytes_allow((char *)memory.address + each->run.offset, each->run.bytes);
        else
            host_bytes_forbid_gap(memory, each->run);
    }
}

/* Guards are up only during a launch, because a queued fill may be older than they are. */
void simulated_memory_open(simulated_memory *all, simulated_guards *guards) {
    for (const mapping *each = all->mappings; each; each = each->next)
        mprotect(each->memory.address, each->memory.bytes,
                 each->memory.read_only ? PROT_READ : PROT_READ | PROT_WRITE);
    for (simulated_guards *each = guards, *next; each; each = next) {
        /* Another stream may have released the mapping since, and its address be in use again. */
        const mapping *now = find_mapping(all, each->memory.address);
        if (now && now->serial == each->serial)
            raise_guard(each->memory, each->guard);
        ledger_rewind(&each->guard.runs, 0);
        next = each->next;
        free(each);
    }
}

void simulated_memory_close(simulated_memory *all) {
    for (const mapping *each = all->mappings; each; each = each->next) {
        host_bytes_allow(each->memory.address, each->memory.bytes);
        mprotect(each->memory.address, each->memory.bytes, PROT_NONE);
    }
}
