#include "support/support.h"
#include "tally.h"

static void add_step(const void *arguments, size_t thread) {
    const Tally_device_reference *tally = arguments;
    lodge_single(tally->total) += tally->step * (double)thread;
}

Test(single, what_kernels_add_to_it_stays_through_a_resize) {
    const lodge_stream stream = open_simulated();
    Tally_device_value tally;
    double total = -1;
    assert_ok(lodge_create_state(Tally, &tally, stream, (Tally_sizes){.every = 10}));
    assert_ok(lodge_download_single(&total, tally.total));
    cr_assert_eq(total, 0);
    total = 100;
    assert_ok(lodge_upload_single(tally.total, &total));
    *tally.step = 0.5;
    const Tally_device_reference view = lodge_reference(tally);
    assert_ok(lodge_simulated_launch(stream, add_step, 5, &view, sizeof view));
    assert_ok(lodge_resize(tally, 1000));
    assert_ok(lodge_download_single(&total, tally.total));
    cr_assert(total == 105 && lodge_size(tally.total.value) == 1 &&
              lodge_size(tally.doses) == 1000);
    lodge_free(&tally);
    close_device(stream);
}

Test(single, it_is_built_and_sealed_like_an_item_and_each_argument_is_evaluated_once) {
    Tally_host_value building[1];
    Tally_sealed sealed;
    int evaluations = 0;
    double total;
    assert_ok(lodge_create(Tally, building, NULL));
    lodge_single(building[evaluations++ / 9].total) = 2.5;
    assert_ok(lodge_download_single(&total, building[evaluations++ / 9].total));
    assert_ok(lodge_seal(&sealed, building));
    const double sealed_total = lodge_single(lodge_view(sealed).total);
    cr_assert(evaluations == 2 && total == 2.5 && sealed_total == 2.5);
    lodge_free(&sealed);
}
