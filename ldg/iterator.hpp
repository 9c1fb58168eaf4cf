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
    // Only an iterator that hands out host addresses claims to be contiguous, so that device memory
    // cannot become a std::span, or reach a memmove.
    using iterator_concept =
        std::conditional_t<std::is_reference_v<reference> && (Access::spaces & LODGE_HOST) != 0,
                           std::contiguous_iterator_tag, iterator_category>;
#endif

    template <class A>
    using pointer_if_addressable_ =
        std::enable_if_t<std::is_reference_v<typename A::template reference<T>>, T *>;

    T *address_;

    // The algorithms of cuda::std are constexpr, and nvcc lets those call no __device__ function.
    // So it is left to the host compiler to refuse a read of device memory.
    LODGE_READER_AS_(LODGE_HOST_DEVICE, reference operator*(), return Access::load(address_);)
    LODGE_READER_AS_(LODGE_HOST_DEVICE, reference operator[](ptrdiff_t offset),
                     return Access::load(address_ + offset);)
    // One that loads by value has no `->`, since a reference to a member of its copy would dangle.
    LODGE_READER_AS_(LODGE_HOST_DEVICE, pointer_if_addressable_<A> operator->(), return address_;)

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
