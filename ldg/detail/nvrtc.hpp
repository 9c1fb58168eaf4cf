// What NVRTC lacks: it has no standard headers, and few of GCC's extensions. These stand in for as
// much of both as Lodge's headers use. libcu++ does most of it, and CuPy puts that on the path.
#ifndef LODGE_LDG_DETAIL_NVRTC_HPP
#define LODGE_LDG_DETAIL_NVRTC_HPP

extern "C++" {
#include <cuda/std/array>
#include <cuda/std/cfloat>
#include <cuda/std/cstddef>
#include <cuda/std/cstdint>
#include <cuda/std/iterator>
#include <cuda/std/type_traits>

namespace std {
using namespace ::cuda::std;
} // namespace std

namespace lodge::detail {
// LODGE_REQUIRE_ without a statement expression, which leaves no way to pass its message on.
template <bool Holds> struct requirement {
    static_assert(Holds, "a Lodge macro is misused here: nvcc will say how");
};
} // namespace lodge::detail
}

// It takes only an expression, where GCC's takes a type too.
#define __typeof__(...) ::std::remove_reference_t<decltype(__VA_ARGS__)>
#define __extension__

// libcu++'s is not a constant.
#undef offsetof
#define offsetof(Type, member) ((size_t)__INTADDR__(&((Type *)0)->member))

// Only the latest versions of libcu++ define these.
#ifndef FLT_MAX
#define FLT_MAX 0x1.fffffep127F
#define FLT_EPSILON 0x1p-23F
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_EPSILON 0x1p-52
#endif
#ifndef NAN
#define NAN __int_as_float(0x7fc00000)
#endif

#define __assert_fail(assertion, file, line, function) \
    __assertfail(assertion, file, line, function, sizeof(char))

// Host code names this. That code is parsed, but never compiled.
extern "C" __device__ size_t strlen(const char *text);

#endif
