/* The details of fields: where they come from, their rules, and their place in a schema. */
#ifndef LODGE_COLLECTION_SCHEMA_DETAILS_H
#define LODGE_COLLECTION_SCHEMA_DETAILS_H

#include "schema_internal.h"

#include <lodge/collection/detail/parts.h>

/* Makes `number` the character, short float or complex number that its label spells, if any. */
void details_from_spelling(lodge_field *number);

/* Gives a described part its dimensions, if it has more than two. */
void details_from_tails(lodge_arena *scratch, lodge_field *field, const lodge_part_ *part);

/* An integer's outline is an enum's, and its parts are the enumerators. */
lodge_field details_describe_enum(lodge_arena *scratch, const lodge_outline_ *outline);

/* Checks an element's details, and adds the room that they take to `tally->text_bytes`. `planes`
 * is the collection whose element it is, or null. */
lodge_status details_validate(schema_tally *tally, const lodge_field *field,
                              const lodge_field *planes, const char *name);

/* Points a schema's field to a copy of its details, in that room. */
void details_keep(lodge_schema *schema, lodge_field *field);

#endif
