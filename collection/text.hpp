/// @file
/// Strings in C++. `lodge::append(building->words, std::string_view("iron"))` adds one.
#ifndef LODGE_COLLECTION_TEXT_HPP
#define LODGE_COLLECTION_TEXT_HPP

extern "C++" {
#include "text.h"

#include <string_view>

namespace lodge {

/// Gives the string that `range` names in a host view of a `LODGE_TEXT`. It is valid as long as the
/// view.
template <class View, class Range> static std::string_view text(const View &view, Range range) {
    static_assert(lodge_has_tag(view, LODGE_HOST), "device memory cannot be read in host code");
    return {lodge_text_data(view, range), range.count};
}

} // namespace lodge
}

#endif
