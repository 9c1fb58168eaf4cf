/// @file
/// Devices and streams that close themselves. Whatever fails throws lodge::error.
#ifndef LODGE_COLLECTION_DEVICE_HPP
#define LODGE_COLLECTION_DEVICE_HPP

extern "C++" {
#include "error.hpp"

#include <lodge/arena/gpu.h>
#include <lodge/arena/simulated.h>

#include <utility>

// What a cudaStream_t points to, so that this header needs none of CUDA's.
struct CUstream_st;

namespace lodge {

/// One reference to a backend. Streams and owners hold their own, so it may go before they do.
class device {
public:
    /// Holds no backend.
    device() = default;
    /// Takes over the caller's reference.
    explicit device(lodge_backend *backend) noexcept : backend_(backend) {}
    /// Takes over from `other`, which is left empty.
    device(device &&other) noexcept : backend_(std::exchange(other.backend_, nullptr)) {}
    /// Closes what it holds, and takes over from `other`.
    device &operator=(device other) noexcept { return std::swap(backend_, other.backend_), *this; }
    ~device() { lodge_backend_close(backend_); }

    /// Opens a GPU through CUDA or HIP, as `lodge_gpu_open` does. Blocks while the runtime starts.
    static device gpu(int ordinal = 0, const lodge_gpu_options &options = {}) {
        lodge_backend *backend = nullptr;
        (check)(lodge_gpu_open(&backend, ordinal, &options));
        return device(backend);
    }
    /// Opens a GPU, as `lodge_hip_open` does. Blocks while HIP starts.
    static device hip(int ordinal = 0, const lodge_gpu_options &options = {}) {
        lodge_backend *backend = nullptr;
        (check)(lodge_hip_open(&backend, ordinal, &options));
        return device(backend);
    }
    /// Opens a GPU, as `lodge_cuda_open` does. Blocks while CUDA starts.
    static device cuda(int ordinal = 0, const lodge_cuda_options &options = {}) {
        lodge_backend *backend = nullptr;
        (check)(lodge_cuda_open(&backend, ordinal, &options));
        return device(backend);
    }
    /// Opens a simulated device, as `lodge_simulated_open` does.
    static device simulated(const lodge_simulated_options &options = {}) {
        lodge_backend *backend = nullptr;
        (check)(lodge_simulated_open(&backend, &options));
        return device(backend);
    }

    /// Lends the backend to a C call.
    lodge_backend *get() const noexcept { return backend_; }

private:
    lodge_backend *backend_ = nullptr;
};

/// A stream that does not synchronise with the default one. Owners made on it keep it alive, so it
/// may go before they do.
class stream {
public:
    /// Holds no stream.
    stream() = default;
    /// Creates a stream on a device, as `lodge_stream_create` does.
    explicit stream(const device &owner) {
        (check)(lodge_stream_create(&stream_, owner.get()));
        device_ = device(lodge_backend_retain(owner.get()));
    }
    /// Takes over from `other`, which is left empty.
    stream(stream &&other) noexcept
        : device_(std::move(other.device_)), stream_(std::exchange(other.stream_, {})) {}
    /// Destroys what it holds, and takes over from `other`.
    stream &operator=(stream other) noexcept {
        std::swap(device_, other.device_);
        std::swap(stream_, other.stream_);
        return *this;
    }
    ~stream() {
        if (stream_.backend)
            lodge_stream_destroy(stream_);
    }

    /// Lends the stream to any call that takes one.
    operator lodge_stream() const &noexcept { return stream_; }
    /// A temporary stream cannot be lent.
    operator lodge_stream() const && = delete;
    /// Lends the `cudaStream_t`, for a launch on a CUDA device.
    CUstream_st *native() const noexcept { return static_cast<CUstream_st *>(stream_.handle); }
    /// Lends the handle as another runtime's type: `stream.native<hipStream_t>()`.
    template <class Handle> Handle native() const noexcept {
        return static_cast<Handle>(stream_.handle);
    }

    /// Blocks until the stream's work is done, as `lodge_stream_wait` does.
    void wait() const { (check)(lodge_stream_wait(stream_)); }

private:
    device device_;
    lodge_stream stream_{};
};

} // namespace lodge
}

#endif
