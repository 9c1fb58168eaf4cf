// What Python's objects share. Nothing here touches Python, so a DLPack deleter may run on any
// thread, and after the interpreter has ended.
#ifndef LODGE_PYTHON_OWNER_HPP
#define LODGE_PYTHON_OWNER_HPP

#include <lodge/arena/device.h>
#include <lodge/collection/store.h>

#include <atomic>
#include <memory>

namespace binding {

// A backend, and the stream that its mirrors live on. A caller's stream would not do for that:
// nothing keeps it alive for as long as a tensor.
struct device {
    lodge_backend *backend = nullptr;
    lodge_stream stream{};

    device() = default;
    device(const device &) = delete;
    device &operator=(const device &) = delete;
    ~device() {
        lodge_stream_destroy(stream);
        lodge_backend_close(backend);
    }
};

// A host value, a sealed group or a mirror.
struct owner {
    // The backend keeps what it frees. From this size up, other libraries get it back.
    static constexpr size_t trimmed_bytes = size_t{64} << 20;

    lodge_member *root = nullptr;
    std::shared_ptr<device> home;     // a mirror's
    std::atomic<bool> is_lent{false}; // its address has been given out
    // Set if a mirror's copy was not waited for. Freeing the source would wait for it after all.
    std::shared_ptr<owner> source;

    owner() = default;
    owner(const owner &) = delete;
    owner &operator=(const owner &) = delete;
    ~owner() {
        if (root && home)
            free_mirror();
        else
            (void)lodge_store_free(root);
    }

private:
    // A consumer lets go while its kernels may still run, on streams that cannot be known here. If
    // they cannot be waited for, the memory is leaked rather than reused under them.
    void free_mirror() const {
        if (is_lent && lodge_backend_wait(home->backend).code != LODGE_OK)
            return;
        const bool is_large = lodge_store_describe(root).block_bytes >= trimmed_bytes;
        (void)lodge_store_free(root);
        if (is_large && lodge_stream_wait(home->stream).code == LODGE_OK)
            lodge_backend_trim(home->backend);
    }
};

} // namespace binding

#endif
