/** @file
 * Enums whose names go into files. `lodge dump` then shows them, and a file from before an enum was
 * reordered is not misread. Other enums are stored as bare integers.
 *
 *     #define PHASES(X) X(SOLID) X(LIQUID) X(PLASMA, 7) X(PHASE_UNKNOWN, 255, "unknown")
 *     LODGE_ENUM(Phase, uint8_t, PHASES);
 *
 * A file opens if each of its names has the same value in the program, which may have added more. A
 * value need not have a name, so flags work. */
#ifndef LODGE_COLLECTION_ENUM_H
#define LODGE_COLLECTION_ENUM_H

#include "describe.h"

/** Declares the type `Name`, which is stored as an `Integer`, and its constants. They come from a
 * list of `X(constant)`, `X(constant, value)` and `X(constant, value, "its name in files")`. */
#define LODGE_ENUM(Name, Integer, CONSTANTS)   \
    LODGE_ENUM_TYPE_(Name, Integer, CONSTANTS) \
    LODGE_DESCRIBE_ENUM(Name, CONSTANTS)

/** As `LODGE_ENUM`, for an enum that the program has declared under a name of one word. A constant
 * of an `enum class` is listed as `X(Phase::solid)`, and is "solid" in files. */
#define LODGE_DESCRIBE_ENUM(Name, CONSTANTS)                                                \
    LODGE_BEGIN_DECLARATION_                                                                \
    LODGE_MAY_HAVE_OUTLINE_(int)                                                            \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_OF_(Name), #Name, sizeof(Name), LODGE_NULL_, \
                              CONSTANTS(LODGE_ENUMERATOR_))                                 \
    LODGE_REGISTER_STRUCT_(Name)                                                            \
    LODGE_END_DECLARATION_

/* C11 cannot choose an enum's width, nor have a constant beyond `int` without an extension. */
#ifdef __cplusplus
#define LODGE_ENUM_TYPE_(Name, Integer, CONSTANTS) \
    enum Name : Integer {                          \
        CONSTANTS(LODGE_CONSTANT_)                 \
    };
#else
#define LODGE_ENUM_TYPE_(Name, Integer, CONSTANTS) \
    typedef Integer Name;                          \
    __extension__ enum { CONSTANTS(LODGE_CONSTANT_) };
#endif

/* Each argument of an item shifts another macro into the fourth place. */
#define LODGE_BY_COUNT_(first, second, third, fourth, ...) fourth
#define LODGE_CONSTANT_(...)                                                                  \
    LODGE_BY_COUNT_(__VA_ARGS__, LODGE_GIVEN_VALUE_, LODGE_GIVEN_VALUE_, LODGE_NEXT_VALUE_, ) \
    (__VA_ARGS__, )
#define LODGE_NEXT_VALUE_(constant, ...) constant,
#define LODGE_GIVEN_VALUE_(constant, value, ...) constant = (value),

/* An enumerator is a part whose offset is its value. One with a spelling keeps any colons. */
#define LODGE_ENUMERATOR_(...)                                                          \
    LODGE_BY_COUNT_(__VA_ARGS__, LODGE_GIVEN_NAME_, LODGE_OWN_NAME_, LODGE_OWN_NAME_, ) \
    (__VA_ARGS__, )
#define LODGE_OWN_NAME_(constant, ...) LODGE_ENUMERATOR_PART_(constant, #constant, LODGE_NULL_)
#define LODGE_GIVEN_NAME_(constant, value, name, ...) LODGE_ENUMERATOR_PART_(constant, name, name)
#define LODGE_ENUMERATOR_PART_(constant, name, spelling) \
    LODGE_SPELT_PART_(int, spelling, name, (size_t)(constant), 1, 1, 0)

#endif
