/** @file
 * The untyped owner behind every `_value`, `_sealed` and `_mirror` type. Plugins whose tables are
 * known only at run time call these functions. Where one does what a typed macro does, it also
 * blocks and fails as that does, and refuses an owner of the wrong kind.
 *
 * An owner is named by its root member, and each group, collection and scalar in it by a member
 * too. Members belong to the owner and keep their addresses until it is freed. */
#ifndef LODGE_COLLECTION_STORE_H
#define LODGE_COLLECTION_STORE_H

#include "schema.h"

#include <lodge/ldg/extent.h>

LODGE_BEGIN_C

/** @struct lodge_store
 * An owner. It is opaque: `lodge_store_describe` gives what is known of it. */
struct lodge_store;

/** A group, collection or scalar of an owner. Read, but do not write, the fields. `root + n` is the
 * member for entry number n. */
typedef struct lodge_member {
    lodge_extent extent;       /**< A collection's items, or a scalar's host copy. */
    size_t capacity;           /**< Items that fit without moving; 0 unless it is a host value. */
    size_t stride;             /**< Values from one plane to the next. */
    const lodge_entry *entry;  /**< What the schema says of it. */
    struct lodge_store *store; /**< Its owner. */
} lodge_member;

/** The place in a view of a matrix column. Any other column is an ordinary collection. */
typedef struct lodge_column_extent {
    lodge_extent extent; /**< The first plane. */
    size_t stride;       /**< Values from one plane to the next. */
    size_t planes;       /**< The number of planes. */
} lodge_column_extent;

/** Where a host owner's memory comes from. Zero is the default for each field. */
typedef struct lodge_options {
    /** The host memory of the block: null for the default, or `lodge_pinned_backend(gpu)`. */
    lodge_backend *backend;
    /** Optional: the caller's host arena, for collections to grow in. It must stay until the group
     * is sealed or freed. */
    lodge_arena *arena;
} lodge_options;

/** What an owner is, borrowed from it until it is next resized, sealed, reopened or freed. */
typedef struct lodge_store_facts {
    lodge_member *root;   /**< The member for the whole owner. */
    lodge_schema *schema; /**< Its schema. */
    unsigned tags; /**< `LODGE_VALUE` or `LODGE_SEALED`, with `LODGE_HOST` or `LODGE_DEVICE`. */
    /** Where the calling thread queues work for it. After a reset of the owner's device it has no
     * backend, so that nothing can be launched on memory that is gone. */
    lodge_stream stream;
    void *block;        /**< As kernels see it; a host value's collections may lie outside it. */
    size_t block_bytes; /**< The block's size. */
} lodge_store_facts;

/** Someone else's memory, to stand as a block. */
typedef struct lodge_foreign_block {
    void *address; /**< A multiple of `LODGE_BLOCK_ALIGNMENT`. */
    size_t bytes;  /**< Its size. */
    /** Nobody else sees it, so it may be guarded on the host, and edited. It may be mapped
     * read-only: an edit first makes its pages writable. */
    bool is_private;
    void (*release)(void *context); /**< Optional; called once the owner is done with it. */
    void *context;                  /**< The argument of `release`. */
} lodge_foreign_block;

/** Where an entry lies in a foreign block; a group's is ignored. The footprints of collections (see
 * `lodge_entry_footprint`) must not overlap. A scalar is copied out, and may lie anywhere. */
typedef struct lodge_placement {
    size_t offset; /**< Bytes; for a collection, a multiple of `LODGE_BLOCK_ALIGNMENT`. */
    size_t size;   /**< Items. */
} lodge_placement;

/** @name Owners
 * Each new `*root` is the caller's to free, and is untouched on failure.
 * @{ */

/** Does `lodge_create` for a schema. */
LODGE_API lodge_status lodge_store_create(lodge_member **root, lodge_schema *schema,
                                          const lodge_options *options);

/** Does `lodge_create_state` for a schema. `sizes` has one count for each entry, and a group's is
 * its `every`. */
LODGE_API lodge_status lodge_store_create_state(lodge_member **root, lodge_schema *schema,
                                                const size_t *sizes, lodge_stream stream);

/** Does `lodge_seal` in place: `root` stays the owner's root. */
LODGE_API lodge_status lodge_store_seal(lodge_member *root);

