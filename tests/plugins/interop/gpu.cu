#include "saved.h"

TestSuite(interop_gpu, .init = enter_new_folder, .fini = remove_folder);

// It knows only what another language would: an address, a count and a step.
static __global__ void add_up(double *sum, lodge_interop_array array) {
    *sum = 0;
    for (size_t item = 0; item < array.count; ++item)
        *sum += *reinterpret_cast<const double *>(static_cast<const char *>(array.data) +
                                                  item * array.item_size);
}

Test(interop_gpu, a_kernel_reads_a_field_of_a_mirror_that_outlives_its_image) {
    require_gpu();
    lodge_interop_tables *tables = open_materials(1000), *mirror, *absent;
    assert_ok(lodge_interop_mirror(&mirror, tables, 0));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "", lodge_interop_mirror(&absent, tables, 1000));
    assert_ok(lodge_interop_free(tables));

    const lodge_interop_array densities = found(mirror, "materials.density", "float64", 1);
    cudaPointerAttributes attributes;
    cr_assert(cudaPointerGetAttributes(&attributes, densities.data) == cudaSuccess &&
              attributes.type == cudaMemoryTypeDevice);
    double *on_gpu, sum = 0;
    cr_assert(cudaMalloc(&on_gpu, sizeof sum) == cudaSuccess);
    add_up<<<1, 1>>>(on_gpu, densities);
    assert_ok(lodge_interop_free(mirror)); // waits for the kernel
    cr_assert(cudaMemcpy(&sum, on_gpu, sizeof sum, cudaMemcpyDeviceToHost) == cudaSuccess);
    cr_assert(sum == 500500, "the densities 1 to 1000 add up to %g", sum);
    cudaFree(on_gpu);
}
