/** @file
 * Numbers that C, C++ and device code do not spell alike. Each has the bytes of its namesakes, and
 * the same description in a file. A declaration may use those as well. */
#ifndef LODGE_COLLECTION_NUMBERS_H
#define LODGE_COLLECTION_NUMBERS_H

#include <lodge/ldg/compiler.h>

/** An IEEE float of 16 bits, like `__half` and `_Float16`. */
typedef struct lodge_float16 {
    uint16_t bits; /**< A sign, 5 bits of exponent and 10 of fraction. */
} lodge_float16;

/** The upper half of a `float`, like `__nv_bfloat16`. */
typedef struct lodge_bfloat16 {
    uint16_t bits; /**< A sign, 8 bits of exponent and 7 of fraction. */
} lodge_bfloat16;

/** Two floats, like `float _Complex`, `std::complex<float>` and `cuFloatComplex`. */
typedef struct lodge_complex64 {
    float real; /**< The real part. */
    float imag; /**< The imaginary part. */
} lodge_complex64;

/** Two doubles, like `double _Complex`, `std::complex<double>` and `cuDoubleComplex`. */
typedef struct lodge_complex128 {
    double real; /**< The real part. */
    double imag; /**< The imaginary part. */
} lodge_complex128;

LODGE_INLINE_ float lodge_float_with_bits_(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LODGE_INLINE_ uint32_t lodge_bits_of_float_(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Drops the lowest `count` bits, rounding to the nearest and from a tie to an even number. */
LODGE_INLINE_ uint32_t lodge_round_off_(uint32_t bits, uint32_t count) {
    return (bits + (1U << (count - 1)) - 1 + (bits >> count & 1)) >> count;
}

/** Gives the same number as a `float`, exactly. */
LODGE_INLINE_ float lodge_from_bfloat16(lodge_bfloat16 value) {
    return lodge_float_with_bits_((uint32_t)value.bits << 16);
}

/** Gives the same number as a `float`, exactly. */
LODGE_INLINE_ float lodge_from_float16(lodge_float16 value) {
    const uint32_t sign = (value.bits & 0x8000U) << 16, rest = value.bits & 0x7FFFU;
    if (rest < 0x400) /* below the normal numbers, it counts steps of 2^-24 */
        return lodge_float_with_bits_(sign | lodge_bits_of_float_((float)rest / 16777216.0F));
    const uint32_t added_exponent = rest < 0x7C00 ? 127 - 15 : 255 - 31;
    return lodge_float_with_bits_(sign | ((rest << 13) + (added_exponent << 23)));
}

/** Rounds to the nearest, and from a tie to even. What is too large becomes infinite, and a NaN
 * stays one. */
LODGE_INLINE_ lodge_bfloat16 lodge_to_bfloat16(float value) {
    const uint32_t bits = lodge_bits_of_float_(value);
    const bool is_nan = (bits & 0x7FFFFFFFU) > 0x7F800000U;
    const lodge_bfloat16 rounded = {
        (uint16_t)(is_nan ? bits >> 16 | 0x40 : lodge_round_off_(bits, 16))};
    return rounded;
}

/** Rounds as `lodge_to_bfloat16` does. The largest finite result is 65504. */
LODGE_INLINE_ lodge_float16 lodge_to_float16(float value) {
    const uint32_t bits = lodge_bits_of_float_(value), rest = bits & 0x7FFFFFFFU;
    const uint32_t exponent = rest >> 23, with_leading_one = (rest & 0x7FFFFFU) | 0x800000U;
    const uint32_t magnitude =
        rest > 0x7F800000U     ? 0x7E00U
        : exponent >= 127 + 16 ? 0x7C00U
        : exponent >= 127 - 14 ? lodge_round_off_(rest - ((127U - 15) << 23), 13)
        : exponent >= 127 - 25 ? lodge_round_off_(with_leading_one, 126 - exponent)
                               : 0;
    const lodge_float16 rounded = {(uint16_t)((bits >> 16 & 0x8000U) | magnitude)};
    return rounded;
}

#endif
