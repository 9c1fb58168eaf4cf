// Other people's memory: the caller's own pool for a mirror, and a buffer adopted as a view.
#include "tables.h"

static void *take(void *pool, size_t bytes, void *stream) {
    void *address = nullptr;
    cudaMallocAsync(&address, bytes, static_cast<cudaMemPool_t>(pool),
                    static_cast<cudaStream_t>(stream));
    return address;
}

static void give_back(void *, void *address, size_t, void *stream) {
    cudaFreeAsync(address, static_cast<cudaStream_t>(stream));
}

static lodge_status open_on_pool(lodge_backend **gpu, cudaMemPool_t pool) {
    const lodge_cuda_options options = {LODGE_POOLED_MIRRORS, {take, give_back, pool}};
    return lodge_cuda_open(gpu, 0, &options);
}

__global__ void print_last(Reals_device_const_reference reals) {
    printf("%g\n", reals.all().back());
}

static lodge_status print_through_a_view(const double *device_items, size_t count) {
    Reals_device_const_reference reals;
    LODGE_TRY(lodge_adopt(&reals, device_items, count));
    print_last<<<1, 1>>>(reals);
    return lodge_ok();
}

static lodge_status run(lodge_stream stream) {
    const double items[] = {1, 2, 3};
    Reals_device_value reals;
    LODGE_TRY(lodge_create_state(Reals, &reals, stream, 3));
    lodge_status status = lodge_upload_items(reals, lodge_ids(reals), items);
    if (status.code == LODGE_OK)
        status = print_through_a_view(lodge_data(lodge_reference(reals)), lodge_size(reals));
    lodge_free(&reals);
    LODGE_TRY(status);
    return lodge_stream_wait(stream);
}

int main() {
    cudaMemPool_t pool = nullptr;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    lodge_backend *gpu;
    lodge_status status = open_on_pool(&gpu, pool);
    if (status.code == LODGE_OK)
        status = run(lodge_default_stream(gpu));
    lodge_backend_close(gpu);
    return status.code != LODGE_OK && fprintf(stderr, "%s\n", status.message);
}
