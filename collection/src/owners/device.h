/* What state and mirrors have in common: the other streams that use them, and their handle.
 *
 * A reader is a stream, besides the owner's, whose kernels use the owner. Before the owner's stream
 * changes or releases the block it follows the readers, and afterwards they follow it. */
#ifndef LODGE_COLLECTION_OWNERS_DEVICE_H
#define LODGE_COLLECTION_OWNERS_DEVICE_H

#include "../store.h"

struct device_use {
    kept_stream *readers;
    size_t reader_count, reader_capacity;
    lodge_memory handle; /* a copy of the owner's view, in device memory */
};

/* Fails, naming `action`, unless `stream` is a device's and is ready for work. */
lodge_status device_check_stream(lodge_stream stream, const char *action);

/* Fails, naming `action`, unless the owner's stream and its readers are ready for work. */
lodge_status device_check_ready(const struct lodge_store *store, const char *action);

/* Makes the owner's stream wait for the work queued on every reader. */
lodge_status device_follow_readers(struct lodge_store *store);

/* The two above, in turn, for the owner of `member`. A failure names that member. */
lodge_status device_follow_all_work(const lodge_member *member, const char *action);

/* Makes every reader wait for the work queued on the owner's stream. */
lodge_status device_lead_readers(struct lodge_store *store);

/* Makes it safe to release the block on the owner's stream. It blocks only for a foreign block, or
 * if the streams cannot be ordered. */
lodge_status device_end_use(struct lodge_store *store);

void device_release_handle(struct lodge_store *store);

/* Releases the handle, and lets go of the readers. */
void device_destroy_use(struct lodge_store *store);

#endif
