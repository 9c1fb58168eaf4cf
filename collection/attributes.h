/** @file
 * Attributes: pairs of texts on a host value or a sealed group, or on any member of one. They say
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

/** Sets an attribute to a copy of `value`, or removes it if that is null. It changes the owner, so
 * no other thread may be saving it or reading its attributes.
 *
 * It gives a status, and fails for a device owner, a path that names no member, an empty key, text
 * that is not UTF-8, or past a limit. */
#define lodge_set_attribute(owner, path, key, value) \
    LODGE_GIVES_STATUS(lodge_member_set_attribute(lodge_untyped(owner), path, key, value))

/** Gives an attribute's value, or null if there is no such member or key. The text is valid until
 * that key is set again, or the owner is freed. */
#define lodge_attribute(owner, path, key) lodge_member_attribute(lodge_untyped(owner), path, key)

LODGE_BEGIN_C

/** The limits on attributes. A key has at most `LODGE_MAX_NAME` bytes. */
enum {
    LODGE_MAX_ATTRIBUTES = 4096,        /**< 4,096 attributes on one member. */
    LODGE_MAX_ATTRIBUTE_BYTES = 1 << 24 /**< 16 MiB in one value. */
};

/** One attribute, borrowed from its owner. */
typedef struct lodge_attribute_pair {
    const char *key;   /**< UTF-8, and not empty. */
    const char *value; /**< UTF-8. */
} lodge_attribute_pair;

/** @name Low level
 * @{ */

/** Does `lodge_set_attribute` for an untyped member. */
LODGE_API lodge_status lodge_member_set_attribute(lodge_member *member, const char *path,
                                                  const char *key, const char *value);

/** Does `lodge_attribute` for an untyped member. */
LODGE_API const char *lodge_member_attribute(const lodge_member *member, const char *path,
                                             const char *key);

/** Gives all of a member's own attributes, in the order of their keys' bytes, and sets `*count`.
 * Setting one invalidates the array. */
LODGE_API const lodge_attribute_pair *lodge_member_attributes(size_t *count,
                                                              const lodge_member *member);

/** @} */

LODGE_END_C

#endif
