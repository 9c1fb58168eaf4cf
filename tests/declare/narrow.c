/* Numbers that an id is too narrow for. */
#include "support/stops.h"
#include "support/support.h"

LODGE_KEY(Narrow);
LODGE_KEY64(Wide);

static volatile uint64_t past_32_bits = (uint64_t)UINT32_MAX + 2;

Test(narrow, numbers_that_fit_are_kept_and_evaluated_once) {
    __extension__ static const Narrow_id constant = lodge_id(Narrow, 7);
    int number = 3;
    cr_assert(constant.index == 7 && lodge_id(Narrow, number++).index == 3 && number == 4);
    cr_assert(lodge_is_null(lodge_id(Narrow, 3 - number)));
    cr_assert(lodge_id(Narrow, past_32_bits - 3).index == UINT32_MAX - 1);
    cr_assert(lodge_range(Wide, past_32_bits, past_32_bits).count == past_32_bits);
}

Test(narrow, a_checked_build_stops_at_one_that_does_not) {
    if (!LODGE_CHECKED)
        cr_skip_test("not a checked build");
    const char *const text = "4294967297 does not fit in a 32-bit id";
    const Narrow_range range = lodge_range(Narrow, 2, 1);
    assert_stops(lodge_id(Narrow, past_32_bits), text);
    assert_stops(lodge_id(Narrow, 4294967297), text);
    assert_stops(lodge_range(Narrow, 0, past_32_bits), text);
    assert_stops(lodge_id_in(range, UINT32_MAX), text);
}
