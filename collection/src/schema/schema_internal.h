/* The inside of a schema. */
#ifndef LODGE_COLLECTION_SCHEMA_INTERNAL_H
#define LODGE_COLLECTION_SCHEMA_INTERNAL_H

#include <lodge/collection/schema.h>

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* What is worked out once for each field, so that sealing does not search. Each alternative of a
 * tagged id has one too. An id is loose if the schema has no collection with its key. */
typedef struct field_plan {
    bool needs_check, has_padding, has_ids, has_loose_ids; /* it, or a field inside it */
    uint16_t alternative_count;                            /* of the index of a tagged id */
    uint16_t key_length;
    uint32_t first_alternative; /* a position in `plans` */
    /* For an id or a range: the collections it can index, as positions in `by_key`. Those before
     * `end_own_target` are their group's own, and win over the ones nested deeper. */
    uint32_t first_target, end_own_target, end_target;
    union {
        const char *key; /* of an id or a range; not terminated */
        lodge_rule rule; /* of a group */
    };
} field_plan;

/* A lodge_field has no place for a rule, and its layout is frozen. So a group's rule travels in its
 * `fixed_size`, marked by this bit, as an element's details do. A schema moves it to the plan. */
#define SCHEMA_HOLDS_RULE ((size_t)1 << 63)

/* One allocation: this, and then all that it points to. */
struct lodge_schema {
    atomic_size_t references;
    atomic_size_t most_freed_bytes; /* by one host owner; see owners/frugality.h */
    bool is_static;                 /* and not on the heap */
    lodge_field *fields;
    field_plan *plans; /* one for each of `fields`, and then the alternatives' */
    lodge_entry *entries;
    const lodge_entry **by_path; /* a hash table of all entries but the root group */
    const lodge_entry **by_key;  /* the collections; if any id is stored, in the order of plans.c */
    char *free_text;             /* where the next name goes, while the schema is being made */
    size_t field_count, plan_count, entry_count, slot_count, collection_count;
    size_t scalar_bytes;
    bool needs_check, has_padding, has_rules, has_fixed_sizes; /* any member */
};

static inline const field_plan *plan_of(const lodge_schema *schema, const lodge_field *field) {
    return &schema->plans[field - schema->fields];
}

/* Whether the plan is that of a loose id or range itself. */
static inline bool plan_is_loose(const field_plan *plan) {
    return plan->has_loose_ids && plan->key;
}

/* Whether it is the index of a tagged id, whose label has each key after a bar. */
static inline bool schema_lists_keys(const lodge_field *field) {
    return field->kind == LODGE_KIND_ID && field->label && field->label[0] == '|';
}

static inline bool schema_is_tagged_id(const lodge_field *field) {
    return field->field_count == 2 && schema_lists_keys(&field->fields[1]);
}

/* Few schemas have one, and asking the schema first saves bringing the field into the cache. */
static inline size_t schema_fixed_size(const lodge_schema *schema, const lodge_entry *entry) {
    return schema->has_fixed_sizes && entry->is_collection ? entry->field->fixed_size : 0;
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

/* 2^64 over the golden ratio. A product's high bits depend on all the bits of the other factor. */
#define HASH_MULTIPLIER 0x9E3779B97F4A7C15U

/* The high half is the good one. */
static inline uint64_t hash_text(uint64_t seed, const char *text) {
    for (; *text; ++text)
        seed = (seed ^ seed >> 32 ^ (unsigned char)*text) * HASH_MULTIPLIER;
    return seed;
}

/* How much a schema must hold. */
typedef struct schema_tally {
    size_t fields, entries, enumerators, alternatives;
    size_t text_bytes; /* of names, labels, paths and details */
} schema_tally;

/* Checks a tree that may come from a file, and measures it. */
lodge_status schema_validate(schema_tally *tally, const lodge_field *root);

/* Works out the plans of a schema whose fields and entries are complete. */
void schema_make_plans(lodge_schema *schema);

/* Puts `by_key` in order, which making the plans does only if the schema stores an id. */
void schema_order_keys(lodge_schema *schema);

/* Sets the targets of `plan`, which has a key, for an id in the member `holder`. */
void schema_find_targets(const lodge_schema *schema, field_plan *plan, const lodge_entry *holder);

/* `lodge_schema_create`, for a schema that may be kept for the life of the program. */
lodge_status schema_make(lodge_schema **schema, const lodge_field *root, bool is_kept);

#endif
