/** @file
 * A declaration as data: a tree of fields, from the group down to each number in an element. The
 * macros of declare.h produce one; plugins read it, or make their own at run time. Nothing here
 * blocks. */
#ifndef LODGE_COLLECTION_SCHEMA_H
#define LODGE_COLLECTION_SCHEMA_H

#include <lodge/ldg/platform.h> /* first, for NVRTC */

#include <lodge/arena/arena.h>

LODGE_BEGIN_C

/** The limits on a declaration. Past one, making its schema fails with `LODGE_ERROR_LIMIT`. */
enum {
    LODGE_MAX_MEMBERS = 16384,     /**< 16,384 members in a group, nested ones included. */
    LODGE_MAX_FIELDS = 262144,     /**< 262,144 nodes in the whole tree. */
    LODGE_MAX_DEPTH = 32,          /**< 32 levels of groups and records. */
    LODGE_MAX_NAME = 255,          /**< 255 bytes in a name. */
    LODGE_MAX_PATH = 1023,         /**< 1,023 bytes in a member's path. */
    LODGE_MAX_ALTERNATIVES = 256,  /**< 256 keys in a tagged id. */
    LODGE_MAX_RANK = 8,            /**< 8 dimensions; a declaration folds more into the last. */
    LODGE_MAX_ENUMERATORS = 65536, /**< 65,536 names in an enum. */
    LODGE_MAX_ITEM_BYTES = 1 << 24 /**< 16 MiB in an element, or in one row of a matrix column. */
};

/** What a node of the tree is. Images store these numbers, so they are fixed.
 *
 * A tagged id is a record of a 4-byte unsigned tag and a 4-byte id, whose label has each key after
 * a bar, as in `|Spheres|Boxes`. */
typedef enum lodge_kind {
    LODGE_KIND_OPAQUE = 0,     /**< Bytes that Lodge does not look into. */
    LODGE_KIND_BOOL = 1,       /**< One byte, 0 or 1. */
    LODGE_KIND_SIGNED = 2,     /**< An integer of 1, 2, 4 or 8 bytes. */
    LODGE_KIND_UNSIGNED = 3,   /**< The same, with no sign. */
    LODGE_KIND_FLOAT = 4,      /**< An IEEE float of 2, 4 or 8 bytes. */
    LODGE_KIND_ID = 5,         /**< An id; `label` is its key, and all ones is null. */
    LODGE_KIND_RANGE = 6,      /**< A first id and a count of one width; `label` is its key. */
    LODGE_KIND_QUANTITY = 7,   /**< One field, the number; `label` is its unit. */
    LODGE_KIND_RECORD = 8,     /**< Fields, in order of offset. */
    LODGE_KIND_COLLECTION = 9, /**< One field, the element; `label` is its key, `size` an id's. */
    LODGE_KIND_GROUP = 10,     /**< Members; one that is no collection or group is a scalar. */
    LODGE_KIND_COLUMNS = 11    /**< A group of collections of one size: a structure of arrays. */
} lodge_kind;

/** Says whether a node of this kind has members: a group, or a structure of arrays. */
static inline bool lodge_kind_is_group(lodge_kind kind) {
    return kind == LODGE_KIND_GROUP || kind == LODGE_KIND_COLUMNS;
}

/** A node of the tree: a group, a collection, an element, or a field of one. */
typedef struct lodge_field {
    const char *name;  /**< What its parent calls it. */
    const char *label; /**< See `lodge_kind`; otherwise the type's name, for people only. */
    lodge_kind kind;   /**< What it is. */
    size_t offset;     /**< Bytes from the start of its record, or of its group's view. */
    size_t size;       /**< Bytes in one value. */
    /** With `columns`, the shape of an array in C order; 1 by 1 is a single value. A column instead
     * holds that many planes: (r, c) of item i is value number `(c * rows + r) * stride + i`. */
    size_t rows;
    size_t columns; /**< See `rows`. */
    /** If not 0, a collection keeps this many items, whatever its group is resized to. In any other
     * node give 0, or leave what a describer put there. */
    size_t fixed_size;
    const struct lodge_field *fields; /**< Its children. */
    size_t field_count;               /**< The number of `fields`. */
} lodge_field;

/** A group, collection or scalar of a schema. Entries are numbered depth first, and entry 0 is the
 * root. */
typedef struct lodge_entry {
    const char *path;           /**< Such as `physics.energies`. */
    const lodge_field *field;   /**< Its node. */
    const lodge_field *element; /**< A collection's or scalar's; null for a group. */
    size_t parent;              /**< The entry number of its group. */
    size_t end;                 /**< The entry number that follows its last descendant. */
    size_t view_offset;         /**< Bytes from the start of the root's view. */
    size_t item_size;           /**< Bytes in one item of one plane. */
    size_t planes;              /**< More than 1 only for a matrix column. */
    size_t max_size;            /**< The most items that its ids and `LODGE_MAX_BYTES` allow. */
    bool is_collection;         /**< Whether it is a collection, as a column is. */
    bool is_scalar;             /**< Whether it is a scalar. */
    bool is_column;             /**< Whether its group is a structure of arrays. */
} lodge_entry;

/** A checked copy of a tree, with a list of its entries. It is immutable, and shared by counting
 * references, so several threads may use one. */
typedef struct lodge_schema lodge_schema;

struct lodge_member;

/** A group's own check of its contents, for `LODGE_RULE_PART`. Its members follow `group`, on the
 * host. */
