/* The names that C gives to an image's members, fields and keys. `lodge header` declares these, and
 * opening a file finds the same ones again. */
#ifndef LODGE_IMAGE_NAMES_H
#define LODGE_IMAGE_NAMES_H

#include "internal.h"

/* A set of borrowed strings. It starts zeroed. A lack of memory is kept in `has_failed`. */
typedef struct name_set {
    void *tree;
    bool has_failed;
} name_set;

bool name_set_add(name_set *set, const char *name); /* gives whether it is new */
bool name_set_has(const name_set *set, const char *name);
void name_set_add_tree(name_set *set, const lodge_field *root); /* every name and key */
lodge_status name_set_discard(name_set *set);

/* Steps `*label` past its next key, of one or of a list, and gives a copy of that key. Gives null
 * at the end, and an empty key if memory is short. */
const char *names_next_key(const char **label, lodge_arena *scratch);

/* Whether C and C++ both take `name` for a member's. */
bool names_is_identifier(const char *name);

/* Rewrites the names and keys in a tree as C's, keeping the new ones in `scratch`. A result does
 * not depend on the order of the fields. With `wanted`, only names in it are given. */
lodge_status names_spell_for_c(lodge_field *root, const name_set *wanted, lodge_arena *scratch);

#endif
