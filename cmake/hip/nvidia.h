/* What HIP 5's headers for NVIDIA's cards need and lack. The build puts this header before each of
 * Lodge's own files that may include them. It is not installed. */
#pragma GCC system_header

#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
#include <cuda_runtime_api.h>

/* They still wrap the texture references that CUDA 12 removed. Nothing calls these. */
struct textureReference;
cudaError_t cudaBindTexture(size_t *, const struct textureReference *, const void *,
                            const struct cudaChannelFormatDesc *, size_t);
cudaError_t cudaBindTexture2D(size_t *, const struct textureReference *, const void *,
                              const struct cudaChannelFormatDesc *, size_t, size_t, size_t);
cudaError_t cudaGetTextureAlignmentOffset(size_t *, const struct textureReference *);
#ifdef __cplusplus
template <class Texel, int Dimensions, enum cudaTextureReadMode Mode> struct texture;
#endif

/* They have these two only for nvcc, and the rest not at all. */
#ifndef __CUDACC__
#define hipStreamIsCapturing(...) hipCUDAErrorTohipError(cudaStreamIsCapturing(__VA_ARGS__))
#define hipStreamGetCaptureInfo(...) \
    hipCUDAErrorTohipError(cudaStreamGetCaptureInfo(__VA_ARGS__, NULL, NULL, NULL))
#endif
#define hipThreadExchangeStreamCaptureMode(mode) \
    hipCUDAErrorTohipError(cudaThreadExchangeStreamCaptureMode(mode))
#define hipMemAllocationTypePinned cudaMemAllocationTypePinned
#define hipMemLocationTypeDevice cudaMemLocationTypeDevice
#define hipMemPoolAttrReleaseThreshold cudaMemPoolAttrReleaseThreshold
#endif
