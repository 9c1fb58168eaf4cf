// Launches Lodge's own kernel. This alone goes through the CUDA runtime, which loads the kernel
// into whichever context is current.
#include "../gather.cuh"
#include "../vendor.h"

vendor_error vendor_gather(const gather_job *job, void *stream) {
    const auto blocks = static_cast<unsigned>((job->count - 1) / pieces_per_block + 1);
    void *arguments[] = {const_cast<gather_job *>(job)};
    return cudaLaunchKernel(reinterpret_cast<const void *>(gather), blocks,
                            threads_per_piece * pieces_per_block, arguments, 0,
                            static_cast<cudaStream_t>(stream));
}
