/* What is behind tagged.h. */
#ifndef LODGE_COLLECTION_DETAIL_TAGGED_H
#define LODGE_COLLECTION_DETAIL_TAGGED_H

#include "elements.h"

/* Its outline is a record of `tag` and `index`. The index is an id whose parts are the keys. */
#define LODGE_TAGGED_ID_OF_(Name, ALTERNATIVES)                                                    \
    LODGE_BEGIN_DECLARATION_                                                                       \
    typedef enum Name##_tag{LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_TAG_OF_, Name)} Name##_tag;      \
    static_assert(sizeof(Name##_tag) == sizeof(uint32_t), #Name ": a tag needs enums of 4 bytes"); \
    LODGE_MAY_HAVE_OUTLINE_(uint32_t)                                                              \
    LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_ADMIT_ALTERNATIVE_, Name)                                \
    typedef struct Name {                                                                          \
        Name##_tag tag;                                                                            \
        union {                                                                                    \
            uint32_t index;                                                                        \
            LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_ID_OF_ALTERNATIVE_, Name)                        \
        };                                                                                         \
        LODGE_DECLARE_LINK_(Name) LODGE_TAGGED_METHODS_(Name, ALTERNATIVES)                        \
    } Name;                                                                                        \
    LODGE_OUTLINE_WITH_PARTS_(Name##_keys, LODGE_KIND_ID, "", sizeof(uint32_t), LODGE_NULL_,       \
                              LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_KEY_PART_, Name))              \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_RECORD, #Name, sizeof(Name), LODGE_NULL_,           \
                              LODGE_ELEMENT_PART_(uint32_t, "tag", 0, 1, 1) LODGE_DECLARED_PART_(  \
                                  Name##_keys, "index", offsetof(Name, index), 1, 1, 0))           \
    LODGE_DEFINE_LINK_(Name)                                                                       \
    LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_TAGGED_MAKER_, Name)                                     \
    LODGE_END_DECLARATION_

#define LODGE_TAG_OF_(Name, Key, name, ...) Name##_##name,
#define LODGE_ID_OF_ALTERNATIVE_(Name, Key, name, ...) Key##_id name;
#define LODGE_KEY_PART_(Name, Key, name, ...) LODGE_ELEMENT_PART_(Key##_id, #name, 0, 1, 1)
#define LODGE_ADMIT_ALTERNATIVE_(Name, Key, name, ...)                                           \
    static_assert(sizeof(Key##_id) == sizeof(uint32_t), #Name ": " #Key " is not a 32-bit key"); \
    LODGE_MAY_HAVE_OUTLINE_(Key##_id)
#define LODGE_TAGGED_MAKER_(Name, Key, name, ...)                    \
    LODGE_INLINE_ Name Name##_from_##name##_(Key##_id lodge_id_) {   \
        const Name lodge_made_ = {Name##_##name, {lodge_id_.index}}; \
        return lodge_made_;                                          \
    }

#ifndef __cplusplus
#define LODGE_TAGGED_METHODS_(Name, ALTERNATIVES)
#else
/* `visit` is the switch that one would write. nvcc must be told that `function` may be host code.
 */
#define LODGE_TAGGED_METHODS_(Name, ALTERNATIVES)                                                \
    LODGE_MAY_CALL_HOST_ template <class LodgeFunction_>                                         \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE decltype(auto) visit(LodgeFunction_ &&lodge_function_) \
        const {                                                                                  \
        switch (this->tag) { LODGE_EACH_FIELD_(ALTERNATIVES, LODGE_VISIT_CASE_, Name) }          \
        __builtin_unreachable();                                                                 \
    }                                                                                            \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE explicit operator bool() const {                       \
        return this->index != UINT32_MAX;                                                        \
    }                                                                                            \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator==(const Name &lodge_other_) const {      \
        return this->index == lodge_other_.index && (this->tag == lodge_other_.tag || !*this);   \
    }                                                                                            \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator!=(const Name &lodge_other_) const {      \
        return !(*this == lodge_other_);                                                         \
    }
#define LODGE_VISIT_CASE_(Name, Key, name, ...) \
    case Name##_##name:                         \
        return lodge_function_(Key##_id{this->index});
#endif

#endif
