/* What is inside the items of a host owner: padding to zero, and ids, ranges and bools to check. */
#ifndef LODGE_COLLECTION_BLOCK_CONTENTS_H
#define LODGE_COLLECTION_BLOCK_CONTENTS_H

#include "../schema/schema_internal.h"
#include "columns.h"
#include "outside.h"

/* A host owner, as far as checking needs it. */
struct contents {
    const lodge_schema *schema;
    const lodge_member *root;
    const struct outside *outside; /* optional */
};

/* Some items of one collection or scalar. */
struct contents_part {
    const lodge_member *member;
    lodge_bounds bounds;
};

bool contents_have_padding(const lodge_schema *schema, const lodge_entry *entry);

/* For `count` of the entry's items, wherever they lie. */
void contents_zero_padding_of(const lodge_schema *schema, const lodge_entry *entry, void *items,
                              size_t count);
void contents_zero_padding(const lodge_schema *schema, struct contents_part part);
void contents_zero_all_padding(const lodge_schema *schema, const lodge_member *root);

bool contents_need_check(struct contents owner, const lodge_entry *entry);

/* These fail with the path of the first bad value. Checking all of it runs every rule too. */
lodge_status contents_check_parts(struct contents owner, const struct contents_part *parts,
                                  size_t count);
lodge_status contents_check_all(struct contents owner);

/* Runs the rule of each group that holds any of the entries numbered from `first` up to `end`. */
lodge_status contents_run_rules(struct contents owner, size_t first, size_t end);

/* Fails with the path of the first declared id or range that has no target. */
lodge_status contents_refuse_loose_ids(struct contents owner);

#endif
