/* The only header that asks which compiler this is, and whose GPU it compiles for. The others use
 * the answers here, so another vendor's GPU needs a change to this file alone.
 *
 *     LODGE_GPU_COMPILER   1 if this source file can hold kernels, else 0
 *     LODGE_GPU_PASS       1 while such a compiler makes the GPU's code, 0 for the host's
 *     LODGE_HOST_DEVICE    marks a function for both
 *     LODGE_DEVICE_ONLY    marks a function for kernels; it is host code under any other compiler
 *     LODGE_WARP_SIZE      the threads in a warp
 *     LODGE_UNROLL         before a loop, keeps the arrays that it indexes in a GPU's registers
 *
 * Attributes are spelled with underscores throughout Lodge, since a program may have a macro
 * called `unused` or `aligned`. */
#ifndef LODGE_LDG_PLATFORM_H
#define LODGE_LDG_PLATFORM_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef __GNUC__
#error "Lodge needs GCC or Clang, for __typeof__ and statement expressions"
#endif

#ifdef __CUDACC__
#define LODGE_GPU_COMPILER 1
#define LODGE_HOST_DEVICE __host__ __device__
#define LODGE_DEVICE_ONLY __device__
#else
#define LODGE_GPU_COMPILER 0
#define LODGE_HOST_DEVICE
#define LODGE_DEVICE_ONLY
#endif

#ifdef __CUDA_ARCH__
#define LODGE_GPU_PASS 1
#define LODGE_UNROLL _Pragma("unroll")
#else
#define LODGE_GPU_PASS 0
#define LODGE_UNROLL
#endif

#define LODGE_WARP_SIZE 32

#define LODGE_MAYBE_UNUSED_ __attribute__((__unused__))
#define LODGE_INLINE_ static inline LODGE_HOST_DEVICE LODGE_MAYBE_UNUSED_

/* Marks a member function of a template whose code depends on a declared type's layout. Two
 * libraries may each declare a `Tables` of their own, and the linker, which knows an instantiation
 * only by name, would give one the other's. Inlined, it leaves no name to merge. A template that is
 * no member is `static` for the same reason. */
#define LODGE_ALWAYS_INLINE __attribute__((__always_inline__))

/* Lets the next __host__ __device__ template call host functions. */
#ifdef __NVCC__
#define LODGE_MAY_CALL_HOST_ _Pragma("nv_exec_check_disable")
#else
#define LODGE_MAY_CALL_HOST_
#endif

/* `offsetof` for a member such as `low[axis]`. g++ takes only constant indexes there, so it gets an
 * address that is made up, and never read. */
#if LODGE_GPU_PASS || defined(__clang__)
#define LODGE_OFFSET_OF_(Item, member) __builtin_offsetof(Item, member)
#else
#define LODGE_OFFSET_OF_(Item, member) ((size_t) & ((Item *)4096)->member - 4096)
#endif

/* Prints a line and stops the program, or the kernel. On a GPU it ends in an assertion rather than
 * a trap, because that flushes the line. */
#if LODGE_GPU_PASS
#define LODGE_STOP_AT_(file, line, format, ...)                                              \
    (printf("%s:%d: lodge: " format " in block (%u,%u,%u), thread (%u,%u,%u)\n", file, line, \
            __VA_ARGS__, blockIdx.x, blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y,       \
            threadIdx.z),                                                                    \
     __assert_fail("a Lodge check", file, (unsigned)(line), "kernel"))
#else
#define LODGE_STOP_AT_(file, line, format, ...) \
    ((void)fprintf(stderr, "%s:%d: lodge: " format "\n", file, line, __VA_ARGS__), abort())
#endif

/* False for a GPU's shared, constant and local memory, which read-only loads cannot reach. */
#if LODGE_GPU_PASS
#define LODGE_IS_GLOBAL_(address) __isGlobal(address)
#else
#define LODGE_IS_GLOBAL_(address) ((void)(address), true)
#endif

/* Gives `address` back, with the compiler no longer knowing where it came from. nvcc 13.0 can crash
 * when it is asked which memory a pointer that it has traced is in. */
LODGE_INLINE_ const void *lodge_untraced(const void *address) {
#if LODGE_GPU_PASS
    asm("" : "+l"(address));
#endif
    return address;
}

/* Adds to a counter atomically, and gives its value before. It orders no other memory. */
LODGE_INLINE_ uint64_t lodge_atomic_add(uint64_t *counter, uint64_t amount) {
#if LODGE_GPU_PASS
    return atomicAdd(reinterpret_cast<unsigned long long *>(counter), amount);
#else
    return __atomic_fetch_add(counter, amount, __ATOMIC_RELAXED);
#endif
}

/* The same, with one atomic for all the lanes of a warp that are here with this counter. Their
 * amounts are summed bit by bit, since a ballot works for any set of lanes. */
LODGE_INLINE_ uint64_t lodge_atomic_add_by_warp(uint64_t *counter, uint64_t amount) {
#if LODGE_GPU_PASS && __CUDA_ARCH__ >= 700 /* older cards cannot match lanes */
    unsigned lower_lanes;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lower_lanes));
    const unsigned peers = __match_any_sync(__activemask(), reinterpret_cast<uint64_t>(counter));
    uint64_t before = 0, total = 0;
    for (unsigned bit = 0; bit < 64 && __ballot_sync(peers, amount >> bit != 0) != 0; ++bit) {
        const unsigned lanes = __ballot_sync(peers, amount >> bit & 1) & peers;
        before += static_cast<uint64_t>(__popc(lanes & lower_lanes)) << bit;
        total += static_cast<uint64_t>(__popc(lanes)) << bit;
    }
    const uint64_t first = (peers & lower_lanes) == 0 ? lodge_atomic_add(counter, total) : 0;
    return __shfl_sync(peers, first, __ffs(static_cast<int>(peers)) - 1) + before;
#else
    return lodge_atomic_add(counter, amount);
#endif
}

/* One word through the GPU's read-only path. */
#define LODGE_LOAD_READ_ONLY_(address) __ldg(address)

/* nvcc lets a __host__ __device__ template call a device function on the host, where the call then
 * exits the program. This has the host compiler refuse any such call that it has to emit. */
#if LODGE_GPU_COMPILER && !LODGE_GPU_PASS
#define LODGE_NEVER_ON_HOST_ \
    __attribute__((__error__("device memory cannot be read in host code"), noinline))
#else
#define LODGE_NEVER_ON_HOST_ LODGE_ALWAYS_INLINE
#endif

#endif
