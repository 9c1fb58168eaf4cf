/* Attributes: pairs of texts on a host value or a sealed group, or on any member of one. They say
 * where the data came from, or which version of the program's tables it is.
 *
 *     LODGE_TRY(lodge_set_attribute(tables, NULL, "source", "ENDF/B-VIII.0"));
 *     LODGE_TRY(lodge_set_attribute(tables, "materials", "version", "3"));
 *
 * They stay through a seal and a reopen, and are saved and opened with the group. A mirror has
 * none. `path` names a member below the owner, and is null for the owner itself. Nothing blocks. */
#ifndef LODGE_COLLECTION_ATTRIBUTES_H
#define LODGE_COLLECTION_ATTRIBUTES_H

#include "owner.h"

/* Copies `key` and `value`, which are UTF-8, and returns a status. A null `value` removes the key.
 * It changes the owner, so no other thread may be saving it or reading its attributes. */
#define lodge_set_attribute(owner, path, key, value) \
    LODGE_GIVES_STATUS(lodge_member_set_attribute(lodge_untyped(owner), path, key, value))

/* The value, or null. It is valid until that key is set again, or the owner is freed. */
#define lodge_attribute(owner, path, key) lodge_member_attribute(lodge_untyped(owner), path, key)

LODGE_BEGIN_C

enum {
    LODGE_MAX_ATTRIBUTES = 4096,        /* on one member; a key has at most LODGE_MAX_NAME bytes */
    LODGE_MAX_ATTRIBUTE_BYTES = 1 << 24 /* in one value */
};

typedef struct lodge_attribute_pair {
    const char *key, *value;
} lodge_attribute_pair;

LODGE_API lodge_status lodge_member_set_attribute(lodge_member *member, const char *path,
                                                  const char *key, const char *value);
LODGE_API const char *lodge_member_attribute(const lodge_member *member, const char *path,
                                             const char *key);

/* All of a member's own, in the order of their keys' bytes. Setting one invalidates the array. */
LODGE_API const lodge_attribute_pair *lodge_member_attributes(size_t *count,
                                                              const lodge_member *member);

LODGE_END_C

#endif
