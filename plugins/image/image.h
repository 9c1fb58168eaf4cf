/** @file
 * Images: a sealed group as a file that describes itself, and opens with no copy.
 *
 *     LODGE_TRY(lodge_save("tables.lodge", tables, NULL));
 *     LODGE_TRY(lodge_open(Tables, &opened, "tables.lodge", NULL));
 *
 * Every call blocks and returns a lodge_status. `options` points to a lodge_image_options, or is
 * null. A file that the system refuses gives `LODGE_ERROR_SYSTEM`, a damaged one
 * `LODGE_ERROR_FORMAT` or `LODGE_ERROR_CONTENTS`, and one of another declaration
 * `LODGE_ERROR_MISMATCH`. docs/image-format.md specifies the bytes. */
#ifndef LODGE_IMAGE_IMAGE_H
#define LODGE_IMAGE_IMAGE_H

#include <lodge/collection/owner.h>

/** Saves a sealed group, or a group or collection in one, and ends its open edits. Whatever stops
 * it, `path` holds the whole of the old file or of the new; on success the new is on the disk. It
 * replaces only a regular file, and keeps its owner, group and ACL where it may. */
#define lodge_save(path, sealed, options)                                                        \
    LODGE_GIVES_STATUS(LODGE_REQUIRE_(lodge_tags(sealed) == (size_t)(LODGE_HOST | LODGE_SEALED), \
                                      "lodge_save takes a _sealed group"),                       \
                       lodge_image_save(path, lodge_untyped(sealed), options))

/** Maps a file as a `Name_sealed`, which the caller frees, after matching it to the declaration and
 * verifying it. Edits never reach the file. Until it is freed the file may be deleted or saved
 * over, but not written in place. */
#define lodge_open(Name, sealed, path, options) \
    LODGE_GIVES_STATUS(                         \
        LODGE_OPENS_(Name, sealed),             \
        lodge_owner_open_(LODGE_OWNER_AT_(sealed), lodge_declaration(Name), path, options))

/** `lodge_open` over the caller's `size` bytes, which start on a 128-byte boundary and must stay
 * unchanged until the group is freed or reopened. It cannot be edited. */
#define lodge_open_memory(Name, sealed, bytes, size, options)                                     \
    LODGE_GIVES_STATUS(LODGE_OPENS_(Name, sealed),                                                \
                       lodge_owner_open_memory_(LODGE_OWNER_AT_(sealed), lodge_declaration(Name), \
                                                bytes, size, options))

#define LODGE_OPENS_(Name, sealed)                                   \
    LODGE_REQUIRE_(LODGE_SAME_TYPE_(*(sealed), *(Name##_sealed *)0), \
                   "opening an image fills a " #Name "_sealed")

LODGE_BEGIN_C

enum {
    /** The newest format. A group that version 1 can describe in full is still written in that. */
    LODGE_IMAGE_VERSION = 2
};

/** How to save or open. Zeroed options are the defaults. */
typedef struct lodge_image_options {
    /** Opening skips the payload's checksums and stored ids, and so reads none of it. The
     * directory, the bounds and the match to the declaration are still checked. */
    bool trusts_payload;
    /** The threads that checksum and write, at most 64; 0 chooses by size and CPU affinity. */
    unsigned thread_count;
    /** Optional: called on the caller's thread with the bytes saved or verified. */
    lodge_progress progress;
} lodge_image_options;

/* ---- For tables known only at run time; see collection/store.h. ---- */

/** `lodge_save` for an untyped member of a sealed group. */
LODGE_API lodge_status lodge_image_save(const char *path, lodge_member *sealed,
                                        const lodge_image_options *options);

/** Gives the size in bytes of the image of `sealed`. Does not block. */
LODGE_API lodge_status lodge_image_measure(size_t *size, const lodge_member *sealed);

/** Writes the image of `sealed`, the same bytes as a file's, to the caller's memory. It fails if
 * `capacity` is less than `lodge_image_measure` gives. */
LODGE_API lodge_status lodge_image_write(void *bytes, size_t capacity, lodge_member *sealed,
                                         const lodge_image_options *options);

/** Opens a file as `schema` or, if that is null, as it describes itself; views are then laid out as
 * those of the matching C declaration. `*root` is the caller's to free, and untouched on failure.
 */
LODGE_API lodge_status lodge_image_open(lodge_member **root, lodge_schema *schema, const char *path,
                                        const lodge_image_options *options);

/** `lodge_image_open` over memory that holds exactly one image. On failure that is still the
 * caller's. */
LODGE_API lodge_status lodge_image_adopt(lodge_member **root, lodge_schema *schema,
                                         lodge_foreign_block image,
                                         const lodge_image_options *options);

LODGE_API lodge_status lodge_owner_open_(void *owner, size_t owner_size,
                                         lodge_describer declaration, const char *path,
                                         const lodge_image_options *options);
LODGE_API lodge_status lodge_owner_open_memory_(void *owner, size_t owner_size,
                                                lodge_describer declaration, const void *bytes,
                                                size_t size, const lodge_image_options *options);

LODGE_END_C

#endif
