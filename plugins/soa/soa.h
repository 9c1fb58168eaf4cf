/** @file
 * A record's fields as a structure of arrays, in one spelling for C, C++ and device code.
 *
 *     #define TRACK_FIELDS(X) X(float, energy) X(float, covariance, [5][5])
 *     LODGE_RECORD(Track, TRACK_FIELDS);
 *     LODGE_SOA(Tracks, Track, TRACK_FIELDS);
 *
 *     lodge_at(tracks.energy, id) *= 0.5F;
 *     lodge_matrix_at(tracks.covariance, id, 2, 3) = 0;
 *     const Track track = lodge_soa_get(Tracks, tracks, id);
 *
 * It is a group with one column for each field, and is created, nested, sealed, mirrored and
 * resized as any other; `lodge_size`, `lodge_ids` and `lodge_extend` take it too. A plain field's
 * column is a collection named `Tracks_energy`. An array field's has a plane for each element:
 * (r, c) of item i is value number `(c * rows + r) * stride + i`.
 *
 * Every macro evaluates each argument once, and none blocks unless it says so. */
#ifndef LODGE_SOA_SOA_H
#define LODGE_SOA_SOA_H

#include "detail/rows.h"

#ifdef __cplusplus
#include "soa.hpp"
#endif

/** Declares `Name`, with its own `Name_id` and `Name_range`, from a record and its field list.
 * `Name_row` is the record, and `Name_field` is the column of each field. An array field's planes
 * are the collection `Name_field_plane`. The name `Name_field_column` is taken, and private. */
#define LODGE_SOA(Name, Record, FIELDS) \
    LODGE_KEY(Name);                    \
    LODGE_KEYED_SOA(Name, Record, FIELDS, Name)

/** The same as `LODGE_SOA`, indexed by an existing `Key_id`. */
#define LODGE_KEYED_SOA(Name, Record, FIELDS, Key)                    \
    LODGE_EACH_FIELD(FIELDS, LODGE_SOA_CHECK_, Record)                \
    LODGE_DECLARE_COLUMNS(Name, Key, FIELDS, ::lodge::matrix_column); \
    typedef Record Name##_row;                                        \
    LODGE_SOA_FUNCTIONS_(Name, FIELDS)                                \
    static_assert(true, "")

/* ---- Matrix and vector columns, of a view or a host owner ---- */

/** Element (row, column) of every item, as an ordinary view: a `Name_field_plane_host_reference`,
 * say. It is valid as long as a view of `matrix` is. A vector has one column. */
#ifdef __cplusplus
#define lodge_matrix_plane(matrix, row, column) ((matrix).plane(row, column))
#else
#define lodge_matrix_plane(matrix, row, column)                                  \
    (LODGE_REQUIRE(lodge_has_tag(matrix, LODGE_HOST) || !LODGE_IS_OWNER(matrix), \
                   "a device owner's items are reached through a view"),         \
     (__typeof__(*(matrix).plane_)){                                             \
         .extent_ = {lodge_soa_plane_((matrix).extent_, LODGE_IS_OWNER(matrix),  \
                                      LODGE_MATRIX_ELEMENT_(matrix, row, column), LODGE_HERE)}})
#endif

/** The values from one plane to the next, for code that indexes `lodge_data(matrix)` itself. */
#define lodge_matrix_stride(matrix)       \
    ((void)LODGE_MATRIX_COLUMNS_(matrix), \
     lodge_soa_stride_((matrix).extent_, LODGE_IS_OWNER(matrix)))

/** One element of one item; assignable if the view is writable. */
#ifdef __cplusplus
#define lodge_matrix_at(matrix, id, row, column) \
    (LODGE_REQUIRE_ID(*(matrix).plane_, id), (matrix)(id, row, column))
#else
#define lodge_matrix_at(matrix, id, row, column)                               \
    (*(LODGE_REQUIRE_ID(*(matrix).plane_, id), LODGE_REQUIRE_READABLE(matrix), \
       (__typeof__((matrix).item_))lodge_soa_value_(                           \
           (matrix).extent_, LODGE_IS_OWNER(matrix), lodge_untyped_id(id),     \
           LODGE_MATRIX_ELEMENT_(matrix, row, column), LODGE_HERE)))
#endif
/** The same as `lodge_matrix_at`, for a field with one dimension. */
#define lodge_vector_at(vector, id, row) \
    lodge_matrix_at(                     \
        vector, id, row,                 \
        (LODGE_REQUIRE(LODGE_MATRIX_COLUMNS_(vector) == 1, "this is not a vector"), 0U))

/** `lodge_edit` for one plane of a sealed matrix column: sets `*span`, a
 * `Name_field_plane_host_span`, and returns a status. It blocks as `lodge_edit` does. */
