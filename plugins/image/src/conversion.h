/* The parts of a converting open. */
#ifndef LODGE_IMAGE_CONVERSION_H
#define LODGE_IMAGE_CONVERSION_H

#include "match.h"

#include <lodge/image/convert.h>

typedef struct change_list {
    const lodge_change *items;
    size_t count;
} change_list;

/* ---- changes.c ---- */

/* Checks the changes against the declaration, and gives the directory's tree today's names. */
lodge_status changes_rename(image_directory *directory, const lodge_schema *declared,
                            change_list changes);

/* The change of this kind at `place`, or null. */
const lodge_change *changes_find(change_list changes, lodge_change_kind kind, const trail *place);

/* ---- number.c. Every number that an image can hold fits in one of these. ---- */

typedef struct wide_number {
    long double real, imag;
} wide_number;

bool number_is_held_by(const lodge_field *field);
wide_number number_read(const lodge_field *field, const char *value);
/* Writes the nearest, and gives whether that is the same number. */
bool number_write(const lodge_field *field, char *value, wide_number number);
/* Writes a default, and gives whether `text` is one that suits the field. */
bool number_parse(const lodge_field *field, char *value, const char *text);

/* ---- convert.c ---- */

/* A sealed copy of `stored` under the schema `declared`, with no attributes. */
lodge_status convert_group(lodge_member **root, lodge_schema *declared, const lodge_member *stored,
                           change_list changes);

#endif
