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
 * same owner. A collection also has `Name_item`, and spans for host, device and native:
 * `Name_host_span`, `Name_host_const_span`, `Name_host_iterator`, `Name_host_const_iterator`. */
#ifndef LODGE_COLLECTION_DECLARE_H
#define LODGE_COLLECTION_DECLARE_H

#include "generate.h"

/* A collection of `Type`, with its own `Name_id` and `Name_range`. */
#define LODGE_COLLECTION(Name, Type) \
    LODGE_KEY(Name);                 \
    LODGE_KEYED_COLLECTION(Name, Type, Name)

/* A collection indexed by `Key_id`, where `Key` names a LODGE_KEY or a LODGE_COLLECTION. */
#define LODGE_KEYED_COLLECTION(Name, Type, Key)                                                \
    LODGE_ADMIT_(Type, #Name)                                                                  \
    typedef Type Name##_item;                                                                  \
    typedef size_t Name##_sizes;                                                               \
    LODGE_COLLECTION_TYPES_(Name, Key)                                                         \
    LODGE_NATIVE_TYPES_(Name, reference)                                                       \
    LODGE_NATIVE_TYPES_(Name, span)                                                            \
    LODGE_NATIVE_TYPES_(Name, iterator)                                                        \
    LODGE_DESCRIBE_FUNCTION_(                                                                  \
        Name, const lodge_field lodge_element_ = LODGE_DESCRIBE_ELEMENT_(Type);                \
        return lodge_describe_field(lodge_describe_type(scratch, LODGE_KIND_COLLECTION, #Key,  \
                                                        sizeof(Key##_id), &lodge_element_, 1), \
                                    #Name, 0, 1, 1);)                                          \
    LODGE_WANTS_SEMICOLON_

/* A group, from a list of `X(Collection, name)`, `X(Group, name)` and
 * `X(LODGE_SCALAR(type), name)`. A scalar is a value in a view, and a pointer to one in an owner.
 *
 * It also declares `Name_sizes`, which has a count for each collection and `every` for those left
 * at 0, and the handles `Name_mirror_handle` and `Name_state_handle`. */
#define LODGE_GROUP(Name, MEMBERS)                                                 \
    MEMBERS(LODGE_ADMIT_MEMBER_)                                                   \
    LODGE_GROUP_TYPES_(Name, MEMBERS, LODGE_PRIVATE_MEMBER_AS_, )                  \
    LODGE_DESCRIBE_GROUP_(Name, LODGE_KIND_GROUP, MEMBERS(LODGE_DESCRIBE_MEMBER_)) \
    LODGE_WANTS_SEMICOLON_

#define LODGE_SCALAR(Type) (Type)

#endif
