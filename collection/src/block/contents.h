/* What is inside the items of a host owner: padding to zero, and ids, ranges and bools to check. */
#ifndef LODGE_COLLECTION_BLOCK_CONTENTS_H
#define LODGE_COLLECTION_BLOCK_CONTENTS_H

#include "columns.h"

/* Some items of one collection or scalar. */
struct contents_part {
    const lodge_member *member;
    lodge_bounds bounds;
};

bool contents_have_padding(const lodge_schema *schema, const lodge_entry *entry);
bool contents_need_check(const lodge_schema *schema, const lodge_entry *entry);

/* For `count` of the entry's items, wherever they lie. */
void contents_zero_padding_of(const lodge_schema *schema, const lodge_entry *entry, void *items,
                              size_t count);
void contents_zero_padding(const lodge_schema *schema, struct contents_part part);
void contents_zero_all_padding(const lodge_schema *schema, const lodge_member *root);

/* These fail with the path of the first bad value. */
lodge_status contents_check_parts(const lodge_schema *schema, const lodge_member *root,
                                  const struct contents_part *parts, size_t count);
lodge_status contents_check_all(const lodge_schema *schema, const lodge_member *root);

#endif
