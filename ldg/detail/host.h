/* What platform.h asks of a processor, for the host. */
#ifndef LODGE_LDG_DETAIL_HOST_H
#define LODGE_LDG_DETAIL_HOST_H

#define LODGE_STOP_AT_(file, line, format, ...) \
    ((void)fprintf(stderr, "%s:%d: lodge: " format "\n", file, line, __VA_ARGS__), abort())
#define LODGE_IS_GLOBAL_(address) ((void)(address), true)
#define LODGE_HIDE_ORIGIN_(pointer) (void)(pointer)
#define LODGE_FETCH_ADD_(counter, amount) __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED)
#define LODGE_WARP_FETCH_ADD_ LODGE_FETCH_ADD_
#define LODGE_LOAD_READ_ONLY_(address) (*(address))

#endif
