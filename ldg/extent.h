/** @file
 * The untyped inside of every span and view: an address, a count and, in a checked build, what is
 * needed to name a mistake. The typed macros and templates all come down to these functions. */
#ifndef LODGE_LDG_EXTENT_H
#define LODGE_LDG_EXTENT_H

#include "element.h"

/** A run of items, with their type forgotten. It borrows them. */
typedef struct lodge_extent {
    void *data;  /**< The first item. It may be null if there are none. */
    size_t size; /**< The number of items. */
#if LODGE_CHECKED
    const unsigned char *witness; /* a lodge_expiry in the data's memory space, or null */
    bool on_device;
    char name[39]; /* held by value, because a kernel cannot follow a host pointer */
#endif
} lodge_extent;

/** What a witness says of the views that point to it. A witness is a byte that outlives them, which
 * a checked build looks at before each read. */
typedef enum lodge_expiry {
    LODGE_STILL_VALID,       /**< The view may be read. */
    LODGE_EXPIRED_BY_ARENA,  /**< Its arena was reset. */
    LODGE_EXPIRED_BY_RESIZE, /**< Its collection grew or was resized. */
    LODGE_EXPIRED_BY_SEAL,   /**< Its group was sealed or reopened. */
    LODGE_EXPIRED_BY_SYNC,   /**< Its edit ended. */
    LODGE_EXPIRED_BY_FREE    /**< Its owner was freed. */
} lodge_expiry;

/** A run of items, whatever the width of their ids. */
typedef struct lodge_bounds {
    size_t first; /**< The index of the first. */
    size_t count; /**< How many there are. */
} lodge_bounds;

/** The caller's place in the source. */
typedef struct lodge_site {
    const char *file; /**< A static string. */
    int line;         /**< Counting from 1. */
} lodge_site;

LODGE_INLINE_ lodge_site lodge_site_at_(const char *file, int line) {
    lodge_site site = {file, line};
    return site;
}

/** The `lodge_site` of the line that it is written on. */
#define LODGE_HERE lodge_site_at_(__FILE__, __LINE__)

/** Prints a broken precondition, as `printf` would with at least one argument, and stops the
 * program or the kernel. */
#define LODGE_STOP(site, format, ...) LODGE_STOP_AT_((site).file, (site).line, format, __VA_ARGS__)

#if LODGE_CHECKED
LODGE_INLINE_ const char *lodge_expiry_text_(unsigned char expiry) {
    switch (expiry) {
    case LODGE_EXPIRED_BY_ARENA:
        return "its arena was reset";
    case LODGE_EXPIRED_BY_RESIZE:
        return "its collection grew or was resized";
    case LODGE_EXPIRED_BY_SEAL:
        return "its group was sealed or reopened";
    case LODGE_EXPIRED_BY_SYNC:
        return "its edit ended";
    default:
        return "its owner was freed";
    }
}

LODGE_INLINE_ void lodge_extent_check_alive_(const lodge_extent *extent, lodge_site site) {
    if (extent->witness && *extent->witness != LODGE_STILL_VALID)
        LODGE_STOP(site, "%s: view used after %s", extent->name,
                   lodge_expiry_text_(*extent->witness));
}

/* The host may slice a device view without reading it, and then cannot reach its witness. */
LODGE_INLINE_ void lodge_extent_check_if_reachable_(const lodge_extent *extent, lodge_site site) {
    if (LODGE_GPU_PASS || !extent->on_device)
        lodge_extent_check_alive_(extent, site);
}

LODGE_INLINE_ void lodge_extent_check_index_(const lodge_extent *extent, size_t index,
                                             lodge_site site) {
    lodge_extent_check_alive_(extent, site);
    if (index >= extent->size)
        LODGE_STOP(site, "%s: %s %llu is out of bounds (size %llu)", extent->name,
                   index == UINT32_MAX || index == SIZE_MAX ? "null id" : "index",
                   (unsigned long long)index, (unsigned long long)extent->size);
}

