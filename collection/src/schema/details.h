/* The details of fields: where they come from, their rules, and their place in a schema. */
#ifndef LODGE_COLLECTION_SCHEMA_DETAILS_H
#define LODGE_COLLECTION_SCHEMA_DETAILS_H

#include "schema_internal.h"

#include <lodge/collection/detail/parts.h>

/* No address has this bit, and no size that a program could give. */
#define HOLDS_DETAILS ((size_t)1 << 63)

static inline bool has_details(const lodge_field *field) {
    return field->kind <= LODGE_KIND_RECORD && field->fixed_size >> 62 == HOLDS_DETAILS >> 62;
}

/* Makes `number` the character, short float or complex number that its label spells, if any. */
void details_from_spelling(lodge_field *number);

/* Gives a described part its dimensions, of which it has more than two. */
void details_from_tails(lodge_arena *scratch, lodge_field *field, const lodge_part_ *part);

/* An integer's outline is an enum's, and its parts are the enumerators. */
lodge_field details_describe_enum(lodge_arena *scratch, const lodge_outline_ *outline);

/* Checks the details that an element has, and adds their room to `tally->text_bytes`. `planes`
 * is the collection whose element it is, or null. */
lodge_status details_validate(schema_tally *tally, const lodge_field *field,
                              const lodge_field *planes, const char *name);

/* Points a schema's field to a copy of the details that it has, in that room. */
void details_keep(lodge_schema *schema, lodge_field *field);

#endif
