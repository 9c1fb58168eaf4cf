/* The kernel that pulls scattered pieces of pinned memory into a device block. */
#ifndef LODGE_ARENA_CUDA_GATHER_H
#define LODGE_ARENA_CUDA_GATHER_H

#include <lodge/arena/status.h>

#include <cuda_runtime_api.h>

LODGE_BEGIN_C

enum {
    GATHER_WORD_BYTES = 16,
    GATHER_PIECE_BYTES = 2048 /* the most in one piece */
};

/* Offsets are in words, which keeps the list that crosses the link short. */
typedef struct gather_piece {
    uint64_t to_word : 48;
    uint64_t bytes : 16;
    uint64_t from_word;
} gather_piece;

/* `from` and `pieces` are pinned. */
cudaError_t launch_gather(void *to, const void *from, const gather_piece *pieces, size_t count,
                          cudaStream_t stream);

LODGE_END_C

#endif
