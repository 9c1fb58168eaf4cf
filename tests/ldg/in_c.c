#include "behaviours.h"

#include <criterion/criterion.h>

#define TEST_IN_C(behaviour) TEST_ON_HOST(in_c, behaviour)
EACH_BEHAVIOUR(TEST_IN_C)

Test(in_c, each_refusal_explains_itself) {
    cr_assert(strstr(lodge_refusal_text(LODGE_REFUSED_NULL), "null"));
    cr_assert(strstr(lodge_refusal_text(LODGE_REFUSED_MISALIGNED), "aligned"));
    cr_assert(strstr(lodge_refusal_text(LODGE_REFUSED_NOT_GLOBAL), "global"));
}

Test(in_c, the_load_width_is_the_largest_power_of_two_that_divides_the_size) {
    for (size_t size = 1; size <= 256; ++size) {
        size_t width = 16;
        while (size % width != 0)
            width /= 2;
        cr_assert_eq(LODGE_LOAD_WIDTH(size), width);
    }
}

/* For in_cpp.cpp, which hands over the bytes of a C++ span. */
int last_key_read_in_c(const void *span, size_t span_size) {
    Keys keys;
    cr_assert_eq(span_size, sizeof keys);
    memcpy(&keys, span, sizeof keys);
    return lodge_back(keys);
}
