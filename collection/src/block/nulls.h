/* Items whose ids start as null, for an owner that has asked for that. */
#ifndef LODGE_COLLECTION_BLOCK_NULLS_H
#define LODGE_COLLECTION_BLOCK_NULLS_H

#include "columns.h"

/* If the member's element holds ids, makes its items from `first` on zero, with every id null. It
 * only queues fills and copies, so it serves both spaces. */
lodge_status nulls_reset_items(const lodge_schema *schema, const lodge_member *member, size_t first,
                               lodge_stream stream);

#endif
