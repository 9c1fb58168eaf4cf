/// @file
/// Owners that free themselves, and their life on the host. Each function does what the macro of
/// the same name does in owner.h or view.h, and returns what that fills in. It throws lodge::error
/// where that fails, and for an owner that was moved from.
#ifndef LODGE_COLLECTION_OWNER_HPP
#define LODGE_COLLECTION_OWNER_HPP

extern "C++" {
#include "error.hpp"
#include "owner.h"

#include <utility>

namespace lodge {
namespace detail {
template <class Raw> using sizes_of = decltype(family_of<Raw>::sizes);
} // namespace detail

/// The sole owner of a `Name_host_value`, `_device_value`, `_sealed` or `_mirror`. `->` reaches its
/// members, and `*` lends it to any C macro that does not free it. Moving invalidates no view.
template <class Raw> class owner {
    static_assert((detail::tags_of<Raw> & (LODGE_VALUE | LODGE_SEALED)) != 0,
                  "a view owns nothing to free");

public:
    /// Holds nothing.
    owner() = default;
    /// Takes over from C: the caller no longer frees `raw`.
    LODGE_ALWAYS_INLINE explicit owner(const Raw &raw) noexcept : raw_(raw) {}
    /// Takes over from `other`, which is left empty.
    LODGE_ALWAYS_INLINE owner(owner &&other) noexcept : raw_(other.release()) {}
    /// Frees what it holds, and takes over from `other`.
    LODGE_ALWAYS_INLINE owner &operator=(owner other) noexcept {
        const Raw taken = other.raw_;
        other.raw_ = raw_;
        raw_ = taken;
        return *this;
    }
    // Freeing is refused during graph capture, which only `reset` can report: this then leaks.
    // It cannot always be inlined, so it touches only the pointer that every owner starts with.
    ~owner() { (void)lodge_owner_free_(&raw_, sizeof(void *)); }

    /// Says whether it holds an owner.
    explicit operator bool() const noexcept { return raw_.extent_ != nullptr; }
    /// Lends the C struct.
    const Raw &operator*() const noexcept { return raw_; }
    /// Reaches a group's members.
    const Raw *operator->() const noexcept { return &raw_; }

    /// Frees now, and invalidates every view. It throws where `lodge_free` fails; the destructor
    /// cannot, and leaks instead.
    LODGE_ALWAYS_INLINE void reset() { (check)(lodge_free(&raw_)); }
    /// Gives the duty to free back to the caller.
    [[nodiscard]] LODGE_ALWAYS_INLINE Raw release() noexcept {
        const Raw released = raw_;
        raw_ = {};
        return released;
    }
    /// Frees what it holds, and gives the address for a C call that makes an owner to fill.
    LODGE_ALWAYS_INLINE Raw *out() { return reset(), &raw_; }

private:
    Raw raw_{};
};

namespace detail {
// Lets a function take an owner, or a member of one, which is a C struct.
template <class Raw> static const Raw &raw(const Raw &member) { return member; }
template <class Raw> static const Raw &raw(const owner<Raw> &whole) {
    if (!whole)
        throw error(
            lodge_fail(LODGE_ERROR_ARGUMENT, "the owner is empty: it was moved from or reset"));
    return *whole;
}
template <class Source> using raw_in = std::decay_t<decltype(raw(std::declval<const Source &>()))>;

// Seals or reopens. On failure `from` keeps what it has.
template <class Result, class From>
static owner<Result> turn(owner<From> &from, lodge_status (*how)(lodge_member *)) {
    From source = raw(from);
    owner<Result> result;
    (check)(lodge_owner_turn_(result.out(), &source, sizeof source, how));
    (void)from.release();
    return result;
}
} // namespace detail

/// Makes an empty host value, as `lodge_create` does: `lodge::create<Tables_host_value>()`.
template <class Value> [[nodiscard]] static owner<Value> create(const lodge_options &options = {}) {
    static_assert(detail::tags_of<Value> == (LODGE_HOST | LODGE_VALUE),
                  "create makes a _host_value");
    owner<Value> value;
    (check)(lodge_owner_create_(value.out(), sizeof(Value),
                                detail::describe<detail::family_of<Value>::outline_>, &options));
    return value;
}

/// Makes zeroed state, as `lodge_create_state` does. Write
/// `lodge::create_state<Tracks_device_value>(stream, sizes)`, where `sizes` is a `Tracks_sizes`.
template <class State>
[[nodiscard]] static owner<State> create_state(lodge_stream stream,
                                               const detail::sizes_of<State> &sizes) {
    static_assert(detail::tags_of<State> == (LODGE_DEVICE | LODGE_VALUE),
                  "create_state makes a _device_value");
    owner<State> state;
    (check)(lodge_owner_create_state_(state.out(), sizeof(State),
                                      detail::describe<detail::family_of<State>::outline_>,
                                      reinterpret_cast<const size_t *>(&sizes), stream));
    return state;
}

/// Makes zeroed state with `every` items in each collection of a group.
template <class State, std::enable_if_t<std::is_class_v<detail::sizes_of<State>>, int> = 0>
[[nodiscard]] static owner<State> create_state(lodge_stream stream, size_t every) {
    detail::sizes_of<State> sizes{};
    sizes.every = every;
    return create_state<State>(stream, sizes);
}

/// Seals a host value, as `lodge_seal` does. It empties `value`, or leaves it as it was if it
/// throws.
template <class Value> [[nodiscard]] static auto seal(owner<Value> &&value) {
    static_assert(detail::tags_of<Value> == (LODGE_HOST | LODGE_VALUE),
                  "only a _host_value can be sealed");
    return detail::turn<typename detail::owners_of<Value>::sealed>(value, lodge_store_seal);
}

/// Reopens a sealed group, as `lodge_reopen` does. It empties `sealed`, or leaves it as it was if
/// it throws.
template <class Sealed> [[nodiscard]] static auto reopen(owner<Sealed> &&sealed) {
    static_assert(detail::tags_of<Sealed> == (LODGE_HOST | LODGE_SEALED),
                  "only a _sealed can be reopened");
    return detail::turn<typename detail::owners_of<Sealed>::value>(sealed, lodge_store_reopen);
}

/// Gives the const view of an owner, a member of one or a view, as `lodge_view` does.
template <class Source> static auto view(const Source &source) {
    return lodge_view(detail::raw(source));
}

/// Gives the writable view, as `lodge_reference` does.
template <class Source> static auto reference(const Source &source) {
    return lodge_reference(detail::raw(source));
}

/// Gives the const view of state, under the rule of `lodge_frozen_view`.
template <class Source> static auto frozen_view(const Source &source) {
    return lodge_frozen_view(detail::raw(source));
}

/// @{
/// A view of a temporary owner would dangle at once, so it does not compile.
template <class Raw> void view(const owner<Raw> &&) = delete;
template <class Raw> void reference(const owner<Raw> &&) = delete;
template <class Raw> void frozen_view(const owner<Raw> &&) = delete;
/// @}

} // namespace lodge
}

#endif
