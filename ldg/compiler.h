/** @file
 * What C11, C++17 and CUDA spell differently, so that the other headers can say it once.
 * Throughout Lodge, a name that ends in an underscore is private. So is one that starts with
 * LODGE_PRIVATE_, where pasting decides its end. */
#ifndef LODGE_LDG_COMPILER_H
#define LODGE_LDG_COMPILER_H

#include "platform.h"

#ifndef LODGE_CHECKED
/** Defined as 1, checks every index and the lifetime of every view. The whole program must agree
 * on it, and with the library, or it does not link. */
#define LODGE_CHECKED 0
#endif

#ifndef LODGE_SIMULATE_DEVICE
/** Define this as 1 to make a source file device code for the simulated device, so that it may
 * read device views. */
#define LODGE_SIMULATE_DEVICE 0
#endif

#if LODGE_GPU_COMPILER || LODGE_OPENMP_TARGET
/** 1 if `LODGE_NATIVE` code is device code in this source file, else 0. */
#define LODGE_NATIVE_IS_DEVICE 1
#else
#define LODGE_NATIVE_IS_DEVICE LODGE_SIMULATE_DEVICE
#endif

/** `LODGE_NATIVE` for a member function. */
#define LODGE_NATIVE_MEMBER LODGE_DEVICE_ONLY

/** Begins a function that is written once. It is device code in CUDA or HIP, and under
 * `LODGE_OPENMP_TARGET` or `LODGE_SIMULATE_DEVICE`; elsewhere it is host code. The `_native_` types
 * of a collection or group follow the same rule. */
#define LODGE_NATIVE static inline LODGE_DEVICE_ONLY LODGE_MAYBE_UNUSED_

#if defined(__cplusplus) && __cplusplus >= 202002L && !defined(LODGE_UNDER_NVRTC_)
#define LODGE_HAS_RANGES_ 1
#else
#define LODGE_HAS_RANGES_ 0
#endif

#define LODGE_JOIN_(left, right) LODGE_JOIN_NOW_(left, right)
#define LODGE_JOIN_NOW_(left, right) left##right

/** A type's tags, as bits. Every span, view and owner carries them as the length of an array type,
 * which is the one way to attach a constant to a type in C. */
enum {
    LODGE_HOST = 1,            /**< Its items are in the host's memory. */
    LODGE_DEVICE = 2,          /**< Its items are in a device's memory. */
    LODGE_VALUE = 4,           /**< It owns items that can be written. */
    LODGE_SEALED = 8,          /**< It owns items that are checked and read-only. */
    LODGE_REFERENCE = 16,      /**< It borrows items, and can write them. */
    LODGE_CONST_REFERENCE = 32 /**< It borrows items, and only reads them. */
};

/** The tags of a span, iterator, view or owner, as a constant. `object` is not evaluated. */
#define lodge_tags(object) sizeof(*(object).tags_)

/** Whether `object` has any of `tags`, as a constant. */
#define lodge_has_tag(object, tags) ((lodge_tags(object) & (size_t)(tags)) != 0)

/* A static assertion that is an expression. nvcc crashes on one whose condition holds another, once
 * they are inside `__typeof__`, unless the condition is named. The number keeps the inner name from
 * shadowing the outer. */
#ifdef LODGE_UNDER_NVRTC_
#define LODGE_REQUIRE_(condition, message) \
    ((void)sizeof(::lodge::detail::requirement<!!(condition)>))
#elif LODGE_GPU_COMPILER
#define LODGE_REQUIRE_(condition, message) \
    LODGE_REQUIRE_AS_(LODGE_JOIN_(LODGE_PRIVATE_HOLDS_, __COUNTER__), condition, message)
#define LODGE_REQUIRE_AS_(name, condition, message) \
    __extension__({                                 \
        constexpr bool name = (condition);          \
        static_assert(name, message);               \
    })
#else
#define LODGE_REQUIRE_(condition, message) __extension__({ static_assert(condition, message); })
#endif

/* Statements as an expression, whose value follows LODGE_GIVE_ in the last. */
#ifdef LODGE_UNDER_NVRTC_
#define LODGE_BLOCK_(...) [&] { __VA_ARGS__ }()
#define LODGE_GIVE_ return
#else
#define LODGE_BLOCK_(...) __extension__({__VA_ARGS__})
#define LODGE_GIVE_
#endif

/* LODGE_SAME_TYPE_   whether two expressions have one type, qualifiers aside
 * LODGE_LET_         declares a local copy, without spelling the value twice
 * LODGE_MAKE_        a `Type` from its members
 * LODGE_TEMPORARY_   the address of a copy of a value, good until the statement ends
 * LODGE_RESULT_      a `Type` filled by `function(&result, ...)`, which returns that address */
#ifdef __cplusplus
extern "C++" {
#ifndef LODGE_UNDER_NVRTC_
#include <type_traits>
#endif

// A type reaches these as a null pointer, because one that is spelled with a statement expression
// may not be a template argument.
namespace lodge::detail {
template <class Left, class Right>
LODGE_HOST_DEVICE std::is_same<Left, Right> same_type(const Left &, const Right &);

template <class Element> struct box {
    using type = std::remove_const_t<Element>;
    type value;
    LODGE_HOST_DEVICE type *address() { return &value; }
};
template <class Element>
static LODGE_HOST_DEVICE constexpr auto made(Element *, typename box<Element>::type value) {
    return value;
}
template <class Element>
static LODGE_HOST_DEVICE box<Element> boxed(Element *, typename box<Element>::type value) {
    return {value};
}
} // namespace lodge::detail
}

#define LODGE_SAME_TYPE_(left, right) decltype(::lodge::detail::same_type(left, right))::value
#define LODGE_LET_ const auto
#define LODGE_MAKE_(Type, ...) ::lodge::detail::made((Type *)nullptr, {__VA_ARGS__})
#define LODGE_TEMPORARY_(Type, ...) ::lodge::detail::boxed((Type *)nullptr, __VA_ARGS__).address()
#define LODGE_RESULT_(Type, function, ...) \
    LODGE_MAKE_(Type, *(Type *)function(LODGE_TEMPORARY_(Type, {}), __VA_ARGS__))
#else
#define LODGE_SAME_TYPE_(left, right) \
    __builtin_types_compatible_p(__typeof__(left), __typeof__(right))
#define LODGE_LET_ const __auto_type
#define LODGE_MAKE_(Type, ...) ((Type){__VA_ARGS__})
#define LODGE_TEMPORARY_(Type, ...) ((Type[1]){__VA_ARGS__})
/* The statement expression lets the caller ignore the result without a warning. */
#define LODGE_RESULT_(Type, function, ...) \
    __extension__({ *(Type *)function(&(Type){}, __VA_ARGS__); })
#endif

#endif
