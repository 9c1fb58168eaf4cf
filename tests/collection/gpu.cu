#include "support/support.h"
#include "support/tables.h"

LODGE_KEYED_COLLECTION(Weights, double, Materials);

__global__ void weigh_all(Tables_device_const_reference tables, Weights_device_reference weights) {
    const Materials_id id{threadIdx.x};
    weights[id] = weigh(tables, id);
}

Test(gpu, kernels_read_what_was_built) {
    constexpr unsigned count = 100;
    const lodge_stream stream = open_gpu();
    Tables_sealed tables;
    Tables_mirror mirror;
    Weights_device_value weights;
    assert_ok(make_tables(&tables, count, nullptr));
    assert_ok(lodge_mirror_async(&mirror, tables, stream));
    assert_ok(lodge_create_state(Weights, &weights, stream, count));

    weigh_all<<<1, count, 0, static_cast<cudaStream_t>(stream.handle)>>>(lodge_view(mirror),
                                                                         lodge_reference(weights));
    double results[count];
    assert_ok(lodge_download_items(results, weights, lodge_ids(weights)));
    for (unsigned number = 0; number < count; ++number)
        cr_assert_eq(results[number], expected_weight(number));

    lodge_free(&weights);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}
