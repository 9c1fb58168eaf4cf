/* What is behind checks.h. */
#ifndef LODGE_COLLECTION_DETAIL_RULES_H
#define LODGE_COLLECTION_DETAIL_RULES_H

#include "group.h"

/* The user's rule takes a view type that does not exist until the group is declared. So the outline
 * names an untyped function, which is defined afterwards and makes the view. */
#define LODGE_RULED_GROUP_(Name, MEMBERS, view)                                                \
    LODGE_BEGIN_DECLARATION_                                                                   \
    LODGE_MAYBE_UNUSED_ static inline lodge_status Name##_untyped_rule_(const lodge_member *); \
    MEMBERS(LODGE_ADMIT_MEMBER_)                                                               \
    LODGE_GROUP_OF_(Name, _group, LODGE_USERS_LIST_, MEMBERS, (),                              \
                    LODGE_EACH_FIELD_(MEMBERS, LODGE_MEMBER_PART_, Name)                       \
                        LODGE_RULE_PART_(Name##_untyped_rule_))                                \
    static inline lodge_status Name##_rule_(Name##_host_const_reference);                      \
    static inline lodge_status Name##_untyped_rule_(const lodge_member *lodge_group_) {        \
        Name##_host_const_reference lodge_viewed_;                                             \
        memset((void *)&lodge_viewed_, 0, sizeof lodge_viewed_);                               \
        lodge_member_view(&lodge_viewed_, lodge_group_, LODGE_HERE);                           \
        LODGE_RETURN_WITHOUT_THROWING_(Name##_rule_(lodge_viewed_))                            \
    }                                                                                          \
    LODGE_END_DECLARATION_;                                                                    \
    static inline lodge_status Name##_rule_(const Name##_host_const_reference view)

/* The library is C, so an exception must not pass through it. */
#if defined(__cpp_exceptions) && !defined(LODGE_UNDER_NVRTC_)
extern "C++" {
#include <exception>
}
#define LODGE_RETURN_WITHOUT_THROWING_(status)                                  \
    try {                                                                       \
        return status;                                                          \
    } catch (const std::exception &lodge_thrown_) {                             \
        return lodge_fail(LODGE_ERROR_CONTENTS, "%s", lodge_thrown_.what());    \
    } catch (...) {                                                             \
        return lodge_fail(LODGE_ERROR_CONTENTS, "its rule threw an exception"); \
    }
#else
#define LODGE_RETURN_WITHOUT_THROWING_(status) return status;
#endif

/* Two groups' schemas know keys by name alone, which is enough in C. In C++ two keys may share a
 * name, and only their outlines tell them apart. */
#ifdef __cplusplus
#define LODGE_OUTLINE_IF_NAMESPACED_(owner) \
    ::lodge::detail::outline_in(static_cast<decltype((owner).family_)>(nullptr))
extern "C++" {
namespace lodge::detail {
template <class Family> static constexpr const lodge_outline_ *outline_in(Family *) {
    return Family::outline_;
}
} // namespace lodge::detail
}
#else
#define LODGE_OUTLINE_IF_NAMESPACED_(owner) NULL
#endif

LODGE_BEGIN_C

/* The outlines are those of `root` and of `other`, from one source file, or both null. */
LODGE_API lodge_status lodge_store_check_against_(lodge_member *root, const lodge_member *other,
                                                  const lodge_outline_ *owners_outline,
                                                  const lodge_outline_ *outline);

LODGE_END_C

#endif
