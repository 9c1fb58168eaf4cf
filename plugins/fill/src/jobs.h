/* The two jobs that every fill comes down to, as the host and the kernels both see them. */
#ifndef LODGE_FILL_JOBS_H
#define LODGE_FILL_JOBS_H

#include <lodge/arena/status.h>
#include <lodge/ldg/extent.h>

enum {
    PIECE_BYTES = 2048 /* a value travels in a kernel's arguments, this much at a time */
};

typedef struct region {
    char *data;
    size_t count, item_size; /* the items in one plane, and the bytes in one item */
    size_t planes, plane_bytes;
} region;

/* Writes `bytes` bytes at the start of each item. */
typedef struct value_job {
    unsigned char piece[PIECE_BYTES] __attribute__((aligned(16)));
    size_t bytes;
    region to;
} value_job;

typedef union wide_number {
    uint64_t integer;
    double real;
} wide_number;

/* A plain sequence is a striped one with one item per thread. */
typedef struct sequence_job {
    region to;
    size_t component_size, warp_width, items_per_thread;
    wide_number first, step;
    bool is_real;
} sequence_job;

/* The bytes of one component of the item at `position`, low byte first. */
LODGE_INLINE_ uint64_t component_at(const sequence_job *job, size_t position) {
    if (job->items_per_thread > 1) {
        const size_t thread = position / job->items_per_thread, lane = thread % job->warp_width;
        const size_t item = position % job->items_per_thread;
        position = (thread - lane) * job->items_per_thread + lane + item * job->warp_width;
    }
    if (!job->is_real)
        return job->first.integer + position * job->step.integer;

    /* Left to themselves, one compiler would fuse this and another would not. */
    const double wide = __builtin_fma((double)position, job->step.real, job->first.real);
    const float narrow = (float)wide;
    uint64_t bytes = 0;
    if (job->component_size == sizeof wide)
        memcpy(&bytes, &wide, sizeof wide);
    else
        memcpy(&bytes, &narrow, sizeof narrow);
    return bytes;
}

LODGE_INLINE_ void write_sequence_item(const sequence_job *job, size_t position) {
    const uint64_t bytes = component_at(job, position);
    for (size_t plane = 0; plane < job->to.planes; ++plane) {
        char *item = job->to.data + plane * job->to.plane_bytes + position * job->to.item_size;
        for (char *component = item; component < item + job->to.item_size;
             component += job->component_size) {
            /* Sizes and alignments that the compiler can see make each of these one store. */
            if (job->component_size == 8)
                memcpy(__builtin_assume_aligned(component, 8), &bytes, 8);
            else if (job->component_size == 4)
                memcpy(__builtin_assume_aligned(component, 4), &bytes, 4);
            else if (job->component_size == 2)
                memcpy(__builtin_assume_aligned(component, 2), &bytes, 2);
            else
                memcpy(component, &bytes, 1);
        }
    }
}

LODGE_BEGIN_C

/* The `on_gpu` of each job's lodge_kernel. */
#ifdef LODGE_HAS_GPU
int launch_value_job(const void *untyped, void *stream);
int launch_sequence_job(const void *untyped, void *stream);
#else
#define launch_value_job NULL
#define launch_sequence_job NULL
#endif

LODGE_END_C

#endif
