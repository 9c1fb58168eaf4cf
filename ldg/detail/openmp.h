/* What platform.h asks of a processor, in a file with OpenMP target regions. GCC reads such a file
 * once for the host and the GPU together, so the choice between them is an `if`, not an `#if`. */
#ifndef LODGE_LDG_DETAIL_OPENMP_H
#define LODGE_LDG_DETAIL_OPENMP_H

#include "host.h"

/* A GPU has no `stderr` to link to. */
#undef LODGE_STOP_AT_
#define LODGE_STOP_AT_(file, line, format, ...)                                               \
    ((void)printf("%s:%d: lodge: " format "\n", file, line, __VA_ARGS__), (void)fflush(NULL), \
     abort())

#if LODGE_CAN_ASK_PROCESSOR_
/* Reads the bytes at `from`, a multiple of their number. The last operand is never printed: it
 * tells GCC that memory is read, so that the load is not moved ahead of the test that guards it. */
#define LODGE_READ_ONLY_PTX_(instruction, bytes, from, ...)              \
    __asm__("{ .reg .u64 global; cvta.to.global.u64 global, %[address];" \
            " ld.global.nc." instruction ", [global]; }"                 \
            : __VA_ARGS__                                                \
            : [address] "r"(from), "m"(*(const char(*)[bytes])(from)))

LODGE_ALWAYS_INLINE LODGE_INLINE_ void lodge_load_word_(char *copy, const char *from,
                                                        size_t width) {
    uint64_t low, high;
    uint32_t narrow;
    if (width == 16) {
        LODGE_READ_ONLY_PTX_("v2.u64 {%0, %1}", 16, from, "=r"(low), "=r"(high));
        memcpy(copy, &low, 8);
        memcpy(copy + 8, &high, 8);
    } else if (width == 8) {
        LODGE_READ_ONLY_PTX_("u64 %0", 8, from, "=r"(low));
        memcpy(copy, &low, 8);
    } else {
        if (width == 4)
            LODGE_READ_ONLY_PTX_("u32 %0", 4, from, "=r"(narrow));
        else if (width == 2)
            LODGE_READ_ONLY_PTX_("u16 %0", 2, from, "=r"(narrow));
        else
            LODGE_READ_ONLY_PTX_("u8 %0", 1, from, "=r"(narrow));
        memcpy(copy, &narrow, width); /* the low bytes come first */
    }
}
#endif

/* Fills `copy` from `item` in words of `width` bytes, and gives it back. Once this is inlined, only
 * the loads of the words that the caller uses are left. */
LODGE_ALWAYS_INLINE LODGE_INLINE_ void *lodge_load_words_(void *copy, const void *item, size_t size,
                                                          size_t width) {
#if LODGE_CAN_ASK_PROCESSOR_
    if (LODGE_RUNS_ON_NVIDIA_) {
#pragma GCC unroll 16
        for (size_t offset = 0; offset < size; offset += width)
            lodge_load_word_((char *)copy + offset, (const char *)item + offset, width);
        return copy;
    }
#endif
    (void)width;
    return memcpy(copy, item, size);
}

#endif
