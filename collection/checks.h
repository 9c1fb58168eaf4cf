/** @file
 * More that a seal can check, and groups that are built as modules.
 *
 * Every seal checks that each declared id and range lies within the group's collection with its
 * key. These add a group's own rule, and the collections of other groups. Each macro in lower case
 * gives a `lodge_status`, and fails for an owner that is freed. None waits for a stream. */
#ifndef LODGE_COLLECTION_CHECKS_H
#define LODGE_COLLECTION_CHECKS_H

#include "declare.h"
#include "detail/rules.h"
#include "owner.h"

/** Declares a group as `LODGE_GROUP` does, and begins its rule. That is a function of `view`, a
 * `Name_host_const_reference`, which returns a status.
 *
 *     LODGE_GROUP_WITH_RULE(Curve, CURVE, curve) {
 *         if (lodge_size(curve.energies) != lodge_size(curve.values))
 *             return lodge_fail(LODGE_ERROR_CONTENTS, "values: not one for each energy");
 *         return lodge_ok();
 *     }
 *
 * It runs wherever stored ids are checked, once they have passed, and also where the group is a
 * member of another. The group's path is put before its message, and an exception becomes
 * `LODGE_ERROR_CONTENTS`. It must only read the view. */
#define LODGE_GROUP_WITH_RULE(Name, MEMBERS, view) LODGE_RULED_GROUP_(Name, MEMBERS, view)

/** Replaces the items and scalars of a host value, or of one of its members, with a copy of those
 * of `source`. That is a sealed group or host value of the same type, or a member of one.
 *
 * It invalidates the views of `value`, even if memory then runs short. It fails for a single
 * column, and with the sticky status of `source`. */
#define lodge_assign(value, source)                                                          \
    LODGE_GIVES_STATUS(                                                                      \
        LODGE_BUILDS_(value),                                                                \
        LODGE_REQUIRE_(LODGE_RELATIVES_(value, source) && lodge_has_tag(source, LODGE_HOST), \
                       "lodge_assign takes the same group's _sealed or _host_value"),        \
        lodge_member_assign(lodge_untyped(value), lodge_untyped(source)))

/** Has the ids in `owner` that point into another group checked against that group. These are the
 * ids whose keys `owner` has no collection for, and `other` is a sealed group or a member of one.
 * Only the sizes are kept, so `other` may then be freed.
 *
 * A sealed owner is checked now, and fails as `lodge_seal` would. A host value is checked when it
 * is sealed, and both after every edit. */
#define lodge_check_against(owner, other)                                                \
    LODGE_GIVES_STATUS(                                                                  \
        LODGE_REQUIRE_(                                                                  \
            lodge_has_tag(owner, LODGE_HOST) &&                                          \
                lodge_tags(other) == (size_t)(LODGE_HOST | LODGE_SEALED),                \
            "lodge_check_against takes a _host_value or a _sealed, and then a _sealed"), \
        lodge_store_check_against_(lodge_untyped(owner), lodge_untyped(other),           \
                                   LODGE_OUTLINE_IF_NAMESPACED_(owner),                  \
                                   LODGE_OUTLINE_IF_NAMESPACED_(other)))

/** Fails, naming the first, if an owner declares an id or range that has no collection to be
 * checked against. It takes a whole host value or sealed group. A sealed group's items are checked
 * too, since an image may have been opened on trust. */
#define lodge_check_all_ids(owner) \
    LODGE_GIVES_STATUS(lodge_store_check_all_ids(lodge_untyped(owner)))

/** Makes the ids in a host value or in state start as null, where they would be 0. Call it straight
 * after creating the owner: it resets the items and scalars that hold ids. Later items start the
 * same way, and so do those of an owner uploaded or downloaded from it.
 *
 * State is reset in its stream's order. It fails for a member of a group, or during graph
 * capture. */
#define lodge_start_with_null_ids(value) \
    LODGE_GIVES_STATUS(LODGE_RESIZES_(value), lodge_store_start_with_null_ids(lodge_untyped(value)))

#endif
