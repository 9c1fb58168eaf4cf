/* How a declaration tells the library what it declared.
 *
 * Each declared type gets an outline: a constant table of its parts, which point to the outlines of
 * their own types. Tables cost a compiler far less than code that says the same. The library turns
 * an outline into a tree of lodge_fields, and that into a schema, on first use.
 *
 * Outlines are `static`, so two libraries that declare the same name never see each other's. They
 * are compiled into users' programs, so the layout of these structs must not change. */
#ifndef LODGE_COLLECTION_DETAIL_OUTLINE_H
#define LODGE_COLLECTION_DETAIL_OUTLINE_H

#include "../schema.h"
#include "lists.h"
#include "parts.h"
#include "spelling.h"

#include <lodge/ldg/extent.h>

LODGE_BEGIN_C

/* Zeroed static memory beside a describer, where the library keeps its schema. */
typedef struct lodge_declared_ {
    lodge_describer describer;
    lodge_schema *schema;
    struct lodge_declared_ *next_in_bucket, *next_in_unit;
} lodge_declared_;

/* The same for one source file of a program: its schemas are kept until it ends. */
typedef struct lodge_unit_ {
    lodge_declared_ *first;
    bool has_ended;
} lodge_unit_;

/* The body of `describer`. */
LODGE_EAGER_API_ lodge_field lodge_describe_outline_(lodge_arena *scratch,
                                                     const lodge_outline_ *outline,
                                                     lodge_describer describer,
                                                     lodge_declared_ *declared, lodge_unit_ *unit);
LODGE_API void lodge_unit_end_(lodge_unit_ *unit);

LODGE_END_C

/* The destructor runs at exit, and at `dlclose`, after which other code may get these addresses. */
static lodge_unit_ lodge_this_unit_;
#ifndef LODGE_UNDER_NVRTC_
__attribute__((__destructor__)) static void lodge_end_this_unit_(void) {
    lodge_unit_end_(&lodge_this_unit_);
}
#endif

/* Defines the outline of `Name` over the given parts. The first part is a placeholder, which keeps
 * the array from being empty in a group with no members. NVRTC would put the parts on the GPU, and
 * the host's functions that they name, so it gets none. */
#ifdef LODGE_UNDER_NVRTC_
#define LODGE_OUTLINE_WITH_PARTS_(Name, kind, label, size, key, ...) \
    LODGE_DEFINE_OUTLINE_(Name, kind, label, size, nullptr, 0, key)
