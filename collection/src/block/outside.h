/* What a host owner knows of the collections of other groups that its ids point into. */
#ifndef LODGE_COLLECTION_BLOCK_OUTSIDE_H
#define LODGE_COLLECTION_BLOCK_OUTSIDE_H

#include <lodge/collection/store.h>

/* A collection, as far as checking an id needs it. */
struct target {
    const char *path; /* null if there is no collection */
    size_t size;
    const lodge_member *member; /* null if it is another group's, which may be gone */
};

/* An id must suit every collection that it can index, so the smallest decides. An empty one beside
 * others is taken to be an optional table that is not in use: taking 1 off ranks it last. */
static inline struct target target_stricter(struct target left, struct target right) {
    return !left.path || (right.path && right.size - 1 < left.size - 1) ? right : left;
}

struct outside {
    lodge_arena paths;
    struct target targets[]; /* one for each plan of the owner's schema */
};

#endif
