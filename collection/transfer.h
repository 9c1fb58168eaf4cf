/** @file
 * Moving groups between the host and a device, and keeping them in step. Unless it says otherwise,
 * each macro gives a `lodge_status`.
 *
 * A device owner keeps the stream it was made on, and queues its later copies and its release
 * there. No call that uses a stream can be captured in a graph: it fails with
 * `LODGE_ERROR_CAPTURE`, and does nothing. Each also fails for an owner that is freed, or whose
 * device has been reset. */
#ifndef LODGE_COLLECTION_TRANSFER_H
#define LODGE_COLLECTION_TRANSFER_H

#include "build.h"

/** Makes `*mirror`, a copy of a sealed group on the stream's device, and blocks until it is there.
 * That takes one allocation and one copy. The caller frees the mirror; it and `sealed` may be freed
 * in either order.
 *
 * It fails if the stream is not a device's, or if an edit has left an invalid value. */
#define lodge_mirror(mirror, sealed, stream) LODGE_MIRROR_(mirror, sealed, stream, true)

/** As `lodge_mirror`, but only queued: later work on `stream` sees the data. An edit, reopen or
 * free of `sealed` waits for the copy. From pageable memory the driver may block, as a transfer of
 * `LODGE_STAGING_THRESHOLD` or more does. */
#define lodge_mirror_async(mirror, sealed, stream) LODGE_MIRROR_(mirror, sealed, stream, false)

/** Makes `*state` from a host value, and blocks until it is there. The caller frees it. Stored ids
 * are not checked.
 *
 * It fails if the stream is not a device's, or with the value's sticky status. */
#define lodge_upload(state, value, stream)                                                    \
    LODGE_GIVES_STATUS(                                                                       \
        LODGE_PAIRS_(*(state), LODGE_DEVICE | LODGE_VALUE, value, LODGE_HOST | LODGE_VALUE,   \
                     "lodge_upload fills a _device_value from the same group's _host_value"), \
        lodge_owner_upload_as_(LODGE_OWNER_AT_(state), lodge_untyped(value),                  \
                               LODGE_HOST | LODGE_VALUE, stream, true))

/** Makes `*host` from a device owner, and blocks until it is there. A mirror gives a `_sealed`, and
 * state a `_host_value`. It follows the work on the owner's stream and its readers'. The caller
 * frees it. `options` points to a `lodge_options`, or is null. */
#define lodge_download(host, device, options)                                              \
    LODGE_GIVES_STATUS(                                                                    \
        LODGE_PAIRS_(                                                                      \
            *(host), lodge_tags(device) - LODGE_DEVICE + LODGE_HOST, device,               \
            lodge_tags(device) | LODGE_DEVICE,                                             \
            "lodge_download fills a _sealed from a _mirror, or a _host_value from state"), \
        lodge_owner_download_(LODGE_OWNER_AT_(host), lodge_untyped(device), options))

/** Copies a range of an owner's collection to the caller's array, and blocks until it is there.
 * `lodge_ids(collection)` is the whole of it. It fails if the range leaves the collection, or
 * `items` is null. */
#define lodge_download_items(items, collection, range)                                \
    LODGE_GIVES_STATUS(                                                               \
        LODGE_TAKES_ITEMS_(collection, items), LODGE_TAKES_RANGE_(collection, range), \
        lodge_member_download(items, lodge_untyped(collection), LODGE_BOUNDS_OF_(range)))

/** As `lodge_download_items`, but from the array into state or a host value. If the device fails,
 * some of the items may have been written. */
#define lodge_upload_items(collection, range, items)                                           \
    LODGE_GIVES_STATUS(                                                                        \
        LODGE_REQUIRE_(lodge_has_tag(collection, LODGE_VALUE), "only a value can be written"), \
        LODGE_TAKES_ITEMS_(collection, items), LODGE_TAKES_RANGE_(collection, range),          \
        lodge_member_upload(lodge_untyped(collection), LODGE_BOUNDS_OF_(range), items))

