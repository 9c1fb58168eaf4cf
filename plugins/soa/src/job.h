/* A conversion between layouts, as the host and the kernel both see it. */
#ifndef LODGE_SOA_JOB_H
#define LODGE_SOA_JOB_H

#include <lodge/soa/column.h>

enum {
    FIELDS_PER_JOB = 64 /* they travel in a kernel's arguments, which may be as little as 4 KiB */
};

typedef struct conversion_job {
    char *records;
    size_t record_size;
    lodge_bounds rows;
    bool to_records;
    size_t field_count;
    lodge_soa_column_ fields[FIELDS_PER_JOB];
} conversion_job;

LODGE_BEGIN_C

/* The `on_gpu` of its lodge_kernel. */
#ifdef LODGE_HAS_GPU
int launch_conversion(const void *job, void *stream);
#else
#define launch_conversion NULL
#endif

LODGE_END_C

#endif
