/* Turns a valid tree into a schema: a private copy, and a flat list of entries. */
#include "details.h"

#include <lodge/arena/detail/host_pages.h>

enum {
    RESERVE_BYTES = 1 << 20 /* the schemas of some 3,000 collections */
};

HOST_LARGE_ZEROED char schema_reserve[RESERVE_BYTES];

/* A copy of `text` in the schema, after `prefix` and a dot unless that is null. */
static const char *keep_text(lodge_schema *schema, const char *prefix, const char *text) {
    if (!text)
        return "";
    char *const start = schema->free_text, *end = start;
    if (prefix) {
        end = stpcpy(end, prefix);
        *end++ = '.';
    }
    schema->free_text = stpcpy(end, text) + 1;
    return start;
}

static void take_rule(lodge_schema *schema, lodge_field *group) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): see SCHEMA_HOLDS_RULE
    schema->plans[group - schema->fields].rule =
        (lodge_rule)(group->fixed_size ^ SCHEMA_HOLDS_RULE);
    schema->has_rules = true;
    group->fixed_size = 0;
}

static void copy_field(lodge_schema *schema, lodge_field *copy, const lodge_field *field) {
    lodge_field *inner = schema->fields + schema->field_count;
    schema->field_count += field->field_count;
    *copy = *field;
    copy->name = keep_text(schema, NULL, field->name);
    copy->label = keep_text(schema, NULL, field->label);
    copy->fields = inner;
    if (has_details(copy))
        details_keep(schema, copy);
    if (lodge_kind_is_group(field->kind) && field->fixed_size >> 62 == SCHEMA_HOLDS_RULE >> 62)
        take_rule(schema, copy);
    for (size_t index = 0; index < field->field_count; ++index)
        copy_field(schema, &inner[index], &field->fields[index]);
}

static void describe_items(lodge_schema *schema, lodge_entry *entry) {
    const lodge_field *field = entry->field;
    entry->is_collection = field->kind == LODGE_KIND_COLLECTION;
    entry->is_scalar = !entry->is_collection;
    schema->has_fixed_sizes |= entry->is_collection && field->fixed_size;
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
    size_t slot = (hash_text((uintptr_t)schema, path) >> 32) * schema->slot_count >> 32;
    while (schema->by_path[slot] && strcmp(schema->by_path[slot]->path, path) != 0)
        slot = (slot + 1) % schema->slot_count;
    return &schema->by_path[slot];
}

static lodge_status index_path(lodge_schema *schema, const lodge_entry *entry) {
    const lodge_entry **slot = slot_of(schema, entry->path);
    if (*slot)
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
    if (parent || !lodge_kind_is_group(field->kind))
        LODGE_TRY(index_path(schema, entry));

    if (!lodge_kind_is_group(field->kind))
        describe_items(schema, entry);
    for (size_t index = 0; lodge_kind_is_group(field->kind) && index < field->field_count;
         ++index) {
        const lodge_field *inner = &field->fields[index];
        const char *inner_path = parent ? keep_text(schema, path, inner->name) : inner->name;
        LODGE_TRY(add_entry(schema, inner, inner_path, entry));
    }
    entry->end = schema->entry_count;
    return lodge_ok();
}

/* A schema that is kept comes from static memory while that lasts, so a program that counts its
 * heap does not see it left over. Those pages are new, and `filled_bytes` of them will be written.
 */
static lodge_schema *allocate_zeroed(size_t bytes, size_t filled_bytes, bool is_kept) {
    static atomic_size_t used;
    bytes = lodge_align_up(bytes, _Alignof(lodge_schema));
    const size_t offset = is_kept ? atomic_fetch_add(&used, bytes) : RESERVE_BYTES;
    if (offset + bytes > RESERVE_BYTES)
        return calloc(1, bytes);
    lodge_schema *schema = (lodge_schema *)(schema_reserve + offset);
    host_pages_populate(schema, filled_bytes);
    schema->is_static = true;
    return schema;
}

/* The plans come last, because those of plain numbers are never touched. */
static lodge_schema *allocate_schema(schema_tally tally, bool is_kept) {
    const size_t slot_count = 3 * tally.entries, plan_count = tally.fields + tally.alternatives;
    const size_t text_bytes = lodge_align_up(tally.text_bytes, _Alignof(field_plan));
    const size_t filled_bytes = sizeof(lodge_schema) + tally.fields * sizeof(lodge_field) +
                                tally.entries * sizeof(lodge_entry) +
                                (slot_count + tally.entries) * sizeof(void *) + text_bytes;
    lodge_schema *schema =
        allocate_zeroed(filled_bytes + plan_count * sizeof(field_plan), filled_bytes, is_kept);
    if (!schema)
        return NULL;
    atomic_init(&schema->references, 1);
    atomic_init(&schema->most_freed_bytes, 0);
    schema->slot_count = slot_count;
    schema->fields = (void *)(schema + 1);
    schema->entries = (void *)(schema->fields + tally.fields);
    schema->by_path = (void *)(schema->entries + tally.entries);
    schema->by_key = schema->by_path + slot_count;
    schema->free_text = (char *)(schema->by_key + tally.entries);
    schema->plans = (void *)(schema->free_text + text_bytes);
    /* The slots are zero already, but a new page that is read before it is written faults twice. */
    memset(schema->by_path, 0, slot_count * sizeof(void *));
    return schema;
}

lodge_status schema_make(lodge_schema **schema, const lodge_field *root, bool is_kept) {
    *schema = NULL;
    schema_tally tally;
    LODGE_TRY(schema_validate(&tally, root));
    lodge_schema *fresh = allocate_schema(tally, is_kept);
    if (!fresh)
        return lodge_out_of_host_memory(name_of_root(root));

    fresh->field_count = 1;
    copy_field(fresh, fresh->fields, root);
    const char *path = root->name    ? fresh->fields->name
                       : root->label ? fresh->fields->label
                                     : name_of_root(root);
    const lodge_status status = add_entry(fresh, fresh->fields, path, NULL);
    if (status.code != LODGE_OK) {
        lodge_schema_release(fresh);
        return status;
    }
    schema_make_plans(fresh);
    *schema = fresh;
    return lodge_ok();
}

lodge_status lodge_schema_create(lodge_schema **schema, const lodge_field *root) {
    return schema_make(schema, root, false);
}

lodge_schema *lodge_schema_retain(lodge_schema *schema) {
    atomic_fetch_add(&schema->references, 1);
    return schema;
}

void lodge_schema_release(lodge_schema *schema) {
    if (schema && atomic_fetch_sub(&schema->references, 1) == 1 && !schema->is_static)
        free(schema); // NOLINT(clang-analyzer-unix.Malloc): it loses track of `is_static`
}

size_t lodge_schema_count(const lodge_schema *schema) { return schema->entry_count; }

const lodge_entry *lodge_schema_entry(const lodge_schema *schema, size_t number) {
    return &schema->entries[number];
}

size_t lodge_schema_find(const lodge_schema *schema, const char *path) {
    const lodge_entry *found = *slot_of(schema, path);
    return found ? (size_t)(found - schema->entries) : SIZE_MAX;
}
