#ifndef LODGE_COLLECTION_STEPS_TRANSFER_H
#define LODGE_COLLECTION_STEPS_TRANSFER_H

#include "../store.h"

/* Queues a copy of one owner's block over another's. One of them is on a device, and its stream is
 * used. */
lodge_status transfer_copy_block(struct lodge_store *to, const struct lodge_store *from);

#endif
