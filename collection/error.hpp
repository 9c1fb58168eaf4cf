// A failed status as an exception.
#ifndef LODGE_COLLECTION_ERROR_HPP
#define LODGE_COLLECTION_ERROR_HPP

extern "C++" {
#include <lodge/arena/status.h>

#include <exception>

namespace lodge {

// It holds the status by value, so it can report a lack of memory without asking for more.
class error : public std::exception {
public:
    explicit error(const lodge_status &failure) noexcept : status_(failure) {}

    const char *what() const noexcept override { return status_.message; }
    lodge_code code() const noexcept { return status_.code; }
    const lodge_status &status() const noexcept { return status_; }

private:
    lodge_status status_;
};

// Throws `error` if `status` is a failure. It suits any call of the core or of a plugin.
// The parentheses, here and wherever it is called, keep a user's `check` macro away.
inline void(check)(const lodge_status &status) {
    if (status.code != LODGE_OK)
        throw error(status);
}

} // namespace lodge
}

#endif
