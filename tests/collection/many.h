/* A group of as many collections as a test wants. */
#ifndef LODGE_TESTS_MANY_H
#define LODGE_TESTS_MANY_H

#include "support/support.h"

/* A host value of `count` collections of `element`, named t0, t1... They share the key "Key". */
static inline lodge_member *create_many(size_t count, lodge_field element) {
    lodge_field *fields = calloc(count, sizeof *fields);
    char(*names)[24] = calloc(count, sizeof *names);
    cr_assert(fields && names);
    for (size_t number = 0; number < count; ++number) {
        (void)snprintf(names[number], sizeof *names, "t%zu", number);
        fields[number] =
            (lodge_field){names[number], "Key", LODGE_KIND_COLLECTION, 0, 4, 1, 1, 0, &element, 1};
    }
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_create(
        &schema, &(lodge_field){"group", "", LODGE_KIND_GROUP, 0, 0, 1, 1, 0, fields, count}));
    assert_ok(lodge_store_create(&root, schema, NULL));
    lodge_schema_release(schema);
    free(names);
    free(fields);
    return root;
}

#endif
