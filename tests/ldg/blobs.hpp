// Items of any size whose every byte is known, for the host and the GPU.
#ifndef LODGE_TESTS_LDG_BLOBS_HPP
#define LODGE_TESTS_LDG_BLOBS_HPP

#include <lodge/ldg/ldg.h>

#include <vector>

template <size_t Size> struct blob { unsigned char bytes[Size]; };

// A prime period, so that no shift by whole words or items goes unseen.
LODGE_HOST_DEVICE inline unsigned char pattern_at(size_t byte) {
    return static_cast<unsigned char>(byte % 251);
}

// Exactly `bytes` on the heap, so that a sanitizer sees a read past the end.
inline std::vector<unsigned char> make_pattern(size_t bytes) {
    std::vector<unsigned char> pattern(bytes);
    for (size_t byte = 0; byte < bytes; ++byte)
        pattern[byte] = pattern_at(byte);
    return pattern;
}

// Not inlined, or so many sizes would be slow to compile.
__attribute__((noinline)) LODGE_HOST_DEVICE inline bool is_item(const unsigned char *bytes,
                                                                size_t size, size_t index) {
    for (size_t byte = 0; byte < size; ++byte)
        if (bytes[byte] != pattern_at(index * size + byte))
            return false;
    return true;
}

template <size_t Size>
LODGE_HOST_DEVICE lodge::ldg_span<const blob<Size>> blobs_over(const void *pattern, size_t count) {
    return {static_cast<const blob<Size> *>(pattern), count};
}

#endif
