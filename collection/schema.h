/* A declaration as data: a tree of fields, from the group down to each number in an element. The
 * macros of declare.h produce one; plugins read it, or make their own at run time. */
#ifndef LODGE_COLLECTION_SCHEMA_H
#define LODGE_COLLECTION_SCHEMA_H

#include <lodge/arena/arena.h>

LODGE_BEGIN_C

enum {
    LODGE_MAX_MEMBERS = 16384,     /* collections, scalars and nested groups in one group */
    LODGE_MAX_FIELDS = 262144,     /* nodes in the whole tree */
    LODGE_MAX_DEPTH = 32,          /* groups and records inside one another */
    LODGE_MAX_NAME = 255,          /* bytes in one name */
    LODGE_MAX_PATH = 1023,         /* bytes in a member's path */
    LODGE_MAX_ALTERNATIVES = 256,  /* keys in one tagged id */
    LODGE_MAX_ITEM_BYTES = 1 << 24 /* one element, or one row of a matrix column */
};

/* Images store these numbers: never change one. A tagged id is a record of a 4-byte unsigned tag
 * and a 4-byte id, whose label has each key after a bar, as in "|Spheres|Boxes". */
typedef enum lodge_kind {
    LODGE_KIND_OPAQUE = 0,
    LODGE_KIND_BOOL = 1,
    LODGE_KIND_SIGNED = 2,
    LODGE_KIND_UNSIGNED = 3,
    LODGE_KIND_FLOAT = 4,
    LODGE_KIND_ID = 5,         /* `label` is its key; all ones is null */
    LODGE_KIND_RANGE = 6,      /* `label` is its key; a first id, then a count of the same width */
    LODGE_KIND_QUANTITY = 7,   /* `label` is its unit; one field, the number */
    LODGE_KIND_RECORD = 8,     /* fields in order of offset */
    LODGE_KIND_COLLECTION = 9, /* `label` is its key, `size` its id's; one field, the element */
    LODGE_KIND_GROUP = 10,     /* a field that is no collection or group is a scalar */
    LODGE_KIND_COLUMNS = 11    /* a group of collections of one size: a structure of arrays */
} lodge_kind;

/* Whether a node of this kind has members: a group, or a structure of arrays. */
static inline bool lodge_kind_is_group(lodge_kind kind) {
    return kind == LODGE_KIND_GROUP || kind == LODGE_KIND_COLUMNS;
}

typedef struct lodge_field {
    const char *name;
    const char *label; /* see the kinds; otherwise the type's name, for people only */
    lodge_kind kind;
    size_t offset; /* bytes from the start of the enclosing record, or of the group's view */
    size_t size;   /* bytes in one value */
    /* An array of `rows` by `columns` values in C order; 1 by 1 is a single value. A collection
     * among COLUMNS instead holds that many planes: (r, c) of item i is value number
     * `(c * rows + r) * stride + i`. */
    size_t rows, columns;
    /* A collection with this many items, whatever its group is resized to. In any other node give
     * 0, or leave what a describer put there. */
    size_t fixed_size;
    const struct lodge_field *fields;
    size_t field_count;
} lodge_field;

/* A group, collection or scalar. Entries are numbered depth first, and entry 0 is the root. */
typedef struct lodge_entry {
    const char *path; /* such as "physics.energies" */
    const lodge_field *field;
    const lodge_field *element; /* a collection's or scalar's; null for a group */
    size_t parent, end;         /* entry numbers; `end` follows the last descendant */
    size_t view_offset;         /* bytes from the start of the root's view */
    size_t item_size, planes;
    size_t max_size; /* the most items that its ids and LODGE_MAX_BYTES allow */
    bool is_collection, is_scalar, is_column;
} lodge_entry;

/* Immutable, and shared by counting references: any thread may read one. */
typedef struct lodge_schema lodge_schema;

/* A group's own check of its contents: see checks.h. Its members follow `group`, on the host. */
struct lodge_member;
typedef lodge_status (*lodge_rule)(const struct lodge_member *group);

/* Gives a declared type's tree, with its arrays in `scratch`. */
typedef lodge_field (*lodge_describer)(lodge_arena *scratch);

/* Copies and validates a tree, which need not be trustworthy. Its root is a group or a collection.
 * The caller releases the schema. */
LODGE_API lodge_status lodge_schema_create(lodge_schema **schema, const lodge_field *root);

/* The same for a describer. The schema of a `lodge_declaration(Name)` is made on first use, and
 * kept until the code that declared it is unloaded; the caller still releases its reference. */
LODGE_API lodge_status lodge_schema_declare(lodge_schema **schema, lodge_describer declaration);

LODGE_API lodge_schema *lodge_schema_retain(lodge_schema *schema);
LODGE_API void lodge_schema_release(lodge_schema *schema);

/* Entries are borrowed from the schema. */
LODGE_API size_t lodge_schema_count(const lodge_schema *schema);
LODGE_API const lodge_entry *lodge_schema_entry(const lodge_schema *schema, size_t number);

/* The number of the entry at `path`, or SIZE_MAX. Takes constant time. */
LODGE_API size_t lodge_schema_find(const lodge_schema *schema, const char *path);

/* The values in each plane when there is room for `size` items: `size`, rounded up for a matrix
 * column so that every plane starts on a 128-byte boundary. */
LODGE_API size_t lodge_entry_stride(const lodge_entry *entry, size_t size);

/* The bytes that a collection with room for `size` items takes in a block: its planes, a guard
 * zone, and padding up to the next 128-byte boundary. `size` must be within its limit. */
LODGE_API size_t lodge_entry_footprint(const lodge_entry *entry, size_t size);

/* For describers. A node over a copy of `fields` in `scratch`; if that fails, so will the schema.
 */
LODGE_API lodge_field lodge_describe_type(lodge_arena *scratch, lodge_kind kind, const char *label,
                                          size_t size, const lodge_field *fields,
                                          size_t field_count);

/* For describers. What `declared` gives or, if it is null, a number, CUDA vector or opaque type. */
LODGE_API lodge_field lodge_describe_element(lodge_arena *scratch, lodge_describer declared,
                                             lodge_kind kind, const char *spelling, size_t size);

/* For describers. `type`, placed in its parent. */
LODGE_API lodge_field lodge_describe_field(lodge_field type, const char *name, size_t offset,
                                           size_t rows, size_t columns);

LODGE_END_C

#endif
