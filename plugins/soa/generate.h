/* The types and functions behind LODGE_SOA. Nothing here is needed to use one. */
#ifndef LODGE_SOA_GENERATE_H
#define LODGE_SOA_GENERATE_H

#include "column.h"

/* Calls `EACH(..., Type, name, dimensions, PLAIN or MATRIX)` for every field, passing on the
 * variable arguments. A field list hands its macro nothing but the field, so this takes three
 * scans. The first flattens nested lists, with the arguments in parentheses after each field. In
 * the second each field opens a call, which those arguments close. The third makes the calls. */
#define LODGE_EACH_FIELD_(FIELDS, ...) \
    LODGE_SOA_RESCAN_(                 \
        LODGE_UNWRAP_(LODGE_NOTHING_ FIELDS((__VA_ARGS__)LODGE_SOA_DEFER_)(__VA_ARGS__)))
#define LODGE_SOA_RESCAN_(...) __VA_ARGS__
#define LODGE_SOA_DEFER_(...) LODGE_SOA_OPEN_ LODGE_NOTHING_()(__VA_ARGS__)
/* clang-format off */
#define LODGE_SOA_OPEN_(...) \
    LODGE_SOA_CALL_ LODGE_SOA_PARENTHESIS_ LODGE_SOA_FIELD_(__VA_ARGS__), LODGE_SOA_CLOSE_
#define LODGE_SOA_PARENTHESIS_ (
#define LODGE_SOA_CLOSE_(...) __VA_ARGS__)
/* clang-format on */
#define LODGE_SOA_CALL_(Type, name, dimensions, shape, EACH, ...) \
    EACH(__VA_ARGS__, Type, name, dimensions, shape)

/* A third argument shifts MATRIX into the place of PLAIN. */
#define LODGE_SOA_FIELD_(...) \
    LODGE_SOA_SHAPE_(__VA_ARGS__, LODGE_SOA_MATRIX_, LODGE_SOA_PLAIN_, )(__VA_ARGS__)
#define LODGE_SOA_SHAPE_(first, second, third, fourth, ...) fourth
#define LODGE_SOA_PLAIN_(Type, name) Type, name, , PLAIN
#define LODGE_SOA_MATRIX_(Type, name, dimensions) Type, name, dimensions, MATRIX

/* ---- A column's types ---- */

#define LODGE_SOA_COLUMN_(Name, Key, Type, name, dimensions, shape) \
    LODGE_SOA_COLUMN_##shape##_(Name##_##name, Key, Type, dimensions)

/* An ordinary collection, except that its family has no `takes_item`: pushing to one column would
 * leave the others behind, so it does not compile. */
#define LODGE_SOA_COLUMN_PLAIN_(Column, Key, Type, dimensions) \
    typedef Type Column##_item;                                \
    struct Column##_family {                                   \
        Key##_id id;                                           \
        Key##_range range;                                     \
        Column##_item *item;                                   \
    };                                                         \
    LODGE_TYPES_OF_FAMILY_(Column)                             \
    LODGE_NATIVE_TYPES_(Column, reference)                     \
    LODGE_NATIVE_TYPES_(Column, span)                          \
    LODGE_NATIVE_TYPES_(Column, iterator)

/* Its family has no `id`, so `lodge_at` cannot take the first plane for the whole. */
#define LODGE_SOA_COLUMN_MATRIX_(Column, Key, Type, dimensions)                   \
    LODGE_SOA_COLUMN_PLAIN_(Column##_plane, Key, Type, )                          \
    struct Column##_family {                                                      \
        Key##_range range;                                                        \
        struct Column##_plane_family *plane;                                      \
        char (*shape)[LODGE_ROWS_OF_(dimensions)][LODGE_COLUMNS_OF_(dimensions)]; \
    };                                                                            \
    LODGE_EACH_PAIR_(LODGE_MATRIX_TYPE_, Column, )                                \
    LODGE_NATIVE_TYPES_(Column, reference)

/* ---- The whole's types ---- */

/* As LODGE_GROUP_TYPES_, but with a size: an owner's is its member's, and a view's is its first
 * column's, which `extent_` lies over. */
