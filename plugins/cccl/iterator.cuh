/// @file
/// Tells Thrust where Lodge's iterators point. CUB takes them without this.
///
/// So an algorithm with no execution policy runs where the items are, and `thrust::copy` crosses
/// between the spaces. An ldg span over the caller's own memory counts as host, as its pointer
/// does.
#ifndef LODGE_CCCL_ITERATOR_CUH
#define LODGE_CCCL_ITERATOR_CUH

#include <lodge/ldg/span.hpp>

#include <thrust/iterator/iterator_traits.h>

/// @cond
THRUST_NAMESPACE_BEGIN

template <class Value, class Access, class Brand>
struct iterator_system<lodge::iterator<Value, Access, Brand>> {
    using type =
        std::conditional_t<Access::spaces == LODGE_DEVICE, device_system_tag, host_system_tag>;
};

THRUST_NAMESPACE_END
/// @endcond

#endif
