/* Runs the shower on the host and on a device, and compares them.
 *
 *     shower [gpu | simulated]     by default, a GPU if there is one */
#include "shower.h"

#include <inttypes.h>

static lodge_status run_on_device(Tally *tally, bool on_gpu) {
    lodge_backend *device;
    LODGE_TRY(on_gpu ? lodge_cuda_open(&device, 0, NULL) : lodge_simulated_open(&device, NULL));
#if LODGE_HAS_CUDA
    const lodge_status status = (on_gpu ? shower_on_gpu : shower_on_simulated)(tally, device);
#else
    const lodge_status status = shower_on_simulated(tally, device);
#endif
    lodge_backend_close(device);
    return status;
}

static lodge_status compare(bool on_gpu) {
    Tally host = {0}, device = {0};
    LODGE_TRY(run_on_device(&device, on_gpu));
    LODGE_TRY(shower_on_host(&host, lodge_host_backend()));

    uint64_t total = device.escaped;
    for (unsigned layer = 0; layer < LAYER_COUNT; ++layer) {
        printf("layer %2u: %9" PRIu64 " keV\n", layer, device.deposited[layer]);
        total += device.deposited[layer];
    }
    printf("escaped:  %9" PRIu64 " keV\n", device.escaped);
    printf("%" PRIu64 " tracks on %s; %" PRIu64 " overflows were retried\n", device.tracks,
           on_gpu ? "the GPU" : "the simulated device", device.retries);
    if (total != (uint64_t)STREAM_COUNT * PRIMARIES_PER_STREAM * PRIMARY_KEV)
        return lodge_fail(LODGE_ERROR_MISMATCH, "energy is not conserved");
    if (memcmp(&host, &device, sizeof host) != 0)
        return lodge_fail(LODGE_ERROR_MISMATCH, "the tallies differ from the host's");
    puts("energy is conserved, and the tallies equal the host's");
    return lodge_ok();
}

int main(int argc, char **argv) {
    const char *fallback = lodge_cuda_device_count() ? "gpu" : "simulated";
    const char *place = argc > 1 ? argv[1] : fallback;
    const bool on_gpu = strcmp(place, "gpu") == 0;
    const lodge_status status =
        argc <= 2 && (on_gpu || strcmp(place, "simulated") == 0)
            ? compare(on_gpu)
            : lodge_fail(LODGE_ERROR_ARGUMENT, "usage: shower [gpu | simulated]");
    if (status.code == LODGE_OK)
        return EXIT_SUCCESS;
    (void)fprintf(stderr, "%s\n", status.message);
    return EXIT_FAILURE;
}
