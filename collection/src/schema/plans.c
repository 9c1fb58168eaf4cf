/* Works out, once for each field, whether sealing must look at it, and which collections a stored
 * id or range points into. */
#include "details.h"

/* The number of the group that counts a collection as its own. A structure of arrays stands in its
 * group as one collection would, so that is the one around it. */
static size_t home_of(const lodge_schema *schema, const lodge_entry *collection) {
    return collection->is_column ? schema->entries[collection->parent].parent : collection->parent;
}

/* A place in the order of `by_key`. Groups are numbered depth first, so of one key's collections,
 * those anywhere under a group lie together, and its own come first. */
struct place {
    const char *key; /* not terminated */
    size_t key_length, home, number;
};

static struct place place_of(const lodge_schema *schema, const lodge_entry *collection) {
    const char *key = collection->field->label;
    return (struct place){key, strlen(key), home_of(schema, collection),
                          (size_t)(collection - schema->entries)};
}

static int compare_places(struct place left, struct place right) {
    if (left.key_length != right.key_length)
        return left.key_length < right.key_length ? -1 : 1;
    const int order = memcmp(left.key, right.key, left.key_length);
    if (order != 0)
        return order;
    if (left.home != right.home)
        return left.home < right.home ? -1 : 1;
    return (left.number > right.number) - (left.number < right.number);
}

static int compare_collections(const void *left, const void *right, void *schema) {
    return compare_places(place_of(schema, *(const lodge_entry *const *)left),
                          place_of(schema, *(const lodge_entry *const *)right));
}

/* The first position in `by_key` that is not before this place, for the key of `plan`. */
static uint32_t position_of(const lodge_schema *schema, const field_plan *plan, size_t home,
                            size_t number) {
    const struct place place = {plan->key, plan->key_length, home, number};
    size_t low = 0, high = schema->collection_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_places(place_of(schema, schema->by_key[middle]), place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

/* An id in a column may index the columns beside it, which come before any other collection. */
static void find_sibling_columns(const lodge_schema *schema, field_plan *plan,
                                 const lodge_entry *holder) {
    const size_t home = home_of(schema, holder), end = schema->entries[holder->parent].end;
    plan->first_target = position_of(schema, plan, home, holder->parent);
    plan->end_own_target = plan->end_target = position_of(schema, plan, home, end);
}

/* An id points into the nearest enclosing group that has a collection with its key, so a group
 * that is nested twice refers to its own collections each time. An empty key is unknown. */
void schema_find_targets(const lodge_schema *schema, field_plan *plan, const lodge_entry *holder) {
    if (plan->key_length && holder->is_column)
        find_sibling_columns(schema, plan, holder);
    for (size_t scope = home_of(schema, holder);
         plan->key_length && plan->first_target == plan->end_target;
         scope = schema->entries[scope].parent) {
        plan->first_target = position_of(schema, plan, scope, 0);
        plan->end_own_target = position_of(schema, plan, scope + 1, 0);
        plan->end_target = position_of(schema, plan, schema->entries[scope].end, 0);
        if (scope == 0)
            break;
    }
    plan->needs_check = plan->first_target < plan->end_target;
    plan->has_loose_ids = !plan->needs_check;
}

static bool has_key(const lodge_field *field) {
    return field->kind == LODGE_KIND_ID || field->kind == LODGE_KIND_RANGE;
}

/* Even if every alternative is loose, the tag must be checked. */
static void plan_alternatives(lodge_schema *schema, field_plan *index, const char *keys,
                              const lodge_entry *holder) {
    index->needs_check = true;
    index->first_alternative = (uint32_t)schema->plan_count;
    for (; *keys; ++index->alternative_count) {
        field_plan *alternative = &schema->plans[schema->plan_count++];
        alternative->key = keys + 1;
        alternative->key_length = (uint16_t)strcspn(alternative->key, "|");
        schema_find_targets(schema, alternative, holder);
        keys = alternative->key + alternative->key_length;
    }
}

/* `parent` is null for an element itself. */
static const field_plan *make_plan(lodge_schema *schema, const lodge_field *field,
                                   const lodge_field *parent, const lodge_entry *holder) {
    field_plan *plan = &schema->plans[field - schema->fields];
    plan->needs_check =
        field->kind == LODGE_KIND_BOOL || lodge_field_details(field)->meaning == LODGE_MEANS_TEXT;
    plan->has_ids = field->kind == LODGE_KIND_ID;
    if (parent && schema_is_tagged_id(parent) && has_key(field)) {
        plan_alternatives(schema, plan, field->label, holder);
    } else if (has_key(field)) {
        plan->key = field->label;
        plan->key_length = (uint16_t)strlen(field->label);
        schema_find_targets(schema, plan, holder);
    }

    size_t covered = 0;
    for (size_t index = 0; index < field->field_count; ++index) {
        const lodge_field *inner = &field->fields[index];
        const field_plan *inner_plan = make_plan(schema, inner, field, holder);
        plan->needs_check |= inner_plan->needs_check;
        plan->has_padding |= inner_plan->has_padding;
        plan->has_ids |= inner_plan->has_ids;
        plan->has_loose_ids |= inner_plan->has_loose_ids;
        covered += inner->size * values_in(inner);
    }
    plan->has_padding |= field->field_count > 0 && covered < field->size;
    plan->has_padding &= !lodge_field_details(field)->keeps_padding;
    return plan;
}

/* Its plan is all zero. */
static bool is_plain_number(const lodge_field *field) {
    return (field->kind == LODGE_KIND_FLOAT || field->kind == LODGE_KIND_SIGNED ||
            field->kind == LODGE_KIND_UNSIGNED) &&
           !has_details(field);
}

void schema_order_keys(lodge_schema *schema) {
    qsort_r(schema->by_key, schema->collection_count, sizeof(void *), compare_collections, schema);
}

void schema_make_plans(lodge_schema *schema) {
    /* Only a stored id needs the order, and tables of plain numbers are common. */
    size_t number = 0;
    while (number < schema->field_count && !has_key(&schema->fields[number]))
        ++number;
    if (number < schema->field_count)
        schema_order_keys(schema);

    schema->plan_count = schema->field_count;
    const lodge_entry *const end = schema->entries + schema->entry_count;
    for (const lodge_entry *entry = schema->entries; entry < end; ++entry) {
        if (!entry->element || is_plain_number(entry->element))
            continue;
        const field_plan *plan = make_plan(schema, entry->element, NULL, entry);
        schema->needs_check |= plan->needs_check;
        schema->has_padding |= plan->has_padding;
    }
}
