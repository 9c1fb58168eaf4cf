/* Element types as matching, converting and the `lodge` command all see them. */
#ifndef LODGE_IMAGE_TYPES_H
#define LODGE_IMAGE_TYPES_H

#include <lodge/collection/schema.h>

#include <string.h>

static inline lodge_meaning meaning_of(const lodge_field *field) {
    return lodge_field_details(field)->meaning;
}

static inline size_t values_of(const lodge_field *field) { return field->rows * field->columns; }

static inline bool is_integer(const lodge_field *field) {
    return field->kind == LODGE_KIND_SIGNED || field->kind == LODGE_KIND_UNSIGNED;
}

static inline bool is_character(const lodge_field *field) {
    return meaning_of(field) == LODGE_MEANS_CHAR || meaning_of(field) == LODGE_MEANS_TEXT;
}

static inline bool has_key(const lodge_field *field) {
    return field->kind == LODGE_KIND_ID || field->kind == LODGE_KIND_RANGE ||
           field->kind == LODGE_KIND_COLLECTION;
}

/* An integer of up to 8 bytes, widened with its sign if it has one. */
static inline uint64_t read_integer(const void *value, size_t size, bool is_signed) {
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    const uint64_t sign = is_signed ? UINT64_C(1) << (8 * size - 1) : 0;
    return (bits ^ sign) - sign;
}

/* The first enumerator of `field` with this value, or null. Any others follow it. */
static inline const lodge_enumerator *enumerator_for(const lodge_field *field, int64_t value) {
    const lodge_details *details = lodge_field_details(field);
    size_t low = 0, high = details->enumerator_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (details->enumerators[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    const bool is_found =
        low < details->enumerator_count && details->enumerators[low].value == value;
    return is_found ? &details->enumerators[low] : NULL;
}

/* The field of this name, or null. It is most often at `likely_index`. */
static inline const lodge_field *field_named(const lodge_field *record, const char *name,
                                             size_t likely_index) {
    for (size_t step = 0; step < record->field_count; ++step) {
        const lodge_field *field = &record->fields[(likely_index + step) % record->field_count];
        if (field->name && strcmp(field->name, name) == 0)
            return field;
    }
    return NULL;
}

/* ---- Shapes ---- */

/* The dimensions above 1. An item has at most 2^24 values, so there are at most 24. */
typedef struct array_shape {
    size_t values, rank;
    uint32_t lengths[24];
} array_shape;

static inline void add_dimension(array_shape *shape, size_t length) {
    shape->values *= length;
    if (length > 1)
        shape->lengths[shape->rank++] = (uint32_t)length;
}

static inline void add_dimensions_of(array_shape *shape, const lodge_field *field) {
    size_t lengths[LODGE_MAX_RANK];
    const size_t rank = lodge_field_shape(lengths, field);
    for (size_t axis = 0; axis < rank; ++axis)
        add_dimension(shape, lengths[axis]);
}

static inline array_shape shape_of(const lodge_field *field) {
    array_shape shape = {.values = 1};
    add_dimensions_of(&shape, field);
    return shape;
}

/* Version 1 folds the dimensions after the second, so one shape may be the other with some of its
 * later dimensions folded together. */
static inline bool shapes_agree(const array_shape *left, const array_shape *right) {
    if (left->values != right->values || left->lengths[0] != right->lengths[0])
        return false;
    const array_shape *fine = left->rank > right->rank ? left : right;
    const array_shape *coarse = fine == left ? right : left;
    for (size_t axis = 0, next = 0; axis < coarse->rank; ++axis) {
        size_t folded = 1;
        while (folded < coarse->lengths[axis])
            folded *= fine->lengths[next++];
        if (folded != coarse->lengths[axis])
            return false;
    }
    return true;
}

/* ---- Wrappers ---- */

/* A LODGE_QUANTITY or a LODGE_ARRAY. */
static inline bool is_wrapper(const lodge_field *field) {
    const lodge_field *inner = field->fields;
    return field->kind <= LODGE_KIND_RECORD && field->field_count == 1 &&
           inner->size * values_of(inner) == field->size &&
           (field->kind == LODGE_KIND_QUANTITY ||
            (inner->name && strcmp(inner->name, "values") == 0));
}

/* A type without the wrappers that add nothing to its bytes. */
typedef struct bare_type {
    const lodge_field *field;
    array_shape shape;
    const char *unit;
} bare_type;

/* Release 1 took a C++ array class, such as std::array, for opaque bytes. So one of `opaque_bytes`
 * is left whole. */
static inline bare_type unwrap_but(const lodge_field *field, size_t opaque_bytes) {
    bare_type type = {field, shape_of(field), ""};
    while (is_wrapper(type.field) &&
           !(type.field->size == opaque_bytes && strcmp(type.field->label, "array<>") == 0)) {
        if (type.field->kind == LODGE_KIND_QUANTITY && !type.unit[0])
            type.unit = type.field->label;
        type.field = type.field->fields;
        add_dimensions_of(&type.shape, type.field);
    }
    return type;
}

static inline bare_type unwrap(const lodge_field *field) { return unwrap_but(field, 0); }

/* ---- Keys ---- */

/* The index of a tagged id has several keys in its label, each after a bar. */
static inline bool lists_keys(const char *label) { return label[0] == '|'; }

/* The first key of `label` without its namespace, which older files hold, or the "#2" that tells
 * namesakes apart. */
static inline const char *key_stem(size_t *length, const char *label) {
    const char *colon = memrchr(label, ':', strcspn(label, "|"));
    const char *stem = colon ? colon + 1 + strspn(colon + 1, " ") : label;
    *length = strcspn(stem, "#|");
    return stem;
}

static inline bool is_same_key(const char *left, const char *right) {
    for (;; ++left, ++right) {
        size_t left_length, right_length;
        const char *left_stem = key_stem(&left_length, left),
                   *right_stem = key_stem(&right_length, right);
        if (left_length != right_length || memcmp(left_stem, right_stem, left_length) != 0)
            return false;
        left = strchr(left, '|');
        right = strchr(right, '|');
        if (!left || !right)
            return left == right;
    }
}

/* ---- Layout. An image holds no alignments, so they are inferred as a C compiler's would be. ----
 */

static inline size_t alignment_of(const lodge_field *field);

/* A record's alignment if C would lay its fields out as they are, and otherwise 0. */
static inline size_t natural_alignment_of(const lodge_field *record) {
    size_t widest = 1, end = 0;
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        const size_t alignment = alignment_of(field);
        if (field->offset != lodge_align_up(end, alignment))
            return 0;
        widest = lodge_larger(widest, alignment);
        end = field->offset + field->size * values_of(field);
    }
    return lodge_align_up(end, widest) == record->size ? widest : 0;
}

/* Any other record is taken to be packed. */
static inline size_t alignment_of(const lodge_field *field) {
    if (field->field_count)
        return lodge_larger(natural_alignment_of(field), 1);
    const bool is_pair =
        field->kind == LODGE_KIND_RANGE || meaning_of(field) == LODGE_MEANS_COMPLEX;
    const size_t width = is_pair ? field->size / 2 : field->size;
    return lodge_smaller(lodge_larger(width & (0 - width), 1), 8);
}

#endif
