/// @file
/// What transform.cuh and reduce.cuh share. Nothing here is needed to use them.
#ifndef LODGE_CCCL_LAUNCH_CUH
#define LODGE_CCCL_LAUNCH_CUH

extern "C++" {

#include <lodge/lodge.h>

namespace lodge::cccl::detail {

template <class Items> auto input_of(const Items &items) {
    using span = lodge::detail::span_in<Items>;
    static_assert(span::access::spaces & LODGE_DEVICE, "the input must be in device memory");
    return items.all();
}

template <class Items> auto output_of(const Items &items) {
    using span = lodge::detail::span_in<Items>;
    static_assert(span::access::spaces & LODGE_DEVICE, "the output must be in device memory");
    static_assert(!std::is_const_v<typename span::element_type>, "the output must be writable");
    return items.all();
}

// CUB takes its bulk-copy and vectorised paths for pointers only.
template <class Span> const typename Span::value_type *pointer_to(const Span &items) {
    return items.data();
}

// Runs `job(cudaStream_t)`, which returns a cudaError_t, with the stream's device current.
template <class Job> lodge_status launch(lodge_stream stream, const Job &job) {
    const auto call = [](const void *untyped, void *native) -> int {
        return (*static_cast<const Job *>(untyped))(static_cast<cudaStream_t>(native));
    };
    return lodge_cuda_launch(stream, call, &job);
}

} // namespace lodge::cccl::detail

} // extern "C++"

#endif
