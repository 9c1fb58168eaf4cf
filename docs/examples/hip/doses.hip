// A HIP program that has a stream of its own, and lends it to Lodge.
#include <hip/hip_runtime.h>
#include <lodge/lodge.hpp>

LODGE_COLLECTION(Doses, float);

__global__ void double_doses(Doses_device_reference to, Doses_device_const_reference from) {
    to[Doses_id{threadIdx.x}] = 2 * from[Doses_id{threadIdx.x}];
}

static void run(const lodge::device &gpu, hipStream_t own) {
    const lodge_stream stream = lodge_stream_on(gpu.get(), own);
    float doses[] = {1, 2, 3};
    auto building = lodge::create<Doses_host_value>();
    const Doses_range all = lodge::append(*building, doses);
    const auto mirror = lodge::mirror(lodge::seal(std::move(building)), stream);
    const auto doubled = lodge::create_state<Doses_device_value>(stream, 3);

    double_doses<<<1, 3, 0, own>>>(lodge::reference(doubled), lodge::view(mirror));
    lodge::check(lodge_download_items(doses, *doubled, all));
    printf("doses: %g %g %g\n", doses[0], doses[1], doses[2]);
}

int main() try {
    const auto gpu = lodge::device::hip();
    hipStream_t own;
    if (hipStreamCreate(&own) != hipSuccess)
        return 1;
    run(gpu, own);
    return hipStreamDestroy(own) != hipSuccess;
} catch (const lodge::error &failure) {
    fprintf(stderr, "%s\n", failure.what());
    return 1;
}
