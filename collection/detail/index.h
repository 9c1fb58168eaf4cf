/* Narrowing a number to the width of an id. */
#ifndef LODGE_COLLECTION_DETAIL_INDEX_H
#define LODGE_COLLECTION_DETAIL_INDEX_H

#include <lodge/ldg/compiler.h>

/* `number` as an `Index`. It stays a constant expression if it was one, and fits. */
#if !LODGE_CHECKED
#define LODGE_AS_INDEX_(Index, number) (Index)(number)
#else
#define LODGE_INDEX_FITS_(number, size) \
    ((size) == sizeof(uint64_t) || (uint64_t)(number) + 1 <= (uint64_t)UINT32_MAX + 1)
#define LODGE_CHECK_INDEX_(Index, number) \
    lodge_index_checked_((uint64_t)(number), sizeof(Index), __FILE__, __LINE__)
#ifdef __cplusplus
#define LODGE_AS_INDEX_(Index, number) (Index) LODGE_CHECK_INDEX_(Index, number)
#define LODGE_CONSTEXPR_ constexpr
#else
#define LODGE_AS_INDEX_(Index, number)                                               \
    (Index)(__builtin_constant_p(number) && LODGE_INDEX_FITS_(number, sizeof(Index)) \
                ? (uint64_t)(number)                                                 \
                : LODGE_CHECK_INDEX_(Index, number))
#define LODGE_CONSTEXPR_
#endif

LODGE_INLINE_ LODGE_CONSTEXPR_ uint64_t lodge_index_checked_(uint64_t number, size_t index_size,
                                                             const char *file, int line) {
    if (!LODGE_INDEX_FITS_(number, index_size))
        LODGE_STOP_AT_(file, line, "%lld does not fit in a 32-bit id", (long long)number);
    return number;
}
#endif

#endif
