/// @file
/// The random-access iterator of every span. It borrows, and is a bare pointer in every build.
#ifndef LODGE_LDG_ITERATOR_HPP
#define LODGE_LDG_ITERATOR_HPP

extern "C++" {
#include "load.hpp"

#ifndef LODGE_UNDER_NVRTC_
#include <iterator>
#endif

// The algorithms of cuda::std are constexpr, and nvcc lets those call no __device__ function. So an
// iterator's readers are compiled for both spaces, and a read in the wrong one is refused later:
// by the host compiler, or when the kernel is assembled.
#define LODGE_ITERATOR_READER_(...) \
    LODGE_READER_AS_(LODGE_HOST_DEVICE, detail::refuse_kernels(), LODGE_HOST_DEVICE, __VA_ARGS__)

namespace lodge {

/// An iterator that reads through the policy `Access`. `Brand` names the collection, so that
/// iterators of two collections do not compare.
template <class Element, class Access, class Brand = void> struct iterator {
    /// @{
    /// Its policy, and the types that the standard asks for.
    using access = Access;
    using value_type = std::remove_const_t<Element>;
    using difference_type = ptrdiff_t;
    using reference = typename Access::template reference<Element>;
    using pointer = std::conditional_t<std::is_reference_v<reference>, Element *, void>;
    using iterator_category = std::random_access_iterator_tag;
#if LODGE_HAS_RANGES_
    // Only an iterator that hands out host addresses claims to be contiguous, so that device memory
    // cannot become a std::span, or reach a memmove.
    using iterator_concept =
        std::conditional_t<std::is_reference_v<reference> && (Access::spaces & LODGE_HOST) != 0,
                           std::contiguous_iterator_tag, iterator_category>;
#endif
    /// @}

    template <class lodge_access_>
    using pointer_if_addressable_ =
        std::enable_if_t<std::is_reference_v<typename lodge_access_::template reference<Element>>,
                         Element *>;

    Element *address_;

    /// The item that it is at.
    LODGE_ITERATOR_READER_(reference operator*(), return Access::load(address_);)
    /// The item `offset` further on.
    LODGE_ITERATOR_READER_(reference operator[](ptrdiff_t offset),
                           return Access::load(address_ + offset);)
    /// The item's address. An iterator that loads by value has none, since a reference to a member
    /// of its copy would dangle.
    LODGE_ITERATOR_READER_(pointer_if_addressable_<lodge_access_> operator->(), return address_;)

    /// @{
    /// Moves and compares as a pointer does, on either side, and reads nothing.
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator &operator+=(ptrdiff_t offset) {
        return address_ += offset, *this;
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator &operator-=(ptrdiff_t offset) {
        return address_ -= offset, *this;
    }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator &operator++() { return *this += 1; }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator &operator--() { return *this -= 1; }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator operator++(int) { return {address_++}; }
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator operator--(int) { return {address_--}; }

    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator operator+(iterator start,
                                                                    ptrdiff_t offset) {
        return start += offset;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator operator+(ptrdiff_t offset,
                                                                    iterator start) {
        return start += offset;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE iterator operator-(iterator start,
                                                                    ptrdiff_t offset) {
        return start -= offset;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE ptrdiff_t operator-(iterator left,
                                                                     iterator right) {
        return left.address_ - right.address_;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator==(iterator left, iterator right) {
        return left.address_ == right.address_;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator<(iterator left, iterator right) {
        return left.address_ < right.address_;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator!=(iterator left, iterator right) {
        return !(left == right);
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator>(iterator left, iterator right) {
        return right < left;
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator<=(iterator left, iterator right) {
        return !(right < left);
    }
    friend LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE bool operator>=(iterator left, iterator right) {
        return !(left < right);
    }
    /// @}
};

} // namespace lodge
}

#endif
