#include "behaviours.h"

#include <criterion/criterion.h>

#define TEST_IN_CPP(behaviour) TEST_ON_HOST(in_cpp, behaviour)
EACH_BEHAVIOUR(TEST_IN_CPP)

extern "C" int last_key_read_in_c(const void *span, size_t span_size);

Test(in_cpp, spans_are_trivial_and_laid_out_as_in_c) {
    static_assert(std::is_trivial_v<Keys> && std::is_standard_layout_v<Keys>);
    static_assert(std::is_trivial_v<lodge::ldg_span<const int>>);
    static_assert(std::is_trivial_v<Keys_iterator> && sizeof(Keys_iterator) == sizeof(int *));
    Samples samples;
    fill_samples(&samples);
    const Keys keys = keys_of(&samples);
    cr_assert_eq(last_key_read_in_c(&keys, sizeof keys), 14);
}
