/* How every fallible call reports: a status, returned by value, that owns its message. A call that
 * fails leaves its objects as they were. The library never prints or exits. */
#ifndef LODGE_ARENA_STATUS_H
#define LODGE_ARENA_STATUS_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define LODGE_API __attribute__((__visibility__("default")))
#ifdef __cplusplus
#define LODGE_BEGIN_C extern "C" {
#define LODGE_END_C }
#else
#define LODGE_BEGIN_C
#define LODGE_END_C
#endif

#ifndef LODGE_CHECKED
#define LODGE_CHECKED 0
#endif

LODGE_BEGIN_C

typedef enum lodge_code {
    LODGE_OK,
    LODGE_ERROR_ARGUMENT,      /* the call was given something it cannot use */
    LODGE_ERROR_OUT_OF_MEMORY, /* an allocator or a budget said no */
    LODGE_ERROR_LIMIT,         /* a size or count is past a stated limit */
    LODGE_ERROR_CONTENTS,      /* a stored id, range or bool is invalid */
    LODGE_ERROR_UNAVAILABLE,   /* no such device, driver or feature here */
    LODGE_ERROR_DEVICE,        /* the device's runtime failed */
    LODGE_ERROR_CAPTURE,       /* the call cannot be captured in a graph */
    LODGE_ERROR_SYSTEM,        /* a file, thread or communication call failed */
    LODGE_ERROR_FORMAT,        /* bytes are not a sound image */
    LODGE_ERROR_MISMATCH       /* data does not match the program's declaration */
} lodge_code;

static_assert(sizeof(lodge_code) == sizeof(int),
              "Lodge's libraries have enums as wide as an int: compile without -fshort-enums");

/* Define this as 1, and the compiler warns wherever a status is dropped. A cast to `void` drops one
 * on purpose. In C it needs Clang, or GCC 11. */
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

__extension__ typedef struct LODGE_MUST_BE_USED_ lodge_status {
    lodge_code code;
    char message[508]; /* one line of printable text; empty on success */
} lodge_status;

static inline lodge_status lodge_ok(void) {
    lodge_status status; /* clearing all of the message would cost more than most calls do */
    status.code = LODGE_OK;
    status.message[0] = '\0';
    return status;
}

/* A failure with a printf-style message. Control characters in it become `?`, so that a name from
 * a file cannot drive a terminal. */
LODGE_API lodge_status lodge_fail(lodge_code code, const char *format, ...)
    __attribute__((__format__(__printf__, 2, 3)));

/* A static analyzer sees one file at a time, and would otherwise take a failure for a success. */
#ifdef __clang_analyzer__
static inline lodge_status lodge_failed_(lodge_status status) {
    if (status.code == LODGE_OK)
        __builtin_unreachable();
    return status;
}
#define lodge_fail(...) lodge_failed_(lodge_fail(__VA_ARGS__))
#endif

/* The failure to return when `malloc` or its kin gave null during work on `subject`. */
static inline lodge_status lodge_out_of_host_memory(const char *subject) {
    return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "%s: out of host memory", subject);
}

/* `status` with "subject: " before its message, if it is a failure. */
LODGE_API lodge_status lodge_blame(const char *subject, lodge_status status);

/* For clean-up that must go on after a failure: `*first` becomes `next` unless it has failed. */
static inline void lodge_keep_first_failure(lodge_status *first, lodge_status next) {
    if (first->code == LODGE_OK && next.code != LODGE_OK)
        *first = next;
}

/* Returns a failed status from the enclosing function. */
#define LODGE_TRY(...)                                   \
    do {                                                 \
        const lodge_status lodge_tried_ = (__VA_ARGS__); \
        if (lodge_tried_.code != LODGE_OK)               \
            return lodge_tried_;                         \
    } while (0)

/* The same for a function that must clean up. It sets the lodge_status variable `status` to the
 * call's result, and goes to `label` if that is a failure. */
#define LODGE_TRY_OR_GOTO(status, label, ...)            \
    do {                                                 \
        if (((status) = (__VA_ARGS__)).code != LODGE_OK) \
            goto label;                                  \
    } while (0)

/* Encloses the body of a macro that gives a status. GCC warns of a dropped one only where a call is
 * outermost, so under LODGE_WARN_DROPPED_STATUS this puts one there. */
#if LODGE_WARN_DROPPED_STATUS
static inline lodge_status lodge_same_status_(lodge_status status) { return status; }
#define LODGE_GIVES_STATUS(...) lodge_same_status_((__VA_ARGS__))
#else
#define LODGE_GIVES_STATUS(...) (__VA_ARGS__)
#endif

/* The library's version, as a static string such as "1.0.0". */
LODGE_API const char *lodge_version(void);

/* Views are laid out differently in a checked build. Every object file names the library it was
 * compiled for, and a library defines one name only, so a mixed program does not link. */
#if LODGE_CHECKED
#define LODGE_MODE_SYMBOL_ lodge_library_built_with_LODGE_CHECKED_
#else
#define LODGE_MODE_SYMBOL_ lodge_library_built_without_LODGE_CHECKED_
#endif
LODGE_API extern const char LODGE_MODE_SYMBOL_;
/* A constructor is the one reference that --gc-sections keeps, whatever the compiler. */
__attribute__((__constructor__)) static void lodge_mode_check_(void) {
    __asm__ volatile("" : : "r"(&LODGE_MODE_SYMBOL_));
}

LODGE_END_C

#endif
