// lodge._lookup: the lookup plugin, declared once for each type that Python offers. Shapes are
// worked out and checked in lookup.py, and arrays arrive here flat. _lookup.pyi describes each
// name.
#include "status.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <lodge/image/image.h>
#include <lodge/lodge.hpp>
#include <lodge/lookup/lookup.h>

#include <algorithm>

namespace binding {
namespace {

LODGE_KEY(Targets);
LODGE_GRIDS(Grids32, float);
LODGE_GRIDS(Grids64, double);
LODGE_CURVES(Curves32, float);
LODGE_CURVES(Curves64, double);
LODGE_FIELDS(Fields32, float);
LODGE_FIELDS(Fields64, double);
LODGE_CHOICES(Choices);
LODGE_DISTRIBUTIONS(Distributions32, float);
LODGE_DISTRIBUTIONS(Distributions64, double);
LODGE_MAPS(Maps32, int32_t, Targets);
LODGE_MAPS(Maps64, int64_t, Targets);
LODGE_MAPS(UnsignedMaps32, uint32_t, Targets);
LODGE_MAPS(UnsignedMaps64, uint64_t, Targets);
LODGE_TEXT_MAPS(TextMaps, Targets);

template <class Item> using packed = nb::ndarray<const Item, nb::c_contig, nb::device::cpu>;
template <class Item> using input = nb::ndarray<const Item, nb::ndim<1>, nb::device::cpu>;
template <class Item> using output = nb::ndarray<Item, nb::c_contig, nb::device::cpu>;
template <class Value> using real_in = std::remove_pointer_t<decltype(Value::reals.item_)>;

// ---- What all kinds have ----

// Every call keeps the interpreter's lock, so that no thread adds a table while another reads.
template <class Value> struct tables {
    lodge::owner<Value> value = lodge::create<Value>();

    lodge_member *root() const { return lodge_untyped(*value); }
    size_t count() const { return root()[1].extent.size; }

    // Sealing a copy keeps this group's memory of which grids it has.
    nb::bytes image() const {
        auto copy = lodge::create<Value>();
        check(lodge_assign(*copy, *value));
        const auto sealed = lodge::seal(std::move(copy));
        size_t size;
        check(lodge_image_measure(&size, lodge_untyped(*sealed)));
        std::vector<char> bytes(size);
        check(lodge_image_write(bytes.data(), size, lodge_untyped(*sealed), nullptr));
        return nb::bytes(bytes.data(), size);
    }

    // The seal runs the kind's rule, so nothing that is evaluated has gone unchecked.
    void load(const std::vector<packed<uint8_t>> &members) {
        auto loaded = lodge::create<Value>();
        lodge_member *member = lodge_untyped(*loaded);
        for (const packed<uint8_t> &bytes : members) {
            ++member;
            lodge_member_append(member, bytes.data(), bytes.size() / member->entry->item_size);
        }
        value = lodge::reopen(lodge::seal(std::move(loaded)));
    }
};

template <class Value>
nb::class_<tables<Value>> bind_tables(nb::module_ &module, const char *name) {
    return nb::class_<tables<Value>>(module, name)
        .def(nb::init<>())
        .def("count", &tables<Value>::count)
        .def("image", &tables<Value>::image)
        .def("load", &tables<Value>::load);
}

lodge_axis axis_of(const packed<double> &points) {
    return lodge_points(points.data(), points.size());
}

lodge_table_options options_of(const nb::tuple &given) {
    return {static_cast<lodge_law>(nb::cast<int>(given[0])),
            static_cast<lodge_outside>(nb::cast<int>(given[1])), nb::cast<double>(given[2]),
            nb::cast<size_t>(given[3])};
}

// ---- Each kind ----

template <class Value, class Id> void bind_grids(nb::module_ &module, const char *name) {
    using real = real_in<Value>;
    bind_tables<Value>(module, name)
        .def("add",
             [](tables<Value> &self, const packed<double> &points, const nb::tuple &given) {
                 const lodge_table_options options = options_of(given);
                 Id grid;
                 check(lodge_add_grid(&grid, *self.value, axis_of(points), &options));
                 return grid.index;
             })
        .def("find", [](const tables<Value> &self, const output<uint32_t> &bins,
                        const output<real> &fractions, const input<uint32_t> &ids,
                        const input<double> &places) {
            const auto grids = lodge::view(self.value);
            for (size_t each = 0; each < ids.size(); ++each) {
                const auto place = lodge_find(grids, Id{ids(each)}, places(each));
                bins.data()[each] = place.bin;
                fractions.data()[each] = place.fraction;
            }
        });
}

template <class Value, class Id> void bind_curves(nb::module_ &module, const char *name) {
    bind_tables<Value>(module, name)
        .def("add",
             [](tables<Value> &self, const packed<double> &points, const packed<double> &values,
                const nb::tuple &given) {
                 const lodge_table_options options = options_of(given);
                 Id curve;
                 check(lodge_add_curve(&curve, *self.value, axis_of(points), values.data(),
                                       &options));
                 return curve.index;
             })
        .def("layout",
             [](const tables<Value> &self, uint32_t curve) {
                 return nb::make_tuple(1, self.value->curves[Id{curve}].form.width);
             })
        .def("evaluate", [](const tables<Value> &self, const output<real_in<Value>> &results,
                            const input<uint32_t> &ids, const std::vector<input<double>> &axes) {
            const input<double> &places = axes.at(0);
            const auto curves = lodge::view(self.value);
            const size_t width = results.shape(1);
            for (size_t each = 0; each < ids.size(); ++each)
                lodge_curve_values(results.data() + each * width, width, curves, Id{ids(each)},
                                   places(each));
        });
}

template <class Value, class Id> void bind_fields(nb::module_ &module, const char *name) {
    bind_tables<Value>(module, name)
        .def("add",
             [](tables<Value> &self, const std::vector<packed<double>> &points,
                const packed<double> &values, const nb::tuple &given) {
                 const lodge_table_options options = options_of(given);
                 std::vector<lodge_axis> axes(points.size());
                 std::transform(points.begin(), points.end(), axes.begin(), axis_of);
                 Id field;
                 check(lodge_add_field(&field, *self.value, axes.data(), axes.size(), values.data(),
                                       &options));
                 return field.index;
             })
        .def("layout",
             [](const tables<Value> &self, uint32_t field) {
                 const auto &record = self.value->fields[Id{field}];
                 const auto axes =
                     std::count_if(std::begin(record.grids), std::end(record.grids),
                                   [](const auto &grid) { return grid.points.count != 0; });
                 return nb::make_tuple(axes, record.form.width);
             })
        .def("evaluate", [](const tables<Value> &self, const output<real_in<Value>> &results,
                            const input<uint32_t> &ids, const std::vector<input<double>> &axes) {
            const auto fields = lodge::view(self.value);
            const size_t width = results.shape(1);
            for (size_t each = 0; each < ids.size(); ++each) {
                const auto at = [&](size_t axis) { return axes.at(axis)(each); };
                const auto row = results.data() + each * width;
                const Id field{ids(each)};
                if (axes.size() == 2)
                    lodge_field_values(row, width, fields, field, at(0), at(1));
                else if (axes.size() == 3)
                    lodge_field_values(row, width, fields, field, at(0), at(1), at(2));
                else
                    lodge_field_values(row, width, fields, field, at(0), at(1), at(2), at(3));
            }
        });
}

void bind_choices(nb::module_ &module) {
    using choices = tables<Choices_host_value>;
    bind_tables<Choices_host_value>(module, "choices")
        .def("add",
             [](choices &self, const packed<double> &weights) {
                 Choices_id choice;
                 check(lodge_add_choice(&choice, *self.value, weights.data(), weights.size()));
                 return choice.index;
             })
        .def("draw", [](const choices &self, const output<uint32_t> &results,
                        const input<uint32_t> &ids, const input<double> &randoms) {
            const auto view = lodge::view(self.value);
            for (size_t each = 0; each < ids.size(); ++each)
                results.data()[each] = lodge_choose(view, Choices_id{ids(each)}, randoms(each));
        });
}

template <class Value, class Id> void bind_distributions(nb::module_ &module, const char *name) {
    bind_tables<Value>(module, name)
        .def("add",
             [](tables<Value> &self, const packed<double> &points, const packed<double> &densities,
                int law) {
                 Id table;
                 check(lodge_add_distribution(&table, *self.value, axis_of(points),
                                              densities.data(), static_cast<lodge_law>(law)));
                 return table.index;
             })
        .def("draw", [](const tables<Value> &self, const output<real_in<Value>> &results,
                        const input<uint32_t> &ids, const input<double> &randoms) {
            const auto view = lodge::view(self.value);
            for (size_t each = 0; each < ids.size(); ++each)
                results.data()[each] = lodge_draw(view, Id{ids(each)}, randoms(each));
        });
}

const Targets_id *targets_in(const packed<uint32_t> &indexes) {
    return reinterpret_cast<const Targets_id *>(indexes.data());
}

template <class Value, class Id, class Integer>
void bind_maps(nb::module_ &module, const char *name) {
    bind_tables<Value>(module, name)
        .def("add",
             [](tables<Value> &self, const packed<Integer> &keys, const packed<uint32_t> &targets) {
                 Id map;
                 check(lodge_add_map(&map, *self.value, keys.data(), targets_in(targets),
                                     keys.size()));
                 return map.index;
             })
        .def("find", [](const tables<Value> &self, const output<uint32_t> &results,
                        const input<uint32_t> &ids, const input<Integer> &keys) {
            const auto maps = lodge::view(self.value);
            for (size_t each = 0; each < ids.size(); ++each)
                results.data()[each] = lodge_id_of(maps, Id{ids(each)}, keys(each)).index;
        });
}

void bind_text_maps(nb::module_ &module) {
    using text_maps = tables<TextMaps_host_value>;
    bind_tables<TextMaps_host_value>(module, "text_maps")
        .def("add",
             [](text_maps &self, const std::vector<nb::bytes> &keys,
                const packed<uint32_t> &targets) {
                 std::vector<const char *> texts;
                 std::vector<size_t> lengths;
                 for (const nb::bytes &key : keys) {
                     texts.push_back(key.c_str());
                     lengths.push_back(key.size());
                 }
                 TextMaps_id map;
                 check(lodge_add_text_map(&map, *self.value, texts.data(), lengths.data(),
                                          targets_in(targets), keys.size()));
                 return map.index;
             })
        .def("find", [](const text_maps &self, const output<uint32_t> &results,
                        const input<uint32_t> &ids, const std::vector<nb::bytes> &keys) {
            const auto maps = lodge::view(self.value);
            for (size_t each = 0; each < ids.size(); ++each)
                results.data()[each] = lodge_id_of_text(maps, TextMaps_id{ids(each)},
                                                        keys[each].c_str(), keys[each].size())
                                           .index;
        });
}

void raise_as_lodge_error(const std::exception_ptr &thrown, void *) {
    try {
        std::rethrow_exception(thrown);
    } catch (const lodge::error &error) {
        try {
            check(error.status());
        } catch (nb::python_error &raised) {
            raised.restore();
        }
    }
}

} // namespace
} // namespace binding

