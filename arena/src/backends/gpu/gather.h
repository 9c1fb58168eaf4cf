/* The job of the kernel that pulls scattered pieces of pinned memory into a device block. */
#ifndef LODGE_ARENA_SRC_GPU_GATHER_H
#define LODGE_ARENA_SRC_GPU_GATHER_H

#include <lodge/arena/status.h>

enum {
    GATHER_PIECE_BYTES = 256 /* the most in one piece */
};

/* A piece is `offset * GATHER_PIECE_BYTES + bytes - 1`, which keeps the list that crosses the link
 * short. Its offset is a multiple of 16. */
typedef uint64_t gather_piece;

/* `from` and `pieces` are pinned. Each piece lies at its offset in `from` or, if `is_packed`, in
 * the slot with its own number. */
typedef struct gather_job {
    char *to;
    const char *from;
    const gather_piece *pieces;
    size_t count;
    bool is_packed;
} gather_job;

#endif