/** Does `lodge_reopen` in place. */
LODGE_API lodge_status lodge_store_reopen(lodge_member *root);

/** Does `lodge_free`; null is ignored. */
LODGE_API lodge_status lodge_store_free(lodge_member *root);

/** Gives the facts of the owner of `member`, which must not be null. Does not block. */
LODGE_API lodge_store_facts lodge_store_describe(const lodge_member *member);

/** Checks an owner before a plugin touches it. It fails, naming `action`, if `member` is null, if
 * its owner has a tag that is not among `tags`, or if its device has been reset. Does not block. */
LODGE_API lodge_status lodge_member_check(const lodge_member *member, unsigned tags,
                                          const char *action);

/* The same for a call that has no status to return: it stops the program instead. */
LODGE_API void lodge_member_require_(const lodge_member *member, unsigned tags, const char *action,
                                     lodge_site site);

/* Whether `address`, which may be any bits and is never read through, is the root of a sealed group
 * that has not been freed or reopened. Its time grows with their number. */
LODGE_API bool lodge_store_is_sealed_root_(const void *address);

/** Gives the collection that an id or range is checked against, or null if the owner has none.
 * `field` must be part of the schema of the owner of `member`. Does not block. */
LODGE_API const lodge_member *lodge_member_target(const lodge_member *member,
                                                  const lodge_field *field);

/** Makes a sealed group over `block`, with one placement per entry and no copy. It fails if the
 * block is misaligned, if a placement is unsound or, with `checks_contents`, where `lodge_seal`
 * would. On failure the block is still the caller's. */
LODGE_API lodge_status lodge_store_adopt(lodge_member **root, lodge_schema *schema,
                                         const lodge_placement *placements,
                                         lodge_foreign_block block, bool checks_contents);

/** Makes a mirror over device memory that already holds `sealed`'s block. It cannot be synced, and
 * freeing it waits for its stream. It fails if the block is misaligned or too small, or as
 * `lodge_mirror` does for the stream. The block is then still the caller's. */
LODGE_API lodge_status lodge_store_adopt_mirror(lodge_member **root, const lodge_member *sealed,
                                                lodge_foreign_block block, lodge_stream stream);

/** Fills a typed owner, which is one pointer for each entry of the schema of `root`. */
LODGE_API void lodge_store_bind(void *owner, lodge_member *root);

/** Fills a typed view of `member`, and gives `view`. A checked build stops, naming `site`, where
 * `lodge_view` would. */
LODGE_API void *lodge_member_view(void *view, const lodge_member *member, lodge_site site);

/** @} */

/** @name Building
 * @{ */

/** Does `lodge_reserve_each`. `sizes` has one count for `member` and one for each descendant. If
 * `every_only` it has just the first, and then 0 means 0. */
LODGE_EAGER_API_ lodge_status lodge_member_reserve(lodge_member *member, const size_t *sizes,
                                                   bool every_only);

/** Does `lodge_resize_each`, with `sizes` as for `lodge_member_reserve`. */
LODGE_EAGER_API_ lodge_status lodge_member_resize(lodge_member *member, const size_t *sizes,
                                                  bool every_only);

/** Does `lodge_append`. A failure gives empty bounds and sets the sticky status. */
LODGE_EAGER_API_ lodge_bounds lodge_member_append(lodge_member *member, const void *items,
                                                  size_t count);

/** Does `lodge_append_unique`. */
LODGE_API lodge_bounds lodge_member_append_unique(lodge_member *member, const void *items,
                                                  size_t count);

/** Does `lodge_extend` for a collection, or for all the columns of a structure of arrays. */
LODGE_EAGER_API_ lodge_bounds lodge_member_extend(lodge_member *member, size_t count);

/** Makes room for one more item, and says whether it could. If not, it sets the sticky status. */
LODGE_EAGER_API_ bool lodge_member_grow(lodge_member *member);

/** Does `lodge_take_status` for the owner of `member`. */
LODGE_API lodge_status lodge_store_take_status(lodge_member *member);

LODGE_API lodge_status lodge_bytes_for_sizes_(size_t *bytes, lodge_describer declaration,
                                              const size_t *sizes);
