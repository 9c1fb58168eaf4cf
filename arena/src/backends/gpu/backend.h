/* What a vendor's public functions, such as those of cuda.h, need beyond gpu.h. */
#ifndef LODGE_ARENA_SRC_GPU_BACKEND_H
#define LODGE_ARENA_SRC_GPU_BACKEND_H

#include <lodge/arena/gpu.h>

/* The number that `backend` was opened with, or -1 if it is no GPU. */
int gpu_backend_ordinal(const lodge_backend *backend);

#endif
