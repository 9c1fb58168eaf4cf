/* What lies behind a handle. */
#ifndef LODGE_INTEROP_SRC_TABLES_H
#define LODGE_INTEROP_SRC_TABLES_H

#include "../interop.h"

#include <lodge/collection/store.h>

struct lodge_interop_tables {
    lodge_member *root;
    lodge_backend *gpu; /* a mirror has its own, and a stream on it; an image has neither */
    lodge_stream stream;
};

#endif
