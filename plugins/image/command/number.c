/* Numbers as short text that reads back exactly. */
#include "command.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

static int fraction_bits(size_t size) { return size == 2 ? 10 : size == 4 ? 23 : 52; }

/* A NaN other than the usual one shows its fraction, in the notation of strtod. */
static void print_special(bool is_negative, uint64_t fraction, size_t size) {
    printf("%s%s", is_negative ? "-" : "", fraction ? "nan" : "inf");
    if (fraction && fraction != UINT64_C(1) << (fraction_bits(size) - 1))
        printf("(0x%" PRIx64 ")", fraction);
}

/* A float must also survive being read as a double and then narrowed, as most readers do it. */
static bool reads_back(const char *text, double number, size_t size) {
    const double wide = strtod(text, NULL);
    return size == sizeof(double) ? wide == number
                                  : (float)wide == number && strtof(text, NULL) == number;
}

static void print_float(uint64_t bits, size_t size) {
    const int width = fraction_bits(size), top = (1 << (8 * (int)size - 1 - width)) - 1;
    const bool is_negative = bits >> (8 * size - 1);
    const uint64_t one = UINT64_C(1) << width, fraction = bits & (one - 1);
    const int exponent = (int)(bits >> width) & top;
    if (exponent == top) {
        print_special(is_negative, fraction, size);
        return;
    }
    const double magnitude = ldexp((double)(exponent ? one + fraction : fraction),
                                   (exponent ? exponent : 1) - top / 2 - width);
    char text[32];
    int digits = size == sizeof(double) ? DBL_DIG : FLT_DIG;
    do
        (void)snprintf(text, sizeof text, "%.*g", digits, magnitude);
    while (!reads_back(text, magnitude, size) && ++digits <= DBL_DECIMAL_DIG);
    printf("%s%s", is_negative ? "-" : "", text);
}

void print_value(const void *value, lodge_kind kind, size_t size) {
    if (kind == LODGE_KIND_OPAQUE) {
        printf("0x");
        for (size_t index = 0; index < size; ++index)
            printf("%02x", ((const unsigned char *)value)[index]);
        return;
    }
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    if (kind == LODGE_KIND_FLOAT)
        print_float(bits, size);
    else if (kind == LODGE_KIND_SIGNED)
        printf("%" PRId64, (int64_t)((bits ^ sign) - sign));
    else
        printf("%" PRIu64, bits);
}
