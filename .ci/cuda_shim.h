// Just enough of CUDA for clang-tidy to parse kernels: the toolkit's real host interface, and bare
// declarations of what device code calls. Nothing is ever compiled with it.
#pragma clang system_header

#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Without __CUDACC__ the toolkit leaves out its device headers, and keeps these definitions.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__
#pragma push_macro("__CUDA__")
#undef __CUDA__
#include <cuda_runtime.h>
#pragma pop_macro("__CUDA__")
#define __CUDACC__

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;
extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = nullptr);
extern "C" int __cudaPushCallConfiguration(dim3, dim3, size_t = 0, cudaStream_t = nullptr);

extern "C" {
__device__ double fma(double, double, double);
__device__ float fmaf(float, float, float);
__device__ double fmax(double, double);
__device__ double fmin(double, double);
__device__ double exp(double), log1p(double), sqrt(double), frexp(double, int *);
__device__ float exp2f(float), fminf(float, float), fmaxf(float, float);
__device__ float expf(float), log1pf(float), sqrtf(float), frexpf(float, int *);
__device__ double nextafter(double, double), __dsub_rn(double, double);
__device__ float nextafterf(float, float), __fsub_rn(float, float);
__device__ int printf(const char *, ...);
__device__ void *memcpy(void *, const void *, size_t);
__device__ void *memset(void *, int, size_t);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *)
    __attribute__((noreturn));
__host__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept
    __attribute__((noreturn));
}

#define READS(name) template <class T> __device__ T name(const T *);
#define UPDATES(name) template <class T, class... Rest> __device__ T name(T *, Rest...);
#define SHUFFLES(name) template <class T, class... Rest> __device__ T name(unsigned, T, Rest...);
#define GIVES(Result, name) template <class... Arguments> __device__ Result name(Arguments...);
template <class T> __host__ __device__ T min(T, T);
template <class T> __host__ __device__ T max(T, T);
// clang-format off
READS(__ldg) READS(__ldcs) READS(__ldcg)
UPDATES(atomicAdd) UPDATES(atomicCAS) UPDATES(atomicExch) UPDATES(atomicMax) UPDATES(atomicMin)
UPDATES(atomicOr) UPDATES(atomicSub)
SHUFFLES(__shfl_sync) SHUFFLES(__shfl_up_sync) SHUFFLES(__shfl_down_sync) SHUFFLES(__shfl_xor_sync)
GIVES(unsigned, __activemask) GIVES(unsigned, __ballot_sync) GIVES(unsigned, __match_any_sync)
GIVES(int, __any_sync) GIVES(int, __all_sync)
GIVES(unsigned, __isGlobal) GIVES(unsigned, __umulhi) GIVES(int, __ffs) GIVES(int, __popc)
GIVES(int, __clz) GIVES(float, __uint_as_float) GIVES(long long, clock64) GIVES(void, __nanosleep)
GIVES(void, __syncwarp) GIVES(void, __threadfence) GIVES(void, __trap) GIVES(void, __stcs)
    // clang-format on
