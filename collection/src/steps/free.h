#ifndef LODGE_COLLECTION_STEPS_FREE_H
#define LODGE_COLLECTION_STEPS_FREE_H

#include "../store.h"

/* Ends a step that makes an owner. Sets `*root` if `status` is a success, and frees `fresh` if not.
 */
lodge_status free_unless_made(lodge_member **root, struct lodge_store *fresh, lodge_status status);

#endif
