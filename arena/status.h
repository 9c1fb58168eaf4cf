/** @file
 * How a call reports failure: by a status, returned by value, that owns its message.
 *
 * A call that fails leaves its inputs as they were, unless its comment says otherwise. Whatever
 * allocates can fail with `LODGE_ERROR_OUT_OF_MEMORY`, and whatever uses a GPU with
 * `LODGE_ERROR_DEVICE`; the other comments leave those two unsaid.
 *
 * A failure is neither printed nor fatal. A broken precondition, such as an index out of bounds,
 * has no status: a `LODGE_CHECKED` build prints it and aborts, or stops the kernel. In a release
 * build only a call whose comment says that it stops does so. */
#ifndef LODGE_ARENA_STATUS_H
#define LODGE_ARENA_STATUS_H

#ifndef LODGE_UNDER_NVRTC_ /* it has none of these, so ldg/platform.h comes first and stands in */
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

/** @name Low level
 * @{ */

#ifndef LODGE_UNDER_NVRTC_
/** Marks a function that a library exports. A plugin's library uses it too. */
#define LODGE_API __attribute__((__visibility__("default")))
#else
#define LODGE_API
#endif

/* For the functions on the way to a first mirror. A program binds them as it loads, all together,
 * which is several times as quick as binding each at its first call. */
#define LODGE_EAGER_API_ LODGE_API
#ifdef __has_attribute
#if __has_attribute(__noplt__)
#undef LODGE_EAGER_API_
#define LODGE_EAGER_API_ LODGE_API __attribute__((__noplt__))
#endif
#endif

#ifdef __cplusplus
/** Opens an `extern "C"` block in C++, and is nothing in C. */
#define LODGE_BEGIN_C extern "C" {

/** Closes what `LODGE_BEGIN_C` opened. */
#define LODGE_END_C }
#else
#define LODGE_BEGIN_C
#define LODGE_END_C
#endif

/** @} */

#ifndef LODGE_CHECKED
/** 1 in a build that checks indexes and lifetimes, and otherwise 0. The library's CMake target and
 * pkg-config file set it, and a program that differs from its library does not link. */
#define LODGE_CHECKED 0
#endif

LODGE_BEGIN_C

/** What kind of failure a status is. */
typedef enum lodge_code {
    LODGE_OK,                  /**< Success. */
    LODGE_ERROR_ARGUMENT,      /**< The call was given something that it cannot use. */
    LODGE_ERROR_OUT_OF_MEMORY, /**< An allocator or an arena's budget said no. */
    LODGE_ERROR_LIMIT,         /**< A size or count is past a stated limit. */
    LODGE_ERROR_CONTENTS,      /**< A stored value is invalid, or breaks its group's rule. */
    LODGE_ERROR_UNAVAILABLE,   /**< There is no such device, driver or feature here. */
    LODGE_ERROR_DEVICE,        /**< The device's runtime failed, or the device was reset. */
    LODGE_ERROR_CAPTURE,       /**< The call cannot be captured in a graph. */
    LODGE_ERROR_SYSTEM,        /**< A file or communication call failed. */
    LODGE_ERROR_FORMAT,        /**< Some bytes are not a sound image. */
    LODGE_ERROR_MISMATCH       /**< The data does not match the program's declaration. */
} lodge_code;

static_assert(sizeof(lodge_code) == sizeof(int),
              "Lodge's libraries have enums as wide as an int: compile without -fshort-enums");

/** Define this as 1, and the compiler warns wherever a status is dropped. A cast to `void` drops
 * one on purpose. In C it needs Clang, or GCC 11. */
#ifndef LODGE_WARN_DROPPED_STATUS
#define LODGE_WARN_DROPPED_STATUS 0
#endif

/* The mark is on the type, so it covers the program's own functions too. GCC takes it there only in
 * C23's spelling, which `__extension__` lets into C11. */
#if !LODGE_WARN_DROPPED_STATUS
#define LODGE_MUST_BE_USED_
#elif defined(__cplusplus)
#define LODGE_MUST_BE_USED_ [[__nodiscard__]]
#elif __has_c_attribute(__nodiscard__)
#define LODGE_MUST_BE_USED_ [[__nodiscard__]]
#else
#define LODGE_MUST_BE_USED_ __attribute__((__warn_unused_result__))
#endif