NB_MODULE(_lookup, module) {
    using namespace binding;
    nb::register_exception_translator(raise_as_lodge_error);
    bind_grids<Grids32_host_value, Grids32_id>(module, "grids_float32");
    bind_grids<Grids64_host_value, Grids64_id>(module, "grids_float64");
    bind_curves<Curves32_host_value, Curves32_id>(module, "curves_float32");
    bind_curves<Curves64_host_value, Curves64_id>(module, "curves_float64");
    bind_fields<Fields32_host_value, Fields32_id>(module, "fields_float32");
    bind_fields<Fields64_host_value, Fields64_id>(module, "fields_float64");
    bind_choices(module);
    bind_distributions<Distributions32_host_value, Distributions32_id>(module,
                                                                       "distributions_float32");
    bind_distributions<Distributions64_host_value, Distributions64_id>(module,
                                                                       "distributions_float64");
    bind_maps<Maps32_host_value, Maps32_id, int32_t>(module, "maps_int32");
    bind_maps<Maps64_host_value, Maps64_id, int64_t>(module, "maps_int64");
    bind_maps<UnsignedMaps32_host_value, UnsignedMaps32_id, uint32_t>(module, "maps_uint32");
    bind_maps<UnsignedMaps64_host_value, UnsignedMaps64_id, uint64_t>(module, "maps_uint64");
    bind_text_maps(module);
}
