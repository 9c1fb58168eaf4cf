#include "ledger.h"

#include <stdlib.h>

bool ledger_add(ledger **latest, lodge_run run) {
    ledger *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return false;
    *fresh = (ledger){.run = run, .references = 1, .earlier = *latest};
    *latest = fresh;
    return true;
}

ledger *ledger_share(ledger *latest) {
    if (latest)
        ++latest->references;
    return latest;
}

void ledger_rewind(ledger **latest, size_t offset) {
    ledger *dropped = *latest, *kept = offset ? dropped : NULL;
    while (kept && kept->run.offset >= offset)
        kept = kept->earlier;
    *latest = ledger_share(kept);
    while (dropped && --dropped->references == 0) {
        ledger *earlier = dropped->earlier;
        free(dropped);
        dropped = earlier;
    }
}
