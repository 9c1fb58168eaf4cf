/* The demo's command line. */
#ifndef REACTOR_OPTIONS_H
#define REACTOR_OPTIONS_H

#include "reactor.h"

typedef struct options {
    reactor_shape shape;
    size_t lookup_count;
    enum {
        BACKEND_AUTO,
        BACKEND_GPU,
        BACKEND_HOST
    } backend;
    const char *save_path, *load_path;
    bool skips_verification, wants_help;
} options;

extern const char usage[];
extern const char *const index_names[];

/* The options borrow from `arguments`, which ends in a null. */
lodge_status parse_options(options *parsed, char **arguments);

#endif
