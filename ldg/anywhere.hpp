// For templates that take spans of either space. nvcc refuses a __host__ __device__ template that
// reads a host span, even if only the host calls it. These let it through, and still fail the build
// if a kernel reaches one. Nothing here is needed to use Lodge.
#ifndef LODGE_LDG_ANYWHERE_HPP
#define LODGE_LDG_ANYWHERE_HPP

#include "span.hpp"

#ifdef __NVCC__
#define LODGE_MAY_CALL_HOST_ _Pragma("nv_exec_check_disable")
#else
#define LODGE_MAY_CALL_HOST_
#endif

#ifdef __CUDACC__
// Never defined: its name is the error message.
extern "C" __device__ void lodge_host_memory_cannot_be_read_in_a_kernel();
#endif

namespace lodge::detail {

template <class Span> inline constexpr bool is_host_only = Span::access::spaces == LODGE_HOST;

LODGE_MAY_CALL_HOST_
template <class Span>
LODGE_HOST_DEVICE typename Span::reference read(const Span &items, size_t index,
                                                lodge_site caller) {
#ifdef __CUDA_ARCH__
    if constexpr (is_host_only<Span>)
        lodge_host_memory_cannot_be_read_in_a_kernel();
#endif
    return items[{index, caller}];
}

// For a user's function that is given what `read` found in a host span.
LODGE_MAY_CALL_HOST_
template <class Function, class... Argument>
LODGE_HOST_DEVICE void call_on_host(Function &function, const Argument &...arguments) {
    function(arguments...);
}

} // namespace lodge::detail

#endif
