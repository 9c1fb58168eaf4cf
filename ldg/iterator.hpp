// The random-access iterator of every span. It borrows, and is a bare pointer in every build.
#ifndef LODGE_LDG_ITERATOR_HPP
#define LODGE_LDG_ITERATOR_HPP

#include "load.hpp"

#include <iterator>

namespace lodge {

// `Brand` names the collection, so that iterators of two collections do not compare.
template <class T, class Access, class Brand = void> struct iterator {
    using access = Access;
    using value_type = std::remove_const_t<T>;
    using difference_type = ptrdiff_t;
    using reference = typename Access::template reference<T>;
    using pointer = std::conditional_t<std::is_reference_v<reference>, T *, void>;
    using iterator_category = std::random_access_iterator_tag;
#if __cplusplus >= 202002L
    // Only an iterator that hands out addresses may claim to be contiguous.
    using iterator_concept = std::conditional_t<std::is_reference_v<reference>,
                                                std::contiguous_iterator_tag, iterator_category>;
#endif

    T *address_;

    LODGE_READER(reference operator*(), return Access::load(address_);)
    LODGE_READER(reference operator[](ptrdiff_t offset), return Access::load(address_ + offset);)
    template <class Reference = reference,
              std::enable_if_t<std::is_reference_v<Reference>, int> = 0>
    LODGE_HOST_DEVICE T *operator->() const {
        return address_;
    }

    LODGE_HOST_DEVICE iterator &operator+=(ptrdiff_t offset) { return address_ += offset, *this; }
    LODGE_HOST_DEVICE iterator &operator-=(ptrdiff_t offset) { return address_ -= offset, *this; }
    LODGE_HOST_DEVICE iterator &operator++() { return *this += 1; }
    LODGE_HOST_DEVICE iterator &operator--() { return *this -= 1; }
    LODGE_HOST_DEVICE iterator operator++(int) { return {address_++}; }
    LODGE_HOST_DEVICE iterator operator--(int) { return {address_--}; }

    friend LODGE_HOST_DEVICE iterator operator+(iterator at, ptrdiff_t by) { return at += by; }
    friend LODGE_HOST_DEVICE iterator operator+(ptrdiff_t by, iterator at) { return at += by; }
    friend LODGE_HOST_DEVICE iterator operator-(iterator at, ptrdiff_t by) { return at -= by; }
    friend LODGE_HOST_DEVICE ptrdiff_t operator-(iterator left, iterator right) {
        return left.address_ - right.address_;
    }
    friend LODGE_HOST_DEVICE bool operator==(iterator left, iterator right) {
        return left.address_ == right.address_;
    }
    friend LODGE_HOST_DEVICE bool operator<(iterator left, iterator right) {
        return left.address_ < right.address_;
    }
    friend LODGE_HOST_DEVICE bool operator!=(iterator a, iterator b) { return !(a == b); }
    friend LODGE_HOST_DEVICE bool operator>(iterator a, iterator b) { return b < a; }
    friend LODGE_HOST_DEVICE bool operator<=(iterator a, iterator b) { return !(b < a); }
    friend LODGE_HOST_DEVICE bool operator>=(iterator a, iterator b) { return !(a < b); }
};

} // namespace lodge

#endif