#define lodge_matrix_edit(span, matrix, range, row, column)                                      \
    LODGE_GIVES_STATUS(                                                                          \
        LODGE_REQUIRE(lodge_tags(matrix) == (size_t)(LODGE_HOST | LODGE_SEALED),                 \
                      "lodge_matrix_edit takes a matrix column of a _sealed group"),             \
        LODGE_REQUIRE(LODGE_SAME_TYPE(*(span), lodge_all(*(matrix).reference_->plane_)),         \
                      "lodge_matrix_edit fills the column's _plane_host_span"),                  \
        LODGE_REQUIRE_RANGE(matrix, range),                                                      \
        lodge_soa_edit_((span)->extent_, lodge_untyped(matrix), lodge_untyped_range(range), row, \
                        column))

/* ---- Whole rows, of a view or a host owner ---- */

/** Gives a copy of one row, as the record. A const device view is read with read-only loads. */
#define lodge_soa_get(Name, soa, id)                      \
    (LODGE_SOA_IS_(Name, soa), LODGE_REQUIRE_ID(soa, id), \
     LODGE_SOA_GET_(Name, soa, lodge_untyped_id(id)))

/** Stores a record in one row of a writable view or a host value. */
#define lodge_soa_set(Name, soa, id, ...)                                         \
    (LODGE_SOA_IS_(Name, soa), LODGE_REQUIRE_ID(soa, id), LODGE_SOA_WRITES_(soa), \
     (void)sizeof(((char (*)(Name##_row))0)(__VA_ARGS__)),                        \
     LODGE_SOA_SET_(Name, soa, lodge_untyped_id(id), __VA_ARGS__))

/** Adds a record to a host value, and gives its id. It invalidates and fails as `lodge_push` does.
 */
#define lodge_soa_push(Name, soa, ...)                                                    \
    __extension__({                                                                       \
        const Name##_host_value lodge_soa_ = (soa);                                       \
        const Name##_row lodge_row_ = __VA_ARGS__;                                        \
        __typeof__(lodge_soa_.family_->range) lodge_added_ = lodge_extend(lodge_soa_, 1); \
        if (lodge_added_.count)                                                           \
            lodge_soa_set(Name, lodge_soa_, lodge_added_.first, lodge_row_);              \
        else                                                                              \
            --lodge_added_.first.index; /* from the first id to the null one */           \
        lodge_added_.first;                                                               \
    })

/* ---- Converting between layouts ---- */

/** Copies `records`, a collection, view or span, into a range of as many rows of `soa`, and returns
 * a status. Both lie in one space, which is the stream's: for the host,
 * `lodge_default_stream(lodge_host_backend())`. On a device the copy is only queued, and can be
 * captured in a graph. A record's padding is left as it was. */
#define lodge_soa_from_records(Name, soa, range, records, stream) \
    LODGE_GIVES_STATUS(LODGE_SOA_WRITES_(soa),                    \
                       LODGE_SOA_CONVERT_(Name, soa, range, records, false, stream))
/** The reverse of `lodge_soa_from_records`, under the same rules. */
#define lodge_soa_to_records(Name, records, soa, range, stream) \
    LODGE_GIVES_STATUS(LODGE_SOA_WRITES_(records),              \
                       LODGE_SOA_CONVERT_(Name, soa, range, records, true, stream))

/* The range is evaluated first, because it is often a `lodge_extend` that moves the columns. */
#define LODGE_SOA_CONVERT_(Name, soa, range, records, to_records, stream)                          \
    (LODGE_SOA_IS_(Name, soa), LODGE_REQUIRE_RANGE(soa, range),                                    \
     LODGE_REQUIRE(LODGE_SAME_TYPE(*(records).item_, *(Name##_row *)0),                            \
                   "these are not records of " #Name),                                             \
     LODGE_REQUIRE(lodge_has_tag(records, lodge_tags(soa) & (LODGE_HOST | LODGE_DEVICE)),          \
                   "both layouts must lie in one space"),                                          \
     __extension__({                                                                               \
         const lodge_bounds lodge_rows_ = lodge_untyped_range(range);                              \
         LODGE_LET lodge_records_ = (records);                                                     \
         const lodge_soa_conversion_ lodge_what_ = {lodge_records_.extent_, lodge_rows_,           \
                                                    to_records, lodge_has_tag(soa, LODGE_DEVICE)}; \
         Name##_convert_(LODGE_SOA_SOURCE_(soa), lodge_what_, lodge_tags(soa),                     \
                         lodge_tags(records), stream, LODGE_HERE);                                 \
     }))

#define LODGE_SOA_IS_(Name, soa)                                                 \
    LODGE_REQUIRE(LODGE_SAME_TYPE((soa).family_, ((Name##_sealed *)0)->family_), \
                  "this is not a " #Name)
#define LODGE_SOA_WRITES_(target)                                       \
    LODGE_REQUIRE(lodge_has_tag(target, LODGE_VALUE | LODGE_REFERENCE), \
                  "sealed data and const views cannot be written")

#endif
