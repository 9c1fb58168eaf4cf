/* What a field says of its values beyond its kind and size: that a byte is a character, what an
 * enum's values are called, how many dimensions an array has. Code that knows nothing of details
 * still sees every byte in its place. Nothing here blocks. */
#ifndef LODGE_COLLECTION_DETAILS_H
#define LODGE_COLLECTION_DETAILS_H

#include "schema.h"

LODGE_BEGIN_C

enum {
    LODGE_MAX_RANK = 8, /* a declaration's further dimensions are folded into the last */
    LODGE_MAX_ENUMERATORS = 65536
};

/* Images store these numbers: never change one. */
typedef enum lodge_meaning {
    LODGE_MEANS_NO_MORE = 0,
    LODGE_MEANS_CHAR = 1,     /* an integer of one byte; an array is a string, padded with zeros */
    LODGE_MEANS_TEXT = 2,     /* the same, in a collection of UTF-8: a range into it is a string */
    LODGE_MEANS_BFLOAT16 = 3, /* opaque, of two bytes: the upper half of a float */
    LODGE_MEANS_COMPLEX = 4,  /* opaque: two floats or two doubles, the real part first */
    LODGE_MEANS_ENUM = 5      /* an integer, some of whose values have names */
} lodge_meaning;

typedef struct lodge_enumerator {
    const char *name;
    int64_t value;
} lodge_enumerator;

typedef struct lodge_details {
    lodge_meaning meaning;
    /* The dimensions that `rows` and `columns` fold, or none. A matrix column keeps those of its
     * planes in the details of its element. `lodge_field_shape` reads both. */
    size_t rank, shape[LODGE_MAX_RANK];
    const lodge_enumerator *enumerators; /* in a schema, by rising value and then by name */
    size_t enumerator_count;
    bool keeps_padding; /* a record that describes a user's class, which may have members there */
} lodge_details;

/* A field's details, borrowed from it; never null. */
LODGE_API const lodge_details *lodge_field_details(const lodge_field *field);

/* For describers: gives details to an element or a field of one. They are borrowed until a schema
 * has copied them. A lodge_field cannot grow, so this uses `fixed_size`, which is otherwise only a
 * collection's. */
LODGE_API void lodge_field_set_details(lodge_field *field, const lodge_details *details);

/* Fills in the dimensions of an array or of a column's planes, and gives their number: 0 for a
 * single value. */
LODGE_API size_t lodge_field_shape(size_t shape[LODGE_MAX_RANK], const lodge_field *field);

LODGE_END_C

#endif
