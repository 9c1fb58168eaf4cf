#include "support/support.h"
#include "support/tables.h"

LODGE_KEYED_COLLECTION(Weights, double, Materials);

typedef struct weigh_arguments {
    Tables_device_const_reference tables;
    Weights_device_reference weights;
} weigh_arguments;

static void weigh_kernel(const void *untyped, size_t thread) {
    const weigh_arguments *arguments = untyped;
    const Materials_id id = lodge_id(Materials, thread);
    lodge_at(arguments->weights, id) = weigh(arguments->tables, id);
}

Test(mirror, kernels_read_what_was_built) {
    enum {
        COUNT = 100
    };
    const lodge_stream stream = open_simulated();
    Tables_sealed tables;
    Tables_mirror mirror;
    Weights_device_value weights;
    assert_ok(make_tables(&tables, COUNT, NULL));
    assert_ok(lodge_mirror_async(&mirror, tables, stream));
    assert_ok(lodge_create_state(Weights, &weights, stream, COUNT));

    const weigh_arguments arguments = {lodge_view(mirror), lodge_reference(weights)};
    assert_ok(lodge_simulated_launch(stream, weigh_kernel, COUNT, &arguments, sizeof arguments));
    double results[COUNT];
    assert_ok(lodge_download_items(results, weights, lodge_ids(weights)));
    for (unsigned number = 0; number < COUNT; ++number)
        cr_assert_eq(results[number], expected_weight(number));

    lodge_free(&weights);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}
