/* Reads and writes numbers of any stored type, by way of `long double`. */
#include "conversion.h"

#include <lodge/collection/numbers.h>

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

static bool is_complex(const lodge_field *field) {
    return meaning_of(field) == LODGE_MEANS_COMPLEX;
}

static bool is_real(const lodge_field *field) {
    return field->kind == LODGE_KIND_FLOAT || meaning_of(field) == LODGE_MEANS_BFLOAT16;
}

bool number_is_held_by(const lodge_field *field) {
    return field->kind == LODGE_KIND_BOOL || (is_integer(field) && !is_character(field)) ||
           is_real(field) || is_complex(field);
}

union real {
    double wide;
    float single;
    lodge_float16 half;
    lodge_bfloat16 brain;
};

static long double read_real(const char *value, size_t size, bool is_bfloat) {
    union real real;
    memcpy(&real, value, size);
    if (size == 2)
        return is_bfloat ? lodge_from_bfloat16(real.brain) : lodge_from_float16(real.half);
    return size == 4 ? real.single : real.wide;
}

static bool write_real(char *value, size_t size, bool is_bfloat, long double number) {
    union real real = {.wide = (double)number};
    if (size == 4)
        real.single = (float)number;
    else if (is_bfloat)
        real.brain = lodge_to_bfloat16((float)number);
    else if (size == 2)
        real.half = lodge_to_float16((float)number);
    memcpy(value, &real, size);
    return isnan(number) || read_real(value, size, is_bfloat) == number;
}

wide_number number_read(const lodge_field *field, const char *value) {
    const size_t size = field->size;
    if (is_complex(field))
        return (wide_number){read_real(value, size / 2, false),
                             read_real(value + size / 2, size / 2, false)};
    if (is_real(field))
        return (wide_number){read_real(value, size, field->kind != LODGE_KIND_FLOAT), 0};
    const bool is_signed = field->kind == LODGE_KIND_SIGNED;
    const uint64_t bits = read_integer(value, size, is_signed);
    return (wide_number){is_signed ? (long double)(int64_t)bits : (long double)bits, 0};
}

bool number_write(const lodge_field *field, char *value, wide_number number) {
    const size_t size = field->size;
    if (is_complex(field)) {
        const bool is_exact = write_real(value, size / 2, false, number.real);
        return write_real(value + size / 2, size / 2, false, number.imag) && is_exact;
    }
    if (is_real(field))
        return write_real(value, size, field->kind != LODGE_KIND_FLOAT, number.real) &&
               number.imag == 0;
    const long double most = field->kind == LODGE_KIND_BOOL ? 1 : (long double)UINT64_MAX;
    if (!(number.real >= (long double)INT64_MIN && number.real <= most) || number.imag != 0)
        return false;
    const uint64_t bits = number.real < 0 ? (uint64_t)(int64_t)number.real : (uint64_t)number.real;
    memcpy(value, &bits, size);
    return number_read(field, value).real == number.real;
}

/* The program's locale may write its numbers with a comma. */
static bool parse_decimal(wide_number *number, const char *text, bool takes_imag) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    *number = (wide_number){strtold_l(text, &end, plain), 0};
    if (end != text && takes_imag && *end == ',')
        number->imag = strtold_l(text = end + 1, &end, plain);
    freelocale(plain);
    return end != text && !*end;
}

bool number_parse(const lodge_field *field, char *value, const char *text) {
    const lodge_details *details = lodge_field_details(field);
    for (size_t index = 0; index < details->enumerator_count; ++index)
        if (strcmp(details->enumerators[index].name, text) == 0)
            return memcpy(value, &details->enumerators[index].value, field->size) != NULL;
    if (field->kind == LODGE_KIND_BOOL)
        text = strcmp(text, "true") == 0 ? "1" : strcmp(text, "false") == 0 ? "0" : text;
    wide_number number;
    if (!parse_decimal(&number, text, is_complex(field)))
        return false;
    if (number_write(field, value, number))
        return true;
    /* A decimal fraction is rounded, as a compiler would, but it may not overflow. */
    const wide_number written = number_read(field, value);
    return (is_real(field) || is_complex(field)) && isfinite(written.real) &&
           isfinite(written.imag);
}
