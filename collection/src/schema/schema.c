/* Turns a valid tree into a schema: a private copy, a flat list of entries, and for each stored id
 * the collections it points into. */
#include "schema_internal.h"

#include <stdlib.h>
#include <string.h>

/* A failure leaves an empty string, and is found afterwards in the arena's status. */
static const char *join_text(lodge_schema *schema, const char *prefix, const char *text) {
    const size_t start = prefix ? strlen(prefix) + 1 : 0, bytes = strlen(text) + 1;
    char *joined =
        start + bytes > 1 ? lodge_arena_allocate(&schema->arena, start + bytes, 1) : NULL;
    if (!joined)
        return "";
    if (prefix)
        *stpcpy(joined, prefix) = '.';
    memcpy(joined + start, text, bytes);
    return joined;
}

static void copy_field(lodge_schema *schema, lodge_field *copy, const lodge_field *field) {
    lodge_field *inner = schema->fields + schema->field_count;
    schema->field_count += field->field_count;
    *copy = *field;
    copy->name = join_text(schema, NULL, field->name ? field->name : "");
    copy->label = join_text(schema, NULL, field->label ? field->label : "");
    copy->fields = inner;
    for (size_t index = 0; index < field->field_count; ++index)
        copy_field(schema, &inner[index], &field->fields[index]);
}

static void describe_items(lodge_schema *schema, lodge_entry *entry) {
    const lodge_field *field = entry->field;
    entry->is_collection = field->kind == LODGE_KIND_COLLECTION;
    entry->is_scalar = !entry->is_collection;
    entry->element = entry->is_collection ? field->fields : field;
    entry->item_size = entry->element->size * values_in(entry->element);
    entry->planes = entry->is_collection ? values_in(field) : 1;
    entry->max_size = LODGE_MAX_BYTES / (entry->item_size * entry->planes);
    if (field->size == sizeof(uint32_t) && entry->max_size > UINT32_MAX)
        entry->max_size = UINT32_MAX;
    if (entry->is_collection)
        schema->by_key[schema->collection_count++] = entry;
    else
        schema->scalar_bytes += lodge_align_up(entry->item_size, LODGE_BLOCK_ALIGNMENT);
}

/* The slot of `by_path` that holds `path`, or else would. The schema's address seeds the hash, so
 * that a file cannot choose names that collide. */
static const lodge_entry **slot_of(const lodge_schema *schema, const char *path) {
    uint64_t hash = (uintptr_t)schema;
    for (const char *next = path; *next; ++next)
        hash = (hash ^ hash >> 32 ^ (unsigned char)*next) * 0x9E3779B97F4A7C15U;
    size_t slot = (hash >> 32) * schema->slot_count >> 32;
    while (schema->by_path[slot] && strcmp(schema->by_path[slot]->path, path) != 0)
        slot = (slot + 1) % schema->slot_count;
    return &schema->by_path[slot];
}

static lodge_status index_path(lodge_schema *schema, const lodge_entry *entry) {
    const lodge_entry **slot = slot_of(schema, entry->path);
    if (*slot && schema->arena.status.code == LODGE_OK)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: two members have this name", entry->path);
    *slot = entry;
    return lodge_ok();
}

static lodge_status add_entry(lodge_schema *schema, const lodge_field *field, const char *path,
                              const lodge_entry *parent) {
    if (strlen(path) > LODGE_MAX_PATH)
        return lodge_fail(LODGE_ERROR_LIMIT, "%.64s: a path's length is past the limit of %d", path,
                          LODGE_MAX_PATH);
    lodge_entry *entry = &schema->entries[schema->entry_count++];
    *entry = (lodge_entry){.path = path, .field = field};
    if (parent) {
        entry->parent = (size_t)(parent - schema->entries);
        entry->view_offset = parent->view_offset + field->offset;
        entry->is_column = parent->field->kind == LODGE_KIND_COLUMNS;
    }
    if (parent || !is_group_kind(field->kind))
        LODGE_TRY(index_path(schema, entry));

    if (!is_group_kind(field->kind))
        describe_items(schema, entry);
    for (size_t index = 0; is_group_kind(field->kind) && index < field->field_count; ++index) {
        const lodge_field *inner = &field->fields[index];
        LODGE_TRY(
            add_entry(schema, inner, join_text(schema, parent ? path : NULL, inner->name), entry));
    }
    entry->end = schema->entry_count;
    return lodge_ok();
}

static int compare_to_key(const lodge_entry *entry, const char *key, const lodge_entry *place) {
    const int order = strcmp(entry->field->label, key);
    return order ? order : (entry > place) - (entry < place);
}

static int compare_keys(const void *left, const void *right) {
    const lodge_entry *other = *(const lodge_entry *const *)right;
    return compare_to_key(*(const lodge_entry *const *)left, other->field->label, other);
}

