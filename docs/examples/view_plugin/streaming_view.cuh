// A view plugin that lives outside Lodge: data that is read once, and so should not push other data
// out of the caches.
#ifndef STREAMING_VIEW_CUH
#define STREAMING_VIEW_CUH

#include <lodge/lodge.h>

struct streaming_word {
    template <class Word> __device__ static Word load(const Word *word) { return __ldcs(word); }
};

// Goes before the declaration of the collection `Name`, outside any namespace.
#define STREAMING_VIEW(Name)                                                                     \
    struct Name##_family;                                                                        \
    template <> struct lodge::view_policy<Name##_family, LODGE_DEVICE | LODGE_CONST_REFERENCE> { \
        using access = word_access<LODGE_DEVICE, streaming_word>;                                \
    }

#endif
