// Reading one member of an item, for `lodge_nth_member` and `lodge_at_member`.
#ifndef LODGE_LDG_DETAIL_MEMBER_HPP
#define LODGE_LDG_DETAIL_MEMBER_HPP

#include "../load.hpp"

extern "C++" {
namespace lodge::detail {

// Stands for a member of a packed struct in device memory, where a `Member &` would fault.
template <class Member> struct unaligned {
    using value_type = std::remove_const_t<Member>;
    std::conditional_t<std::is_const_v<Member>, const char, char> *bytes;

    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE operator value_type() const {
        uninitialized<value_type> copy;
        LODGE_COPY_BYTES_(static_cast<void *>(&copy.value), bytes, sizeof(Member));
        return copy.value;
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE const unaligned &
    operator=(const value_type &value) const {
        return LODGE_COPY_BYTES_(bytes, &value, sizeof(Member)), *this;
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE const unaligned &operator=(const unaligned &other) const {
        return *this = value_type(other);
    }
#define LODGE_UNALIGNED_UPDATE_(assign)                                                     \
    template <class Operand>                                                                \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE const unaligned &operator assign(Operand operand) \
        const {                                                                             \
        value_type value = *this;                                                           \
        return *this = (value assign operand);                                              \
    }
    LODGE_UNALIGNED_UPDATE_(+=)
    LODGE_UNALIGNED_UPDATE_(-=)
    LODGE_UNALIGNED_UPDATE_(*=)
    LODGE_UNALIGNED_UPDATE_(/=)
#undef LODGE_UNALIGNED_UPDATE_
};

// The member's alignment in its struct, the policy and the member's type come as null pointers,
// because what is spelled with a statement expression may not be a template argument.
template <size_t Alignment, class Access, class Item, class Member>
static LODGE_HOST_DEVICE inline decltype(auto) member_at(char (*)[Alignment], Access *, Item *item,
                                                         Member *type, size_t offset) {
    constexpr bool is_packed = Alignment < alignof(Member) || alignof(Item) < alignof(Member);
    const part<Member> member = part_of(item, type, offset);
    if constexpr (is_packed && Access::spaces == LODGE_DEVICE &&
                  std::is_reference_v<typename Access::template reference<Item>>)
        return unaligned<Member>{
            reinterpret_cast<decltype(unaligned<Member>::bytes)>(member.address)};
    else
        return Access::load_member(member);
}

} // namespace lodge::detail
}

#endif
