// What the simulated device's test and the GPU's share.
#ifndef LODGE_TESTS_MODULES_ON_DEVICE_HPP
#define LODGE_TESTS_MODULES_ON_DEVICE_HPP

#include "problem.hpp"
#include "support/support.h"

struct rates_job {
    Problem_device_const_reference problem;
    Rates_device_reference rates;

    LODGE_NATIVE_MEMBER void operator()(geo::Cells_id cell) const {
        rates[cell] = rate_in(problem, cell);
    }
};

// `launch(job)` queues the job for every cell.
template <class Launch>
void assert_device_gives_expected_rates(lodge_stream stream, Launch launch) {
    Problem_mirror mirror;
    Rates_device_value rates;
    std::array<double, cell_count> found{};
    const auto problem = build_problem();
    assert_ok(lodge_mirror(&mirror, *problem, stream));
    assert_ok(lodge_create_state(Rates, &rates, stream, cell_count));
    launch(rates_job{lodge_view(mirror), lodge_reference(rates)});
    assert_ok(lodge_download_items(found.data(), rates, lodge_ids(rates)));
    cr_assert(found == expected_rates);
    lodge_free(&rates);
    lodge_free(&mirror);
    close_device(stream);
}

#endif
