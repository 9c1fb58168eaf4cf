/** @file
 * A single value that lives in its owner's memory, so that what a kernel writes to it stays. A
 * scalar does not: each view carries a copy of it.
 *
 *     LODGE_SINGLE(Total, double);
 *     #define STATE(X) X(Doses, doses) X(Total, total)
 *     ...
 *     atomicAdd(&lodge_single(state.total), dose);            in a kernel
 *     LODGE_TRY(lodge_download_single(&total, state.total));  on the host
 */
#ifndef LODGE_COLLECTION_SINGLE_H
#define LODGE_COLLECTION_SINGLE_H

#include "declare.h"
#include "transfer.h"

/** Declares `Name`, a group's member that holds one `Type`. It starts as zero, and keeps its value
 * when the group is resized. `Name` has the types of a group, whose member `value` is a collection
 * of one item. That collection is `Name_value`, with the types of a `LODGE_COLLECTION`. */
#define LODGE_SINGLE(Name, Type)                                                                 \
    LODGE_COLLECTION(Name##_value, Type);                                                        \
    LODGE_BEGIN_DECLARATION_                                                                     \
    LODGE_GROUP_OF_(Name, _group, LODGE_SINGLE_MEMBER_, Name##_value, (),                        \
                    LODGE_DECLARED_PART_(Name##_value, "value",                                  \
                                         offsetof(Name##_host_const_reference, value), 1, 1, 1)) \
    LODGE_END_DECLARATION_
#define LODGE_SINGLE_MEMBER_(MEMBER, Collection) MEMBER(Collection, value)

/** Gives the value, from a view or a host owner. It can be assigned to wherever an item could. */
#define lodge_single(single) lodge_front(lodge_all((single).value))

/** Copies an owner's value to `*item`. It blocks and fails as `lodge_download_items` does. */
#define lodge_download_single(item, single) \
    lodge_download_items(item, (single).value, LODGE_SINGLE_RANGE_(single))

/** Copies `*item` into state or a host value. It blocks and fails as `lodge_upload_items` does. */
#define lodge_upload_single(single, item) \
    lodge_upload_items((single).value, LODGE_SINGLE_RANGE_(single), item)
#define LODGE_SINGLE_RANGE_(single) LODGE_MAKE_(LODGE_RANGE_OF_((single).value), {0}, 1)

#endif
