/// @file
/// A failed status as an exception.
#ifndef LODGE_COLLECTION_ERROR_HPP
#define LODGE_COLLECTION_ERROR_HPP

extern "C++" {
#include <lodge/arena/status.h>

#include <exception>

namespace lodge {

/// What the C++ layer throws. It holds the status by value, so it can report a lack of memory
/// without asking for more.
class error : public std::exception {
public:
    /// Keeps a copy of `failure`.
    explicit error(const lodge_status &failure) noexcept : status_(failure) {}

    /// Gives the status's message.
    const char *what() const noexcept override { return status_.message; }
    /// Gives the kind of failure.
    lodge_code code() const noexcept { return status_.code; }
    /// Gives the whole status, to hand back to C.
    const lodge_status &status() const noexcept { return status_; }

private:
    lodge_status status_;
};

/// Throws lodge::error if `status` is a failure. It suits any call of the core or of a plugin. The
/// parentheses around its name, here and wherever Lodge calls it, keep a user's `check` macro away.
inline void(check)(const lodge_status &status) {
    if (status.code != LODGE_OK)
        throw error(status);
}

} // namespace lodge
}

#endif
