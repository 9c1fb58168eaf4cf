/** @file
 * UTF-8 strings of any length. Their bytes lie in one collection, and a string is a range into it,
 * which can be an item, a field or a scalar.
 *
 *     LODGE_TEXT(Words);
 *     #define ELEMENT_FIELDS(X) X(Words_range, name) X(double, mass)
 *     ...
 *     const Words_range name = lodge_append_text(building.words, "iron");
 *     printf("%.*s\n", (int)name.count, lodge_text_data(view.words, name));
 *
 * Sealing and opening check that the bytes are UTF-8, and that no range splits a character. */
#ifndef LODGE_COLLECTION_TEXT_H
#define LODGE_COLLECTION_TEXT_H

#include "build.h"
#include "declare.h"

/** Declares a `LODGE_COLLECTION` of `char` that holds text, up to 4 GiB. A `Name_range` is one
 * string. */
#define LODGE_TEXT(Name) \
    LODGE_KEY(Name);     \
    LODGE_KEYED_TEXT(Name, Name)

/** As `LODGE_TEXT`, but indexed by `Key_id`. A `LODGE_KEY64` allows more than 4 GiB. */
#define LODGE_KEYED_TEXT(Name, Key)                                                     \
    LODGE_BEGIN_DECLARATION_                                                            \
    LODGE_ADMIT_(char, #Name)                                                           \
    LODGE_MAY_HAVE_OUTLINE_(Key##_id)                                                   \
    LODGE_OUTLINE_WITH_PARTS_(Name, LODGE_KIND_COLLECTION, #Key, sizeof(Key##_id),      \
                              LODGE_FIND_OUTLINE_(Key##_id),                            \
                              LODGE_SPELT_PART_(char, "UTF-8", #Name, 0, 1, 1, 0))      \
    typedef size_t Name##_sizes;                                                        \
    LODGE_COLLECTION_TYPES_(Name, char, Key,                                            \
                            LODGE_STANDS_ALONE_(Name) char (*takes_item)(Name##_item);) \
    LODGE_END_DECLARATION_

/** Adds a C string without its final zero, and gives its range. It fails as `lodge_append` does,
 * and for a null string. */
#define lodge_append_text(collection, string)      \
    (LODGE_TAKES_ITEMS_(collection, (char *)NULL), \
     LODGE_ADD_(collection, lodge_append_text_(lodge_untyped(collection), string)))

/** Gives the address of a string's `range.count` bytes, which no zero follows. It is valid as long
 * as the view. */
#define lodge_text_data(view, range) ((const char *)lodge_slice(view, range).extent_->data)

static inline lodge_bounds lodge_append_text_(lodge_member *collection, const char *string) {
    return lodge_member_append(collection, string, string ? strlen(string) : 1);
}

#endif