/** The result of a call that can fail. It is a plain value, with nothing to free. */
__extension__ typedef struct LODGE_MUST_BE_USED_ lodge_status {
    lodge_code code;   /**< `LODGE_OK`, or what went wrong. */
    char message[508]; /**< One line of printable text, which names the cause; empty on success. */
} lodge_status;

/** Gives a success. */
static inline lodge_status lodge_ok(void) {
    lodge_status status; /* clearing all of the message would cost more than most calls do */
    status.code = LODGE_OK;
    status.message[0] = '\0';
    return status;
}

/** Gives a failure with a printf-style message, cut to fit. Control characters in it become `?`, so
 * that a name from a file cannot drive a terminal. */
LODGE_API lodge_status lodge_fail(lodge_code code, const char *format, ...)
    __attribute__((__format__(__printf__, 2, 3), __cold__));

/* A static analyzer sees one file at a time, and would otherwise take a failure for a success. */
#ifdef __clang_analyzer__
static inline lodge_status lodge_failed_(lodge_status status) {
    if (status.code == LODGE_OK)
        __builtin_unreachable();
    return status;
}
#define lodge_fail(...) lodge_failed_(lodge_fail(__VA_ARGS__))
#endif

/** Gives `status` with "subject: " before its message, if it is a failure. */
LODGE_API lodge_status lodge_blame(const char *subject, lodge_status status);

/* A call would copy the whole of a status in and out again, even for a success. So would this, if
 * its parameter were not const or had its address taken. */
static inline lodge_status lodge_blame_inline_(const char *subject, const lodge_status status) {
    if (status.code == LODGE_OK)
        return lodge_ok();
    const lodge_status failure = status;
    return lodge_fail(failure.code, "%s: %s", subject, failure.message);
}
/** @cond */
#define lodge_blame(...) lodge_blame_inline_(__VA_ARGS__)
/** @endcond */

/** Sets `*first` to `next`, unless it has failed already. This is for clean-up that must go on
 * after a failure. */
static inline void lodge_keep_first_failure(lodge_status *first, const lodge_status next) {
    if (first->code == LODGE_OK && next.code != LODGE_OK)
        *first = next;
}

/** Makes a call, and returns its status from the enclosing function if that is a failure. */
#define LODGE_TRY(...)                                   \
    do {                                                 \
        const lodge_status lodge_tried_ = (__VA_ARGS__); \
        if (lodge_tried_.code != LODGE_OK)               \
            return lodge_tried_;                         \
    } while (0)

/** As `LODGE_TRY`, for a function that must clean up. It sets the `lodge_status` variable `status`
 * to the call's result, and goes to `label` if that is a failure. */
#define LODGE_TRY_OR_GOTO(status, label, ...)            \
    do {                                                 \
        if (((status) = (__VA_ARGS__)).code != LODGE_OK) \
            goto label;                                  \
    } while (0)

/** Gives the library's version, as a static string such as "1.1.0". */
LODGE_API const char *lodge_version(void);

/** @name Low level
 * @{ */

/** Gives the failure to return when `malloc` or its kin gave null during work on `subject`. */
static inline lodge_status lodge_out_of_host_memory(const char *subject) {
    return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "%s: out of host memory", subject);
}

/** Encloses the body of a macro that gives a status. GCC warns of a dropped one only where a call
 * is outermost, so under `LODGE_WARN_DROPPED_STATUS` this puts one there. */
#if !LODGE_WARN_DROPPED_STATUS
#define LODGE_GIVES_STATUS(...) (__VA_ARGS__)
#else
static inline lodge_status lodge_same_status_(lodge_status status) { return status; }
#define LODGE_GIVES_STATUS(...) lodge_same_status_((__VA_ARGS__))
#endif

/** @} */

/* Views are laid out differently in a checked build. Every object file names the library it was
 * compiled for, and a library defines one name only, so a mixed program does not link. */
#if LODGE_CHECKED
#define LODGE_MODE_SYMBOL_ lodge_library_built_with_LODGE_CHECKED_
#else
#define LODGE_MODE_SYMBOL_ lodge_library_built_without_LODGE_CHECKED_
#endif
#ifndef LODGE_UNDER_NVRTC_
LODGE_API extern const char LODGE_MODE_SYMBOL_;
/* A constructor is the one reference that --gc-sections keeps, whatever the compiler. */
__attribute__((__constructor__)) static void lodge_mode_check_(void) {
    __asm__ volatile("" : : "r"(&LODGE_MODE_SYMBOL_));
}
#endif

LODGE_END_C

#endif
