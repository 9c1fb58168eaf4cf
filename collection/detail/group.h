/* The one generator of groups: a user's, a plugin's and a structure of arrays. */
#ifndef LODGE_COLLECTION_DETAIL_GROUP_H
#define LODGE_COLLECTION_DETAIL_GROUP_H

#include "elements.h"
#include "family.h"

/* An owner is one pointer per entry of its schema, and `Name_sizes` one count per entry, in the
 * same order. That is what lets untyped functions fill and read them.
 *
 *     form      `_group`, `_template` or `_columns`: the end of the LODGE_PRIVATE_ macros to use
 *     LIST      `LIST(X, context)` calls `X(Type, name)` for each member
 *     family    further members of the family, in parentheses
 *     ...       the parts of its outline */
#define LODGE_GROUP_OF_(Name, form, LIST, context, family, ...)                              \
    typedef struct Name##_sizes {                                                            \
        size_t every;                                                                        \
        LIST(LODGE_PRIVATE_SIZE_IN##form, context)                                           \
    } Name##_sizes;                                                                          \
    LODGE_EACH_PAIR_(LODGE_GROUP_TYPE_, Name, form, LIST, context)                           \
    LODGE_NATIVE_TYPES_(Name, _reference)                                                    \
    LODGE_HANDLE_TYPE_(Name##_mirror_handle, Name##_device_const_reference)                  \
    LODGE_HANDLE_TYPE_(Name##_state_handle, Name##_device_reference)                         \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_PRIVATE_KIND_OF##form, #Name,                      \
                              sizeof(Name##_host_const_reference), LODGE_NULL_, __VA_ARGS__) \
    struct Name##_family {                                                                   \
        LODGE_STANDS_ALONE_(Name)                                                            \
        LODGE_GROUP_OWNERS_(Name)                                                            \
        Name##_mirror_handle mirror_handle;                                                  \
        Name##_state_handle state_handle;                                                    \
        LODGE_UNWRAP_ family                                                                 \
    };
#define LODGE_GROUP_TYPE_(Name, suffix, space, tags, constness, role, form, LIST, context) \
    LODGE_PRIVATE_TYPE_OF##form(Name, suffix, space, tags, role,                           \
                                LIST(LODGE_PRIVATE_MEMBER_AS##suffix, context))

#ifdef __cplusplus
#define LODGE_HANDLE_TYPE_(Name, View) typedef ::lodge::handle<View> Name;
#define LODGE_GROUP_OWNERS_(Name)                                                                  \
    using owners_ = ::lodge::detail::owners<Name##_host_value, Name##_device_value, Name##_sealed, \
                                            Name##_mirror>;
#else
#define LODGE_HANDLE_TYPE_(Name, View) \
    typedef LODGE_ITERATOR_STRUCT_(Name, const View, LODGE_DEVICE) Name;
#define LODGE_GROUP_OWNERS_(Name)
#endif

/* ---- An ordinary group ---- */

#define LODGE_PRIVATE_KIND_OF_group LODGE_KIND_GROUP
#define LODGE_PRIVATE_TYPE_OF_group(Name, suffix, space, tags, role, ...) \
    typedef struct Name##suffix {                                         \
        union {                                                           \
            LODGE_PRIVATE_GROUP_HEAD##role;                               \
            LODGE_KINSHIP_(struct, Name, space, tags)                     \
        };                                                                \
        __VA_ARGS__                                                       \
    } Name##suffix;
#define LODGE_PRIVATE_GROUP_HEAD_view void *unused_
#define LODGE_PRIVATE_GROUP_HEAD_owner lodge_extent *extent_
#define LODGE_PRIVATE_SIZE_IN_group(Type, name) \
    LODGE_IF_SCALAR_(Type, LODGE_NO_SIZE_, LODGE_NAMED_MEMBER_)(Type, name, _sizes, )
#define LODGE_NO_SIZE_(Type, name, ...) size_t name##_has_no_size_;

/* ---- The same as specialisations of a C++ template, whose typedefs come first ---- */

#define LODGE_NAME_INSTANCE_(Name, suffix, space, tags, ...) \
    typedef LODGE_INSTANCE_(Name, tags) Name##suffix;
#define LODGE_INSTANCE_(Name, tags) \
    Name<::lodge::detail::ownership_of(tags), ::lodge::detail::space_of(tags)>
#define LODGE_PRIVATE_KIND_OF_template LODGE_KIND_GROUP
#define LODGE_PRIVATE_SIZE_IN_template LODGE_PRIVATE_SIZE_IN_group
#define LODGE_PRIVATE_TYPE_OF_template(Name, suffix, space, tags, role, ...) \
    template <> struct LODGE_INSTANCE_(Name, tags) {                         \
        union {                                                              \
            LODGE_PRIVATE_GROUP_HEAD##role;                                  \
            LODGE_KINSHIP_(, Name, space, tags)                              \
        };                                                                   \
        __VA_ARGS__                                                          \
    };

/* ---- Members. A scalar is a value in a view, and a pointer in an owner. ---- */

#define LODGE_MEMBER_(Type, name, suffix, scalar) \
    LODGE_IF_SCALAR_(Type, LODGE_SCALAR_MEMBER_, LODGE_NAMED_MEMBER_)(Type, name, suffix, scalar)
#define LODGE_SCALAR_MEMBER_(Type, name, suffix, scalar) LODGE_UNWRAP_ Type scalar name;
#define LODGE_NAMED_MEMBER_(Type, name, suffix, scalar) Type##suffix name;

#define LODGE_PRIVATE_MEMBER_AS_host_const_reference(Type, name) \
    LODGE_MEMBER_(Type, name, _host_const_reference, )
#define LODGE_PRIVATE_MEMBER_AS_device_const_reference(Type, name) \
    LODGE_MEMBER_(Type, name, _device_const_reference, )
#define LODGE_PRIVATE_MEMBER_AS_host_reference(Type, name) \
    LODGE_MEMBER_(Type, name, _host_reference, )
#define LODGE_PRIVATE_MEMBER_AS_device_reference(Type, name) \
    LODGE_MEMBER_(Type, name, _device_reference, )
#define LODGE_PRIVATE_MEMBER_AS_host_value(Type, name) LODGE_MEMBER_(Type, name, _host_value, *)
#define LODGE_PRIVATE_MEMBER_AS_device_value(Type, name) LODGE_MEMBER_(Type, name, _device_value, *)
#define LODGE_PRIVATE_MEMBER_AS_sealed(Type, name) LODGE_MEMBER_(Type, name, _sealed, const *)
#define LODGE_PRIVATE_MEMBER_AS_mirror(Type, name) LODGE_MEMBER_(Type, name, _mirror, const *)

/* ---- A user's list of members ---- */

#define LODGE_USERS_LIST_(X, MEMBERS) MEMBERS(X)
#define LODGE_ADMIT_MEMBER_(Type, name) \
    LODGE_IF_SCALAR_(Type, LODGE_ADMIT_FIELD_, LODGE_NOTHING_)(LODGE_UNWRAP_ Type, name)
#define LODGE_MEMBER_PART_(Name, Type, name, ...)                 \
    LODGE_IF_SCALAR_(Type, LODGE_SCALAR_PART_, LODGE_NAMED_PART_) \
    (Type, #name, offsetof(Name##_host_const_reference, name))
#define LODGE_NAMED_PART_(Type, name, offset) LODGE_DECLARED_PART_(Type, name, offset, 1, 1, 0)
#define LODGE_SCALAR_PART_(Type, name, offset) \
    LODGE_BARE_SCALAR_PART_(LODGE_UNWRAP_ Type, name, offset)
#define LODGE_BARE_SCALAR_PART_(Type, name, offset) LODGE_ELEMENT_PART_(Type, name, offset, 1, 1)

#endif
