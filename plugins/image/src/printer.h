/* A header while it is printed: its text, and the names that it has used. */
#ifndef LODGE_IMAGE_PRINTER_H
#define LODGE_IMAGE_PRINTER_H

#include "names.h"

#include <stdio.h>

struct printer {
    FILE *out;
    lodge_arena scratch;
    name_set taken, keys, wide_keys; /* `wide_keys` are those of `keys` with ids of 64 bits */
    name_set lookups;                /* the macro that guards each look-up's declaration */
    size_t clash_count;
    bool has_columns;
    lodge_status status;
};

#define PRINT(printer, ...) (void)fprintf((printer)->out, __VA_ARGS__)

/* Gives an empty text if memory is short, which the arena's status remembers. */
__attribute__((format(printf, 2, 3))) char *text_of(struct printer *printer, const char *format,
                                                    ...);

/* `outer`, and then the words of `name` with a capital each. */
const char *join_words(struct printer *printer, const char *outer, const char *name);

/* Takes a name for a type: `wish` if it is free, and otherwise one like it. */
const char *claim_name(struct printer *printer, const char *wish);

/* Does nothing if the key is declared already. Two headers that name one key share it. */
void declare_key(struct printer *printer, const char *key, bool is_wide);

/* Declares each group of the look-up plugin in `root`, a writable copy of a tree whose groups have
 * no labels. Such a group is left with no members, and with its type's name for a label. */
void declare_lookups(struct printer *printer, lodge_field *root);

static inline bool is_declared_lookup(const lodge_field *field) {
    return field->kind == LODGE_KIND_GROUP && field->label[0];
}

#endif
