// Read-only loads of any element, and the access policies that spans and iterators read through.
#ifndef LODGE_LDG_LOAD_HPP
#define LODGE_LDG_LOAD_HPP

#include "extent.h"

namespace lodge {

template <class T> inline constexpr size_t load_width = LODGE_LOAD_WIDTH(sizeof(T));

// What a load returns. A class is const so that `view[id] = x` cannot compile and do nothing.
template <class T>
using loaded = std::conditional_t<std::is_scalar_v<T>, std::remove_const_t<T>, const T>;

namespace detail {

#ifdef __CUDACC__
template <size_t Width> struct word_of;
template <> struct word_of<1> { using type = unsigned char; };
template <> struct word_of<2> { using type = unsigned short; };
template <> struct word_of<4> { using type = unsigned int; };
template <> struct word_of<8> { using type = unsigned long long; };
template <> struct word_of<16> { using type = uint4; };

// Room for a T that need not have a default constructor.
template <class T> union uninitialized {
    __device__ uninitialized() {}
    T value;
};

template <class Loader, class Word, size_t Count>
__device__ void fetch(Word (&words)[Count], const Word *address) {
#pragma unroll
    for (size_t index = 0; index < Count; ++index)
        words[index] = Loader::load(address + index);
}

// A 3-vector always has one aligned pair in it, first or last. Three single read-only loads would
// be a little slower than plain ones; these two are faster.
template <class Loader> __device__ void fetch(unsigned (&words)[3], const unsigned *address) {
    const bool pair_is_last = reinterpret_cast<uintptr_t>(address) % sizeof(uint2) != 0;
    const uint2 pair = Loader::load(reinterpret_cast<const uint2 *>(address + pair_is_last));
    const unsigned single = Loader::load(address + (pair_is_last ? 0 : 2));
    words[0] = pair_is_last ? single : pair.x;
    words[1] = pair_is_last ? pair.x : pair.y;
    words[2] = pair_is_last ? pair.y : single;
}
#endif

struct read_only_word {
#ifdef __CUDACC__
    template <class Word> __device__ static Word load(const Word *word) { return __ldg(word); }
#endif
};

// `address` must be a multiple of Width.
template <size_t Width, class Loader = read_only_word, class T>
LODGE_HOST_DEVICE inline T load_words(const T *address) {
#ifdef __CUDA_ARCH__
    if constexpr (std::is_floating_point_v<T>) {
        return Loader::load(address);
    } else {
        // Doubles put together from 32-bit halves would cost extra moves wherever branches meet.
        using word = std::conditional_t<Width == 16 && alignof(T) == 8, ulonglong2,
                                        typename word_of<Width>::type>;
        word words[sizeof(T) / Width];
        fetch<Loader>(words, reinterpret_cast<const word *>(address));
        uninitialized<T> result;
        memcpy(static_cast<void *>(&result.value), words, sizeof(T));
        return result.value;
    }
#else
    return *address;
#endif
}

// Tries each width from the widest down. `low_bits` is a multiple only of powers of two that the
// address is a multiple of; where the compiler can work it out, only one branch is left.
template <size_t Width, class Loader = read_only_word, class T>
LODGE_HOST_DEVICE inline T load_widest(const T *address, size_t low_bits) {
    if constexpr (Width > alignof(T)) {
        if (low_bits % Width != 0)
            return load_widest<Width / 2, Loader>(address, low_bits);
    }
    return load_words<Width, Loader>(address);
}

} // namespace detail

// Reads `*address`: through `ld.global.nc` on a device, as wide as the address allows, and plainly
// on the host. Nothing may write the value while the kernel runs.
template <class T> LODGE_HOST_DEVICE inline loaded<T> ldg(T *address) {
    static_assert(std::is_const_v<T>, "an ldg load needs a pointer to const");
    static_assert(is_element<T>, "this type " LODGE_ELEMENT_RULE_);
#if LODGE_CHECKED && defined(__CUDA_ARCH__)
    if (!__isGlobal(address))
        LODGE_STOP(LODGE_HERE, "ldg: %s", lodge_refusal_text(LODGE_REFUSED_NOT_GLOBAL));
#endif
    return detail::load_widest<load_width<T>>(address, reinterpret_cast<uintptr_t>(address));
}

// A member of a span's item, with what its offset says of its alignment.
template <class T> struct part {
    T *address;
    size_t low_bits;
};

template <class Item, class T> LODGE_HOST_DEVICE part<T> part_of(Item *item, T *, size_t offset) {
    using byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
    return {reinterpret_cast<T *>(reinterpret_cast<byte *>(item) + offset),
            offset | load_width<Item>};
}

// An access policy says where memory may be read (`spaces`), what a read gives (`reference`), and
// how to read a whole item, aligned to its load width (`load`), or a part of one (`load_member`).
template <unsigned Spaces> struct plain_access {
    static constexpr unsigned spaces = Spaces;
    template <class T> using reference = T &;
    template <class T> LODGE_HOST_DEVICE static T &load(T *item) {
        // Saying what every span guarantees makes plain accesses wide too.
        return *static_cast<T *>(__builtin_assume_aligned(item, load_width<T>));
    }
    template <class T> LODGE_HOST_DEVICE static T &load_member(part<T> member) {
        return *member.address;
    }
};

// Reads by value, in the widest words that fit. On a device each word comes from
// `Loader::load(const Word *)`, where Word is an unsigned integer, uint2, uint4, float or double.
template <unsigned Spaces, class Loader> struct word_access {
    static constexpr unsigned spaces = Spaces;
    template <class T> using reference = loaded<T>;
    template <class T> LODGE_HOST_DEVICE static loaded<T> load(const T *item) {
        return detail::load_words<load_width<T>, Loader>(item);
    }
    template <class T> LODGE_HOST_DEVICE static loaded<T> load_member(part<const T> member) {
        return detail::load_widest<load_width<T>, Loader>(member.address, member.low_bits);
    }
};

template <unsigned Spaces> struct ldg_access : word_access<Spaces, detail::read_only_word> {};

namespace detail {
// The condition is in a base class, because once nvcc has judged an expression in a function's
// signature, it gives that expression's line as the caller's.
template <class Access, unsigned Spaces>
struct only_in_spaces : std::enable_if<Access::spaces == Spaces, int> {};
template <class Access, unsigned Spaces>
using if_spaces = typename only_in_spaces<Access, Spaces>::type;

template <class Span> LODGE_HOST_DEVICE typename Span::access access_in(const Span &);

// A template, so that the assertion is judged only where device memory is read.
template <class Access> struct device_is_readable {
    static_assert(LODGE_NATIVE_IS_DEVICE || Access::spaces != LODGE_DEVICE,
                  "device memory cannot be read in host code");
};
} // namespace detail

} // namespace lodge

