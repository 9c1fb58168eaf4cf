/** @file
 * Declaring collections and groups, and the types that each declaration generates.
 *
 *     LODGE_COLLECTION(Reals, double);
 *     #define TABLES(X) X(Reals, reals) X(Materials, materials) X(LODGE_SCALAR(double), kelvin)
 *     LODGE_GROUP(Tables, TABLES);
 *
 * A declaration stands outside any function, and a mistake in one is a compile error. Each
 * collection or group `Name` has four owners, which hold memory:
 *
 * | owner               | is                              | comes from                           |
 * |---------------------|---------------------------------|--------------------------------------|
 * | `Name_host_value`   | on the host, writable, growing  | `lodge_create`                       |
 * | `Name_sealed`       | on the host, checked, one block | `lodge_seal`                         |
 * | `Name_mirror`       | a sealed one's copy on a device | `lodge_mirror`                       |
 * | `Name_device_value` | state: on a device, writable    | `lodge_create_state`, `lodge_upload` |
 *
 * It has four views, which borrow that memory and are passed by value. Two more names let one
 * `LODGE_NATIVE` function serve either space:
 *
 * | view                          | is                        | comes from                        |
 * |-------------------------------|---------------------------|-----------------------------------|
 * | `Name_host_const_reference`   | read-only, on the host    | `lodge_view`                      |
 * | `Name_device_const_reference` | read-only, for kernels    | `lodge_view`, `lodge_frozen_view` |
 * | `Name_host_reference`         | writable, on the host     | `lodge_reference`                 |
 * | `Name_device_reference`       | writable, for kernels     | `lodge_reference`                 |
 * | `Name_native_const_reference` | one of the first two      | `LODGE_NATIVE_IS_DEVICE` chooses  |
 * | `Name_native_reference`       | one of the second two     | likewise                          |
 *
 * All are trivial, and laid out alike in C and C++. An owner is a bundle of pointers: a copy of it
 * names the same owner, and must not be used once that is sealed, reopened or freed. In C++ a
 * collection's types are instances of lodge::collection. */
#ifndef LODGE_COLLECTION_DECLARE_H
#define LODGE_COLLECTION_DECLARE_H

#include "detail/group.h"
#include "id.h"
#include "record.h"

/** Declares a collection: an array of the type that follows `Name`, with a key of its own. The type
 * may be a number, an element type declared with Lodge, or a plain struct of up to
 * `LODGE_MAX_ITEM_BYTES`, but no pointer or bare array.
 *
 * Beside the owners and views above, and the `Name_id` and `Name_range` of `LODGE_KEY`, it
 * generates these:
 *
 * | name          | is                                                              |
 * |---------------|-----------------------------------------------------------------|
 * | `Name_item`   | the element's type                                              |
 * | `Name_sizes`  | a `size_t`, for `lodge_create_state`                            |
 * | `Name_family` | a struct that names the collection to a lodge::view_policy      |
 *
 * `lodge_slice` and `lodge_all` give its spans, and `lodge_begin` gives their iterators:
 *
 * | span of a view           | iterator                     |
 * |--------------------------|------------------------------|
 * | `Name_host_const_span`   | `Name_host_const_iterator`   |
 * | `Name_device_const_span` | `Name_device_const_iterator` |
 * | `Name_native_const_span` | `Name_native_const_iterator` |
 * | `Name_host_span`         | `Name_host_iterator`         |
 * | `Name_device_span`       | `Name_device_iterator`       |
 * | `Name_native_span`       | `Name_native_iterator`       |
 */
#define LODGE_COLLECTION(Name, ...)                                     \
    LODGE_BEGIN_DECLARATION_                                            \
    LODGE_KEY(Name);                                                    \
    LODGE_KEYED_COLLECTION(Name, LODGE_WHOLE_TYPE_(__VA_ARGS__), Name); \
    LODGE_END_DECLARATION_

/** As `LODGE_COLLECTION`, but indexed by the ids of another key. `Key` names a `LODGE_KEY` or a
 * collection, and no `Name_id` or `Name_range` is generated. */
#define LODGE_KEYED_COLLECTION(Name, Type, Key)                                         \
    LODGE_BEGIN_DECLARATION_                                                            \
    LODGE_ADMIT_(Type, #Name)                                                           \
    LODGE_COLLECTION_OUTLINE_(Name, Type, Key)                                          \
    typedef size_t Name##_sizes;                                                        \
    LODGE_COLLECTION_TYPES_(Name, Type, Key,                                            \
                            LODGE_STANDS_ALONE_(Name) char (*takes_item)(Name##_item);) \
    LODGE_END_DECLARATION_

/** Declares a group: tables that are built, sealed and copied together. `MEMBERS` is a list of
 * `X(Collection, name)`, `X(Group, name)` and `X(LODGE_SCALAR(type), name)`.
 *
 * Each of the group's owners and views is a struct, with those members as owners or views of the
 * same kind. It also generates these:
 *
 * | name                 | is                                                                    |
 * |----------------------|-----------------------------------------------------------------------|
 * | `Name_sizes`         | a struct: `every`, then each member's count or `_sizes`, by its name  |
 * | `Name_mirror_handle` | the address of a mirror's view in device memory; see `lodge_handle`   |
 * | `Name_state_handle`  | the same for the writable view of state                               |
 *
 * In `Name_sizes`, `every` is the count for each collection that is left at 0. */
#define LODGE_GROUP(Name, MEMBERS)                                        \
    LODGE_BEGIN_DECLARATION_                                              \
    MEMBERS(LODGE_ADMIT_MEMBER_)                                          \
    LODGE_GROUP_OF_(Name, _group, LODGE_USERS_LIST_, MEMBERS, (),         \
                    LODGE_EACH_FIELD_(MEMBERS, LODGE_MEMBER_PART_, Name)) \
    LODGE_END_DECLARATION_

#ifdef __cplusplus
/** As `LODGE_GROUP`, but in C++ its types are also `Name<Ownership, Space>`. A template can then
 * deduce both: `Name_mirror` is `Name<LODGE_SEALED, LODGE_DEVICE>`. */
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

/** Stands in a group's list for one value of a type. The member is a pointer in an owner, and each
 * view carries a copy of the value. For one that kernels write, use `LODGE_SINGLE`. */
#define LODGE_SCALAR(...) (LODGE_WHOLE_TYPE_(__VA_ARGS__))

#endif
