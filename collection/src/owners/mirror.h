/* A mirror: the device's copy of a sealed group.
 *
 * - Its block has the layout of the sealed group's, and never moves. No kernel writes it.
 * - It follows the group's history, which lists what it lacks. It is stale while it lacks anything.
 * - A mirror over foreign memory follows no history, so it cannot be synced. */
#ifndef LODGE_COLLECTION_OWNERS_MIRROR_H
#define LODGE_COLLECTION_OWNERS_MIRROR_H

#include "device.h"
#include "history.h"

struct mirror {
    struct device_use use;
    struct history_follower follower;
};

/* A new mirror that follows no history yet. Its members are not set: see store_create. */
lodge_status mirror_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream);
void mirror_destroy(struct lodge_store *store);

#endif
