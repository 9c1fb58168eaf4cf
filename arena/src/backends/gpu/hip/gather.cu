// Launches Lodge's own kernel.
#include <hip/hip_runtime.h>

#include "../gather.cuh"
#include "runtime.h"

vendor_error vendor_gather(const gather_job *job, void *stream) {
    const auto blocks = static_cast<unsigned>((job->count - 1) / pieces_per_block + 1);
    void *arguments[] = {const_cast<gather_job *>(job)};
    return hip_answer(hipLaunchKernel(reinterpret_cast<const void *>(gather), blocks,
                                      threads_per_piece * pieces_per_block, arguments, 0,
                                      static_cast<hipStream_t>(stream)));
}
