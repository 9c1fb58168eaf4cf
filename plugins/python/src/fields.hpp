// Between lodge_field trees and nested tuples, in the order of `Field` in _fields.py. Text goes as
// bytes, because a file's names need not be UTF-8.
#ifndef LODGE_PYTHON_FIELDS_HPP
#define LODGE_PYTHON_FIELDS_HPP

#include "status.hpp"

#include <lodge/collection/schema.h>

#include <deque>
#include <memory>
#include <vector>

namespace binding {

using schema_pointer = std::unique_ptr<lodge_schema, decltype(&lodge_schema_release)>;

// The result borrows its text from `tuple` and its arrays from `storage`.
inline lodge_field field_from(nb::handle tuple, std::deque<std::vector<lodge_field>> &storage) {
    std::vector<lodge_field> &fields = storage.emplace_back();
    const nb::tuple inner_tuples = nb::cast<nb::tuple>(tuple[7]);
    for (const nb::handle inner : inner_tuples)
        fields.push_back(field_from(inner, storage));
    lodge_field field{};
    field.name = nb::cast<nb::bytes>(tuple[0]).c_str();
    field.label = nb::cast<nb::bytes>(tuple[1]).c_str();
    field.kind = static_cast<lodge_kind>(nb::cast<int>(tuple[2]));
    field.offset = nb::cast<size_t>(tuple[3]);
    field.size = nb::cast<size_t>(tuple[4]);
    field.rows = nb::cast<size_t>(tuple[5]);
    field.columns = nb::cast<size_t>(tuple[6]);
    field.fields = fields.data();
    field.field_count = fields.size();
    return field;
}

inline schema_pointer schema_from(nb::handle tuple) {
    std::deque<std::vector<lodge_field>> storage;
    const lodge_field root = field_from(tuple, storage);
    lodge_schema *schema = nullptr;
    check(lodge_schema_create(&schema, &root));
    return {schema, lodge_schema_release};
}

inline nb::tuple tuple_from(const lodge_field &field) {
    nb::list fields;
    for (size_t index = 0; index < field.field_count; ++index)
        fields.append(tuple_from(field.fields[index]));
    return nb::make_tuple(nb::bytes(field.name), nb::bytes(field.label),
                          static_cast<int>(field.kind), field.offset, field.size, field.rows,
                          field.columns, nb::tuple(fields));
}

} // namespace binding

#endif
