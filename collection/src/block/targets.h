/* Finding a target: the collection that an id or range points into. */
#ifndef LODGE_COLLECTION_BLOCK_TARGETS_H
#define LODGE_COLLECTION_BLOCK_TARGETS_H

#include "contents.h"

struct known_target;

/* The target of the field with `plan`, in this owner or outside it. `*cache` starts as null, is
 * made when first needed, and is the caller's to free. Without it, a thousand collections that
 * share a key would each search all thousand. */
struct target targets_find(struct known_target **cache, struct contents owner,
                           const field_plan *plan);

/* What an id with `key` would point into if it lay directly in `root`. The keys of `schema`, which
 * describes `root`, must be in order. */
struct target targets_find_by_key(const lodge_schema *schema, const lodge_member *root,
                                  const char *key, size_t key_length);

/* The collection that the id or range `field` is checked against, or null. */
const lodge_member *targets_member_for(struct contents owner, const lodge_field *field);

#endif
