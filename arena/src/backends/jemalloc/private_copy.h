/* All that liblodge_jemalloc exports: two of jemalloc's functions, under names of Lodge's own. */
#ifndef LODGE_ARENA_JEMALLOC_PRIVATE_COPY_H
#define LODGE_ARENA_JEMALLOC_PRIVATE_COPY_H

#include <lodge/arena/status.h>

LODGE_API void *lodge_jemalloc_mallocx_(size_t bytes, int flags);
LODGE_API void lodge_jemalloc_sdallocx_(void *address, size_t bytes, int flags);

#endif