typedef lodge_status (*lodge_rule)(const struct lodge_member *group);

/** A function that gives a type's tree, with its arrays in `scratch`. `lodge_declaration` gives
 * that of a declared type. */
typedef lodge_field (*lodge_describer)(lodge_arena *scratch);

/** Copies and validates a tree, which need not be trustworthy. Its root is a group or a collection.
 * The caller releases the schema. It fails, and sets `*schema` to null, if the tree is unsound or
 * past a limit. */
LODGE_API lodge_status lodge_schema_create(lodge_schema **schema, const lodge_field *root);

/** As `lodge_schema_create`, for a describer. The schema of a `lodge_declaration` is made on first
 * use, and kept until the code that declared it is unloaded; the caller still releases its
 * reference. */
LODGE_API lodge_status lodge_schema_declare(lodge_schema **schema, lodge_describer declaration);

/** Takes one more reference, to be released in its turn, and gives `schema`. */
LODGE_API lodge_schema *lodge_schema_retain(lodge_schema *schema);

/** Drops a reference; null is ignored. Owners hold their own. */
LODGE_API void lodge_schema_release(lodge_schema *schema);

/** Gives the number of entries, the root included. */
LODGE_API size_t lodge_schema_count(const lodge_schema *schema);

/** Gives an entry, borrowed from the schema. `number` must be below the count. */
LODGE_API const lodge_entry *lodge_schema_entry(const lodge_schema *schema, size_t number);

/** Gives the number of the entry at `path`, or `SIZE_MAX`. Takes constant time. */
LODGE_API size_t lodge_schema_find(const lodge_schema *schema, const char *path);

/** Gives the values in each plane when there is room for `size` items. That is `size`, rounded up
 * for a matrix column so that every plane starts on a 128-byte boundary. */
LODGE_API size_t lodge_entry_stride(const lodge_entry *entry, size_t size);

/** Gives the bytes that a collection with room for `size` items takes in a block. They are its
 * planes, a guard zone, and padding up to the next 128-byte boundary. `size` must be within its
 * limit. */
LODGE_API size_t lodge_entry_footprint(const lodge_entry *entry, size_t size);

/** Gives a describer a node over a copy of `fields` in `scratch`. If that copy fails, so will the
 * schema. */
LODGE_API lodge_field lodge_describe_type(lodge_arena *scratch, lodge_kind kind, const char *label,
                                          size_t size, const lodge_field *fields,
                                          size_t field_count);

/** Gives a describer the node of an element. That is what `declared` gives or, if it is null, a
 * number, CUDA vector or opaque type. */
LODGE_API lodge_field lodge_describe_element(lodge_arena *scratch, lodge_describer declared,
                                             lodge_kind kind, const char *spelling, size_t size);

/** Gives a describer the node `type`, named and placed in its parent. */
LODGE_API lodge_field lodge_describe_field(lodge_field type, const char *name, size_t offset,
                                           size_t rows, size_t columns);

/** What a value is, beyond its kind. Images store these numbers, so they are fixed. */
typedef enum lodge_meaning {
    LODGE_MEANS_PLAIN = 0, /**< No more than its kind says. */
    LODGE_MEANS_CHAR = 1,  /**< An integer of one byte; an array is a string, padded with zeros. */
    LODGE_MEANS_TEXT = 2,  /**< The same, in a collection of UTF-8: a range is a string. */
    LODGE_MEANS_BFLOAT16 = 3, /**< Opaque, of two bytes: the upper half of a float. */
    LODGE_MEANS_COMPLEX = 4,  /**< Opaque: two floats or two doubles, the real part first. */
    LODGE_MEANS_ENUM = 5      /**< An integer, some of whose values have names. */
} lodge_meaning;

/** One constant of an enum. */
typedef struct lodge_enumerator {
    const char *name; /**< Its name in files. */
    int64_t value;    /**< Its value. */
} lodge_enumerator;

/** What a field says of its values beyond its kind and size. Code that knows nothing of details
 * still sees every byte in its place. */
typedef struct lodge_details {
    lodge_meaning meaning; /**< What a value is. */
    size_t rank;           /**< The number of dimensions in `shape`; may be 0. */
    /** The dimensions that `rows` and `columns` fold. A matrix column keeps those of its planes in
     * the details of its element. `lodge_field_shape` reads both. */
    size_t shape[LODGE_MAX_RANK];
    const lodge_enumerator *enumerators; /**< In a schema, by rising value and then by name. */
    size_t enumerator_count;             /**< The number of `enumerators`. */
    /** Whether this is a record that describes a user's class, which may have members in the
     * gaps. */
    bool keeps_padding; /* a record that describes a user's class, which may have members there */
} lodge_details;

/** Gives a field's details, borrowed from it. A field with none has zeroed ones, not null. */
LODGE_API const lodge_details *lodge_field_details(const lodge_field *field);

/** Gives details to an element, or a field of one, in a tree that is being made. They are borrowed
 * until a schema has copied them. A `lodge_field` cannot grow, so this uses `fixed_size`, which is
 * otherwise only a collection's. */
LODGE_API void lodge_field_set_details(lodge_field *field, const lodge_details *details);

/** Fills in the dimensions of an array or of a column's planes, and gives their number: 0 for a
 * single value. */
LODGE_API size_t lodge_field_shape(size_t shape[LODGE_MAX_RANK], const lodge_field *field);

LODGE_END_C

#endif
