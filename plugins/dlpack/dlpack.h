/** @file
 * Lends a collection to another library as a DLPack tensor, with no copy.
 *
 *     struct DLManagedTensorVersioned *tensor;
 *     LODGE_TRY(lodge_dlpack_export(&tensor, lodge_untyped(mirror.reals), NULL));
 *
 * To look inside a tensor, include DLPack's own header, or abi.h. */
#ifndef LODGE_DLPACK_DLPACK_H
#define LODGE_DLPACK_DLPACK_H

#include <lodge/collection/store.h>

LODGE_BEGIN_C

struct DLManagedTensor;
struct DLManagedTensorVersioned;

/** What to export, and who keeps it alive. Zero is the default for each member. */
typedef struct lodge_dlpack_options {
    /** Optional: one field of every record, such as "density" or "fractions.count". */
    const char *field;
    /** Optional: called once by the tensor's deleter, on the consumer's thread. It is how an owner
     * is kept for as long as the tensor. A failed export does not call it. */
    void (*release)(void *context);
    void *context; /**< Passed to `release`. */
} lodge_dlpack_options;

/** Describes a collection or a column of any owner, on the host or a device; `options` may be null.
 * Sealed groups and mirrors are flagged read-only. The tensor borrows the items, and is valid for
 * as long as a view would be. Whoever ends up with it calls its deleter. Does not block, and
 * orders no streams: see `lodge_add_reader`. A group, a scalar, a stale mirror, and an unknown or
 * misaligned field are refused, and `*tensor` is then null. */
LODGE_API lodge_status lodge_dlpack_export(struct DLManagedTensorVersioned **tensor,
                                           const lodge_member *collection,
                                           const lodge_dlpack_options *options);

/** The same as `lodge_dlpack_export` for a consumer older than DLPack 1.0, which cannot be told
 * that items are read-only. */
LODGE_API lodge_status lodge_dlpack_export_legacy(struct DLManagedTensor **tensor,
                                                  const lodge_member *collection,
                                                  const lodge_dlpack_options *options);

LODGE_END_C

#endif
