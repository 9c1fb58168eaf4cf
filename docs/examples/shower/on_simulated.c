#define LODGE_SIMULATE_DEVICE 1
#include "transport.h"

lodge_status shower_on_simulated(Tally *tally, lodge_backend *device) {
    return run_shower(tally, device);
}
