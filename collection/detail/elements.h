/* The types behind id.h and record.h. */
#ifndef LODGE_COLLECTION_DETAIL_ELEMENTS_H
#define LODGE_COLLECTION_DETAIL_ELEMENTS_H

#include "index.h"
#include "outline.h"

/* ---- Keys ---- */

#define LODGE_KEY_OF_(Name, Index)                                                               \
    LODGE_BEGIN_DECLARATION_                                                                     \
    typedef Index Name##_index;                                                                  \
    LODGE_DEFINE_OUTLINE_(Name##_id, LODGE_KIND_ID, #Name, sizeof(Index), LODGE_NULL_, 0,        \
                          LODGE_NULL_)                                                           \
    LODGE_DEFINE_OUTLINE_(Name##_range, LODGE_KIND_RANGE, #Name, 2 * sizeof(Index), LODGE_NULL_, \
                          0, &LODGE_OUTLINE_OF_(Name##_id))                                      \
    LODGE_KEY_TYPES_(Name)                                                                       \
    LODGE_END_DECLARATION_

#ifdef __cplusplus
#define LODGE_KEY_TYPES_(Name)                                      \
    struct Name##_key {                                             \
        LODGE_POINT_TO_OUTLINE_(id_outline_, Name##_id)             \
        LODGE_POINT_TO_OUTLINE_(range_outline_, Name##_range)       \
    };                                                              \
    typedef ::lodge::id<struct Name##_key, Name##_index> Name##_id; \
    typedef ::lodge::range<Name##_id> Name##_range;
#else
#define LODGE_KEY_TYPES_(Name)    \
    typedef struct Name##_id {    \
        Name##_index index;       \
    } Name##_id;                  \
    typedef struct Name##_range { \
        Name##_id first;          \
        Name##_index count;       \
    } Name##_range;
#endif

/* The outer loop runs once. It holds the range, so that `break` still works. */
#define LODGE_WALK_IDS_(name, range, held, once)                             \
    for (__typeof__(range) held = (range), *once = &held; once; once = NULL) \
        for (LODGE_UNQUALIFIED_(held.first) name = held.first;               \
             (name).index != held.first.index + held.count; ++(name).index)

/* A comma drops `const` in C, and making a copy does in C++. */
#define LODGE_UNQUALIFIED_(id) __typeof__(((void)0, LODGE_MAKE_(__typeof__(id), 0)))

/* ---- Records, quantities and arrays ---- */

/* Declares the struct `Name` with the given members, which come in parentheses, and parts. */
#define LODGE_STRUCT_(Name, kind, label, members, ...)                                   \
    LODGE_BEGIN_DECLARATION_                                                             \
    typedef struct Name {                                                                \
        LODGE_UNWRAP_ members LODGE_DECLARE_LINK_(Name)                                  \
    } Name;                                                                              \
    LODGE_OUTLINE_WITH_PARTS_(Name, kind, label, sizeof(Name), LODGE_NULL_, __VA_ARGS__) \
    LODGE_DEFINE_LINK_(Name)                                                             \
    LODGE_END_DECLARATION_

/* The link from a struct to its outline: see own_outline. */
#ifdef __cplusplus
#define LODGE_DECLARE_LINK_(Name) \
    LODGE_TABLE_ const lodge_outline_ *lodge_outline_for_(::lodge::detail::type<struct Name>);
#define LODGE_DEFINE_LINK_(Name)                                                                   \
    constexpr const lodge_outline_ *Name::lodge_outline_for_(::lodge::detail::type<struct Name>) { \
        return &Name##_outline_;                                                                   \
    }                                                                                              \
    LODGE_MENTION_(Name::lodge_outline_for_({}))
#else
#define LODGE_DECLARE_LINK_(Name)
#define LODGE_DEFINE_LINK_(Name)
#endif

#define LODGE_WRAPPER_(Name, kind, label, Type, field, dimensions) \
    LODGE_ADMIT_(Type, #Name)                                      \
    LODGE_STRUCT_(Name, kind, label, (Type field dimensions;),     \
                  LODGE_FIELD_PART_(Name, Type, field, dimensions, 1))

/* The dimensions are optional. Empty arguments stand in for them, and for the `...` that ISO C
 * does not allow to be left out. */
#define LODGE_ADMIT_FIELD_(...) \
    LODGE_EACH_WHOLE_(LODGE_ADMIT_FIELD_NOW_, LODGE_WHOLE_FIELD_(__VA_ARGS__))
#define LODGE_EACH_WHOLE_(EACH, ...) EACH(__VA_ARGS__)
#define LODGE_DECLARE_FIELD_(...) LODGE_DECLARE_FIELD_NOW_(__VA_ARGS__, , )
#define LODGE_ADMIT_FIELD_NOW_(Type, name, dimensions, is_array)                              \
    LODGE_PRIVATE_ADMIT_DIMENSIONS_##is_array(Type, name, dimensions) LODGE_ADMIT_NAME_(name) \
        LODGE_ADMIT_(Type, #name)
#define LODGE_DECLARE_FIELD_NOW_(Type, name, dimensions, ...) Type name dimensions;
#define LODGE_FIELD_PART_(Name, Type, name, dimensions, is_array)                  \
    LODGE_SPELT_PART_(Type, LODGE_SPELLING_OF_(Type), #name, offsetof(Name, name), \
                      LODGE_ROWS_IN_(dimensions), LODGE_COLUMNS_IN_(dimensions),   \
                      LODGE_PRIVATE_TAILS_##is_array(dimensions))

/* The preprocessor splits `X(std::array<float, 3>, tint)` at both commas, so the name arrives where
 * dimensions should be. Nothing after that would parse, so the compiler is told to give up. */
#define LODGE_PRIVATE_ADMIT_DIMENSIONS_0(Type, name, dimensions)
#ifdef __cplusplus
#define LODGE_PRIVATE_ADMIT_DIMENSIONS_1(Type, name, dimensions)                                  \
    static_assert(*#dimensions == '[' || !*#dimensions,                                           \
                  "a field's type has a comma: give " #Type ", " #name " an alias with `using`"); \
    static_assert(::lodge::detail::stop_compiling_unless < *#dimensions == '[' ||                 \
                  !*#dimensions > ::value);
#else
#define LODGE_PRIVATE_ADMIT_DIMENSIONS_1(Type, name, dimensions)
#endif

/* `X(float, tint[3])` would declare an array but describe one item past its end, and sealing would
 * zero the array as padding. As a parameter, only a plain name leaves a `char` a `char`. */
#define LODGE_ADMIT_NAME_(name)                                                \
    static_assert(LODGE_SAME_TYPE_((void (*)(char name))0, (void (*)(char))0), \
                  #name " is not a plain name: an array field is X(type, name, [count])");

#endif
