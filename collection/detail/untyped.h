/* Between the typed macros and the untyped functions of store.h. Compiled programs call the
 * exported functions here, so those must not change. */
#ifndef LODGE_COLLECTION_DETAIL_UNTYPED_H
#define LODGE_COLLECTION_DETAIL_UNTYPED_H

#include "../store.h"
#include "checks.h"

/* ---- Ranges ---- */

#define LODGE_RANGE_OF_(object) __typeof__((object).family_->range)

/* A range of either width as lodge_bounds. Passing its address evaluates it once. */
#define LODGE_BOUNDS_OF_(range) \
    lodge_bounds_of_(LODGE_TEMPORARY_(__typeof__(range), range), sizeof(range))

LODGE_INLINE_ lodge_bounds lodge_bounds_of_(const void *range, size_t range_size) {
    lodge_bounds bounds;
    uint32_t narrow[2];
    if (range_size == sizeof bounds) {
        memcpy(&bounds, range, sizeof bounds);
    } else {
        memcpy(narrow, range, sizeof narrow);
        bounds.first = narrow[0];
        bounds.count = narrow[1];
    }
    return bounds;
}

/* The reverse: `bounds` as a range of `collection`. */
#define LODGE_RANGE_FROM_(collection, bounds)                      \
    LODGE_RESULT_(LODGE_RANGE_OF_(collection), lodge_store_range_, \
                  sizeof((collection).family_->range), bounds)

LODGE_INLINE_ void *lodge_store_range_(void *range, size_t range_size, lodge_bounds bounds) {
    const uint32_t narrow[2] = {(uint32_t)bounds.first, (uint32_t)bounds.count};
    if (range_size == sizeof bounds)
        return memcpy(range, &bounds, sizeof bounds);
    return memcpy(range, narrow, sizeof narrow);
}

/* ---- Views ---- */

/* `source` as the type of its member `kin`, which is `view_` or `reference_`. */
#define LODGE_CONVERT_(kin, source)                                                        \
    LODGE_RESULT_(__typeof__(*(source).kin), lodge_convert_to_##kin, sizeof *(source).kin, \
                  LODGE_TEMPORARY_(__typeof__(source), source), LODGE_IS_OWNER_(source),   \
                  LODGE_HERE)

/* Views of one family are laid out alike, and an owner starts with its member's address. */
static inline void *lodge_convert_(void *view, size_t view_size, const void *source, bool is_owner,
                                   lodge_site site) {
    const lodge_member *member;
    if (!is_owner)
        return memcpy(view, source, view_size);
    memcpy(&member, source, sizeof(void *));
    return lodge_member_view(view, member, site);
}

#define lodge_convert_to_view_ lodge_convert_

/* The source may be a copy of a value that has been sealed since. */
static inline void *lodge_convert_to_reference_(void *view, size_t view_size, const void *source,
                                                bool is_owner, lodge_site site) {
    const lodge_member *member = NULL;
    if (LODGE_CHECKED && is_owner)
        memcpy(&member, source, sizeof(void *));
    if (member)
        lodge_member_require_(member, LODGE_HOST | LODGE_DEVICE | LODGE_VALUE,
                              "take a writable view", site);
    return lodge_convert_(view, view_size, source, is_owner, site);
}

/* ---- Building ---- */

#define LODGE_SIZES_(value, ...)                              \
    ((void)sizeof((value).family_->takes_sizes(__VA_ARGS__)), \
     (const size_t *)LODGE_TEMPORARY_(__typeof__((value).family_->sizes), __VA_ARGS__))
#define LODGE_ADD_(collection, bounds) \
    (LODGE_BUILDS_(collection), LODGE_RANGE_FROM_(collection, bounds))

/* The item's address stays out of the slow path, so that it can live in registers. */
static inline void *lodge_push_(void *id, size_t id_size, lodge_member *member, const void *item,
                                size_t item_size) {
    const bool is_freed = LODGE_CHECKED && !member;
    uint64_t index = is_freed ? 0 : member->extent.size;
    if (is_freed || (__builtin_expect(LODGE_CHECKED || index >= member->capacity, 0) &&
                     !lodge_member_grow(member))) {
        index = UINT64_MAX;
    } else {
        memcpy((char *)member->extent.data + index * item_size, item, item_size);
        member->extent.size = index + 1;
    }
    /* The low bytes come first on every host that CUDA supports. */
    return memcpy(id, &index, id_size);
}

/* ---- Owners ---- */

#define LODGE_OWNER_AT_(owner) (owner), sizeof *(owner)
#define LODGE_MIRROR_(mirror, sealed, stream, wait)                                           \
    LODGE_GIVES_STATUS(LODGE_MIRRORS_(*(mirror), sealed),                                     \
                       lodge_owner_upload_as_(LODGE_OWNER_AT_(mirror), lodge_untyped(sealed), \
                                              LODGE_HOST | LODGE_SEALED, stream, wait))
#define LODGE_SYNC_(mirror, sealed, wait)              \
    LODGE_GIVES_STATUS(LODGE_MIRRORS_(mirror, sealed), \
                       lodge_store_sync(lodge_untyped(mirror), lodge_untyped(sealed), wait))

LODGE_BEGIN_C

LODGE_EAGER_API_ lodge_status lodge_owner_create_(void *owner, size_t owner_size,
                                                  lodge_describer declaration,
                                                  const lodge_options *options);
LODGE_EAGER_API_ lodge_status lodge_owner_create_state_(void *owner, size_t owner_size,
                                                        lodge_describer declaration,
                                                        const size_t *sizes, lodge_stream stream);
LODGE_EAGER_API_ lodge_status lodge_owner_turn_(void *target, void *source, size_t owner_size,
                                                lodge_status (*turn)(lodge_member *root));
LODGE_API lodge_status lodge_owner_free_(void *owner, size_t owner_size);
LODGE_API lodge_status lodge_owner_upload_(void *owner, size_t owner_size, lodge_member *source,
                                           lodge_stream stream, bool wait);
/* Release 1's programs call the one above. This one also refuses a copy of an owner that has been
 * sealed or reopened since, and so no longer has `source_tags`. */
LODGE_EAGER_API_ lodge_status lodge_owner_upload_as_(void *owner, size_t owner_size,
                                                     lodge_member *source, unsigned source_tags,
                                                     lodge_stream stream, bool wait);
LODGE_EAGER_API_ lodge_status lodge_owner_download_(void *owner, size_t owner_size,
                                                    lodge_member *source,
                                                    const lodge_options *options);

LODGE_END_C

#endif
