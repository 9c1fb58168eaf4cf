/* The life of an owner: create, seal, reopen, free. Each returns a lodge_status.
 *
 *     Tables_host_value building;
 *     Tables_sealed tables;
 *     LODGE_TRY(lodge_create(Tables, &building, NULL));
 *     ... see build.h ...
 *     LODGE_TRY(lodge_seal(&tables, &building));
 *     lodge_free(&tables);
 *
 * A call that makes an owner zeroes it on failure, so it is always safe to free. One thread at a
 * time may change an owner; any number may view, mirror or save a sealed group at once. */
#ifndef LODGE_COLLECTION_OWNER_H
#define LODGE_COLLECTION_OWNER_H

#include "view.h"

/* An empty host value of the collection or group `Name`, which the caller frees or seals.
 * `options` points to a lodge_options, or is null. */
#define lodge_create(Name, value, options)                                  \
    LODGE_GIVES_STATUS(                                                     \
        LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(value), *(Name##_host_value *)0), \
                       "lodge_create fills a " #Name "_host_value"),        \
        lodge_owner_create_(LODGE_OWNER_AT_(value), lodge_declaration(Name), options))

/* Zeroed state on a device, in one allocation, sized by a `Name_sizes`: `{.every = n}` is n items
 * in every collection. Its later work is queued on `stream`. Does not block. The caller frees it.
 */
#define lodge_create_state(Name, state, stream, ...)                                              \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(state), *(Name##_device_value *)0),      \
                                      "lodge_create_state fills a " #Name "_device_value"),       \
                       lodge_owner_create_state_(LODGE_OWNER_AT_(state), lodge_declaration(Name), \
                                                 LODGE_SIZES_(*(state), __VA_ARGS__), stream))

/* Turns a host value into one relocatable block, after checking every id and range stored in it.
 * On success `*value` is zeroed and its views are invalid; on failure it is as it was. */
#define lodge_seal(sealed, value)                                                              \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_PAIRS_(*(sealed), LODGE_HOST | LODGE_SEALED, *(value), LODGE_HOST | LODGE_VALUE, \
                     "lodge_seal fills a _sealed from the same group's _host_value"),          \
        lodge_owner_turn_(sealed, value, sizeof *(value), lodge_store_seal))

/* The reverse, to grow a group. Its mirrors live on, stale, and can no longer be synced. Blocks
 * until copies from the block are done. */
#define lodge_reopen(value, sealed)                                                            \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_PAIRS_(*(value), LODGE_HOST | LODGE_VALUE, *(sealed), LODGE_HOST | LODGE_SEALED, \
                     "lodge_reopen fills a _host_value from the same group's _sealed"),        \
        lodge_owner_turn_(value, sealed, sizeof *(value), lodge_store_reopen))

/* Frees any owner, invalidates its views and zeroes it; a zeroed owner is ignored. Device memory
 * is released after the work now on its stream and its readers', without blocking. A sealed group
 * blocks until copies from it are done. It fails, and the owner stays, for a member of a group,
 * during graph capture, or if it cannot tell that a copy or a reader is done. */
#define lodge_free(owner)                                                                        \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(LODGE_IS_OWNER_(*(owner)), "a view owns nothing to free"), \
                       lodge_owner_free_(LODGE_OWNER_AT_(owner)))

/* The untyped lodge_member behind an owner, for store.h; borrowed. */
#define lodge_untyped(owner)                                                    \
    (LODGE_REQUIRE_(LODGE_IS_OWNER_(owner), "this needs an owner, not a view"), \
     (lodge_member *)(owner).extent_)

LODGE_BEGIN_C

/* Ends a call that makes an owner: binds `*root` into it, or zeroes it if `status` failed. */
LODGE_API lodge_status lodge_owner_finish(void *owner, size_t owner_size, lodge_member *const *root,
                                          lodge_status status);

LODGE_END_C

#endif
