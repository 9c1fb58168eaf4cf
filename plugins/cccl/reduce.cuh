/// @file
/// Reductions of device spans and views, at the speed of CUB on raw pointers.
///
///     double total;
///     LODGE_TRY(lodge::cccl::reduce(&total, doses, cuda::std::plus<>{}, 0.0, stream));
///
/// `result` is a writable device span or view of one item, and the call is only queued; or a
/// pointer to a host variable, and the call blocks. CUB's scratch memory comes from the stream's
/// backend and goes back in the stream's order, so neither call can be captured in a graph.
#ifndef LODGE_CCCL_REDUCE_CUH
#define LODGE_CCCL_REDUCE_CUH

extern "C++" {

#include "launch.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/version.cuh>

// CUB's fused transform and reduce came with CCCL 2.4 (CUDA 12.5).
#if CUB_VERSION < 200400
#include <thrust/iterator/transform_iterator.h>
#endif

namespace lodge::cccl {
namespace detail {

// Before CCCL 2.1, CUB takes the count as an int, and would silently cut it short.
inline constexpr size_t max_reduced_items = CUB_VERSION >= 200100 ? PTRDIFF_MAX : INT32_MAX;

// Calls `use(address)` with `bytes` of the stream's memory.
template <class Use> lodge_status with_scratch(size_t bytes, lodge_stream stream, const Use &use) {
    lodge_memory scratch;
    LODGE_TRY(lodge_memory_allocate(&scratch, bytes, false, stream));
    const lodge_status status = use(scratch.address);
    lodge_memory_release(scratch, stream);
    return status;
}

// `algorithm(scratch, bytes, result, cudaStream_t)` is called as CUB's are: first for `bytes`.
template <class Value, class Algorithm>
lodge_status reduce_on_device(Value *result, lodge_stream stream, const Algorithm &algorithm) {
    size_t bytes = 0;
    const auto run = [&](void *scratch) {
        return launch(
            stream, [&](cudaStream_t native) { return algorithm(scratch, bytes, result, native); });
    };
    LODGE_TRY(run(nullptr));
    return with_scratch(bytes, stream, run);
}

template <class Result, class Algorithm>
lodge_status reduce_into(const Result &result, size_t count, lodge_stream stream,
                         const Algorithm &algorithm) {
    if (count > max_reduced_items)
        return lodge_fail(LODGE_ERROR_LIMIT, "%zu items is past this CUB's limit of %zu", count,
                          max_reduced_items);
    LODGE_TRY(lodge_stream_check_ready(stream, "reduce"));
    if constexpr (std::is_pointer_v<Result>) {
        if (!result)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "the result is a null pointer");
        return with_scratch(sizeof *result, stream, [&](void *on_device) {
            LODGE_TRY(reduce_on_device(static_cast<Result>(on_device), stream, algorithm));
            LODGE_TRY(lodge_memory_download(result, on_device, sizeof *result, stream));
            return lodge_stream_wait(stream);
        });
    } else {
        if (result.size() != 1)
            return lodge_fail(LODGE_ERROR_ARGUMENT, "the result must be 1 item, not %zu",
                              result.size());
        return reduce_on_device(output_of(result).data(), stream, algorithm);
    }
}

} // namespace detail

/// Combines `initial` and every item, in no stated order. The sum is kept in the type that
/// `combine(initial, item)` gives. Fails if `result` is null or not one item, during a capture, or
/// for lack of memory.
template <class Result, class Input, class Combine, class Value>
lodge_status reduce(const Result &result, const Input &input, Combine combine, Value initial,
                    lodge_stream stream) {
    const auto items = detail::input_of(input);
    const auto algorithm = [&](void *scratch, size_t &bytes, auto *output, cudaStream_t native) {
        return cub::DeviceReduce::Reduce(scratch, bytes, detail::pointer_to(items), output,
                                         items.size(), combine, initial, native);
    };
    return lodge_blame("reduce", detail::reduce_into(result, items.size(), stream, algorithm));
}

/// The same as `reduce`, over `function(item)`.
template <class Result, class Input, class Function, class Combine, class Value>
lodge_status transform_reduce(const Result &result, const Input &input, Function function,
                              Combine combine, Value initial, lodge_stream stream) {
    const auto items = detail::input_of(input);
    const auto algorithm = [&](void *scratch, size_t &bytes, auto *output, cudaStream_t native) {
#if CUB_VERSION >= 200400
        return cub::DeviceReduce::TransformReduce(scratch, bytes, detail::pointer_to(items), output,
                                                  items.size(), combine, function, initial, native);
#else
        return cub::DeviceReduce::Reduce(
            scratch, bytes, thrust::make_transform_iterator(detail::pointer_to(items), function),
            output, items.size(), combine, initial, native);
#endif
    };
    return lodge_blame("transform_reduce",
                       detail::reduce_into(result, items.size(), stream, algorithm));
}

} // namespace lodge::cccl

} // extern "C++"

#endif