/** Sets `*span`, a `Name_host_span`, to a range of a sealed collection, and marks its mirrors
 * stale. The span may be written until the group is next synced, mirrored, saved or freed. The
 * first three check what was written.
 *
 * It blocks until copies from the block are done. It fails if the range leaves the collection, or
 * if the block is shared or borrowed: reopen that for a copy. */
#define lodge_edit(span, collection, range)                                            \
    LODGE_GIVES_STATUS(                                                                \
        LODGE_REQUIRE_(lodge_tags(collection) == (size_t)(LODGE_HOST | LODGE_SEALED),  \
                       "lodge_edit takes a collection of a _sealed group"),            \
        LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(span), lodge_all(*(collection).reference_)), \
                       "lodge_edit fills the collection's _host_span"),                \
        LODGE_TAKES_RANGE_(collection, range),                                         \
        lodge_member_edit((span)->extent_, lodge_untyped(collection), LODGE_BOUNDS_OF_(range)))

/** Sends a mirror what has been edited in `sealed` since it was last in step, and blocks until it
 * is there. The copy follows the work now on its stream and its readers'. Views stay valid.
 *
 * It fails if the mirror was made from another group or before a reopen, or if an edit has left an
 * invalid value. The mirror then stays stale; if the device failed, it may have some of the
 * changes. */
#define lodge_sync(mirror, sealed) LODGE_SYNC_(mirror, sealed, true)

/** As `lodge_sync`, but only queued: later work on the mirror's stream and its readers sees the
 * changes. */
#define lodge_sync_async(mirror, sealed) LODGE_SYNC_(mirror, sealed, false)

/** Gives a bool: whether the mirror's source has been edited or reopened since it was last in
 * step. */
#define lodge_is_stale(mirror)                                                   \
    (LODGE_REQUIRE_(lodge_tags(mirror) == (size_t)(LODGE_DEVICE | LODGE_SEALED), \
                    "only a _mirror can be stale"),                              \
     lodge_store_is_stale(lodge_untyped(mirror)))

/** Declares that kernels on another stream use a device owner. That stream then waits for the
 * owner's copies, and syncs, resizes, downloads and the release wait for it. A stream that Lodge
 * did not create must live until it is removed or the owner is freed.
 *
 * It blocks only if the streams have different backends. It fails if `stream` is not a device's. */
#define lodge_add_reader(owner, stream) lodge_store_add_reader(lodge_untyped(owner), stream)

/** Undoes `lodge_add_reader`, and blocks when that does. The owner's later work still follows what
 * is now on `stream`. It fails if that is not a reader. */
#define lodge_remove_reader(owner, stream) lodge_store_remove_reader(lodge_untyped(owner), stream)

/** Puts a group's view in device memory, for a group too large to pass as a kernel argument. It
 * sets `*handle`, a `Name_mirror_handle` or a `Name_state_handle`, which kernels read with
 * `lodge_through`. That is valid as long as a view would be, and has the scalars of the latest
 * call.
 *
 * It blocks until the owner's streams are done, and fails for a member of a group. */
#define lodge_handle(handle, owner)                                                               \
    LODGE_GIVES_STATUS(                                                                           \
        LODGE_REQUIRE_(lodge_tags(owner) == (size_t)(LODGE_DEVICE | LODGE_SEALED)                 \
                           ? LODGE_SAME_TYPE_(*(handle), (owner).family_->mirror_handle)          \
                           : lodge_tags(owner) == (size_t)(LODGE_DEVICE | LODGE_VALUE) &&         \
                                 LODGE_SAME_TYPE_(*(handle), (owner).family_->state_handle),      \
                       "lodge_handle fills a mirror's _mirror_handle, or state's _state_handle"), \
        lodge_store_handle(handle, lodge_untyped(owner)))

#endif
