#ifndef LODGE_COLLECTION_STEPS_FREE_H
#define LODGE_COLLECTION_STEPS_FREE_H

#include "../store.h"

/* Frees an owner of any kind. No work may be left that its stream does not follow. */
void free_store(struct lodge_store *store);

/* Ends a step that makes an owner. Sets `*root` if `status` is a success, and frees `fresh` if not.
 * It is inline so that a success is not copied. */
static inline lodge_status free_unless_made(lodge_member **root, struct lodge_store *fresh,
                                            const lodge_status status) {
    if (status.code != LODGE_OK) {
        free_store(fresh);
        return status;
    }
    *root = fresh->members;
    return lodge_ok();
}

#endif