LODGE_INLINE_ void lodge_extent_check_bounds_(const lodge_extent *extent, size_t first,
                                              size_t count, lodge_site site) {
    lodge_extent_check_if_reachable_(extent, site);
    if (first > extent->size || count > extent->size - first)
        LODGE_STOP(site, "%s: range %llu..%llu is out of bounds (size %llu)", extent->name,
                   (unsigned long long)first, (unsigned long long)(first + count),
                   (unsigned long long)extent->size);
}
#else
#define lodge_extent_check_alive_(extent, site) ((void)(extent), (void)(site))
#define lodge_extent_check_if_reachable_(extent, site) ((void)(extent), (void)(site))
#define lodge_extent_check_index_(extent, index, site) ((void)(extent), (void)(index), (void)(site))
#define lodge_extent_check_bounds_(extent, first, count, site) \
    ((void)(extent), (void)(first), (void)(count), (void)(site))
#endif

/* Checks an extent on its way into the library, which could not name the caller. It may be null. */
LODGE_INLINE_ const lodge_extent *lodge_extent_checked_(const lodge_extent *extent,
                                                        lodge_site site) {
    if (extent)
        lodge_extent_check_if_reachable_(extent, site);
    return extent;
}

/* C leaves even `NULL + 0` undefined, and an empty span may be null. Compilers drop the test. */
LODGE_INLINE_ void *lodge_offset_(void *data, size_t bytes) {
#ifndef __cplusplus
    if (bytes == 0)
        return data;
#endif
    return (char *)data + bytes;
}

LODGE_INLINE_ void *lodge_extent_item_(const lodge_extent *extent, size_t index, size_t item_size,
                                       lodge_site site) {
    lodge_extent_check_index_(extent, index, site);
    return (char *)extent->data + index * item_size;
}

LODGE_INLINE_ void *lodge_extent_last_(const lodge_extent *extent, size_t item_size,
                                       lodge_site site) {
    lodge_extent_check_index_(extent, 0, site); /* `size - 1` would be reported as a null id */
    return (char *)extent->data + (extent->size - 1) * item_size;
}

LODGE_INLINE_ void *lodge_extent_begin_(const lodge_extent *extent, lodge_site site) {
    lodge_extent_check_if_reachable_(extent, site);
    return extent->data;
}

LODGE_INLINE_ void *lodge_extent_end_(const lodge_extent *extent, size_t item_size) {
    return lodge_offset_(extent->data, extent->size * item_size);
}

LODGE_INLINE_ lodge_extent lodge_extent_slice_(const lodge_extent *extent, lodge_bounds bounds,
                                               size_t item_size, lodge_site site) {
    lodge_extent_check_bounds_(extent, bounds.first, bounds.count, site);
    lodge_extent slice = *extent;
    slice.data = lodge_offset_(extent->data, bounds.first * item_size);
    slice.size = bounds.count;
    return slice;
}

/** Why a pointer cannot become a span. */
typedef enum lodge_refusal {
    LODGE_ACCEPTED,           /**< It can. */
    LODGE_REFUSED_NULL,       /**< It is null, with a count above 0. */
    LODGE_REFUSED_MISALIGNED, /**< It is no multiple of the item's `LODGE_LOAD_WIDTH`. */
    LODGE_REFUSED_NOT_GLOBAL  /**< It is to a GPU's shared, constant or local memory. */
} lodge_refusal;

/** A static string that explains `refusal`. */
LODGE_INLINE_ const char *lodge_refusal_text(lodge_refusal refusal) {
    switch (refusal) {
    case LODGE_ACCEPTED:
        return "accepted";
    case LODGE_REFUSED_NULL:
        return "the pointer is null";
    case LODGE_REFUSED_MISALIGNED:
        return "the pointer is not aligned to the element's load width";
    default:
        return "the pointer is not to global memory";
    }
}

/* The one door for a user's pointer. `extent` borrows `data`, or is left alone if refused. */
LODGE_INLINE_ lodge_refusal lodge_extent_over_(lodge_extent *extent, const void *data, size_t size,
                                               size_t item_size) {
    if (size != 0 && !data)
        return LODGE_REFUSED_NULL;
    if ((uintptr_t)data % LODGE_LOAD_WIDTH(item_size) != 0)
        return LODGE_REFUSED_MISALIGNED;
    if (size != 0 && !LODGE_IS_GLOBAL_(data))
        return LODGE_REFUSED_NOT_GLOBAL;
    extent->data = (void *)data;
    extent->size = size;
#if LODGE_CHECKED
    extent->witness = NULL;
    extent->on_device = false;
    LODGE_COPY_BYTES_(extent->name, "borrowed span", sizeof "borrowed span");
#endif
    return LODGE_ACCEPTED;
}

#endif
