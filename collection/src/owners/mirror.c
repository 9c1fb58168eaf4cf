#include "mirror.h"

lodge_status mirror_create(struct lodge_store **fresh, lodge_schema *schema, lodge_stream stream) {
    LODGE_TRY(store_create(fresh, schema, STORE_MIRROR, stream));
    (*fresh)->as.mirror = calloc(1, sizeof(struct mirror));
    if ((*fresh)->as.mirror)
        return lodge_ok();
    store_destroy_unused(*fresh);
    return lodge_out_of_host_memory(schema->entries[0].path);
}

void mirror_destroy(struct lodge_store *store) {
    history_stop_following(&store->as.mirror->follower);
    device_destroy_use(store);
    free(store->as.mirror);
    store_destroy(store);
}

bool lodge_store_is_stale(const lodge_member *mirror) {
    return mirror && mirror->store->tags == STORE_MIRROR &&
           mirror->store->as.mirror->follower.is_stale;
}
