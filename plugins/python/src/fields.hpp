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

// What a tree of fields points to. A deque never moves what it holds.
struct field_storage {
    std::deque<std::vector<lodge_field>> fields;
    std::deque<std::vector<lodge_enumerator>> enumerators;
    std::deque<lodge_details> details;
};

inline void read_details(lodge_field &field, nb::handle tuple, field_storage &storage) {
    lodge_details details{};
    details.meaning = static_cast<lodge_meaning>(nb::cast<int>(tuple[8]));
    const nb::tuple dimensions = nb::cast<nb::tuple>(tuple[9]);
    if (dimensions.size() > LODGE_MAX_RANK)
        throw nb::value_error("a field has too many dimensions");
    for (const nb::handle length : dimensions)
        details.shape[details.rank++] = nb::cast<size_t>(length);
    details.keeps_padding = nb::cast<bool>(tuple[11]);
    if (details.meaning == LODGE_MEANS_PLAIN && details.rank == 0 && !details.keeps_padding)
        return;
    std::vector<lodge_enumerator> &enumerators = storage.enumerators.emplace_back();
    const nb::tuple pairs = nb::cast<nb::tuple>(tuple[10]);
    for (const nb::handle pair : pairs)
        enumerators.push_back({nb::cast<nb::bytes>(pair[0]).c_str(), nb::cast<int64_t>(pair[1])});
    details.enumerators = enumerators.data();
    details.enumerator_count = enumerators.size();
    lodge_field_set_details(&field, &storage.details.emplace_back(details));
}

// The result borrows its text from `tuple` and its arrays from `storage`.
inline lodge_field field_from(nb::handle tuple, field_storage &storage) {
    std::vector<lodge_field> &fields = storage.fields.emplace_back();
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
    read_details(field, tuple, storage);
    return field;
}

inline schema_pointer schema_from(nb::handle tuple) {
    field_storage storage;
    const lodge_field root = field_from(tuple, storage);
    lodge_schema *schema = nullptr;
    check(lodge_schema_create(&schema, &root));
    return {schema, lodge_schema_release};
}

inline nb::tuple tuple_from(const lodge_field &field) {
    nb::list fields;
    for (size_t index = 0; index < field.field_count; ++index)
        fields.append(tuple_from(field.fields[index]));
    const lodge_details &details = *lodge_field_details(&field);
    nb::list dimensions, enumerators;
    for (size_t axis = 0; axis < details.rank; ++axis)
        dimensions.append(details.shape[axis]);
    for (size_t index = 0; index < details.enumerator_count; ++index)
        enumerators.append(nb::make_tuple(nb::bytes(details.enumerators[index].name),
                                          details.enumerators[index].value));
    return nb::make_tuple(nb::bytes(field.name), nb::bytes(field.label),
                          static_cast<int>(field.kind), field.offset, field.size, field.rows,
                          field.columns, nb::tuple(fields), static_cast<int>(details.meaning),
                          nb::tuple(dimensions), nb::tuple(enumerators), details.keeps_padding);
}

} // namespace binding

#endif
