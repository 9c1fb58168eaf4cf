/* Walking a user's list of fields or members with the preprocessor. */
#ifndef LODGE_COLLECTION_DETAIL_LISTS_H
#define LODGE_COLLECTION_DETAIL_LISTS_H

#define LODGE_NOTHING_(...)
#define LODGE_UNWRAP_(...) __VA_ARGS__

/* `then` if `probe` expands to something with one comma, which shifts the arguments along. */
#define LODGE_CHOOSE_(probe, then, otherwise) LODGE_THIRD_(probe, then, otherwise, )
#define LODGE_THIRD_(first, second, third, ...) third

/* LODGE_SCALAR puts its type in parentheses, which call the probe and so yield a comma. */
#define LODGE_IF_SCALAR_(Type, then, otherwise) \
    LODGE_CHOOSE_(LODGE_SCALAR_PROBE_ Type, then, otherwise)
#define LODGE_SCALAR_PROBE_(...) ,

/* Calls `EACH(..., Type, name, dimensions, is_array)` for every field of a list.
 *
 * A list hands its macro nothing but the field, so passing more takes three scans. The first
 * flattens nested lists, and leaves the extra arguments in parentheses after each field. In the
 * second each field opens a call, which those arguments close. The third makes the calls. */
#define LODGE_EACH_FIELD_(FIELDS, ...) \
    LODGE_SCAN_AGAIN_(                 \
        LODGE_UNWRAP_(LODGE_NOTHING_ FIELDS((__VA_ARGS__)LODGE_DEFER_FIELD_)(__VA_ARGS__)))
#define LODGE_SCAN_AGAIN_(...) __VA_ARGS__
#define LODGE_DEFER_FIELD_(...) LODGE_OPEN_CALL_ LODGE_NOTHING_()(__VA_ARGS__)
/* clang-format off */
#define LODGE_OPEN_CALL_(...) \
    LODGE_CALL_EACH_ LODGE_PARENTHESIS_ LODGE_WHOLE_FIELD_(__VA_ARGS__), LODGE_CLOSE_CALL_
#define LODGE_PARENTHESIS_ (
#define LODGE_CLOSE_CALL_(...) __VA_ARGS__)
/* clang-format on */
#define LODGE_CALL_EACH_(Type, name, dimensions, is_array, EACH, ...) \
    EACH(__VA_ARGS__, Type, name, dimensions, is_array)

/* `one` if there is one argument after these, and `several` for up to eight: each further one
 * shifts a `several` into the place that is picked. */
#define LODGE_IF_ONE_(one, several, ...) \
    LODGE_NINTH_(__VA_ARGS__, several, several, several, several, several, several, several, one, )
#define LODGE_NINTH_(first, second, third, fourth, fifth, sixth, seventh, eighth, ninth, ...) ninth

/* A field as `Type, name, dimensions, is_array`, whether or not it has dimensions. */
#define LODGE_WHOLE_FIELD_(Type, ...) \
    LODGE_IF_ONE_(LODGE_PLAIN_FIELD_, LODGE_ARRAY_FIELD_, __VA_ARGS__)(Type, __VA_ARGS__, )
#define LODGE_PLAIN_FIELD_(Type, name, ...) Type, name, , 0
#define LODGE_ARRAY_FIELD_(Type, name, dimensions, ...) Type, name, dimensions, 1

/* A type as one argument, even if it has commas. */
#define LODGE_WHOLE_TYPE_(...) LODGE_IF_ONE_(LODGE_UNWRAP_, __typeof__, __VA_ARGS__)(__VA_ARGS__)

/* The shape of an array declarator such as `[5][3]`, which may be empty. Appending `[1]` makes
 * sure that there is a first row to measure. */
#define LODGE_COLUMNS_IN_(dimensions) sizeof((*(char(*) dimensions[1])0)[0])
#define LODGE_ROWS_IN_(dimensions) (sizeof(char dimensions[1]) / (LODGE_COLUMNS_IN_(dimensions)))

#endif
