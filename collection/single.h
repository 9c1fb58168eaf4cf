/* A single value that lives in its owner's memory, so that what a kernel writes to it stays. A
 * scalar does not: each view carries a copy of it.
 *
 *     LODGE_SINGLE(Total, double);
 *     #define STATE(X) X(Doses, doses) X(Total, total)
 *     ...
 *     atomicAdd(&lodge_single(state.total), dose);            in a kernel
 *     LODGE_TRY(lodge_download_single(&total, state.total));  on the host */
#ifndef LODGE_COLLECTION_SINGLE_H
#define LODGE_COLLECTION_SINGLE_H

#include "plugin.h"

/* Declares `Name`, a group's member that holds one `Type`. It starts as zero, and keeps its value
 * when the group is resized. Its `value` is an ordinary collection of one item, `Name_value`. */
#define LODGE_SINGLE(Name, Type)                                  \
    LODGE_COLLECTION(Name##_value, Type);                         \
    LODGE_DECLARE_GROUP(Name, LODGE_SINGLE_MEMBER_, Name##_value, \
                        LODGE_MEMBER_PART(Name, Name##_value, value, "value", 1))
#define LODGE_SINGLE_MEMBER_(MEMBER, Collection) MEMBER(Collection, value)

/* The value, from a view or a host owner. It can be assigned to wherever an item could. */
#define lodge_single(single) lodge_front(lodge_all((single).value))

/* Copy the value from or to any owner, as lodge_download_items and lodge_upload_items do. Each
 * gives a status, and blocks until it is done. */
#define lodge_download_single(item, single) \
    lodge_download_items(item, (single).value, LODGE_SINGLE_RANGE_(single))
#define lodge_upload_single(single, item) \
    lodge_upload_items((single).value, LODGE_SINGLE_RANGE_(single), item)
#define LODGE_SINGLE_RANGE_(single) LODGE_MAKE_(LODGE_RANGE_OF_((single).value), {0}, 1)

#endif
