/* What a vendor's public functions, such as those of cuda.h, are made of. */
#ifndef LODGE_ARENA_SRC_GPU_BACKEND_H
#define LODGE_ARENA_SRC_GPU_BACKEND_H

#include <lodge/arena/cuda.h>

lodge_status gpu_backend_open(lodge_backend **backend, int ordinal,
                              const lodge_cuda_options *options);

/* The number that `backend` was opened with, or -1 if it is no GPU. */
int gpu_backend_ordinal(const lodge_backend *backend);

/* `backend` must be a GPU. */
lodge_status gpu_backend_use_pool(lodge_backend *backend);

#endif
