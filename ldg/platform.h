/** @file
 * The only header that asks which compiler this is, and whose GPU it compiles for. The others use
 * the answers here. What each processor does in its own way is in detail/, under its name.
 *
 * Attributes are spelled with underscores throughout Lodge, since a program may have a macro
 * called `unused` or `aligned`. */
#ifndef LODGE_LDG_PLATFORM_H
#define LODGE_LDG_PLATFORM_H

/* Under NVRTC, every header of Lodge's leaves out the standard ones that it would include. */
#ifdef __CUDACC_RTC__
#define LODGE_UNDER_NVRTC_
#include "detail/nvrtc.hpp"
#else
#ifndef __GNUC__
#error "Lodge needs GCC or Clang, for __typeof__ and statement expressions"
#endif
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

/* HIP for NVIDIA's cards is compiled as CUDA, so only HIP for AMD's is a case of its own. */
#ifdef __HIP__
#define LODGE_FOR_AMD_ 1
extern "C++" {
#include <hip/hip_runtime.h>
}
#else
#define LODGE_FOR_AMD_ 0
#endif

#if defined(__CUDACC__) || LODGE_FOR_AMD_
/** 1 if this source file is CUDA or HIP, and so can hold kernels; else 0. */
#define LODGE_GPU_COMPILER 1
/** Marks a function for both the host and kernels. It is empty under a host compiler. */
#define LODGE_HOST_DEVICE __host__ __device__
/** Marks a function for kernels. It is empty under a host compiler. */
#define LODGE_DEVICE_ONLY __device__
#else
#define LODGE_GPU_COMPILER 0
#define LODGE_HOST_DEVICE
#define LODGE_DEVICE_ONLY
#endif

#if LODGE_GPU_COMPILER && (defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__))
#define LODGE_GPU_PASS 1
#define LODGE_UNROLL _Pragma("unroll")
#else
/** 1 while a CUDA or HIP compiler makes the GPU's code, and 0 while any makes the host's. */
#define LODGE_GPU_PASS 0
/** Unrolls the next loop on a GPU, which keeps the arrays that it indexes in registers. */
#define LODGE_UNROLL
#endif

#if !LODGE_FOR_AMD_
/** The threads in a warp: 32, or 64 on AMD's data-centre cards. AMD's other cards have 32, while
 * host code that is compiled as HIP for AMD always sees 64, so use it only in kernels. */
#define LODGE_WARP_SIZE 32
#elif !LODGE_GPU_PASS || defined(__GFX8__) || defined(__GFX9__)
#define LODGE_WARP_SIZE 64
#elif __clang_major__ < 19 /* later ones withdraw this macro, and earlier ones lack those above */
#define LODGE_WARP_SIZE __AMDGCN_WAVEFRONT_SIZE
#else
#define LODGE_WARP_SIZE 32
#endif

#define LODGE_MAYBE_UNUSED_ __attribute__((__unused__))
#define LODGE_INLINE_ static inline LODGE_HOST_DEVICE LODGE_MAYBE_UNUSED_

/** Marks a member function of a template whose code depends on a declared type's layout. Two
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

/* Marks a deduction guide. Clang needed it to serve kernels, and from version 22 objects to it. */
#if defined(__clang__) && __clang_major__ >= 22 && !defined(__NVCC__)
#define LODGE_GUIDE_
#else
#define LODGE_GUIDE_ LODGE_HOST_DEVICE
#endif

/* `offsetof` for a member such as `low[axis]`. g++ and NVRTC take only constant indexes there, so
 * they get an address that is made up, and never read. */
#if (LODGE_GPU_PASS && !defined(LODGE_UNDER_NVRTC_)) || defined(__clang__)
#define LODGE_OFFSET_OF_(Item, member) __builtin_offsetof(Item, member)
#else
#define LODGE_OFFSET_OF_(Item, member) ((size_t) & ((Item *)4096)->member - 4096)
#endif

/* HIP's own `memcpy` is a loop over bytes, which would break a wide load up again. */
#ifdef __clang__
#define LODGE_COPY_BYTES_ __builtin_memcpy
#else
#define LODGE_COPY_BYTES_ memcpy
#endif

