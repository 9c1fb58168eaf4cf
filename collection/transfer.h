/* Moving groups between the host and a device, and keeping them in step. Unless it says otherwise,
 * each macro returns a lodge_status. None can be captured in a graph: they say so, and do nothing.
 *
 * A device owner keeps the stream it was made on, and queues its later copies and its release
 * there. */
#ifndef LODGE_COLLECTION_TRANSFER_H
#define LODGE_COLLECTION_TRANSFER_H

#include "build.h"

/* Copies a sealed group to the stream's device, in one allocation and one copy, and blocks until it
 * is there. The caller frees the mirror; it and `sealed` may be freed in either order. */
#define lodge_mirror(mirror, sealed, stream) LODGE_MIRROR_(mirror, sealed, stream, true)

/* The same, only queued: later work on `stream` sees the data. An edit, reopen or free of `sealed`
 * waits for the copy. From pageable memory the driver may block, as a large transfer always does.
 */
#define lodge_mirror_async(mirror, sealed, stream) LODGE_MIRROR_(mirror, sealed, stream, false)

/* Makes writable state from a host value, and blocks until it is there. The caller frees it. */
#define lodge_upload(state, value, stream)                                                    \
    LODGE_GIVES_STATUS(                                                                       \
        LODGE_PAIRS_(*(state), LODGE_DEVICE | LODGE_VALUE, value, LODGE_HOST | LODGE_VALUE,   \
                     "lodge_upload fills a _device_value from the same group's _host_value"), \
        lodge_owner_upload_as_(LODGE_OWNER_AT_(state), lodge_untyped(value),                  \
                               LODGE_HOST | LODGE_VALUE, stream, true))

/* Makes a `_sealed` from a mirror, or a `_host_value` from state, and blocks until it is there. The
 * caller frees it. `options` points to a lodge_options, or is null. */
#define lodge_download(host, device, options)                                              \
    LODGE_GIVES_STATUS(                                                                    \
        LODGE_PAIRS_(                                                                      \
            *(host), lodge_tags(device) - LODGE_DEVICE + LODGE_HOST, device,               \
            lodge_tags(device) | LODGE_DEVICE,                                             \
            "lodge_download fills a _sealed from a _mirror, or a _host_value from state"), \
        lodge_owner_download_(LODGE_OWNER_AT_(host), lodge_untyped(device), options))

/* Copy a range of one collection to or from the caller's array, and block until done.
 * `lodge_ids(collection)` is the whole of it. */
#define lodge_download_items(items, collection, range)                                \
    LODGE_GIVES_STATUS(                                                               \
        LODGE_TAKES_ITEMS_(collection, items), LODGE_TAKES_RANGE_(collection, range), \
        lodge_member_download(items, lodge_untyped(collection), LODGE_BOUNDS_OF_(range)))
#define lodge_upload_items(collection, range, items)                                           \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_REQUIRE_(lodge_has_tag(collection, LODGE_VALUE), "only a value can be written"), \
        LODGE_TAKES_ITEMS_(collection, items), LODGE_TAKES_RANGE_(collection, range),          \
        lodge_member_upload(lodge_untyped(collection), LODGE_BOUNDS_OF_(range), items))

/* Sets `*span`, a `Name_host_span`, to a range of a sealed collection, and marks every mirror
 * stale. The span may be written until the group is next synced, mirrored, saved or freed, which
 * is when its ids are checked again. Blocks until copies from the block are done. */
#define lodge_edit(span, collection, range)                                            \
    LODGE_GIVES_STATUS(                                                                \
        LODGE_REQUIRE_(lodge_tags(collection) == (size_t)(LODGE_HOST | LODGE_SEALED),  \
                       "lodge_edit takes a collection of a _sealed group"),            \
        LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(span), lodge_all(*(collection).reference_)), \
                       "lodge_edit fills the collection's _host_span"),                \
        LODGE_TAKES_RANGE_(collection, range),                                         \
        lodge_member_edit((span)->extent_, lodge_untyped(collection), LODGE_BOUNDS_OF_(range)))

/* Sends a mirror what has been edited in `sealed`, its source, since it was last in step. The copy
 * follows the work now on its stream and its readers'. Views stay valid. `_async` only queues it.
 */
#define lodge_sync(mirror, sealed) LODGE_SYNC_(mirror, sealed, true)
#define lodge_sync_async(mirror, sealed) LODGE_SYNC_(mirror, sealed, false)

/* A bool: whether the mirror's source has been edited or reopened since it was last in step. */
#define lodge_is_stale(mirror)                                                   \
    (LODGE_REQUIRE_(lodge_tags(mirror) == (size_t)(LODGE_DEVICE | LODGE_SEALED), \
                    "only a _mirror can be stale"),                              \
     lodge_store_is_stale(lodge_untyped(mirror)))

/* Declares that kernels on another stream use a device owner. That stream then waits for the
 * owner's copies, and syncs, resizes, downloads and the release wait for it. A stream that Lodge
 * did not create must live until it is removed or the owner is freed. Neither call blocks. */
#define lodge_add_reader(owner, stream) lodge_store_add_reader(lodge_untyped(owner), stream)
#define lodge_remove_reader(owner, stream) lodge_store_remove_reader(lodge_untyped(owner), stream)

/* Puts a group's view in device memory and sets `*handle` to it, for a group too large to pass as
 * a kernel argument: a `Name_mirror_handle` or a `Name_state_handle`. It is valid as long as a view
 * would be, and has the scalars of the latest call. Blocks until the owner's streams are done. */
#define lodge_handle(handle, owner)                                                               \
    LODGE_GIVES_STATUS(                                                                           \
        LODGE_REQUIRE_(lodge_tags(owner) == (size_t)(LODGE_DEVICE | LODGE_SEALED)                 \
                           ? LODGE_SAME_TYPE_(*(handle), (owner).family_->mirror_handle)          \
                           : lodge_tags(owner) == (size_t)(LODGE_DEVICE | LODGE_VALUE) &&         \
                                 LODGE_SAME_TYPE_(*(handle), (owner).family_->state_handle),      \
                       "lodge_handle fills a mirror's _mirror_handle, or state's _state_handle"), \
        lodge_store_handle(handle, lodge_untyped(owner)))

#endif
