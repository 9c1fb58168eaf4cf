/* The parts of matching that converting uses too. */
#ifndef LODGE_IMAGE_MATCH_H
#define LODGE_IMAGE_MATCH_H

#include "internal.h"
#include "type_name.h"

/* The way from a member down to a field, from its far end. The outermost name is a path. */
typedef struct trail {
    const char *name;
    const struct trail *outer;
} trail;

lodge_status match_blame(const trail *place, const char *cause);
#define MISMATCH(place, ...) \
    match_blame(place, lodge_fail(LODGE_ERROR_MISMATCH, __VA_ARGS__).message)

/* Two element types, side by side, with as many wrappers taken off as makes them comparable. */
typedef struct type_pair {
    bare_type declared, stored;
} type_pair;

/* Fails if their units differ. */
lodge_status match_pair(type_pair *pair, const lodge_field *declared, const lodge_field *stored,
                        const trail *place);
lodge_status match_refuse_pair(const type_pair *pair, const trail *place);
bool match_keys(const char *left, const char *right);

/* Each succeeds if the stored bytes can stand as the declared ones. */
lodge_status match_enums(const lodge_field *declared, const lodge_field *stored,
                         const trail *place);
lodge_status match_type(const lodge_field *declared, const lodge_field *stored, const trail *place);

/* The same for a member with `count` stored items, but for their type. */
lodge_status match_role(const lodge_entry *declared, const lodge_entry *stored, size_t count);

/* The number of the stored entry that a declared one names, or SIZE_MAX. */
size_t match_find(const lodge_schema *stored, const lodge_schema *declared, size_t number);

/* Fills one placement for each entry of `declared`. */
lodge_status match_schema(lodge_placement *placements, const lodge_schema *declared,
                          const image_directory *directory);

#endif
