/** @file
 * The declaration of a group that is known only at run time, as text for a compiler. */
#ifndef LODGE_IMAGE_HEADER_H
#define LODGE_IMAGE_HEADER_H

#include <lodge/collection/store.h>

LODGE_BEGIN_C

/** Sets `*text` to a header, for C, C++ and CUDA, that declares `member` as `name`. `member` is a
 * group or collection of any owner, and a null `name` is made from its own. The header opens a file
 * of that group, and does not compile unless its view is laid out as the member's is. The caller
 * frees the text with `free`. A name that is no identifier, or a type that C cannot declare, gives
 * `LODGE_ERROR_ARGUMENT` and a null text. Does not block. */
LODGE_API lodge_status lodge_image_header(char **text, const lodge_member *member,
                                          const char *name);

LODGE_END_C

#endif