/* The first position in `by_key` that has `key` and an entry numbered `number` or later. */
static size_t position_of(const lodge_schema *schema, const char *key, size_t number) {
    size_t low = 0, high = schema->collection_count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_to_key(schema->by_key[middle], key, schema->entries + number) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An id points into the nearest enclosing group that has a collection with its key, so a group
 * that is nested twice refers to its own collections each time. */
static void find_targets(const lodge_schema *schema, field_plan *plan, const char *key,
                         const lodge_entry *holder) {
    for (size_t scope = holder->parent;; scope = schema->entries[scope].parent) {
        plan->first_target = position_of(schema, key, scope);
        plan->end_target = position_of(schema, key, schema->entries[scope].end);
        if (plan->first_target < plan->end_target || scope == 0)
            break;
    }
    plan->needs_check = plan->first_target < plan->end_target;
}

static const field_plan *make_plan(lodge_schema *schema, const lodge_field *field,
                                   const lodge_entry *holder) {
    field_plan *plan = &schema->plans[field - schema->fields];
    *plan = (field_plan){.needs_check = field->kind == LODGE_KIND_BOOL};
    if ((field->kind == LODGE_KIND_ID || field->kind == LODGE_KIND_RANGE) && field->label[0])
        find_targets(schema, plan, field->label, holder);

    size_t covered = 0;
    for (size_t index = 0; index < field->field_count; ++index) {
        const lodge_field *inner = &field->fields[index];
        const field_plan *inner_plan = make_plan(schema, inner, holder);
        plan->needs_check |= inner_plan->needs_check;
        plan->has_padding |= inner_plan->has_padding;
        covered += inner->size * values_in(inner);
    }
    plan->has_padding |= field->field_count > 0 && covered < field->size;
    return plan;
}

static lodge_status fill_schema(lodge_schema *schema, const lodge_field *root) {
    size_t field_count, entry_count;
    LODGE_TRY(validate_tree(root, &field_count, &entry_count));
    lodge_arena *arena = &schema->arena;
    schema->fields = lodge_arena_new(arena, lodge_field, field_count);
    schema->plans = lodge_arena_new(arena, field_plan, field_count);
    schema->entries = lodge_arena_new(arena, lodge_entry, entry_count);
    schema->slot_count = 3 * entry_count;
    schema->by_path = lodge_arena_new(arena, const lodge_entry *, schema->slot_count);
    schema->by_key = lodge_arena_new(arena, const lodge_entry *, entry_count);
    LODGE_TRY(lodge_blame(name_of_root(root), arena->status));

    memset(schema->by_path, 0, schema->slot_count * sizeof(void *));
    schema->field_count = 1;
    copy_field(schema, schema->fields, root);
    LODGE_TRY(add_entry(schema, schema->fields, join_text(schema, NULL, name_of_root(root)), NULL));
    LODGE_TRY(lodge_blame(name_of_root(root), arena->status));

    sort(schema->by_key, schema->collection_count, sizeof(void *), compare_keys);
    for (const lodge_entry *entry = schema->entries; entry < schema->entries + entry_count; ++entry)
        if (entry->element)
            make_plan(schema, entry->element, entry);
    return lodge_ok();
}

lodge_status lodge_schema_create(lodge_schema **schema, const lodge_field *root) {
    *schema = NULL;
    lodge_schema *fresh = malloc(sizeof *fresh);
    if (!fresh)
        return lodge_out_of_host_memory(name_of_root(root));
    *fresh = (lodge_schema){
        .references = 1, .arena = lodge_arena_create(&(lodge_arena_options){.chunk_bytes = 4096})};
    const lodge_status status = fill_schema(fresh, root);
    if (status.code == LODGE_OK)
        *schema = fresh;
    else
        lodge_schema_release(fresh);
    return status;
}

lodge_schema *lodge_schema_retain(lodge_schema *schema) {
    atomic_fetch_add(&schema->references, 1);
    return schema;
}

void lodge_schema_release(lodge_schema *schema) {
    if (!schema || atomic_fetch_sub(&schema->references, 1) > 1)
        return;
    lodge_arena_destroy(&schema->arena);
    free(schema);
}

size_t lodge_schema_count(const lodge_schema *schema) { return schema->entry_count; }

const lodge_entry *lodge_schema_entry(const lodge_schema *schema, size_t number) {
    return &schema->entries[number];
}

size_t lodge_schema_find(const lodge_schema *schema, const char *path) {
    const lodge_entry *found = *slot_of(schema, path);
    return found ? (size_t)(found - schema->entries) : SIZE_MAX;
}

size_t lodge_entry_stride(const lodge_entry *entry, size_t size) {
    if (entry->planes == 1)
        return size;
    const size_t lowest_bit = entry->item_size & (0 - entry->item_size);
    return lowest_bit < LODGE_BLOCK_ALIGNMENT
               ? lodge_align_up(size, LODGE_BLOCK_ALIGNMENT / lowest_bit)
               : size;
}

size_t lodge_entry_footprint(const lodge_entry *entry, size_t size) {
    const size_t bytes = lodge_entry_stride(entry, size) * entry->planes * entry->item_size;
    return lodge_align_up(bytes + LODGE_GUARD_BYTES, LODGE_BLOCK_ALIGNMENT);
}
