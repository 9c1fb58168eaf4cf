/** @file
 * The life of an owner: create, seal, reopen, free. Each of those gives a `lodge_status`.
 *
 *     Tables_host_value building;
 *     Tables_sealed tables;
 *     LODGE_TRY(lodge_create(Tables, &building, NULL));
 *     ... see build.h ...
 *     LODGE_TRY(lodge_seal(&tables, &building));
 *     lodge_free(&tables);
 *
 * A call that makes an owner zeroes it on failure, so it is safe to free either way. One thread at
 * a time may change an owner. While none does, several may view, mirror or save a sealed group at
 * once. */
#ifndef LODGE_COLLECTION_OWNER_H
#define LODGE_COLLECTION_OWNER_H

#include "view.h"

/** Makes `*value` an empty host value of the collection or group `Name`. The caller frees or seals
 * it. `options` points to a `lodge_options`, or is null.
 *
 * It fails if the declaration is past a limit of schema.h, or if the options name device memory. */
#define lodge_create(Name, value, options)                                  \
    LODGE_GIVES_STATUS(                                                     \
        LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(value), *(Name##_host_value *)0), \
                       "lodge_create fills a " #Name "_host_value"),        \
        lodge_owner_create_(LODGE_OWNER_AT_(value), lodge_declaration(Name), options))

/** Makes `*state`, a `Name_device_value`, of zeroed items in one allocation. The last argument is a
 * `Name_sizes`: with `{.every = n}` every collection has n items. Its later work is queued on
 * `stream`, which this does not wait for. The caller frees it.
 *
 * It fails if the stream is not a device's, during graph capture, or if a size is past its key's
 * limit. */
#define lodge_create_state(Name, state, stream, ...)                                              \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(state), *(Name##_device_value *)0),      \
                                      "lodge_create_state fills a " #Name "_device_value"),       \
                       lodge_owner_create_state_(LODGE_OWNER_AT_(state), lodge_declaration(Name), \
                                                 LODGE_SIZES_(*(state), __VA_ARGS__), stream))

/** Turns the host value `*value` into `*sealed`: one checked, relocatable block. On success
 * `*value` is zeroed and its views are invalid; on failure it is as it was.
 *
 * It fails with the value's sticky status, if it has one. It fails with `LODGE_ERROR_CONTENTS`, and
 * the path of the first bad value, if an id or range leaves its collection or a tag, bool or text
 * is invalid. It also fails if a group's rule does. Ids in opaque structs are not seen, and those
 * whose key has no collection here are checked only after `lodge_check_against`. */
#define lodge_seal(sealed, value)                                                              \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_PAIRS_(*(sealed), LODGE_HOST | LODGE_SEALED, *(value), LODGE_HOST | LODGE_VALUE, \
                     "lodge_seal fills a _sealed from the same group's _host_value"),          \
        lodge_owner_turn_(sealed, value, sizeof *(value), lodge_store_seal))

/** Turns `*sealed` back into the host value `*value`, so that it can grow. `*sealed` is zeroed, and
 * its views are invalid. Its mirrors live on, stale, and can no longer be synced.
 *
 * It blocks until copies from the block are done, and fails if it cannot wait for them. A block
 * that is mapped from a file, or shared, is copied. */
#define lodge_reopen(value, sealed)                                                            \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_PAIRS_(*(value), LODGE_HOST | LODGE_VALUE, *(sealed), LODGE_HOST | LODGE_SEALED, \
                     "lodge_reopen fills a _host_value from the same group's _sealed"),        \
        lodge_owner_turn_(value, sealed, sizeof *(value), lodge_store_reopen))

/** Frees `*owner`, of any kind, invalidates its views and zeroes it. A zeroed owner is ignored.
 *
 * Device memory is released after the work now on its stream and its readers'. That does not block,
 * except for a protected, shareable or imported mirror, a reader on another device, or under
 * compute-sanitizer. A sealed group blocks until copies from it are done.
 *
 * It fails, and the owner stays, for a member of a group, while a device owner's stream is captured
 * in a graph, or if it cannot tell that a copy or a reader is done. */
#define lodge_free(owner)                                                                        \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(LODGE_IS_OWNER_(*(owner)), "a view owns nothing to free"), \
                       lodge_owner_free_(LODGE_OWNER_AT_(owner)))

/** @name Low level
 * @{ */

/** Gives the `lodge_member` behind an owner or a member of one, for store.h. It is borrowed. */
#define lodge_untyped(owner)                                                    \
    (LODGE_REQUIRE_(LODGE_IS_OWNER_(owner), "this needs an owner, not a view"), \
     (lodge_member *)(owner).extent_)

LODGE_BEGIN_C

/** Ends a plugin's call that makes an owner, and gives `status`. It binds `*root` into the typed
 * `owner`, or zeroes that if `status` is a failure. */
LODGE_API lodge_status lodge_owner_finish(void *owner, size_t owner_size, lodge_member *const *root,
                                          lodge_status status);

LODGE_END_C

/** @} */

#endif
