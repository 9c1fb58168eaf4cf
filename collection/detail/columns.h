/* The types of a group of LODGE_KIND_COLUMNS: collections that share one key and one size. */
#ifndef LODGE_COLLECTION_DETAIL_COLUMNS_H
#define LODGE_COLLECTION_DETAIL_COLUMNS_H

#include "group.h"

#define LODGE_COLUMNS_OF_(Name, Key, FIELDS, Matrix)                    \
    LODGE_EACH_FIELD_(FIELDS, LODGE_COLUMN_, Name, Key, Matrix)         \
    LODGE_GROUP_OF_(Name, _columns, LODGE_COLUMN_LIST_, (Name, FIELDS), \
                    (Key##_id id; Key##_range range;),                  \
                    LODGE_EACH_FIELD_(FIELDS, LODGE_COLUMN_PART_, Name))

/* ---- The whole ---- */

/* Unlike a group, it has a size. An owner's is its member's, and a view's is its first column's,
 * which `extent_` lies over. */
#define LODGE_PRIVATE_KIND_OF_columns LODGE_KIND_COLUMNS
#define LODGE_PRIVATE_TYPE_OF_columns(Name, suffix, space, tags, role, ...)        \
    typedef struct Name##suffix {                                                  \
        __extension__ union {                                                      \
            __extension__ struct { LODGE_PRIVATE_COLUMNS_HEAD##role __VA_ARGS__ }; \
            LODGE_PRIVATE_EXTENT_IN##role;                                         \
            LODGE_KINSHIP_(struct, Name, space, tags)                              \
        };                                                                         \
    } Name##suffix;
#define LODGE_PRIVATE_COLUMNS_HEAD_view
#define LODGE_PRIVATE_COLUMNS_HEAD_owner lodge_extent *self_;
#define LODGE_PRIVATE_SIZE_IN_columns(Type, name) LODGE_NO_SIZE_(Type, name, )

#define LODGE_COLUMN_LIST_(X, context) LODGE_COLUMN_LIST_OPEN_(X, LODGE_UNWRAP_ context)
#define LODGE_COLUMN_LIST_OPEN_(...) LODGE_COLUMN_LIST_NOW_(__VA_ARGS__)
#define LODGE_COLUMN_LIST_NOW_(X, Name, FIELDS) \
    LODGE_EACH_FIELD_(FIELDS, LODGE_LIST_COLUMN_, X, Name)
#define LODGE_LIST_COLUMN_(X, Name, Type, name, ...) X(Name##_##name, name)

#define LODGE_COLUMN_PART_(Name, Type, name, dimensions, is_array)                                 \
    LODGE_SHAPED_PART_(Name##_##name##_column, #name, offsetof(Name##_host_const_reference, name), \
                       LODGE_ROWS_IN_(dimensions), LODGE_COLUMNS_IN_(dimensions), 0,               \
                       LODGE_PRIVATE_TAILS_##is_array(dimensions))

/* ---- One column ---- */

#define LODGE_COLUMN_(Name, Key, Matrix, Type, name, dimensions, is_array) \
    LODGE_ADMIT_(Type, #name)                                              \
    LODGE_COLLECTION_OUTLINE_(Name##_##name##_column, Type, Key)           \
    LODGE_PRIVATE_COLUMN_##is_array(Name##_##name, Key, Matrix, Type, dimensions)

/* An ordinary collection, except that its family has no `takes_item`: pushing to one column would
 * leave the others behind, so it does not compile. */
#define LODGE_PRIVATE_COLUMN_0(Column, Key, Matrix, Type, dimensions) \
    LODGE_COLLECTION_TYPES_(Column, Type, Key, )

/* A matrix's family has no `id`, so `lodge_at` cannot take the first plane for the whole. */
#define LODGE_PRIVATE_COLUMN_1(Column, Key, Matrix, Type, dimensions)             \
    LODGE_COLLECTION_TYPES_(Column##_plane, Type, Key, )                          \
    struct Column##_family {                                                      \
        Key##_range range;                                                        \
        struct Column##_plane_family *plane;                                      \
        char (*shape)[LODGE_ROWS_IN_(dimensions)][LODGE_COLUMNS_IN_(dimensions)]; \
    };                                                                            \
    LODGE_EACH_PAIR_(LODGE_MATRIX_TYPE_, Column, Matrix)                          \
    LODGE_NATIVE_TYPES_(Column, _reference)

#ifdef __cplusplus
#define LODGE_MATRIX_TYPE_(Column, suffix, space, tags, constness, role, Matrix) \
    typedef Matrix<Column##_family, tags> Column##suffix;
#else
/* A view is laid out as a lodge_column_extent. `plane_` carries the type of a plane's view. */
#define LODGE_MATRIX_TYPE_(Column, suffix, space, tags, constness, role, Matrix) \
    typedef struct Column##suffix {                                              \
        union {                                                                  \
            LODGE_PRIVATE_EXTENT_IN##role;                                       \
            LODGE_PRIVATE_QUALIFIER##constness Column##_plane_item *item_;       \
            Column##_plane##space##constness##_reference *plane_;                \
            LODGE_KINSHIP_(struct, Column, space, tags)                          \
        };                                                                       \
        LODGE_PRIVATE_MATRIX_TAIL##role                                          \
    } Column##suffix;
#define LODGE_PRIVATE_MATRIX_TAIL_view size_t stride_, planes_;
#define LODGE_PRIVATE_MATRIX_TAIL_owner
#endif

#endif
