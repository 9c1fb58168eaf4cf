/* What the library needs to work out a part's details (see lodge_details).
 *
 * LODGE_SPELLING_OF_  the name by which it knows a character, a short float or a complex number,
 *                     whatever typedef or template stands for it; any other type as it is written
 * LODGE_TAILS_OF_     for an array declarator, the values under its second to seventh subscripts */
#ifndef LODGE_COLLECTION_DETAIL_SPELLING_H
#define LODGE_COLLECTION_DETAIL_SPELLING_H

#include "../numbers.h"
#include "../schema.h"

/* clang-format off */
#define LODGE_TAILS_OF_(dimensions) \
    LODGE_TAILS_IN_((*(char (*) dimensions[1][1][1][1][1][1][1])0)[0][0])
#define LODGE_TAILS_IN_(tail) \
    sizeof(tail), sizeof(tail[0]), sizeof(tail[0][0]), sizeof(tail[0][0][0]), \
    sizeof(tail[0][0][0][0]), sizeof(tail[0][0][0][0][0])
/* clang-format on */

/* By whether the field is an array, so that the others cost the compiler nothing. */
#define LODGE_PRIVATE_TAILS_0(dimensions) 0
#define LODGE_PRIVATE_TAILS_1(dimensions) LODGE_TAILS_OF_(dimensions)

#ifdef __cplusplus
extern "C++" {

/* CUDA's, so that Lodge needs none of its headers. */
struct __half;        // NOLINT(*-reserved-identifier)
struct __nv_bfloat16; // NOLINT(*-reserved-identifier)

namespace lodge::detail {
template <class Element, class = void> struct spelling {
    static constexpr const char *given(const char *written) {
        if (std::is_same_v<Element, char>)
            return "char";
        if (std::is_same_v<Element, ::__half> || std::is_same_v<Element, lodge_float16>)
            return "lodge_float16";
        if (std::is_same_v<Element, ::__nv_bfloat16> || std::is_same_v<Element, lodge_bfloat16>)
            return "lodge_bfloat16";
        if (std::is_same_v<Element, lodge_complex64> || std::is_same_v<Element, lodge_complex128>)
            return "complex";
        return written;
    }
};

// std::complex, and the classes that CUDA and Thrust model on it.
template <class Element>
struct spelling<Element,
                std::enable_if_t<std::is_floating_point_v<typename Element::value_type> &&
                                     sizeof(Element) == 2 * sizeof(typename Element::value_type),
                                 decltype(void(std::declval<Element &>().imag()))>> {
    static constexpr const char *given(const char *) { return "complex"; }
};
} // namespace lodge::detail
}
#define LODGE_SPELLING_OF_(Type) ::lodge::detail::spelling<Type>::given(#Type)

#else

/* clang-format off */
#ifdef __FLT16_MAX__
#define LODGE_SPELL_FLOAT16_ _Float16: "lodge_float16",
#else
#define LODGE_SPELL_FLOAT16_
#endif
#define LODGE_SPELLING_OF_(Type) __extension__ _Generic(*(Type *)0, \
    char: "char", LODGE_SPELL_FLOAT16_ \
    lodge_float16: "lodge_float16", lodge_bfloat16: "lodge_bfloat16", \
    float _Complex: "complex", double _Complex: "complex", \
    lodge_complex64: "complex", lodge_complex128: "complex", \
    default: #Type)
/* clang-format on */
#endif

#endif