// nvcc lets a __host__ __device__ template call a device function on the host, where the call then
// exits the program. This has the host compiler refuse any such call that it has to emit.
#if defined(__CUDACC__) && !defined(__CUDA_ARCH__)
#define LODGE_NEVER_ON_HOST_ \
    __attribute__((error("device memory cannot be read in host code"), noinline))
#else
#define LODGE_NEVER_ON_HOST_
#endif

// Defines a member function that reads memory, in a class with an `access` policy. nvcc judges a
// call by the callee's own annotation, which cannot depend on a template argument, so there is one
// overload for each answer to "where may this be read?".
#define LODGE_READER(...) LODGE_READER_AS_(LODGE_DEVICE_, __VA_ARGS__)
#define LODGE_READER_AS_(on_device, signature, ...)                                              \
    template <class A = access, ::lodge::detail::if_spaces<A, LODGE_HOST> = 0> signature const { \
        __VA_ARGS__                                                                              \
    }                                                                                            \
    template <class A = access, ::lodge::detail::if_spaces<A, LODGE_DEVICE> = 0>                 \
    LODGE_NEVER_ON_HOST_ on_device signature const {                                             \
        (void)sizeof(::lodge::detail::device_is_readable<A>);                                    \
        __VA_ARGS__                                                                              \
    }                                                                                            \
    template <class A = access, ::lodge::detail::if_spaces<A, LODGE_HOST | LODGE_DEVICE> = 0>    \
    LODGE_HOST_DEVICE signature const {                                                          \
        __VA_ARGS__                                                                              \
    }

#endif
