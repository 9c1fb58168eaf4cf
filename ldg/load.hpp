/// @file
/// Read-only loads of any element, and the access policies that spans and iterators read through.
#ifndef LODGE_LDG_LOAD_HPP
#define LODGE_LDG_LOAD_HPP

extern "C++" {
#include "extent.h"

#if LODGE_GPU_COMPILER
/// Never defined, and not for calling: its name is the error when a kernel reads host memory.
extern "C" LODGE_DEVICE_ONLY void lodge_host_memory_cannot_be_read_in_a_kernel();
#endif

namespace lodge {

/// The bytes in each load of an `Element`: `LODGE_LOAD_WIDTH` of its size.
template <class Element> inline constexpr size_t load_width = LODGE_LOAD_WIDTH(sizeof(Element));

/// What a load returns. A class is const so that `view[id] = x` cannot compile and do nothing.
template <class Element>
using loaded =
    std::conditional_t<std::is_scalar_v<Element>, std::remove_const_t<Element>, const Element>;

namespace detail {

// Room for an Element that need not have a default constructor.
template <class Element> union uninitialized {
    LODGE_HOST_DEVICE uninitialized() {}
    Element value;
};

#if LODGE_GPU_COMPILER
template <size_t Width> struct word_of;
template <> struct word_of<1> { using type = unsigned char; };
template <> struct word_of<2> { using type = unsigned short; };
template <> struct word_of<4> { using type = unsigned int; };
template <> struct word_of<8> { using type = unsigned long long; };
template <> struct word_of<16> { using type = uint4; };

template <class Loader, class Word, size_t Count>
static LODGE_DEVICE_ONLY inline void fetch(Word (&words)[Count], const Word *address) {
    LODGE_UNROLL
    for (size_t index = 0; index < Count; ++index)
        words[index] = Loader::load(address + index);
}

// A 3-vector always has one aligned pair in it, first or last. Three single read-only loads would
// be a little slower than plain ones; these two are faster. AMD's cards load all three at once.
#if !LODGE_FOR_AMD_
template <class Loader>
static LODGE_DEVICE_ONLY inline void fetch(unsigned (&words)[3], const unsigned *address) {
    const bool pair_is_last = reinterpret_cast<uintptr_t>(address) % sizeof(uint2) != 0;
    const uint2 pair = Loader::load(reinterpret_cast<const uint2 *>(address + pair_is_last));
    const unsigned single = Loader::load(address + (pair_is_last ? 0 : 2));
    words[0] = pair_is_last ? single : pair.x;
    words[1] = pair_is_last ? pair.x : pair.y;
    words[2] = pair_is_last ? pair.y : single;
}
#endif
#endif

struct read_only_word {
#if LODGE_GPU_COMPILER
    template <class Word> LODGE_DEVICE_ONLY static Word load(const Word *word) {
        return LODGE_LOAD_READ_ONLY_(word);
    }
#endif
};

// `address` must be a multiple of Width.
template <size_t Width, class Loader = read_only_word, class Element>
static LODGE_HOST_DEVICE inline Element load_words(const Element *address) {
#if LODGE_GPU_PASS
    if constexpr (std::is_floating_point_v<Element> && Width == sizeof(Element)) {
        return Loader::load(address);
    } else {
        // Doubles put together from 32-bit halves would cost extra moves wherever branches meet.
        using word = std::conditional_t<Width == 16 && alignof(Element) == 8, ulonglong2,
                                        typename word_of<Width>::type>;
        word words[sizeof(Element) / Width];
        fetch<Loader>(words, reinterpret_cast<const word *>(address));
        uninitialized<Element> result;
        LODGE_COPY_BYTES_(static_cast<void *>(&result.value), words, sizeof(Element));
        return result.value;
    }
#elif LODGE_OPENMP_TARGET
    uninitialized<Element> result;
    lodge_load_words_(&result.value, address, sizeof(Element), Width);
    return result.value;
#else
    return *address;
#endif
}

// Tries each width from the widest down to `Least`. `low_bits` is a multiple only of powers of two
// that the address is a multiple of; where the compiler can work it out, only one branch is left.
template <size_t Width, size_t Least, class Loader = read_only_word, class Element>
static LODGE_HOST_DEVICE inline Element load_widest(const Element *address, size_t low_bits) {
    if constexpr (Width > Least) {
        if (low_bits % Width != 0)
            return load_widest<Width / 2, Least, Loader>(address, low_bits);
    }
    return load_words<Width, Loader>(address);
}

} // namespace detail

/// Reads `*address`: read-only on a GPU, as wide as the address allows, and plainly on the host.
/// Nothing may write the value while the kernel runs.
template <class Element> static LODGE_HOST_DEVICE inline loaded<Element> ldg(Element *address) {
    static_assert(std::is_const_v<Element>, "an ldg load needs a pointer to const");
    static_assert(is_element<Element>, "this type " LODGE_ELEMENT_RULE_);
#if LODGE_CHECKED && LODGE_GPU_PASS
    if (!LODGE_IS_GLOBAL_(address))
        LODGE_STOP(LODGE_HERE, "ldg: %s", lodge_refusal_text(LODGE_REFUSED_NOT_GLOBAL));
#endif
    return detail::load_widest<load_width<Element>, alignof(Element)>(
        address, reinterpret_cast<uintptr_t>(address));
}

/// A member of a span's item, with what its offset says of its alignment.
template <class Element> struct part {
    Element *address; ///< Where it lies.
    size_t low_bits;  ///< The address is a multiple of each power of two that this is.
};

/// The member that lies `offset` bytes into `*item`. The second argument gives only its type.
template <class Item, class Element>
static LODGE_HOST_DEVICE inline part<Element> part_of(Item *item, Element *, size_t offset) {
    using byte = std::conditional_t<std::is_const_v<Item>, const char, char>;
    return {reinterpret_cast<Element *>(reinterpret_cast<byte *>(item) + offset),
            offset | load_width<Item>};
}

/// The access policy that gives references. Any policy has these four members.
template <unsigned Spaces> struct plain_access {
    /// Where the memory may be read: `LODGE_HOST`, `LODGE_DEVICE` or both.
    static constexpr unsigned spaces = Spaces;
    /// What a read gives.
    template <class Element> using reference = Element &;
    /// Reads a whole item, which is aligned to its load width.
    template <class Element>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static Element &load(Element *item) {
        // Saying what every span guarantees makes plain accesses wide too.
        return *static_cast<Element *>(__builtin_assume_aligned(item, load_width<Element>));
    }
    /// Reads one member of an item.
    template <class Element>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static Element &load_member(part<Element> member) {
        return *member.address;
    }
};

/// The access policy that reads by value, in the widest words that fit. On a GPU each word comes
/// from `Loader::load(const Word *)`, where `Word` is an unsigned integer, `uint2`, `uint4`,
/// `ulonglong2`, `float` or `double`.
template <unsigned Spaces, class Loader> struct word_access {
    /// Where the memory may be read.
    static constexpr unsigned spaces = Spaces;
    /// What a read gives: a copy.
    template <class Element> using reference = loaded<Element>;
    /// Loads a whole item, which is aligned to its load width.
    template <class Element>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static loaded<Element> load(const Element *item) {
        return detail::load_words<load_width<Element>, Loader>(item);
    }
    /// Loads one member of an item, in the widest words that its offset allows.
    template <class Element>
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE static loaded<Element>
    load_member(part<const Element> member) {
        // In a packed struct, a member may lie on any byte.
        return detail::load_widest<load_width<Element>, 1, Loader>(member.address, member.low_bits);
    }
};

/// The access policy of const device views and ldg spans: wide, read-only loads.
template <unsigned Spaces> struct ldg_access : word_access<Spaces, detail::read_only_word> {};

namespace detail {
// The condition is in a base class, because once nvcc has judged an expression in a function's
// signature, it gives that expression's line as the caller's.
template <class Access, unsigned Spaces>
struct only_in_spaces : std::enable_if<Access::spaces == Spaces, int> {};
template <class Access, unsigned Spaces>
using if_spaces = typename only_in_spaces<Access, Spaces>::type;

template <class Span> LODGE_HOST_DEVICE typename Span::access access_in(const Span &);

// Fails the build if a kernel reaches it.
LODGE_INLINE_ void refuse_kernels() {
#if LODGE_GPU_PASS
    lodge_host_memory_cannot_be_read_in_a_kernel();
#endif
}

// With its checks turned off, nvcc drops a kernel's call of a host function, and all that follows
// it, without a word. It still evaluates the arguments, so a reader of host memory takes this one.
struct host_site : lodge_site {
    LODGE_HOST_DEVICE host_site(lodge_site caller) : lodge_site(caller) { refuse_kernels(); }
};

// A template, so that the assertion is judged only where device memory is read.
template <class Access> struct device_is_readable {
    static_assert(LODGE_NATIVE_IS_DEVICE || Access::spaces != LODGE_DEVICE,
                  "device memory cannot be read in host code");
};
} // namespace detail

/// The type in which a `LODGE_READER` takes its caller's place.
template <class Access>
using reader_site = std::conditional_t<Access::spaces == LODGE_HOST, detail::host_site, lodge_site>;

} // namespace lodge

/// Defines a const member function that reads memory, from its signature and then its body, in a
/// class with an `access` policy. It can be called only where that policy may read.
#define LODGE_READER(...) LODGE_READER_AS_(, (void)0, LODGE_DEVICE_ONLY, __VA_ARGS__)
// nvcc judges a call by the callee's own annotation, which cannot depend on a template argument, so
// there is one overload for each answer to "where may this be read?".
#define LODGE_READER_AS_(on_host, host_check, on_device, signature, ...)                \
    template <class lodge_access_ = access,                                             \
              ::lodge::detail::if_spaces<lodge_access_, LODGE_HOST> = 0>                \
    LODGE_ALWAYS_INLINE on_host signature const {                                       \
        host_check;                                                                     \
        __VA_ARGS__                                                                     \
    }                                                                                   \
    template <class lodge_access_ = access,                                             \
              ::lodge::detail::if_spaces<lodge_access_, LODGE_DEVICE> = 0>              \
    LODGE_NEVER_ON_HOST_ on_device signature const {                                    \
        (void)sizeof(::lodge::detail::device_is_readable<lodge_access_>);               \
        __VA_ARGS__                                                                     \
    }                                                                                   \
    template <class lodge_access_ = access,                                             \
              ::lodge::detail::if_spaces<lodge_access_, LODGE_HOST | LODGE_DEVICE> = 0> \
    LODGE_ALWAYS_INLINE LODGE_HOST_DEVICE signature const {                             \
        __VA_ARGS__                                                                     \
    }
}

#endif