#else
#define LODGE_OUTLINE_WITH_PARTS_(Name, kind, label, size, key, ...)  \
    LODGE_TABLE_ lodge_part_ Name##_parts_[] = {{LODGE_NULL_,         \
                                                 0,                   \
                                                 0,                   \
                                                 0,                   \
                                                 0,                   \
                                                 LODGE_NULL_,         \
                                                 LODGE_KIND_OPAQUE,   \
                                                 LODGE_NULL_,         \
                                                 0,                   \
                                                 {0},                 \
                                                 LODGE_NULL_},        \
                                                __VA_ARGS__};         \
    LODGE_DEFINE_OUTLINE_(Name, kind, label, size, Name##_parts_ + 1, \
                          sizeof Name##_parts_ / sizeof(lodge_part_) - 1, key)
#endif

/* A part of any element type, with its comma. LODGE_ADMIT_ must have named the type before. */
#define LODGE_ELEMENT_PART_(Type, name, offset, rows, columns) \
    LODGE_SPELT_PART_(Type, LODGE_SPELLING_OF_(Type), name, offset, rows, columns, 0)
#define LODGE_SPELT_PART_(Type, spelling, name, offset, rows, columns, ...) \
    {name,                                                                  \
     offset,                                                                \
     rows,                                                                  \
     columns,                                                               \
     0,                                                                     \
     LODGE_FIND_OUTLINE_(Type),                                             \
     LODGE_KIND_OF_(Type),                                                  \
     spelling,                                                              \
     sizeof(Type),                                                          \
     {__VA_ARGS__},                                                         \
     LODGE_NULL_},

/* A part that is the declared collection or group `Type`, with its comma. */
#define LODGE_DECLARED_PART_(Type, name, offset, rows, columns, fixed_size) \
    LODGE_SHAPED_PART_(Type, name, offset, rows, columns, fixed_size, 0)
#define LODGE_SHAPED_PART_(Type, name, offset, rows, columns, fixed_size, ...) \
    {name,                                                                     \
     offset,                                                                   \
     rows,                                                                     \
     columns,                                                                  \
     fixed_size,                                                               \
     &LODGE_OUTLINE_OF_(Type),                                                 \
     LODGE_KIND_OPAQUE,                                                        \
     LODGE_NULL_,                                                              \
     0,                                                                        \
     {__VA_ARGS__},                                                            \
     LODGE_NULL_},

#define LODGE_RULE_PART_(function) \
    {LODGE_NULL_, 0, 0, 0, 0, LODGE_NULL_, LODGE_KIND_OPAQUE, LODGE_NULL_, 0, {0}, function},

#define LODGE_ADMIT_(Type, subject)                                                    \
    static_assert(LODGE_IS_ELEMENT(Type), subject ": " #Type " " LODGE_ELEMENT_RULE_); \
    static_assert(__alignof__(Type) <= LODGE_BLOCK_ALIGNMENT,                          \
                  subject ": " #Type " is aligned to more than 128 bytes");            \
    LODGE_MAY_HAVE_OUTLINE_(Type)

/* LODGE_OUTLINE_OF_     the outline of a declared name
 * LODGE_FIND_OUTLINE_   the address of any element type's outline, with no list of those types
 * LODGE_REGISTER_       makes that give the outline of `Declared` for `Type`
 * LODGE_REGISTER_STRUCT_  the same for a struct with an outline of its own, which C finds by name
 * LODGE_BEGIN_DECLARATION_, LODGE_END_DECLARATION_
 *                       undo a user's `extern "C"`; the second asks for a semicolon */
#ifdef __cplusplus
#include "outline.hpp"

/* A compiler that objects to the next line shows it, and with it the reason. */
#define LODGE_BEGIN_DECLARATION_ \
    extern "C++" { /* declare outside any class, function or template */
#define LODGE_END_DECLARATION_ \
    }                          \
    static_assert(true, "")
#define LODGE_NULL_ nullptr
#define LODGE_TABLE_ LODGE_MAYBE_UNUSED_ static constexpr

/* In an unnamed namespace nvcc warns of a member that nothing mentions, whatever its attributes. */
#define LODGE_MENTION_(address) static_assert(::std::is_pointer_v<decltype(address)>);
#define LODGE_POINT_TO_OUTLINE_(member, Name)                     \
    LODGE_TABLE_ const lodge_outline_ *member = &Name##_outline_; \
    LODGE_MENTION_(member)

#define LODGE_OUTLINE_OF_(Name) Name##_outline_
#define LODGE_DESCRIBER_OF_(Name) ::lodge::detail::describe<&Name##_outline_>
#define LODGE_DEFINE_OUTLINE_(Name, ...) \
    LODGE_TABLE_ lodge_outline_ Name##_outline_ = {__VA_ARGS__, nullptr, false};

#define LODGE_KIND_OF_(Type) ::lodge::detail::kind_of<Type>()
#define LODGE_FIND_OUTLINE_(Type) lodge_find_outline_(::lodge::detail::type<Type>{})
#define LODGE_MAY_HAVE_OUTLINE_(Type)
#define LODGE_REGISTER_AS_(Type, outline)                                                 \
    LODGE_TABLE_ const lodge_outline_ *lodge_find_outline_(::lodge::detail::type<Type>) { \
        return &outline;                                                                  \
    }
#define LODGE_REGISTER_(Type, Declared) \
    LODGE_REGISTER_AS_(Type, ::lodge::detail::standing_for<&Declared##_outline_>)
#define LODGE_REGISTER_STRUCT_(Name) LODGE_REGISTER_AS_(Name, Name##_outline_)

#else

#define LODGE_BEGIN_DECLARATION_
#define LODGE_END_DECLARATION_ static_assert(true, "")
#define LODGE_NULL_ NULL
#define LODGE_TABLE_ LODGE_MAYBE_UNUSED_ static const

#define LODGE_OUTLINE_OF_(Name) lodge_outline_of_##Name
#define LODGE_DESCRIBER_OF_(Name) Name##_describe_
#define LODGE_DEFINE_OUTLINE_(Name, ...)                                                           \
    LODGE_TABLE_ lodge_outline_ lodge_outline_of_##Name = {__VA_ARGS__, NULL, false};              \
    LODGE_INLINE_ lodge_field Name##_describe_(lodge_arena *lodge_scratch_) {                      \
        static lodge_declared_ lodge_kept_;                                                        \
        return lodge_describe_outline_(lodge_scratch_, &lodge_outline_of_##Name, Name##_describe_, \
                                       &lodge_kept_, &lodge_this_unit_);                           \
    }

/* clang-format off */
#define LODGE_KIND_OF_(Type) _Generic(*(Type *)0, \
    bool: LODGE_KIND_BOOL, \
    char: (char)-1 < 1 ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED, \
    signed char: LODGE_KIND_SIGNED, unsigned char: LODGE_KIND_UNSIGNED, \
    short: LODGE_KIND_SIGNED, unsigned short: LODGE_KIND_UNSIGNED, \
    int: LODGE_KIND_SIGNED, unsigned: LODGE_KIND_UNSIGNED, \
    long: LODGE_KIND_SIGNED, unsigned long: LODGE_KIND_UNSIGNED, \
    long long: LODGE_KIND_SIGNED, unsigned long long: LODGE_KIND_UNSIGNED, \
    float: LODGE_KIND_FLOAT, double: LODGE_KIND_FLOAT, \
    default: LODGE_KIND_OPAQUE)
/* clang-format on */

/* C has no overloads, but it has tentative definitions: `static const T name;` may be repeated, and
 * is zero unless some other line gives it a value. So every use of a type mentions an outline named
 * after it, and only a Lodge declaration fills one. */
#define LODGE_FIND_OUTLINE_(Type) &LODGE_NAME_OUTLINE_(Type)
#define LODGE_MAY_HAVE_OUTLINE_(Type) LODGE_TABLE_ lodge_outline_ LODGE_NAME_OUTLINE_(Type);
#define LODGE_REGISTER_(Type, Declared)                     \
    LODGE_TABLE_ lodge_outline_ lodge_outline_of_##Type = { \
        .same_as = &lodge_outline_of_##Declared,            \
        .is_another_type = !__builtin_types_compatible_p(Type, Declared)};
#define LODGE_REGISTER_STRUCT_(Name)

/* A type of several words cannot be pasted into a name. It starts with a keyword, and is never one
 * of Lodge's, so all such types share one empty outline. */
#define LODGE_NAME_OUTLINE_(Type) \
    LODGE_CHOOSE_(LODGE_PRIVATE_KEYWORD_##Type, lodge_outline_of_keyword_, lodge_outline_of_##Type)
#define LODGE_PRIVATE_KEYWORD__Complex ,
#define LODGE_PRIVATE_KEYWORD_double ,
#define LODGE_PRIVATE_KEYWORD_enum ,
#define LODGE_PRIVATE_KEYWORD_float ,
#define LODGE_PRIVATE_KEYWORD_long ,
#define LODGE_PRIVATE_KEYWORD_short ,
#define LODGE_PRIVATE_KEYWORD_signed ,
#define LODGE_PRIVATE_KEYWORD_struct ,
#define LODGE_PRIVATE_KEYWORD_union ,
#define LODGE_PRIVATE_KEYWORD_unsigned ,
#endif

#endif
