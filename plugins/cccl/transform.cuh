/// @file
/// Transforms of device spans and views, at the speed of CUB on raw pointers.
///
///     LODGE_TRY(lodge::cccl::transform(doses, energies, to_dose{}, stream));
#ifndef LODGE_CCCL_TRANSFORM_CUH
#define LODGE_CCCL_TRANSFORM_CUH

extern "C++" {

#include "launch.cuh"

#include <cub/version.cuh>

// CUB's transform, and with it bulk copies, came with CCCL 2.8 (CUDA 12.9).
#if CUB_VERSION >= 200800
#include <cub/device/device_transform.cuh>
#else
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>
#include <thrust/transform.h>
#endif

namespace lodge::cccl {
namespace detail {

// Hands `function` copies, as an ldg iterator would, so that it cannot depend on an address.
template <class Function> struct on_copies {
    mutable Function function;

    template <class... Item> __device__ auto operator()(Item... item) const {
        return function(static_cast<const Item &>(item)...);
    }
};

#if CUB_VERSION >= 200800
// To call `Transform` rather than `TransformStableArgumentAddresses` is how CUB is told what
// `cuda::proclaim_copyable_arguments` tells Thrust.
template <class Output, class Function, class... Input>
cudaError_t transform_pointers(Output *output, size_t count, Function function, cudaStream_t stream,
                               const Input *...input) {
    return cub::DeviceTransform::Transform(::cuda::std::make_tuple(input...), output,
                                           static_cast<int64_t>(count), function, stream);
}
#else
template <class Output, class Function, class First, class... Second>
cudaError_t transform_pointers(Output *output, size_t count, Function function, cudaStream_t stream,
                               const First *first, const Second *...second) try {
    thrust::transform(thrust::cuda::par_nosync.on(stream), first, first + count, second..., output,
                      function);
    return cudaSuccess;
} catch (const thrust::system_error &error) {
    return static_cast<cudaError_t>(error.code().value());
}
#endif

template <class Output, class Input>
lodge_status check_operand(const Output &output, const Input &input) {
    if (input.size() != output.size())
        return lodge_fail(LODGE_ERROR_ARGUMENT, "an input has %zu items, but the output has %zu",
                          input.size(), output.size());
    const auto address = [](const void *item) { return reinterpret_cast<uintptr_t>(item); };
    const uintptr_t in_start = address(input.data()), in_end = address(input.data() + input.size());
    const uintptr_t out = address(output.data()), out_end = address(output.data() + output.size());
    if (in_start < out_end && out < in_end && (in_start != out || in_end != out_end))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the output overlaps part of an input");
    return lodge_ok();
}

template <class Output, class Function, class... Input>
lodge_status transform_spans(const Output &output, const Function &function, lodge_stream stream,
                             const Input &...input) {
    lodge_status status = lodge_ok();
    (lodge_keep_first_failure(&status, check_operand(output, input)), ...);
    if (status.code == LODGE_OK)
        status = launch(stream, [&](cudaStream_t native) {
            return transform_pointers(output.data(), output.size(), on_copies<Function>{function},
                                      native, pointer_to(input)...);
        });
    return lodge_blame("transform", status);
}

} // namespace detail

/// Queues `output[i] = function(input[i])`. The sizes must be equal. The output may be the input,
/// but may not overlap part of it. Does not block or allocate, and can be captured in a graph.
template <class Output, class Input, class Function>
lodge_status transform(const Output &output, const Input &input, Function function,
                       lodge_stream stream) {
    return detail::transform_spans(detail::output_of(output), function, stream,
                                   detail::input_of(input));
}

/// The same for `output[i] = function(left[i], right[i])`.
template <class Output, class Left, class Right, class Function>
lodge_status transform(const Output &output, const Left &left, const Right &right,
                       Function function, lodge_stream stream) {
    return detail::transform_spans(detail::output_of(output), function, stream,
                                   detail::input_of(left), detail::input_of(right));
}

} // namespace lodge::cccl

} // extern "C++"

#endif
