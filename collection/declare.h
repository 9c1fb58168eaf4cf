/* Declaring collections and groups.
 *
 *     LODGE_COLLECTION(Reals, double);
 *     #define TABLES(X) X(Reals, reals) X(Materials, materials) X(LODGE_SCALAR(double), kelvin)
 *     LODGE_GROUP(Tables, TABLES);
 *
 * Each declaration gives a distinct struct type for every pair of tags:
 *
 *                        host                         device
 *     value              Name_host_value              Name_device_value       owns, writable
 *     sealed             Name_sealed                  Name_mirror             owns, checked
 *     reference          Name_host_reference          Name_device_reference   borrows, writable
 *     const_reference    Name_host_const_reference    Name_device_const_reference
 *
 * and `Name_native_reference` and `Name_native_const_reference` for LODGE_NATIVE code. All are
 * trivial and laid out alike in C and C++. An owner is a bundle of pointers: a copy of it names the
 * same owner, and must not be used once that is sealed, reopened or freed. A collection also has
 * `Name_item`, and spans for host, device and native: `Name_host_span`, `Name_host_const_span`,
 * `Name_host_iterator`, `Name_host_const_iterator`. */
#ifndef LODGE_COLLECTION_DECLARE_H
#define LODGE_COLLECTION_DECLARE_H

#include "detail/group.h"
#include "id.h"
#include "record.h"

/* A collection of the given type, with its own `Name_id` and `Name_range`. */
#define LODGE_COLLECTION(Name, ...)                                     \
    LODGE_BEGIN_DECLARATION_                                            \
    LODGE_KEY(Name);                                                    \
    LODGE_KEYED_COLLECTION(Name, LODGE_WHOLE_TYPE_(__VA_ARGS__), Name); \
    LODGE_END_DECLARATION_

/* A collection indexed by `Key_id`, where `Key` names a LODGE_KEY or a LODGE_COLLECTION. */
#define LODGE_KEYED_COLLECTION(Name, Type, Key)                                         \
    LODGE_BEGIN_DECLARATION_                                                            \
    LODGE_ADMIT_(Type, #Name)                                                           \
    LODGE_COLLECTION_OUTLINE_(Name, Type, Key)                                          \
    typedef size_t Name##_sizes;                                                        \
    LODGE_COLLECTION_TYPES_(Name, Type, Key,                                            \
                            LODGE_STANDS_ALONE_(Name) char (*takes_item)(Name##_item);) \
    LODGE_END_DECLARATION_

/* A group, from a list of `X(Collection, name)`, `X(Group, name)` and
 * `X(LODGE_SCALAR(type), name)`. A scalar is a value in a view, and a pointer to one in an owner.
 *
 * It also declares `Name_sizes`, which has a count for each collection and `every` for those left
 * at 0, and the handles `Name_mirror_handle` and `Name_state_handle`. */
#define LODGE_GROUP(Name, MEMBERS)                                        \
    LODGE_BEGIN_DECLARATION_                                              \
    MEMBERS(LODGE_ADMIT_MEMBER_)                                          \
    LODGE_GROUP_OF_(Name, _group, LODGE_USERS_LIST_, MEMBERS, (),         \
                    LODGE_EACH_FIELD_(MEMBERS, LODGE_MEMBER_PART_, Name)) \
    LODGE_END_DECLARATION_

/* The same as LODGE_GROUP, but in C++ its types are also `Name<Ownership, Space>`, so that a
 * template can deduce both: `Name_mirror` is `Name<LODGE_SEALED, LODGE_DEVICE>`. */
#ifdef __cplusplus
#define LODGE_TEMPLATE_GROUP(Name, MEMBERS)                                  \
    LODGE_BEGIN_DECLARATION_                                                 \
    MEMBERS(LODGE_ADMIT_MEMBER_)                                             \
    template <unsigned lodge_ownership_, unsigned lodge_space_> struct Name; \
    LODGE_EACH_PAIR_(LODGE_NAME_INSTANCE_, Name, )                           \
    LODGE_GROUP_OF_(Name, _template, LODGE_USERS_LIST_, MEMBERS, (),         \
                    LODGE_EACH_FIELD_(MEMBERS, LODGE_MEMBER_PART_, Name))    \
    LODGE_END_DECLARATION_
#else
#define LODGE_TEMPLATE_GROUP LODGE_GROUP
#endif

#define LODGE_SCALAR(...) (LODGE_WHOLE_TYPE_(__VA_ARGS__))

#endif