/* nvcc lets a __host__ __device__ template call a device function on the host, where the call then
 * exits the program. This has the host compiler refuse any such call that it has to emit. */
#if LODGE_GPU_COMPILER && !LODGE_GPU_PASS
#define LODGE_NEVER_ON_HOST_ \
    __attribute__((__error__("device memory cannot be read in host code"), noinline))
#else
#define LODGE_NEVER_ON_HOST_ LODGE_ALWAYS_INLINE
#endif

/* NVIDIA's cards can find the lanes that hold one value from Volta on. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define LODGE_CAN_MATCH_LANES_ 1
#else
#define LODGE_CAN_MATCH_LANES_ 0
#endif

/* From version 20, Clang takes `__ldg` for a hint, which its optimiser often drops. */
#if defined(__clang__) && !defined(__NVCC__) /* nvcc takes on its host compiler's macros */
#define LODGE_LDG_IS_A_HINT_ 1
#else
#define LODGE_LDG_IS_A_HINT_ 0
#endif

#ifndef LODGE_OPENMP_TARGET
/** Define this as 1 for a source file whose OpenMP target regions read device views. `LODGE_NATIVE`
 * and the `_native_` types are then the device's. The compiler cannot tell such a region from the
 * rest of the file, so it does not refuse a read from the wrong side there. */
#define LODGE_OPENMP_TARGET 0
#endif
#if LODGE_OPENMP_TARGET && (!defined(_OPENMP) || LODGE_GPU_COMPILER)
#error "LODGE_OPENMP_TARGET is for C or C++ that is compiled with -fopenmp"
#endif

/* GCC's optimiser turns this into a constant once it knows which processor it is compiling for,
 * and so keeps PTX from the host's assembler. 5 is OpenACC's `acc_device_nvidia`. */
#if defined(__OPTIMIZE__) && !defined(__clang__) && !defined(__NVCOMPILER)
#define LODGE_CAN_ASK_PROCESSOR_ 1
#define LODGE_RUNS_ON_NVIDIA_ __builtin_acc_on_device(5)
#else
#define LODGE_CAN_ASK_PROCESSOR_ 0
#endif

/* Each of these defines the same few things for the processor that code is being made for:
 *
 *     LODGE_STOP_AT_(file, line, format, ...)   prints a line, and stops the program or the kernel
 *     LODGE_IS_GLOBAL_(address)                 false for memory that read-only loads cannot reach
 *     LODGE_HIDE_ORIGIN_(pointer)               the body of `lodge_untraced`
 *     LODGE_FETCH_ADD_(counter, amount)         that of `lodge_atomic_add`
 *     LODGE_WARP_FETCH_ADD_(counter, amount)    that of `lodge_atomic_add_by_warp`
 *     LODGE_LOAD_READ_ONLY_(address)            one word through the read-only path */
#if LODGE_OPENMP_TARGET
#include "detail/openmp.h"
#elif !LODGE_GPU_PASS
#include "detail/host.h"
#elif LODGE_FOR_AMD_
#include "detail/amd.hpp"
#else
#include "detail/nvidia.hpp"
#endif

/** Gives `address` back, with the compiler no longer knowing where it came from. nvcc 13.0 can
 * crash when it is asked which memory a pointer that it has traced is in. */
LODGE_INLINE_ const void *lodge_untraced(const void *address) {
    LODGE_HIDE_ORIGIN_(address);
    return address;
}

/** Adds to a counter atomically, and gives its value before. It orders no other memory. */
LODGE_INLINE_ uint64_t lodge_atomic_add(uint64_t *counter, uint64_t amount) {
    return LODGE_FETCH_ADD_(counter, amount);
}

/** The same as `lodge_atomic_add`, with one atomic for the lanes of a warp that are here together
 * with one counter. Any set of lanes may call it. */
LODGE_INLINE_ uint64_t lodge_atomic_add_by_warp(uint64_t *counter, uint64_t amount) {
    return LODGE_WARP_FETCH_ADD_(counter, amount);
}

#endif
