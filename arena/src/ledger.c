#include "ledger.h"

#include <stdlib.h>

/* One allocation, on top of those before it. It never changes, so ledgers can share it. */
typedef struct record {
    lodge_run run;
    size_t references;
    struct record *earlier;
} record;

struct ledger {
    lodge_memory chunk;
    record *latest;
    ledger *next;
};

static record *retain(record *latest) {
    if (latest)
        ++latest->references;
    return latest;
}

static void drop(record *latest) {
    while (latest && --latest->references == 0) {
        record *earlier = latest->earlier;
        free(latest);
        latest = earlier;
    }
}

static ledger **link_to(ledger **link, lodge_memory chunk) {
    while (*link &&
           ((*link)->chunk.address != chunk.address || (*link)->chunk.bytes != chunk.bytes))
        link = &(*link)->next;
    return link;
}

static void enter(ledger **all, lodge_memory chunk, record *latest) {
    ledger *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return;
    *fresh = (ledger){chunk, retain(latest), *all};
    *all = fresh;
}

void ledger_rewind(ledger **all, lodge_memory chunk, size_t offset) {
    ledger *found = *link_to(all, chunk);
    if (found) {
        record *latest = found->latest, *kept = latest;
        while (kept && kept->run.offset >= offset)
            kept = kept->earlier;
        found->latest = retain(kept);
        drop(latest);
    } else if (offset == 0) {
        enter(all, chunk, NULL);
    }
}

void ledger_add(ledger **all, lodge_memory chunk, lodge_run run) {
    ledger *found = *link_to(all, chunk);
    record *fresh = found ? malloc(sizeof *fresh) : NULL;
    if (fresh) {
        *fresh = (record){run, 1, found->latest};
        found->latest = fresh;
    } else {
        ledger_forget(all, chunk);
    }
}

void ledger_forget(ledger **all, lodge_memory chunk) {
    ledger **link = link_to(all, chunk), *found = *link;
    if (!found)
        return;
    *link = found->next;
    drop(found->latest);
    free(found);
}

ledger *ledger_copy(const ledger *all) {
    ledger *copy = NULL;
    for (; all; all = all->next)
        enter(&copy, all->chunk, all->latest);
    return copy;
}

void ledger_free(ledger *all) {
    while (all)
        ledger_forget(&all, all->chunk);
}

void ledger_guard(ledger *all, lodge_memory memory) {
    const ledger *found = *link_to(&all, memory);
    if (!found)
        return;
    forbid_host_bytes(memory.address, memory.bytes);
    for (const record *each = found->latest; each; each = each->earlier)
        allow_host_bytes((char *)memory.address + each->run.offset, each->run.bytes);
}
