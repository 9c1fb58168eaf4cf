/* What the one suite reads, under every compiler. main.c fills it, by the rules given here. */
#ifndef LODGE_TESTS_COMPILERS_TABLES_H
#define LODGE_TESTS_COMPILERS_TABLES_H

#include "../ldg/behaviours.h"

#include <lodge/lodge.h>
#include <lodge/lookup/lookup.h>
#include <lodge/soa/soa.h>

enum {
    ITEM_COUNT = 200
};

/* Items of each load width, whose bytes follow `byte_at`. */
#define EACH_SIZE(X) X(1) X(2) X(3) X(4) X(6) X(8) X(12) X(16) X(24) X(48)
#define DECLARE_BLOBS(size)                         \
    LODGE_ARRAY(Blob##size, unsigned char, [size]); \
    LODGE_KEYED_COLLECTION(Blobs##size, Blob##size, Item);
LODGE_KEY(Item);
EACH_SIZE(DECLARE_BLOBS)

/* A prime period, so that no shift by whole words or items goes unseen. */
#define byte_at(offset) ((unsigned char)((offset) % 251))

LODGE_COLLECTION(SampleSets, Samples);                /* one, from `fill_samples` */
LODGE_KEYED_COLLECTION(Halves, float, Item);          /* item n is n / 2 */
LODGE_KEYED_COLLECTION(Negatives, signed char, Item); /* item n is -(n % 100) */
LODGE_TEXT(Words);

/* Part n has the mass n + 0.25, n % 4 items from item n on, and the name "part". */
LODGE_QUANTITY(Mass, double, "kg");
#define PART_FIELDS(X) X(Mass, mass) X(Item_range, items) X(Words_range, name)
LODGE_RECORD(Part, PART_FIELDS);
LODGE_COLLECTION(Parts, Part);

/* Track n has the charge -n, and the position (n, 2n, 3n). */
#define TRACK_FIELDS(X) X(int, charge) X(double, position, [3])
LODGE_RECORD(Track, TRACK_FIELDS);
LODGE_SOA(Tracks, Track, TRACK_FIELDS);

/* Table 0 of each. */
LODGE_CURVES(Curves, double);         /* x squared, at x = 0, 1, ... 63 */
LODGE_FIELDS(Fields, float);          /* x + 10 y, at x, y = 0, 1, 2 */
LODGE_CHOICES(Choices);               /* the weights 1, 0 and 3 */
LODGE_DISTRIBUTIONS(Spectra, double); /* even, from 2 to 6 */
LODGE_MAPS(Codes, int32_t, Item);     /* from -7 n to item n */

/* clang-format off */
#define SUITE(X) \
    X(Blobs1, blobs1) X(Blobs2, blobs2) X(Blobs3, blobs3) X(Blobs4, blobs4) X(Blobs6, blobs6) \
    X(Blobs8, blobs8) X(Blobs12, blobs12) X(Blobs16, blobs16) X(Blobs24, blobs24) \
    X(Blobs48, blobs48) X(SampleSets, samples) X(Halves, halves) X(Negatives, negatives) \
    X(Words, words) X(Parts, parts) X(Tracks, tracks) X(Curves, curves) X(Fields, fields) \
    X(Choices, choices) X(Spectra, spectra) X(Codes, codes) X(LODGE_SCALAR(short), answer)
/* clang-format on */
LODGE_GROUP(Suite, SUITE);

#endif
