/* Giving pages back to the system as items leave them, which keeps the peak near the items' size.
 *
 * A value that does this is frugal. It becomes so once it is large, or its moves have left more
 * than a little behind, and then stays so.
 *
 * The pages are worth keeping for a program that builds one group after another, since a page that
 * the heap reuses is far quicker to fill than a new one. So a value may leave more behind once a
 * group of its schema has been freed, or while other groups hold far more. The second rule also
 * keeps thousands of groups from using up the mappings that a process may have. */
#ifndef LODGE_COLLECTION_OWNERS_FRUGALITY_H
#define LODGE_COLLECTION_OWNERS_FRUGALITY_H

#include "workspace.h"

enum {
    FRUGAL_PIECE_BYTES = 256 << 10 /* the most of a move that is resident twice */
};

/* Notes that `bytes` of items are about to move, which may make the value frugal. */
void frugality_expect_move(struct workspace *space, size_t bytes);

/* Notes that a host owner of `schema` is freeing `bytes`. Any thread may call it. */
void frugality_note_freed(lodge_schema *schema, size_t bytes);

/* Copies `bytes`, and gives back the pages of the source as it goes. */
void frugality_copy(char *to, char *from, size_t bytes);

/* Notes a new hole in `chunk`, and gives back the pages that hold nothing else by now. */
void frugality_vacate(struct chunk *chunk, char *start, size_t bytes);

#endif
