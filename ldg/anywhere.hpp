/// @file
/// For templates that take spans of either space. nvcc refuses a __host__ __device__ template that
/// reads a host span, even if only the host calls it. These let it through, and still fail the
/// build if a kernel reaches one. Nothing here is needed to use Lodge.
#ifndef LODGE_LDG_ANYWHERE_HPP
#define LODGE_LDG_ANYWHERE_HPP

extern "C++" {
#include "span.hpp"

namespace lodge::detail {

template <class Span> inline constexpr bool is_host_only = Span::access::spaces == LODGE_HOST;

LODGE_MAY_CALL_HOST_
template <class Span>
static LODGE_HOST_DEVICE inline typename Span::reference read(const Span &items, size_t index,
                                                              lodge_site caller) {
    return items[{index, caller}];
}

// For a user's function that is given what `read` found in a host span.
LODGE_MAY_CALL_HOST_
template <class Function, class... Argument>
static LODGE_HOST_DEVICE inline void call_on_host(Function &function,
                                                  const Argument &...arguments) {
    function(arguments...);
}

} // namespace lodge::detail
}

#endif
