/* A ledger lists the runs of one device allocation that are in use, latest first, for a backend to
 * pass on to a sanitizer. Null is an empty ledger. An entry never changes, so a queued launch can
 * share the ledger as it was at that moment, at no cost. The caller locks. */
#ifndef LODGE_ARENA_SRC_CHECKED_LEDGER_H
#define LODGE_ARENA_SRC_CHECKED_LEDGER_H

#include <lodge/arena/backend.h>

typedef struct ledger {
    lodge_run run;
    size_t references;
    struct ledger *earlier;
} ledger;

/* False if host memory is short. */
bool ledger_add(ledger **latest, lodge_run run);

/* Drops the latest runs for as long as they start at `offset` or later. 0 drops all of them. */
void ledger_rewind(ledger **latest, size_t offset);

/* Another hold on the same runs, which a rewind to 0 ends. */
ledger *ledger_share(ledger *latest);

#endif
