/// @file
/// Modules and further checks. Each function does what the macro of the same name does in checks.h,
/// and throws lodge::error. An argument is an owner, or a member of one.
#ifndef LODGE_COLLECTION_CHECKS_HPP
#define LODGE_COLLECTION_CHECKS_HPP

extern "C++" {
#include "checks.h"
#include "owner.hpp"

namespace lodge {

/// Copies a group into a host value or a member of one, as `lodge_assign` does.
template <class Value, class Source> static void assign(const Value &value, const Source &source) {
    (check)(lodge_assign(detail::raw(value), detail::raw(source)));
}

/// Has ids checked against another group, as `lodge_check_against` does.
template <class Owner, class Other>
static void check_against(const Owner &checked, const Other &other) {
    (check)(lodge_check_against(detail::raw(checked), detail::raw(other)));
}

/// Throws if some id has nothing to be checked against, as `lodge_check_all_ids` fails.
template <class Owner> static void check_all_ids(const Owner &checked) {
    (check)(lodge_check_all_ids(detail::raw(checked)));
}

/// Makes ids start as null, as `lodge_start_with_null_ids` does.
template <class Value> static void start_with_null_ids(const Value &value) {
    (check)(lodge_start_with_null_ids(detail::raw(value)));
}

} // namespace lodge
}

#endif
