#include "targets.h"

enum {
    FEW_TARGETS = 8 /* so few that searching them again is quicker than remembering */
};

/* A cache is an array of these, by `first_target`. */
struct known_target {
    uint32_t end_own_target, end_target;
    struct target target;
};

static struct target strictest(struct contents owner, size_t first, size_t end) {
    struct target target = {0};
    for (size_t position = first; position < end; ++position) {
        const lodge_member *candidate =
            &owner.root[owner.schema->by_key[position] - owner.schema->entries];
        target = target_stricter(
            target, (struct target){candidate->entry->path, candidate->extent.size, candidate});
    }
    return target;
}

/* A group's own collections win over those nested deeper, unless they are all empty. */
static struct target find_target(struct contents owner, const field_plan *plan) {
    const struct target own = strictest(owner, plan->first_target, plan->end_own_target);
    return own.size ? own : strictest(owner, plan->first_target, plan->end_target);
}

struct target targets_find_by_key(const lodge_schema *schema, const lodge_member *root,
                                  const char *key, size_t key_length) {
    field_plan plan = {.key = key, .key_length = (uint16_t)key_length};
    schema_find_targets(schema, &plan, schema->entries);
    return find_target((struct contents){schema, root, NULL}, &plan);
}

const lodge_member *targets_member_for(struct contents owner, const lodge_field *field) {
    return find_target(owner, plan_of(owner.schema, field)).member;
}

struct target targets_find(struct known_target **cache, struct contents owner,
                           const field_plan *plan) {
    if (plan_is_loose(plan) && owner.outside)
        return owner.outside->targets[plan - owner.schema->plans];
    const bool has_many = plan->end_target - plan->first_target > FEW_TARGETS;
    if (has_many && !*cache)
        *cache = calloc(owner.schema->collection_count, sizeof(struct known_target));
    if (!has_many || !*cache)
        return find_target(owner, plan);
    struct known_target *known = &(*cache)[plan->first_target];
    if (known->end_own_target != plan->end_own_target || known->end_target != plan->end_target)
        *known =
            (struct known_target){plan->end_own_target, plan->end_target, find_target(owner, plan)};
    return known->target;
}
