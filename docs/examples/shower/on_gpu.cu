#include "transport.h"

lodge_status shower_on_gpu(Tally *tally, lodge_backend *device) {
    return run_shower(tally, device);
}
