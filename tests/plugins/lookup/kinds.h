/* A user's group with every kind of look-up in it, and the grids that are hardest to index. */
#ifndef LODGE_TESTS_LOOKUP_KINDS_H
#define LODGE_TESTS_LOOKUP_KINDS_H

#include "support/support.h"

#include <lodge/lookup/lookup.h>

typedef float single; /* a program's own name for its real type */

LODGE_KEY(Things);
LODGE_GRIDS(Grids, double);
LODGE_GRIDS(FloatGrids, single);
LODGE_CURVES(Curves, double);
LODGE_CURVES(FloatCurves, float);
LODGE_FIELDS(Fields, double);
LODGE_FIELDS(FloatFields, float);
LODGE_CHOICES(Choices);
LODGE_DISTRIBUTIONS(Spectra, double);
LODGE_DISTRIBUTIONS(FloatSpectra, float);
LODGE_MAPS(Codes, int32_t, Things);
LODGE_MAPS(WideCodes, uint64_t, Things);
LODGE_TEXT_MAPS(Names, Things);

#define KINDS(X)                   \
    X(Grids, grids)                \
    X(FloatGrids, float_grids)     \
    X(Curves, curves)              \
    X(FloatCurves, float_curves)   \
    X(Fields, fields)              \
    X(FloatFields, float_fields)   \
    X(Choices, choices)            \
    X(Spectra, spectra)            \
    X(FloatSpectra, float_spectra) \
    X(Codes, codes)                \
    X(WideCodes, wide_codes)       \
    X(Names, names)
LODGE_GROUP(Kinds, KINDS);

static inline Kinds_host_value begin_kinds(void) {
    Kinds_host_value building;
    assert_ok(lodge_create(Kinds, &building, NULL));
    return building;
}

static inline Kinds_sealed seal_kinds(Kinds_host_value building) {
    Kinds_sealed sealed;
    assert_ok(lodge_seal(&sealed, &building));
    return sealed;
}

static inline double random_unit(uint64_t *seed) {
    return (double)(next_random(seed) >> 11) * 0x1p-53;
}

/* ---- Awkward grids ---- */

enum {
    GRID_SHAPES = 12
};

/* `largest` and `least` are the extremes of the grid's real type. */
static inline double awkward_point(uint64_t *seed, size_t shape, double largest, double least) {
    const double unit = random_unit(seed), sign = random_below(seed, 2) ? 1 : -1;
    switch (shape) {
    case 0:
        return 200 * unit - 100;
    case 1:
        return pow(10, 12 * unit - 5);
    case 2:
        return -pow(10, 12 * unit - 5);
    case 3: /* denormals, and zeros of both signs */
        return sign * least * floor(50 * unit);
    case 4: /* tight clusters */
        return pow(3, (double)random_below(seed, 9)) * (1 + 1e-6 * unit);
    case 5: /* many steps */
        return floor(40 * unit);
    case 6: /* neighbours whose distance overflows */
        return sign * largest * (0.6 + 0.4 * unit);
    case 7: /* every exponent */
        return sign * fmin(largest, exp2(log2(least) + unit * (log2(largest) - log2(least))));
    case 8: /* narrow, and far from 0 */
        return 1e6 + unit;
    case 9: /* a resonance in a wide grid */
        return random_below(seed, 3) ? 1e3 + unit : pow(10, 12 * unit - 5);
    case 10: /* a crowd on both sides of 0 */
        return sign * unit * (random_below(seed, 3) ? 1e-4 : 100);
    default:
        return 7;
    }
}

static inline int rising(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static inline void awkward_grid(double *points, size_t count, uint64_t *seed, size_t shape,
                                bool is_float) {
    for (size_t each = 0; each < count; ++each)
        points[each] = is_float ? (float)awkward_point(seed, shape, FLT_MAX, 0x1p-149)
                                : awkward_point(seed, shape, DBL_MAX, 0x1p-1074);
    qsort(points, count, sizeof *points, rising);
}

/* The bin by its definition. */
static inline uint32_t bisected_bin(const double *points, size_t count, double where) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (points[middle] <= where)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 || count == 1 ? 0 : (uint32_t)(low == count ? count - 2 : low - 1);
}

#endif
