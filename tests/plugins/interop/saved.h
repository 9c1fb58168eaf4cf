/* The shared tables, as another language meets them: in a file. */
#ifndef LODGE_TESTS_INTEROP_SAVED_H
#define LODGE_TESTS_INTEROP_SAVED_H

#include "plugins/image/files.h"
#include "support/tables.h"

#include <lodge/interop/interop.h>

/* Frees `sealed`. */
static inline lodge_interop_tables *save_and_open(lodge_member *sealed) {
    lodge_interop_tables *tables;
    assert_ok(lodge_image_save("tables.lodge", sealed, NULL));
    assert_ok(lodge_store_free(sealed));
    assert_ok(lodge_interop_open(&tables, "tables.lodge"));
    return tables;
}

static inline lodge_interop_tables *open_materials(unsigned count) {
    Tables_sealed sealed;
    assert_ok(make_tables(&sealed, count, NULL));
    return save_and_open(lodge_untyped(sealed));
}

static inline lodge_interop_array found(const lodge_interop_tables *tables, const char *path,
                                        const char *type, size_t width) {
    lodge_interop_array array;
    assert_ok(lodge_interop_find(&array, tables, path, type, width, NULL));
    return array;
}

#endif