#define LODGE_SOA_TYPES_(Name, Record, FIELDS, Key)                         \
    typedef Record Name##_row;                                              \
    typedef struct Name##_sizes {                                           \
        size_t every;                                                       \
        LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_SIZE_, Name)                    \
    } Name##_sizes;                                                         \
    LODGE_EACH_PAIR_(LODGE_SOA_TYPE_, Name, FIELDS)                         \
    LODGE_NATIVE_TYPES_(Name, reference)                                    \
    LODGE_HANDLE_TYPE_(Name##_mirror_handle, Name##_device_const_reference) \
    LODGE_HANDLE_TYPE_(Name##_state_handle, Name##_device_reference)        \
    struct Name##_family {                                                  \
        Key##_id id;                                                        \
        Key##_range range;                                                  \
        Name##_sizes sizes;                                                 \
        char (*takes_sizes)(Name##_sizes);                                  \
        char (*takes_row)(Record);                                          \
        Name##_mirror_handle mirror_handle;                                 \
        Name##_state_handle state_handle;                                   \
    };                                                                      \
    LODGE_OWNERS_OF_(Name)
#define LODGE_SOA_SIZE_(Name, Type, name, ...) size_t name##_has_no_size_;

#define LODGE_SOA_TYPE_(Name, suffix, space, tags, constness, role, FIELDS)                 \
    typedef struct Name##_##suffix {                                                        \
        __extension__ union {                                                               \
            __extension__ struct {                                                          \
                LODGE_SOA_HEAD_OF_##role LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_MEMBER_, Name, \
                                                           suffix)                          \
            };                                                                              \
            LODGE_EXTENT_IN_##role;                                                         \
            LODGE_KINSHIP_(Name, space, tags)                                               \
        };                                                                                  \
    } Name##_##suffix;
#define LODGE_SOA_HEAD_OF_VIEW_
#define LODGE_SOA_HEAD_OF_OWNER_ lodge_extent *self_;
#define LODGE_SOA_MEMBER_(Name, suffix, Type, name, ...) Name##_##name##_##suffix name;

#define LODGE_SOA_DESCRIBE_(Key, Type, name, dimensions, shape)                              \
    lodge_describe_field(                                                                    \
        lodge_soa_describe_(scratch, #Key, sizeof(Key##_id), LODGE_DESCRIBE_ELEMENT_(Type)), \
        #name, offsetof(lodge_self_, name), LODGE_ROWS_OF_(dimensions),                      \
        LODGE_COLUMNS_OF_(dimensions)),

/* The list must be the record's own: a column of another type or shape would copy wrongly. */
#define LODGE_SOA_CHECK_(Record, Type, name, dimensions, shape)                  \
    LODGE_ADMIT_(Type, #name)                                                    \
    static_assert(LODGE_SAME_TYPE_(&((Record *)0)->name, (Type(*) dimensions)0), \
                  #Record "." #name " is not what the field list says");

/* ---- Moving rows ---- */

/* `Name_convert_` copies between a run of rows and records, where the stream says. */
#define LODGE_SOA_CONVERTER_(Name, FIELDS)                                                      \
    LODGE_IN_HEADER_ lodge_status Name##_convert_(const void *soa, lodge_soa_conversion_ what,  \
                                                  lodge_stream stream_) {                       \
        const Name##_host_reference *view = (const Name##_host_reference *)soa;                 \
        const lodge_soa_column_ columns[] = {LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_LIST_, Name)}; \
        return lodge_blame(#Name,                                                               \
                           lodge_soa_convert_(what, sizeof(Name##_row), view->extent_, columns, \
                                              sizeof columns / sizeof *columns, stream_));      \
    }
#define LODGE_SOA_LIST_(Name, Type, name, dimensions, shape) \
    LODGE_SOA_PLACE_(Name, Type, name, dimensions, shape),
#define LODGE_SOA_PLACE_(Name, Type, name, dimensions, shape)                                      \
    LODGE_MAKE_(lodge_soa_column_, (char *)view->name.extent_->data,                               \
                LODGE_SOA_STRIDE_##shape##_(view->name), offsetof(Name##_row, name), sizeof(Type), \
                LODGE_ROWS_OF_(dimensions), LODGE_COLUMNS_OF_(dimensions))
#define LODGE_SOA_STRIDE_PLAIN_(column) 0
#define LODGE_SOA_STRIDE_MATRIX_(column) (column).stride_

#ifdef __cplusplus
/* `Name_fields_::zip` pairs each column with its field of a row, for the templates of soa.hpp. */
#define LODGE_SOA_ROWS_(Name, FIELDS)                                                 \
    struct Name##_fields_ {                                                           \
        using row = Name##_row;                                                       \
        template <class Soa, class Row, class Visit>                                  \
        LODGE_HOST_DEVICE static void zip(const Soa &soa, Row &fields, Visit visit) { \
            LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_VISIT_, Name)                         \
        }                                                                             \
    };
#define LODGE_SOA_VISIT_(Name, Type, name, ...) visit(soa.name, fields.name);
#else
/* `Name_move_row_` copies one row out of a view, or into it. */
#define LODGE_SOA_ROWS_(Name, FIELDS)                                                     \
    LODGE_IN_HEADER_ void *Name##_move_row_(void *row, const Name##_host_reference *view, \
                                            size_t index, bool to_row, lodge_site site) { \
        lodge_extent_check_index_(view->extent_, index, site);                            \
        LODGE_EACH_FIELD_(FIELDS, LODGE_SOA_MOVE_, Name)                                  \
        return row;                                                                       \
    }
#define LODGE_SOA_MOVE_(...) lodge_soa_move_(LODGE_SOA_PLACE_(__VA_ARGS__), index, row, to_row);
#endif

#endif
