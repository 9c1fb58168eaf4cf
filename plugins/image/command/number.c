/* Values as short text that reads back exactly. */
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

void print_field_value(const lodge_field *field, const char *value) {
    const size_t half = field->size / 2;
    const lodge_enumerator *named =
        is_integer(field)
            ? enumerator_for(field, (int64_t)read_integer(value, field->size,
                                                          field->kind == LODGE_KIND_SIGNED))
            : NULL;
    if (named) {
        print_csv_string((byte_run){named->name, strlen(named->name)});
    } else if (meaning_of(field) == LODGE_MEANS_BFLOAT16) {
        print_float(read_integer(value, field->size, false) << 16, sizeof(float));
    } else if (meaning_of(field) == LODGE_MEANS_COMPLEX) {
        print_value(value, LODGE_KIND_FLOAT, half);
        printf("%s", value[field->size - 1] & 0x80 ? "" : "+");
        print_value(value + half, LODGE_KIND_FLOAT, half);
        putchar('i');
    } else if (field->kind == LODGE_KIND_RANGE) {
        printf("%" PRIu64 "+%" PRIu64, read_integer(value, half, false),
               read_integer(value + half, half, false));
    } else {
        print_value(value, field->kind, field->size);
    }
}

const lodge_member *text_behind(const lodge_member *member, const lodge_field *field) {
    const lodge_member *target =
        field->kind == LODGE_KIND_RANGE ? lodge_member_target(member, field) : NULL;
    return target && meaning_of(target->entry->element) == LODGE_MEANS_TEXT ? target : NULL;
}

byte_run string_in(const lodge_member *text, const lodge_field *range, const char *value) {
    const size_t half = range->size / 2, first = read_integer(value, half, false),
                 count = read_integer(value + half, half, false);
    if (first > text->extent.size || count > text->extent.size - first)
        return (byte_run){"", 0};
    return (byte_run){(const char *)text->extent.data + first, count};
}

byte_run string_of_characters(const char *characters, size_t size) {
    while (size && !characters[size - 1])
        --size;
    return (byte_run){characters, size};
}
