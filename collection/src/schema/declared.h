/* The schemas that the library keeps, one for each declaration that a program has used. */
#ifndef LODGE_COLLECTION_SCHEMA_DECLARED_H
#define LODGE_COLLECTION_SCHEMA_DECLARED_H

#include <lodge/collection/describe.h>

/* Notes that `describer` always gives the same tree, for as long as `unit` is loaded. */
void declared_enlist(lodge_declared_ *declared, lodge_describer describer, lodge_unit_ *unit);

/* The tree of `outline`, with each key that `outline_before` has too labelled as in the tree of
 * that. */
lodge_field declared_describe_after(lodge_arena *scratch, const lodge_outline_ *outline_before,
                                    const lodge_outline_ *outline);

#endif
