/* The reactor's lookups on a GPU, in plain C, with each of its three indexes. */
#define LODGE_OPENMP_TARGET 1
#include "../reactor/lookup.h"
#include "../reactor/reactor.h"

#include <omp.h>

/* OpenMP goes first, so that Lodge finds its CUDA context current and works in that. Without a GPU
 * OpenMP would quietly run regions on the host, which cannot read a mirror. */
static lodge_status open_gpu(lodge_backend **gpu) {
    int is_on_host = 1;
#pragma omp target map(from : is_on_host)
    is_on_host = omp_is_initial_device();
    if (is_on_host)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "OpenMP found no usable GPU");
    return lodge_cuda_open(gpu, omp_get_default_device(), NULL);
}

/* The lookups are not sorted here, so each is a batch of its own. */
static unsigned result_of_lookup(Reactor_device_const_reference tables, size_t number) {
    uint64_t state = state_before_lookup(number);
    const Lookup lookup = draw_lookup(&state);
    Batch batch = {.material = lookup.material, .count = 1};
    for (int slot = 0; slot < BATCH; ++slot)
        batch.energies[slot] = lookup.energy;
    return look_up(tables, &batch);
}

static uint64_t sum_of_lookups(Reactor_device_const_reference tables, size_t count) {
    uint64_t sum = 0;
#pragma omp target teams distribute parallel for firstprivate(tables) reduction(+ : sum)
    for (size_t number = 0; number < count; ++number)
        sum += result_of_lookup(tables, number);
    return sum;
}

static lodge_status look_up_in(Reactor_mirror mirror, reactor_shape shape) {
    const double start = omp_get_wtime();
    const uint64_t sum = sum_of_lookups(lodge_view(mirror), STANDARD_LOOKUP_COUNT);
    const long checksum = (long)(sum % CHECKSUM_MODULUS);
    printf("checksum: %ld, in %.0f ms\n", checksum, (omp_get_wtime() - start) * 1e3);
    if (checksum != published_checksum(shape, STANDARD_LOOKUP_COUNT))
        return lodge_fail(LODGE_ERROR_CONTENTS, "the checksum does not match XSBench's");
    return lodge_ok();
}

static lodge_status run_with(Index index, lodge_backend *gpu) {
    const reactor_shape shape = {SMALL_NUCLIDE_COUNT, STANDARD_POINT_COUNT, index};
    Reactor_sealed tables;
    Reactor_mirror mirror;
    LODGE_TRY(build_reactor(&tables, shape, (lodge_progress){0}));
    /* A target region follows no stream of Lodge's, so the copy must be over: this call blocks. */
    lodge_status status = lodge_mirror(&mirror, tables, lodge_default_stream(gpu));
    if (status.code == LODGE_OK) {
        status = look_up_in(mirror, shape);
        lodge_free(&mirror);
    }
    lodge_free(&tables);
    return status;
}

int main(void) {
    lodge_backend *gpu = NULL;
    lodge_status status = open_gpu(&gpu);
    for (Index index = INDEX_BINS; index <= INDEX_BISECT && status.code == LODGE_OK; ++index)
        status = run_with(index, gpu);
    lodge_backend_close(gpu);
    puts(status.code == LODGE_OK ? "each matches XSBench's checksum" : status.message);
    return status.code != LODGE_OK;
}
