/* HIP 5's headers for NVIDIA's cards still wrap the texture references that CUDA 12 removed, so
 * this declares them. Nothing calls them. The build puts this header before each of Lodge's own
 * files that may include them. It is not installed. */
#pragma GCC system_header

#include <hip/hip_version.h>

#if HIP_VERSION_MAJOR < 6
#include <cuda_runtime_api.h>

struct textureReference;
cudaError_t cudaBindTexture(size_t *, const struct textureReference *, const void *,
                            const struct cudaChannelFormatDesc *, size_t);
cudaError_t cudaBindTexture2D(size_t *, const struct textureReference *, const void *,
                              const struct cudaChannelFormatDesc *, size_t, size_t, size_t);
cudaError_t cudaGetTextureAlignmentOffset(size_t *, const struct textureReference *);
#ifdef __cplusplus
template <class Texel, int Dimensions, enum cudaTextureReadMode Mode> struct texture;
#endif
#endif
