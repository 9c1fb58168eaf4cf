/** @file
 * Opening a file that an older declaration wrote.
 *
 *     static const lodge_change changes[] = {
 *         {LODGE_RENAMED, "materials.density", "rho"},
 *         {LODGE_ADDED, "materials.kelvin", "293.6"},
 *         {LODGE_REMOVED, "materials.colour", NULL},
 *     };
 *     LODGE_TRY(lodge_open_converting(Tables, &tables, "old.lodge", changes, 3, NULL));
 */
#ifndef LODGE_IMAGE_CONVERT_H
#define LODGE_IMAGE_CONVERT_H

#include "image.h"

/** `lodge_open`, but a file that does not match is converted into a copy. Members and fields are
 * found by name, new ones get their defaults, and numbers and enums change their form if no value
 * changes. Rather than lose a value or change a unit, it fails with `LODGE_ERROR_MISMATCH` and
 * names the member. A change that does not suit the declaration gives `LODGE_ERROR_ARGUMENT`.
 * Blocks. */
#define lodge_open_converting(Name, sealed, path, changes, change_count, options)           \
    LODGE_GIVES_STATUS(LODGE_OPENS_(Name, sealed),                                          \
                       lodge_owner_open_converting_(LODGE_OWNER_AT_(sealed),                \
                                                    lodge_declaration(Name), path, changes, \
                                                    change_count, options))

LODGE_BEGIN_C

/** What a `lodge_change` says. */
typedef enum lodge_change_kind {
    /** The member, field or enumerator at `path` had the name `text`. */
    LODGE_RENAMED,
    /** The key `path` had the name `text`. */
    LODGE_RENAMED_KEY,
    /** Where a file lacks `path`, each of its values is `text`: a number, "real,imag", "true" or
     * "false", an enumerator's name, "null" for an id, or a string. Without this it is zero, or the
     * null id. */
    LODGE_ADDED,
    /** A file's values at `path` may be dropped. `text` is unused. */
    LODGE_REMOVED
} lodge_change_kind;

/** One step in a declaration's history. A change that a file has no need of is passed over. Its
 * texts are borrowed for the call. */
typedef struct lodge_change {
    lodge_change_kind kind; /**< what happened */
    const char
        *path; /**< in today's names, joined by dots, from a member down through its fields */
    const char *text; /**< an old name or a default, as `kind` says */
} lodge_change;

/** `lodge_open_converting` for tables known only at run time. `*root` is as for `lodge_image_open`.
 */
LODGE_API lodge_status lodge_image_open_converting(lodge_member **root, lodge_schema *schema,
                                                   const char *path, const lodge_change *changes,
                                                   size_t change_count,
                                                   const lodge_image_options *options);

LODGE_API lodge_status lodge_owner_open_converting_(void *owner, size_t owner_size,
                                                    lodge_describer declaration, const char *path,
                                                    const lodge_change *changes,
                                                    size_t change_count,
                                                    const lodge_image_options *options);

LODGE_END_C

#endif
