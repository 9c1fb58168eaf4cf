/** @file
 * Images and mirrors for other languages, through a foreign function interface: four plain
 * functions, and no declaration to copy. Their arguments are laid out alike in checked and release
 * builds.
 *
 *     lodge_interop_tables *tables;
 *     lodge_interop_array densities;
 *     LODGE_TRY(lodge_interop_open(&tables, "tables.lodge"));
 *     LODGE_TRY(lodge_interop_find(&densities, tables, "densities", "float64", 1, "g/cm^3"));
 *
 * The Fortran module `lodge` stands on these. */
#ifndef LODGE_INTEROP_INTEROP_H
#define LODGE_INTEROP_INTEROP_H

#include <lodge/arena/status.h>

LODGE_BEGIN_C

/** An open image, or a mirror of one. Any number of threads may search it at once. */
typedef struct lodge_interop_tables lodge_interop_tables;

/** Read-only numbers, borrowed until their tables are freed. Item n has `width` numbers in a row,
 * from `n * item_size` bytes after `data`. */
typedef struct lodge_interop_array {
    const void *data;   /**< in the GPU's memory, for a mirror; null if `count` is 0 */
    size_t count;       /**< the number of items; 1 for a scalar */
    size_t item_size;   /**< bytes from one item to the next: for a field, its whole record's */
    size_t width;       /**< numbers in each item */
    size_t number_size; /**< bytes in each number */
} lodge_interop_array;

/** Maps and verifies the image in `file`, as it describes itself, and fails as `lodge_open` does.
 * The caller frees `*tables`, which is null on failure. Blocks. */
LODGE_API lodge_status lodge_interop_open(lodge_interop_tables **tables, const char *file);

/** Copies an open image to GPU number `ordinal`, and blocks until it is there. The caller frees
 * `*mirror`, before or after the image; it is null on failure. With no such GPU the code is
 * `LODGE_ERROR_UNAVAILABLE`. */
LODGE_API lodge_status lodge_interop_mirror(lodge_interop_tables **mirror,
                                            const lodge_interop_tables *tables, int ordinal);

/** Finds the numbers at `path`, if they are what the caller expects. Does not block.
 *
 * | argument | meaning |
 * |---|---|
 * | `path` | a member, then any fields and indexes from 0, joined by dots: `materials.tint.2` |
 * | `type` | the name of the numbers' type |
 * | `width` | the numbers in each item, or 0 for any |
 * | `unit` | the unit that they must have, `""` for none, or null for any |
 *
 * The types are `bool`, `int8` to `int64`, `uint8` to `uint64`, `float16` to `float64`, `bfloat16`,
 * `complex64` and `complex128`. Ids are unsigned, and a range is two of them, `first` and `count`.
 * Characters and whole records are `uint8`. A matrix column's planes lie apart, so it needs all of
 * its indexes.
 *
 * A path that leads nowhere gives `LODGE_ERROR_ARGUMENT`. So do a packed field that is not aligned,
 * and a scalar of a mirror, since scalars stay on the host. Another type, width or unit gives
 * `LODGE_ERROR_MISMATCH`. On failure `*array` is zeroed. */
LODGE_API lodge_status lodge_interop_find(lodge_interop_array *array,
                                          const lodge_interop_tables *tables, const char *path,
                                          const char *type, size_t width, const char *unit);

/** Frees an image or a mirror, and so ends its arrays; null is ignored. For a mirror it first
 * blocks until all work on that GPU is done, and gives that work's failure, if any. */
LODGE_API lodge_status lodge_interop_free(lodge_interop_tables *tables);

LODGE_END_C

#endif
