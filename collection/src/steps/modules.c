/* Checking the ids of one group against the collections of another. */
#include "../block/targets.h"
#include "../schema/declared.h"
#include "../store.h"

#include <lodge/collection/checks.h>

/* The schema of `other` alone, with its keys labelled as the owner's schema labels them. */
static lodge_status describe_other(lodge_schema **schema, const lodge_member *other,
                                   const lodge_outline_ *outline_before,
                                   const lodge_outline_ *outline) {
    lodge_arena scratch = lodge_arena_create(NULL);
    const lodge_field tree = outline_before
                                 ? declared_describe_after(&scratch, outline_before, outline)
                                 : *other->entry->field;
    lodge_status status = scratch.status;
    if (status.code == LODGE_OK)
        status = lodge_schema_create(schema, &tree);
    lodge_arena_destroy(&scratch);
    return status;
}

static bool keep_target(struct outside *outside, size_t number, struct target target) {
    if (!target.path)
        return true;
    const size_t bytes = strlen(target.path) + 1;
    char *path = lodge_arena_new(&outside->paths, char, bytes);
    outside->targets[number] =
        (struct target){path ? memcpy(path, target.path, bytes) : NULL, target.size, NULL};
    return path != NULL;
}

/* The owner's present targets, and those that `other` adds. Null if memory is short. */
static struct outside *add_targets(const struct lodge_store *store, const lodge_member *other,
                                   const lodge_schema *other_schema) {
    const lodge_schema *schema = store->schema;
    struct outside *outside =
        calloc(1, sizeof *outside + schema->plan_count * sizeof(struct target));
    if (!outside)
        return NULL;
    outside->paths = lodge_arena_create(&(lodge_arena_options){.chunk_bytes = 1024});
    bool is_kept = true;
    for (size_t number = 0; is_kept && number < schema->plan_count; ++number) {
        const field_plan *plan = &schema->plans[number];
        if (!plan_is_loose(plan))
            continue;
        struct target target =
            targets_find_by_key(other_schema, other, plan->key, plan->key_length);
        if (store->outside)
            target = target_stricter(store->outside->targets[number], target);
        is_kept = keep_target(outside, number, target);
    }
    if (is_kept)
        return outside;
    store_free_outside(outside);
    return NULL;
}

lodge_status lodge_store_check_against_(lodge_member *root, const lodge_member *other,
                                        const lodge_outline_ *owners_outline,
                                        const lodge_outline_ *outline) {
    LODGE_TRY(store_check_root(root, STORE_ANY_ON_HOST, "check the ids of"));
    LODGE_TRY(lodge_member_check(other, STORE_SEALED, "check ids against it"));
    struct lodge_store *store = root->store;
    lodge_schema *other_schema;
    LODGE_TRY(describe_other(&other_schema, other, owners_outline, outline));
    schema_order_keys(other_schema);
    struct outside *fresh = add_targets(store, other, other_schema), *old = store->outside;
    lodge_schema_release(other_schema);
    if (!fresh)
        return lodge_out_of_host_memory(store_name(store));

    store->outside = fresh;
    const lodge_status status =
        store->tags == STORE_SEALED ? contents_check_all(store_contents(store)) : lodge_ok();
    if (status.code != LODGE_OK)
        store->outside = old;
    store_free_outside(status.code == LODGE_OK ? old : fresh);
    return status;
}

lodge_status lodge_store_check_all_ids(const lodge_member *root) {
    LODGE_TRY(store_check_root(root, STORE_ANY_ON_HOST, "check the ids of"));
    LODGE_TRY(contents_refuse_loose_ids(store_contents(root->store)));
    return root->store->tags == STORE_SEALED ? contents_check_all(store_contents(root->store))
                                             : lodge_ok();
}