LODGE_API lodge_status lodge_items_within_budget_(size_t *items, lodge_describer declaration,
                                                  const size_t *sizes, size_t budget);

/** @} */

/** @name Modules and further checks
 * @{ */

/** Does `lodge_assign`. It fails with `LODGE_ERROR_MISMATCH` if the two are laid out
 * differently. */
LODGE_API lodge_status lodge_member_assign(lodge_member *target, const lodge_member *source);

/** Does `lodge_check_all_ids`. */
LODGE_API lodge_status lodge_store_check_all_ids(const lodge_member *root);

/** Does `lodge_start_with_null_ids`. */
LODGE_API lodge_status lodge_store_start_with_null_ids(lodge_member *root);

/** @} */

/** @name Moving between spaces
 * @{ */

/** Does `lodge_mirror` for a sealed group, or `lodge_upload` for a host value. Only a mirror may
 * skip the wait. */
LODGE_API lodge_status lodge_store_upload(lodge_member **root, lodge_member *source,
                                          lodge_stream stream, bool wait);

/** Does `lodge_download`. */
LODGE_API lodge_status lodge_store_download(lodge_member **root, lodge_member *source,
                                            const lodge_options *options);

/** Does `lodge_upload_items`. For a matrix column, `items` holds the range plane after plane. */
LODGE_API lodge_status lodge_member_upload(lodge_member *member, lodge_bounds bounds,
                                           const void *items);

/** Does `lodge_download_items`, with `items` as for `lodge_member_upload`. */
LODGE_API lodge_status lodge_member_download(void *items, lodge_member *member,
                                             lodge_bounds bounds);

/** Does `lodge_add_reader` for the owner of `member`. */
LODGE_API lodge_status lodge_store_add_reader(lodge_member *member, lodge_stream reader);

/** Does `lodge_remove_reader` for the owner of `member`. */
LODGE_API lodge_status lodge_store_remove_reader(lodge_member *member, lodge_stream reader);

/** Does `lodge_handle`. `handle` has room for one pointer. */
LODGE_API lodge_status lodge_store_handle(void *handle, lodge_member *root);

/** @} */

/** @name Edits
 * @{ */

/** Does `lodge_edit`. For a matrix column the span is of the first plane, and the same items of the
 * others may be written too. */
LODGE_API lodge_status lodge_member_edit(lodge_extent *span, lodge_member *member,
                                         lodge_bounds bounds);

/** Ends a sealed group's open edits, checks what they wrote and zeroes its padding. Whatever copies
 * the block out calls this first. It may wait for a mirror that was made since the edits, and fails
 * where `lodge_seal` would. */
LODGE_API lodge_status lodge_store_end_edits(lodge_member *sealed);

/** Does `lodge_sync`, or without `wait` `lodge_sync_async`. */
LODGE_EAGER_API_ lodge_status lodge_store_sync(lodge_member *mirror, lodge_member *sealed,
                                               bool wait);

/** Does `lodge_is_stale`. It gives false for null, and for another kind of owner. */
LODGE_API bool lodge_store_is_stale(const lodge_member *mirror);

/** @} */

/* Fills a view with the caller's memory; `id_size` bounds the count. */
LODGE_API lodge_status lodge_extent_adopt_(lodge_extent *view, const void *items, size_t count,
                                           size_t item_size, size_t id_size);

/* The extent of an object with `tags`. A checked build stops if the object is a copy of a host
 * value that has been sealed since, because its items could be written through that. */
LODGE_INLINE_ const lodge_extent *lodge_extent_if_current_(const lodge_extent *extent, size_t tags,
                                                           lodge_site site) {
#if LODGE_CHECKED && !LODGE_GPU_PASS && !LODGE_OPENMP_TARGET
    if (tags == (LODGE_HOST | LODGE_VALUE))
        lodge_member_require_((const lodge_member *)extent, LODGE_HOST | LODGE_VALUE,
                              "use an old copy of its value", site);
#endif
    (void)tags, (void)site;
    return extent;
}

#if LODGE_CHECKED
#define LODGE_EXTENT_OF_(object) \
    lodge_extent_if_current_((object).extent_, lodge_tags(object), LODGE_HERE)
#else
#define LODGE_EXTENT_OF_(object) (object).extent_
#endif

LODGE_END_C

#endif
