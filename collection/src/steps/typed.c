/* Between a typed owner, which is a row of pointers, and the untyped functions of store.h. */
#include "../store.h"

#include <lodge/collection/transfer.h>

static lodge_member *root_of(const void *owner) {
    lodge_member *root;
    memcpy(&root, owner, sizeof(void *));
    return root;
}

static void set_pointer(void *owner, size_t number, const void *pointer) {
    memcpy((char *)owner + number * sizeof pointer, &pointer, sizeof pointer);
}

void lodge_store_bind(void *owner, lodge_member *root) {
    const lodge_schema *schema = root->store->schema;
    lodge_member *const members = root->store->members;
    const size_t count = schema->entry_count;
    for (size_t number = 0; number < count; ++number)
        set_pointer(owner, number, &members[number]);
    for (size_t number = 0; schema->scalar_bytes && number < count; ++number)
        if (schema->entries[number].is_scalar)
            set_pointer(owner, number, members[number].extent.data);
}

static void fill_owner(void *owner, size_t owner_size, lodge_member *root) {
    if (root)
        lodge_store_bind(owner, root);
    else
        memset(owner, 0, owner_size);
}

lodge_status lodge_owner_finish(void *owner, size_t owner_size, lodge_member *const *root,
                                lodge_status status) {
    fill_owner(owner, owner_size, status.code == LODGE_OK ? *root : NULL);
    return pass_on(&status);
}

lodge_status lodge_owner_create_(void *owner, size_t owner_size, lodge_describer declaration,
                                 const lodge_options *options) {
    lodge_member *root = NULL;
    lodge_schema *schema;
    lodge_status status = lodge_schema_declare(&schema, declaration);
    if (status.code == LODGE_OK)
        status = lodge_store_create(&root, schema, options);
    lodge_schema_release(schema);
    fill_owner(owner, owner_size, root);
    return pass_on(&status);
}

lodge_status lodge_owner_create_state_(void *owner, size_t owner_size, lodge_describer declaration,
                                       const size_t *sizes, lodge_stream stream) {
    lodge_member *root = NULL;
    lodge_schema *schema;
    lodge_status status = lodge_schema_declare(&schema, declaration);
    if (status.code == LODGE_OK)
        status = lodge_store_create_state(&root, schema, sizes, stream);
    lodge_schema_release(schema);
    fill_owner(owner, owner_size, root);
    return pass_on(&status);
}

lodge_status lodge_owner_turn_(void *to, void *from, size_t owner_size,
                               lodge_status (*turn)(lodge_member *root)) {
    lodge_member *root = root_of(from);
    const lodge_status status = turn(root);
    fill_owner(to, owner_size, status.code == LODGE_OK ? root : NULL);
    if (status.code == LODGE_OK)
        memset(from, 0, owner_size);
    return pass_on(&status);
}

lodge_status lodge_owner_free_(void *owner, size_t owner_size) {
    LODGE_TRY(lodge_store_free(root_of(owner)));
    memset(owner, 0, owner_size);
    return lodge_ok();
}

lodge_status lodge_owner_upload_(void *owner, size_t owner_size, lodge_member *source,
                                 lodge_stream stream, bool wait) {
    lodge_member *root = NULL;
    const lodge_status status = lodge_store_upload(&root, source, stream, wait);
    fill_owner(owner, owner_size, root);
    return pass_on(&status);
}

lodge_status lodge_owner_upload_as_(void *owner, size_t owner_size, lodge_member *source,
                                    unsigned source_tags, lodge_stream stream, bool wait) {
    const lodge_status status =
        lodge_member_check(source, source_tags, source_tags == STORE_SEALED ? "mirror" : "upload");
    return status.code == LODGE_OK ? lodge_owner_upload_(owner, owner_size, source, stream, wait)
                                   : lodge_owner_finish(owner, owner_size, NULL, status);
}

lodge_status lodge_owner_download_(void *owner, size_t owner_size, lodge_member *source,
                                   const lodge_options *options) {
    lodge_member *root = NULL;
    const lodge_status status = lodge_store_download(&root, source, options);
    fill_owner(owner, owner_size, root);
    return pass_on(&status);
}
