/* The inside of a schema. */
#ifndef LODGE_COLLECTION_SCHEMA_INTERNAL_H
#define LODGE_COLLECTION_SCHEMA_INTERNAL_H

#include <lodge/collection/schema.h>

#include <stdatomic.h>
#include <stdlib.h>

/* What is worked out once for each field, so that sealing does not search. */
typedef struct field_plan {
    bool needs_check, has_padding; /* it, or a field inside it */
    /* For an id or a range: the collections it can index, as positions in `by_key`. */
    size_t first_target, end_target;
} field_plan;

struct lodge_schema {
    atomic_size_t references;
    lodge_arena arena; /* holds everything below */
    lodge_field *fields;
    field_plan *plans; /* one for each of `fields` */
    lodge_entry *entries;
    const lodge_entry **by_path; /* a hash table of all entries but the root group */
    const lodge_entry **by_key;  /* collections, by key and then by number */
    size_t field_count, entry_count, slot_count, collection_count;
    size_t scalar_bytes;
};

static inline const field_plan *plan_of(const lodge_schema *schema, const lodge_field *field) {
    return &schema->plans[field - schema->fields];
}

static inline bool is_group_kind(lodge_kind kind) {
    return kind == LODGE_KIND_GROUP || kind == LODGE_KIND_COLUMNS;
}

static inline size_t values_in(const lodge_field *field) { return field->rows * field->columns; }

static inline const char *name_of_root(const lodge_field *root) {
    return root->name ? root->name : root->label ? root->label : "group";
}

/* Entries usually come in order, and qsort takes as long for those as for any. */
static inline void sort(void *items, size_t count, size_t item_size,
                        int (*compare)(const void *, const void *)) {
    const char *next = items;
    size_t ordered = 1;
    for (; ordered < count && compare(next, next + item_size) <= 0; next += item_size)
        ++ordered;
    if (ordered < count)
        qsort(items, count, item_size, compare);
}

/* Checks a tree that may come from a file, and counts its fields and entries. */
lodge_status validate_tree(const lodge_field *root, size_t *field_count, size_t *entry_count);

#endif
