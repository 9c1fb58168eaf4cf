/* What arenas have handed out of a simulated device's memory. A launch runs long after it was
 * queued, so it keeps a copy from that moment. The caller locks; null is an empty ledger. */
#ifndef LODGE_ARENA_LEDGER_H
#define LODGE_ARENA_LEDGER_H

#include "internal.h"

typedef struct ledger ledger;

/* A chunk enters the ledger when it is rewound to 0. If host memory is short, it leaves the ledger
 * or the copy, and goes unguarded. */
void ledger_rewind(ledger **all, lodge_memory chunk, size_t offset);
void ledger_add(ledger **all, lodge_memory chunk, lodge_run run);
void ledger_forget(ledger **all, lodge_memory chunk);

/* A copy shares the allocations' records, so it costs the same however many there are. */
ledger *ledger_copy(const ledger *all);
void ledger_free(ledger *all);

/* If `memory` is one of its chunks, forbids every byte that is not handed out. */
void ledger_guard(ledger *all, lodge_memory memory);

#endif
