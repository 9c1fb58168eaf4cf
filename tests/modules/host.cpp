#include "problem.hpp"
#include "support/support.h"

#include <string>

Test(three_modules, the_host_gives_the_expected_rates) {
    const auto problem = build_problem();
    for (const geo::Cells_id cell : lodge_ids(problem->geometry.cells))
        cr_assert(rate_in(lodge_view(*problem), cell) == expected_rates[cell.index]);
}

Test(three_modules, an_id_into_another_module_is_checked_once_they_are_joined) {
    std::string message;
    try {
        (void)build_problem(2);
    } catch (const lodge::error &failure) {
        message = failure.what();
    }
    cr_assert(message.find("geometry.cells[2].material: id 2 exceeds") != std::string::npos, "%s",
              message.c_str());
}
