// What platform.h asks of a processor, where CUDA and HIP spell it alike.
#ifndef LODGE_LDG_DETAIL_GPU_HPP
#define LODGE_LDG_DETAIL_GPU_HPP

#include "warp.hpp"

// It ends in an assertion rather than a trap, because that flushes the line.
#define LODGE_STOP_AT_(file, line, format, ...)                                              \
    (printf("%s:%d: lodge: " format " in block (%u,%u,%u), thread (%u,%u,%u)\n", file, line, \
            __VA_ARGS__, LODGE_XYZ_(blockIdx), LODGE_XYZ_(threadIdx)),                       \
     __assert_fail("a Lodge check", file, (unsigned)(line), "kernel"))
// In HIP each is an object, which `printf` would not convert.
#define LODGE_XYZ_(place) (unsigned)place.x, (unsigned)place.y, (unsigned)place.z

#define LODGE_FETCH_ADD_(counter, amount) \
    atomicAdd(reinterpret_cast<unsigned long long *>(counter), (unsigned long long)(amount))

#endif
