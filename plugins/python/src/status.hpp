// From a lodge_status to a Python exception.
#ifndef LODGE_PYTHON_STATUS_HPP
#define LODGE_PYTHON_STATUS_HPP

#include <nanobind/nanobind.h>

#include <lodge/arena/status.h>

namespace binding {

namespace nb = nanobind;

// Raises lodge.Error with the library's message, which may have been cut inside a character.
inline void check(const lodge_status &status) {
    if (status.code == LODGE_OK)
        return;
    const nb::object error_for = nb::module_::import_("lodge._errors").attr("error_for");
    const nb::object message = nb::bytes(status.message).attr("decode")("utf-8", "replace");
    const nb::object error = error_for(message, static_cast<int>(status.code));
    PyErr_SetObject(error.type().ptr(), error.ptr());
    throw nb::python_error();
}

// The same for a call that may block, during which other Python threads run.
template <class Call> void check_blocking(Call &&call) {
    check([&] {
        const nb::gil_scoped_release unlocked;
        return call();
    }());
}

} // namespace binding

#endif
