/* The GPU backend's operations on memory, and its pinned backend's. `context` is a gpu_device. */
#ifndef LODGE_ARENA_SRC_GPU_MEMORY_H
#define LODGE_ARENA_SRC_GPU_MEMORY_H

#include "device.h"

lodge_status gpu_allocate(void *context, lodge_memory *memory, void *stream);
void gpu_release(void *context, lodge_memory memory, void *stream);
lodge_status gpu_allocate_pinned(void *context, lodge_memory *memory, void *stream);
void gpu_release_pinned(void *context, lodge_memory memory, void *stream);
void gpu_trim(void *context);
void gpu_memory_close(gpu_device *device);

/* copy.c */
lodge_status gpu_copy(void *context, void *to, const void *from, size_t bytes, void *stream);
lodge_status gpu_upload(void *context, void *to, const void *from, size_t bytes, void *stream);

/* patch.c */
lodge_status gpu_patch(void *context, const lodge_patch *patch, void *stream);

/* guard.c */
void gpu_guard(void *context, lodge_memory memory, const lodge_run *runs, size_t run_count);
void gpu_forbid_from(void *context, lodge_memory chunk, size_t offset);
void gpu_allow(void *context, lodge_memory chunk, lodge_run run);

#endif
