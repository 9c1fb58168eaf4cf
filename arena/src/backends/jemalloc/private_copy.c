/* This file and jemalloc's archive make liblodge_jemalloc. It is no part of liblodge, and is empty
 * where a build takes in all of that library's sources. */
#include "private_copy.h"

#ifdef LODGE_IS_PRIVATE_JEMALLOC
#include <jemalloc/jemalloc.h>

void *lodge_jemalloc_mallocx_(size_t bytes, int flags) { return mallocx(bytes, flags); }

void lodge_jemalloc_sdallocx_(void *address, size_t bytes, int flags) {
    sdallocx(address, bytes, flags);
}
#endif
