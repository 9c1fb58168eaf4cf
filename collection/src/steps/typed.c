/* Between a typed owner, which is a row of pointers, and the untyped functions of store.h. */
#include "../store.h"

#include <lodge/collection/transfer.h>

static lodge_member *root_of(const void *owner) {
    lodge_member *root;
    memcpy(&root, owner, sizeof(void *));
    return root;
}

void lodge_store_bind(void *owner, lodge_member *root) {
    char *next = owner;
    FOR_EACH_MEMBER (member, root->store->members) {
        const void *pointer = member->entry->is_scalar ? member->extent.data : member;
        memcpy(next, &pointer, sizeof pointer);
        next += sizeof pointer;
    }
}

lodge_status lodge_owner_finish(void *owner, size_t owner_size, lodge_member *const *root,
                                lodge_status status) {
    if (status.code == LODGE_OK)
        lodge_store_bind(owner, *root);
    else
        memset(owner, 0, owner_size);
    return status;
}

lodge_status lodge_owner_create_(void *owner, size_t owner_size, lodge_describer declaration,
                                 const lodge_options *options) {
    lodge_member *root = NULL;
    lodge_schema *schema;
    lodge_status status = lodge_schema_declare(&schema, declaration);
    if (status.code == LODGE_OK)
        status = lodge_store_create(&root, schema, options);
    lodge_schema_release(schema);
    return lodge_owner_finish(owner, owner_size, &root, status);
}

lodge_status lodge_owner_create_state_(void *owner, size_t owner_size, lodge_describer declaration,
                                       const size_t *sizes, lodge_stream stream) {
    lodge_member *root = NULL;
    lodge_schema *schema;
    lodge_status status = lodge_schema_declare(&schema, declaration);
    if (status.code == LODGE_OK)
        status = lodge_store_create_state(&root, schema, sizes, stream);
    lodge_schema_release(schema);
    return lodge_owner_finish(owner, owner_size, &root, status);
}

lodge_status lodge_owner_turn_(void *to, void *from, size_t owner_size,
                               lodge_status (*turn)(lodge_member *root)) {
    lodge_member *root = root_of(from);
    LODGE_TRY(lodge_owner_finish(to, owner_size, &root, turn(root)));
    memset(from, 0, owner_size);
    return lodge_ok();
}

lodge_status lodge_owner_free_(void *owner, size_t owner_size) {
    LODGE_TRY(lodge_store_free(root_of(owner)));
    memset(owner, 0, owner_size);
    return lodge_ok();
}

lodge_status lodge_owner_upload_(void *owner, size_t owner_size, lodge_member *source,
                                 lodge_stream stream, bool wait) {
    lodge_member *root = NULL;
    return lodge_owner_finish(owner, owner_size, &root,
                              lodge_store_upload(&root, source, stream, wait));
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
    return lodge_owner_finish(owner, owner_size, &root,
                              lodge_store_download(&root, source, options));
}
