// Modules and further checks. Each function does what the macro of the same name does in checks.h,
// and throws lodge::error. An argument is an owner, or a member of one.
#ifndef LODGE_COLLECTION_CHECKS_HPP
#define LODGE_COLLECTION_CHECKS_HPP

extern "C++" {
#include "checks.h"
#include "owner.hpp"

namespace lodge {

template <class Value, class Source> static void assign(const Value &value, const Source &source) {
    (check)(lodge_assign(detail::raw(value), detail::raw(source)));
}

template <class Owner, class Other>
static void check_against(const Owner &checked, const Other &other) {
    (check)(lodge_check_against(detail::raw(checked), detail::raw(other)));
}

template <class Owner> static void check_all_ids(const Owner &checked) {
    (check)(lodge_check_all_ids(detail::raw(checked)));
}

template <class Value> static void start_with_null_ids(const Value &value) {
    (check)(lodge_start_with_null_ids(detail::raw(value)));
}

} // namespace lodge
}

#endif
