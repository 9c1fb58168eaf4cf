/* A toy particle shower in a sampling calorimeter. Energies are whole keV, so that tallies do not
 * depend on the order of a sum. */
#ifndef LODGE_EXAMPLES_SHOWER_H
#define LODGE_EXAMPLES_SHOWER_H

#include <lodge/lodge.h>

enum {
    LAYER_COUNT = 12,
    STREAM_COUNT = 2,
    PRIMARIES_PER_STREAM = 200,
    PRIMARY_KEV = 400000
};

typedef struct Tally {
    uint64_t deposited[LAYER_COUNT], escaped; /* keV */
    uint64_t tracks, retries;
} Tally;

LODGE_BEGIN_C

/* One source, transport.h, compiled three ways. Each adds a whole shower to `*tally`. */
lodge_status shower_on_host(Tally *tally, lodge_backend *host);
lodge_status shower_on_simulated(Tally *tally, lodge_backend *device);
lodge_status shower_on_gpu(Tally *tally, lodge_backend *device);

LODGE_END_C

#endif
