// A collection as a DLPack capsule, which keeps its owner until the tensor is deleted.
#ifndef LODGE_PYTHON_CAPSULE_HPP
#define LODGE_PYTHON_CAPSULE_HPP

#include "owner.hpp"
#include "status.hpp"

#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>

namespace binding {

template <class Tensor>
inline constexpr const char *capsule_name =
    std::is_same_v<Tensor, DLManagedTensor> ? "dltensor" : "dltensor_versioned";

// A consumer that takes the tensor renames the capsule.
template <class Tensor> void delete_if_unused(PyObject *capsule) {
    if (!PyCapsule_IsValid(capsule, capsule_name<Tensor>))
        return;
    auto *tensor = static_cast<Tensor *>(PyCapsule_GetPointer(capsule, capsule_name<Tensor>));
    tensor->deleter(tensor);
}

template <class Tensor>
using exporter = lodge_status (*)(Tensor **, const lodge_member *, const lodge_dlpack_options *);

template <class Tensor>
nb::object make_capsule(exporter<Tensor> export_tensor, const std::shared_ptr<owner> &shared,
                        const lodge_member *collection, const char *field) {
    auto share = std::make_unique<std::shared_ptr<owner>>(shared);
    const lodge_dlpack_options options = {
        field, [](void *context) { delete static_cast<std::shared_ptr<owner> *>(context); },
        share.get()};
    Tensor *tensor = nullptr;
    check(export_tensor(&tensor, collection, &options));
    (void)share.release(); // NOLINT(bugprone-unused-return-value): the tensor has it now
    PyObject *capsule = PyCapsule_New(tensor, capsule_name<Tensor>, delete_if_unused<Tensor>);
    if (!capsule) {
        tensor->deleter(tensor);
        throw nb::python_error();
    }
    return nb::steal(capsule);
}

} // namespace binding

#endif
