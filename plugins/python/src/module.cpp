// lodge._core: the untyped owners of collection/store.h, and no more. NumPy's side of things is
// written in Python. _core.pyi describes each name.
#include "capsule.hpp"
#include "fields.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/shared_ptr.h>

#include <lodge/arena/cuda.h>
#include <lodge/arena/simulated.h>
#include <lodge/image/image.h>

namespace binding {
namespace {

// A group, collection or scalar, with a share in its owner.
struct member {
    std::shared_ptr<owner> shared;
    lodge_member *place;

    size_t number() const { return static_cast<size_t>(place - shared->root); }
};

member root_of(const std::shared_ptr<owner> &shared) { return {shared, shared->root}; }

std::shared_ptr<device> open_device(int ordinal, bool is_simulated) {
    auto opened = std::make_shared<device>();
    check_blocking([&] {
        LODGE_TRY(is_simulated ? lodge_simulated_open(&opened->backend, nullptr)
                               : lodge_cuda_open(&opened->backend, ordinal, nullptr));
        return lodge_stream_create(&opened->stream, opened->backend);
    });
    return opened;
}

// -1 for a device whose memory no GPU library can use.
int ordinal_of(const device &opened) {
    lodge_identity identity;
    check(lodge_backend_identify(&identity, opened.backend));
    return identity.runtime == LODGE_RUNTIME_NONE ? -1 : identity.ordinal;
}

member create(const nb::tuple &root, const nb::list &size_list) {
    const schema_pointer schema = schema_from(root);
    std::vector<size_t> sizes(lodge_schema_count(schema.get()));
    for (size_t number = 0; number < sizes.size(); ++number)
        sizes[number] = nb::cast<size_t>(size_list[number]);
    auto value = std::make_shared<owner>();
    check_blocking([&] {
        LODGE_TRY(lodge_store_create(&value->root, schema.get(), nullptr));
        return lodge_member_resize(value->root, sizes.data(), false);
    });
    return root_of(value);
}

void seal_and_save(const member &value, const nb::bytes &path) {
    const char *name = path.c_str();
    check_blocking([&] {
        LODGE_TRY(lodge_store_seal(value.place));
        return lodge_image_save(name, value.place, nullptr);
    });
}

member open_image(const nb::bytes &path, bool trusts_payload) {
    const char *name = path.c_str();
    lodge_image_options options{};
    options.trusts_payload = trusts_payload;
    auto sealed = std::make_shared<owner>();
    check_blocking([&] { return lodge_image_open(&sealed->root, nullptr, name, &options); });
    return root_of(sealed);
}

// Of a nested group, this mirrors the whole file, and gives that group's part.
member make_mirror(const member &sealed, const std::shared_ptr<device> &home, bool wait) {
    auto mirror = std::make_shared<owner>();
    mirror->home = home;
    mirror->source = wait ? nullptr : sealed.shared;
    check_blocking(
        [&] { return lodge_store_upload(&mirror->root, sealed.shared->root, home->stream, wait); });
    return {mirror, mirror->root + sealed.number()};
}

void order_before(const member &mirror, uintptr_t stream) {
    if (!mirror.shared->source)
        return;
    const device &home = *mirror.shared->home;
    const lodge_stream later = lodge_stream_on(home.backend, reinterpret_cast<void *>(stream));
    check(lodge_stream_check_ready(later, "wait for a mirror"));
    check(lodge_stream_order_after(later, home.stream));
}

nb::list children_of(const member &group) {
    nb::list children;
    lodge_member *root = group.shared->root;
    for (size_t number = group.number() + 1; number < group.place->entry->end;
         number = root[number].entry->end)
        children.append(nb::make_tuple(nb::bytes(root[number].entry->field->name),
                                       member{group.shared, root + number}));
    return children;
}

template <class Byte> nb::object array_over(const member &items, size_t bytes) {
    return nb::cast(
        nb::ndarray<nb::numpy, Byte>(items.place->extent.data, {bytes}, nb::cast(member(items))));
}

nb::object bytes_of(const member &items) {
    const lodge_entry &entry = *items.place->entry;
    const unsigned tags = lodge_store_describe(items.place).tags;
    if (!entry.element || (entry.is_collection && (tags & LODGE_DEVICE)))
        throw nb::type_error("the member has no items on the host");
    const size_t bytes =
        ((entry.planes - 1) * items.place->stride + items.place->extent.size) * entry.item_size;
    return tags & LODGE_VALUE ? array_over<uint8_t>(items, bytes)
                              : array_over<const uint8_t>(items, bytes);
}

nb::bytes view_of(const member &part) {
    const lodge_entry &entry = *part.place->entry;
    std::vector<char> view(entry.planes > 1      ? sizeof(lodge_column_extent)
                           : entry.is_collection ? sizeof(lodge_extent)
                           : entry.is_scalar     ? entry.item_size
                                                 : entry.field->size);
    part.shared->is_lent = true;
    lodge_member_view(view.data(), part.place, LODGE_HERE);
    return nb::bytes(view.data(), view.size());
}

nb::object capsule_of(const member &collection, const nb::bytes &field, bool is_versioned) {
    const char *name = field.size() ? field.c_str() : nullptr;
    collection.shared->is_lent = true;
    return is_versioned
               ? make_capsule(lodge_dlpack_export, collection.shared, collection.place, name)
               : make_capsule(lodge_dlpack_export_legacy, collection.shared, collection.place,
                              name);
}

void bind_device(nb::module_ &module) {
    nb::class_<device>(module, "Device")
        .def_static("cuda", [](int ordinal) { return open_device(ordinal, false); })
        .def_static("simulated", [] { return open_device(0, true); })
        .def_prop_ro("ordinal", ordinal_of)
        .def_prop_ro(
            "stream",
            [](const device &self) { return reinterpret_cast<uintptr_t>(self.stream.handle); })
        .def_prop_ro("copies",
                     [](const device &self) { return lodge_backend_measure(self.backend).copies; })
        .def_prop_ro("bytes_in_use", [](const device &self) {
            return lodge_backend_measure(self.backend).bytes_in_use;
        });
}

void bind_member(nb::module_ &module) {
    nb::class_<member>(module, "Member")
        .def_prop_ro("is_group", [](const member &self) { return !self.place->entry->element; })
        .def_prop_ro("is_scalar", [](const member &self) { return self.place->entry->is_scalar; })
        .def_prop_ro("path", [](const member &self) { return nb::bytes(self.place->entry->path); })
        .def_prop_ro("size", [](const member &self) { return self.place->extent.size; })
        .def_prop_ro("stride", [](const member &self) { return self.place->stride; })
        .def("field", [](const member &self) { return tuple_from(*self.place->entry->field); })
        .def("children", children_of)
        .def("items", bytes_of)
        .def("seal_and_save", seal_and_save)
        .def("mirror", make_mirror)
        .def("order_before", order_before)
        .def("view", view_of)
        .def("capsule", capsule_of);
}

} // namespace
} // namespace binding

NB_MODULE(_core, module) {
    // Other libraries may hold tensors and arrays until the process ends.
    nanobind::set_leak_warnings(false);
    binding::bind_device(module);
    binding::bind_member(module);
    module.def("create", binding::create);
    module.def("open", binding::open_image);
    module.def("device_count", lodge_cuda_device_count);
    module.attr("VERSION") = lodge_version();
    module.attr("CHAR_IS_SIGNED") = std::is_signed_v<char>;
    module.attr("MAX_DEPTH") = static_cast<int>(LODGE_MAX_DEPTH);
}
