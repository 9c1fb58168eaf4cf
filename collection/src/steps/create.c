/* Making an empty host value, or zeroed state. */
#include "../owners/state.h"
#include "../owners/value.h"
#include "free.h"
#include "sizes.h"

static lodge_status give_fixed_sizes(struct lodge_store *store) {
    FOR_EACH_COLLECTION (collection, store->members) {
        const size_t size = schema_fixed_size(store->schema, collection->entry);
        if (!size)
            continue;
        LODGE_TRY(value_make_room(collection, size, true));
        value_set_size(collection, size);
    }
    return lodge_ok();
}

lodge_status lodge_store_create(lodge_member **root, lodge_schema *schema,
                                const lodge_options *options) {
    struct lodge_store *fresh;
    LODGE_TRY(value_create(&fresh, schema, options));
    store_start_members(fresh);
    store_watch_views(fresh->members, schema->entry_count);
    return free_unless_made(root, fresh,
                            schema->has_fixed_sizes ? give_fixed_sizes(fresh) : lodge_ok());
}

lodge_status lodge_store_create_state(lodge_member **root, lodge_schema *schema,
                                      const size_t *sizes, lodge_stream stream) {
    struct lodge_store *fresh;
    LODGE_TRY(lodge_blame(schema->entries[0].path, device_check_stream(stream, "create state")));
    LODGE_TRY(state_create(&fresh, schema, stream));
    size_t *resolved = sizes_resolve_all(&(struct sizes_request){schema, 0, sizes, false}, 0);
    const lodge_status status = resolved ? state_lay_out(fresh, fresh, resolved)
                                         : lodge_out_of_host_memory(store_name(fresh));
    free(resolved);
    return free_unless_made(root, fresh, status);
}
