/* Device state: the owner that kernels write.
 *
 * - Every collection lies in the block, in the order of the entries, with no room to spare. So a
 *   resize of any of them moves all of them.
 * - Every byte of the block has been written, so the whole block can be downloaded.
 * - Its scalars live on the host. */
#ifndef LODGE_COLLECTION_OWNERS_STATE_H
#define LODGE_COLLECTION_OWNERS_STATE_H

#include "device.h"

struct state {
    struct device_use use;
};

/* New state with empty members and no block. */
lodge_status state_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream);
void state_destroy(struct lodge_store *store);

/* Queues a move to a new block with `sizes`, which has one count for each entry. The items come
 * from `from`, which is a host value or the state itself, and any further ones are zero. */
lodge_status state_lay_out(struct lodge_store *store, const struct lodge_store *from,
                           const size_t *sizes);

#endif
