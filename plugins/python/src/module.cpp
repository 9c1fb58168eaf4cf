// lodge._core: the untyped owners of collection/store.h, and no more. NumPy's side of things is
// written in Python. _core.pyi describes each name.
#include "capsule.hpp"
#include "fields.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/shared_ptr.h>

#include <lodge/arena/gpu.h>
#include <lodge/arena/simulated.h>
#include <lodge/collection/attributes.h>
#include <lodge/image/header.h>
#include <lodge/image/image.h>

#include <cstdlib>
#include <cstring>

namespace binding {
namespace {

// A group, collection or scalar, with a share in its owner.
struct member {
    std::shared_ptr<owner> shared;
    lodge_member *place;

    size_t number() const { return static_cast<size_t>(place - shared->root); }
};

using c_memory = std::unique_ptr<char, decltype(&std::free)>;

member root_of(const std::shared_ptr<owner> &shared) { return {shared, shared->root}; }

std::shared_ptr<device> open_device(int ordinal, bool is_simulated) {
    auto opened = std::make_shared<device>();
    check_blocking([&] {
        LODGE_TRY(is_simulated ? lodge_simulated_open(&opened->backend, nullptr)
                               : lodge_gpu_open(&opened->backend, ordinal, nullptr));
        return lodge_stream_create(&opened->stream, opened->backend);
    });
    return opened;
}

bool is_amd(const device &opened) {
    lodge_identity identity;
    check(lodge_backend_identify(&identity, opened.backend));
    return identity.runtime == LODGE_RUNTIME_HIP;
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

nb::bytes image_of(const member &part) {
    lodge_member *root = part.shared->root;
    size_t size = 0;
    check(lodge_image_measure(&size, root));
    nb::bytes image =
        nb::steal<nb::bytes>(PyBytes_FromStringAndSize(nullptr, static_cast<Py_ssize_t>(size)));
    if (!image.is_valid())
        throw nb::python_error();
    char *bytes = PyBytes_AsString(image.ptr());
    check_blocking([&] { return lodge_image_write(bytes, size, root, nullptr); });
    return image;
}

// Memory that starts where a block may.
c_memory allocate(size_t size) {
    const size_t whole = lodge_align_up(size + 1, LODGE_BLOCK_ALIGNMENT);
    c_memory memory(static_cast<char *>(std::aligned_alloc(LODGE_BLOCK_ALIGNMENT, whole)),
                    std::free);
    if (!memory)
        throw std::bad_alloc();
    return memory;
}

member open_copy(const nb::bytes &image) {
    c_memory copy = allocate(image.size());
    std::memcpy(copy.get(), image.data(), image.size());
    const lodge_foreign_block block = {copy.get(), image.size(), false, std::free, copy.get()};
    auto sealed = std::make_shared<owner>();
    check_blocking([&] { return lodge_image_adopt(&sealed->root, nullptr, block, nullptr); });
    (void)copy.release(); // NOLINT(bugprone-unused-return-value): the group has it now
    return root_of(sealed);
}

nb::bytes header_of(const member &group, const std::optional<nb::bytes> &name) {
    char *text = nullptr;
    check(lodge_image_header(&text, group.place, name ? name->c_str() : nullptr));
    return nb::bytes(c_memory(text, std::free).get());
}

nb::list attributes_of(const member &part) {
    size_t count = 0;
    const lodge_attribute_pair *pairs = lodge_member_attributes(&count, part.place);
    nb::list attributes;
    for (size_t index = 0; index < count; ++index)
        attributes.append(
            nb::make_tuple(nb::bytes(pairs[index].key), nb::bytes(pairs[index].value)));
    return attributes;
}

void set_attribute(const member &part, const nb::bytes &key, const nb::bytes &value) {
    check(lodge_member_set_attribute(part.place, nullptr, key.c_str(), value.c_str()));
}

const lodge_field *find_index(const lodge_field &field, const char *key) {
    if (field.kind == LODGE_KIND_ID || field.kind == LODGE_KIND_RANGE)
        return std::strcmp(field.label, key) == 0 ? &field : nullptr;
    for (size_t index = 0; index < field.field_count; ++index)
        if (const lodge_field *found = find_index(field.fields[index], key))
            return found;
    return nullptr;
}

std::optional<member> target_of(const member &holder, const nb::bytes &key) {
    const lodge_field *index = find_index(*holder.place->entry->element, key.c_str());
    const lodge_member *target = index ? lodge_member_target(holder.place, index) : nullptr;
    if (!target)
        return std::nullopt;
    return member{holder.shared, holder.shared->root + (target - holder.shared->root)};
}

std::optional<member> parent_of(const member &part) {
    if (part.number() == 0)
        return std::nullopt;
    return member{part.shared, part.shared->root + part.place->entry->parent};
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

nb::object download(const device &home, const void *address, size_t size) {
    c_memory copy = allocate(size);
    char *bytes = copy.get();
    check_blocking([&] {
        LODGE_TRY(lodge_memory_download(bytes, address, size, home.stream));
        return lodge_stream_wait(home.stream);
    });
    const nb::capsule keeper(copy.release(), [](void *kept) noexcept { std::free(kept); });
    return nb::cast(nb::ndarray<nb::numpy, const uint8_t>(bytes, {size}, keeper));
}

// Another library's kernels may still be writing, on streams that cannot be known here.
nb::object download_foreign(const device &home, uintptr_t address, size_t size) {
    check_blocking([&] { return lodge_backend_wait(home.backend); });
    return download(home, reinterpret_cast<const void *>(address), size);
}

nb::object bytes_of(const member &items) {
    const lodge_entry &entry = *items.place->entry;
    const unsigned tags = lodge_store_describe(items.place).tags;
    if (!entry.element)
        throw nb::type_error("a group has no items");
    const size_t bytes =
        ((entry.planes - 1) * items.place->stride + items.place->extent.size) * entry.item_size;
    if (entry.is_collection && (tags & LODGE_DEVICE))
        return download(*items.shared->home, items.place->extent.data, bytes);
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

uintptr_t lend(const member &collection) {
    collection.shared->is_lent = true;
    return reinterpret_cast<uintptr_t>(collection.place->extent.data);
}

uintptr_t copying_stream_of(const member &mirror) {
    const owner &shared = *mirror.shared;
    return shared.source ? reinterpret_cast<uintptr_t>(shared.home->stream.handle) : 0;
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
        .def_static("gpu", [](int ordinal) { return open_device(ordinal, false); })
        .def_static("simulated", [] { return open_device(0, true); })
        .def("download", download_foreign)
        .def_prop_ro("ordinal", ordinal_of)
        .def_prop_ro("is_amd", is_amd)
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
        .def_prop_ro("name",
                     [](const member &self) { return nb::bytes(self.place->entry->field->name); })
        .def_prop_ro("label",
                     [](const member &self) { return nb::bytes(self.place->entry->field->label); })
        .def_prop_ro(
            "is_columns",
            [](const member &self) { return self.place->entry->field->kind == LODGE_KIND_COLUMNS; })
        .def_prop_ro("identity",
                     [](const member &self) { return reinterpret_cast<uintptr_t>(self.place); })
        .def_prop_ro("root", [](const member &self) { return root_of(self.shared); })
        .def_prop_ro("parent", parent_of)
        .def_prop_ro("copying_stream", copying_stream_of)
        .def("target", target_of)
        .def("attributes", attributes_of)
        .def("set_attribute", set_attribute)
        .def("header", header_of, nb::arg().none())
        .def("image", image_of)
        .def("lend", lend)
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
    module.def("open_copy", binding::open_copy);
    module.def("device_count", lodge_gpu_device_count);
    module.attr("VERSION") = lodge_version();
    module.attr("MAX_NAME") = static_cast<int>(LODGE_MAX_NAME);
    module.attr("MAX_RANK") = static_cast<int>(LODGE_MAX_RANK);
    module.attr("MAX_DEPTH") = static_cast<int>(LODGE_MAX_DEPTH);
}
