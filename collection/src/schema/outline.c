/* Turns a declaration's constant outline into a tree of fields.
 *
 * In an outline a key is an address, and in a tree it is a label. C++ can have two keys of one name
 * in different namespaces, so the second that is met is labelled `Name#2`, and so on. A file then
 * tells them apart too, even for a reader that has no declaration. */
#include "declared.h"
#include "details.h"

enum {
    KEY_BUCKETS = 256
};

struct known_key {
    const lodge_outline_ *id;
    const char *label;
    struct known_key *next;
};

/* A failed allocation leaves a gap in the tree, and is found afterwards in the arena's status. */
struct walk {
    lodge_arena *scratch;
    struct known_key *keys[KEY_BUCKETS]; /* hashed by their declared names */
};

/* Gives null for a type that Lodge did not declare. */
static const lodge_outline_ *resolve(const lodge_outline_ *outline) {
    if (outline && outline->same_as)
        outline = outline->same_as;
    return outline && outline->label ? outline : NULL;
}

static const char *label_of_key(struct walk *walk, const lodge_outline_ *id) {
    struct known_key **bucket = &walk->keys[(hash_text(0, id->label) >> 32) % KEY_BUCKETS];
    unsigned number = 1;
    for (const struct known_key *key = *bucket; key; key = key->next) {
        if (key->id == id)
            return key->label;
        number += strcmp(key->id->label, id->label) == 0;
    }
    const size_t label_bytes = number > 1 ? strlen(id->label) + sizeof "#4294967295" : 0;
    struct known_key *key =
        lodge_arena_allocate(walk->scratch, sizeof *key + label_bytes, _Alignof(struct known_key));
    if (!key)
        return id->label;
    *key = (struct known_key){id, id->label, *bucket};
    *bucket = key;
    if (number > 1) {
        key->label = (char *)(key + 1);
        (void)snprintf((char *)(key + 1), label_bytes, "%s#%u", id->label, number);
    }
    return key->label;
}

/* Whether `spelling` is `name`, with or without a namespace before it. */
static bool spells(const char *spelling, const char *name) {
    const char *colon = strrchr(spelling, ':');
    return strcmp(colon ? colon + 1 + strspn(colon + 1, " ") : spelling, name) == 0;
}

/* A collection whose key was renamed by typedefs keeps the new name, which its files hold. */
static const char *label_of(struct walk *walk, const lodge_outline_ *outline) {
    const lodge_outline_ *id = outline->kind == LODGE_KIND_ID ? outline : resolve(outline->key);
    return id && spells(outline->label, id->label) ? label_of_key(walk, id) : outline->label;
}

static lodge_field describe_type(struct walk *walk, const lodge_outline_ *outline);

static lodge_field describe_part(struct walk *walk, const lodge_part_ *part) {
    static const lodge_details of_another_type = {.keeps_padding = true};
    const lodge_outline_ *type = resolve(part->type);
    lodge_field field =
        type ? describe_type(walk, type)
             : lodge_describe_element(walk->scratch, NULL, part->kind, part->spelling, part->size);
    field.name = part->name;
    field.offset = part->offset;
    field.rows = part->rows;
    field.columns = part->columns;
    if (part->fixed_size)
        field.fixed_size = part->fixed_size;
    if (field.kind == LODGE_KIND_RECORD && type && part->type->is_another_type)
        lodge_field_set_details(&field, &of_another_type);
    if (part->tails[0] > 1)
        details_from_tails(walk->scratch, &field, part);
    return field;
}

/* The label of a tagged id's index: each key after a bar. */
static const char *list_keys(struct walk *walk, const lodge_outline_ *index) {
    size_t bytes = 1;
    for (size_t number = 0; number < index->part_count; ++number)
        bytes += 1 + strlen(describe_part(walk, &index->parts[number]).label);
    char *list = lodge_arena_new(walk->scratch, char, bytes), *end = list;
    if (walk->scratch->status.code != LODGE_OK)
        return "";
    for (size_t number = 0; number < index->part_count; ++number)
        end = stpcpy(stpcpy(end, "|"), describe_part(walk, &index->parts[number]).label);
    return list;
}

static lodge_field describe_type(struct walk *walk, const lodge_outline_ *outline) {
    if (outline->kind == LODGE_KIND_SIGNED || outline->kind == LODGE_KIND_UNSIGNED)
        return details_describe_enum(walk->scratch, outline);
    lodge_field type = {.kind = outline->kind, .size = outline->size, .rows = 1, .columns = 1};
    if (outline->kind == LODGE_KIND_ID && outline->part_count) {
        type.label = list_keys(walk, outline);
        return type;
    }
    type.label = label_of(walk, outline);
    lodge_field *fields = outline->part_count
                              ? lodge_arena_new(walk->scratch, lodge_field, outline->part_count)
                              : NULL;
    for (size_t index = 0; fields && index < outline->part_count; ++index) {
        const lodge_part_ *part = &outline->parts[index];
        if (part->rule)
            type.fixed_size = SCHEMA_HOLDS_RULE | (uintptr_t)part->rule;
        else
            fields[type.field_count++] = describe_part(walk, part);
    }
    if (fields && type.kind == LODGE_KIND_COLLECTION) {
        type.name = fields->name;
        fields->name = NULL;
    }
    type.fields = fields;
    return type;
}

lodge_field lodge_describe_outline_(lodge_arena *scratch, const lodge_outline_ *outline,
                                    lodge_describer describer, lodge_declared_ *declared,
                                    lodge_unit_ *unit) {
    declared_enlist(declared, describer, unit);
    return describe_type(&(struct walk){.scratch = scratch}, outline);
}

lodge_field declared_describe_after(lodge_arena *scratch, const lodge_outline_ *outline_before,
                                    const lodge_outline_ *outline) {
    struct walk walk = {.scratch = scratch};
    (void)describe_type(&walk, outline_before);
    return describe_type(&walk, outline);
}
