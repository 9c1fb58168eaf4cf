/* The rules that a tree of fields must keep. Everything else in Lodge trusts a schema, and a tree
 * may come from a file, so every size and count is bounded here. */
#include "details.h"

enum {
    MAX_KEYS_BYTES = 16383 /* in the label that lists the keys of a tagged id */
};

static lodge_status broken(const char *name, const char *rule) {
    return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: %s", name, rule);
}

static lodge_status past_limit(const char *name, const char *what, int limit) {
    return lodge_fail(LODGE_ERROR_LIMIT, "%.64s: %s past the limit of %d", name, what, limit);
}

/* Stops counting just past the limit. */
static size_t length_of(const char *text) { return text ? strnlen(text, LODGE_MAX_NAME + 1) : 0; }

static size_t length_of_label(const lodge_field *field) {
    return schema_lists_keys(field) ? strnlen(field->label, MAX_KEYS_BYTES + 1)
                                    : length_of(field->label);
}

static lodge_status admit(schema_tally *tally, const lodge_field *field, const char *name,
                          size_t depth) {
    const size_t name_length = length_of(field->name), label_length = length_of_label(field);
    tally->text_bytes += name_length + 1 + label_length + 1;
    if (name_length > LODGE_MAX_NAME ||
        (label_length > LODGE_MAX_NAME && !schema_lists_keys(field)))
        return past_limit(name, "a name's length is", LODGE_MAX_NAME);
    if (label_length > MAX_KEYS_BYTES)
        return past_limit(name, "the length of a tagged id's keys is", MAX_KEYS_BYTES);
    if (depth > LODGE_MAX_DEPTH)
        return past_limit(name, "nesting is", LODGE_MAX_DEPTH);
    if (++tally->fields + tally->alternatives > LODGE_MAX_FIELDS)
        return past_limit(name, "the number of fields is", LODGE_MAX_FIELDS);
    if (field->field_count && !field->fields)
        return broken(name, "its fields are missing");
    if (field->rows == 0 || field->columns == 0)
        return broken(name, "an array needs at least one row and one column");
    if (field->rows > LODGE_MAX_ITEM_BYTES || field->columns > LODGE_MAX_ITEM_BYTES / field->rows)
        return past_limit(name, "an array's length is", LODGE_MAX_ITEM_BYTES);
    return lodge_ok();
}

/* Bit n is set if a value of the kind may have n bytes. */
static unsigned sizes_allowed(lodge_kind kind) {
    switch (kind) {
    case LODGE_KIND_BOOL:
        return 1U << 1;
    case LODGE_KIND_SIGNED:
    case LODGE_KIND_UNSIGNED:
        return 1U << 1 | 1U << 2 | 1U << 4 | 1U << 8;
    case LODGE_KIND_FLOAT:
        return 1U << 2 | 1U << 4 | 1U << 8;
    case LODGE_KIND_ID:
    case LODGE_KIND_COLLECTION:
        return 1U << 4 | 1U << 8;
    case LODGE_KIND_RANGE:
        return 1U << 8 | 1U << 16;
    default:
        return 0;
    }
}

static bool has_allowed_size(const lodge_field *field) {
    return field->size <= 16 && (sizes_allowed(field->kind) >> field->size & 1);
}

static bool is_named(const lodge_field *field) { return field->name && field->name[0]; }

static bool is_word_at(const lodge_field *field, size_t offset) {
    return field->size == sizeof(uint32_t) && values_in(field) == 1 && field->offset == offset;
}

static lodge_status validate_tagged_id(schema_tally *tally, const lodge_field *field,
                                       const char *name) {
    const lodge_field *tag = &field->fields[0], *index = &field->fields[1];
    if (tag->kind != LODGE_KIND_UNSIGNED || !is_word_at(tag, 0) ||
        !is_word_at(index, sizeof(uint32_t)))
        return broken(name, "a tagged id is a tag and an index of 4 bytes each");
    size_t count = 0;
    for (const char *next = index->label; *next; ++next)
        count += *next == '|';
    if (count > LODGE_MAX_ALTERNATIVES)
        return past_limit(name, "the number of alternatives is", LODGE_MAX_ALTERNATIVES);
    tally->alternatives += count;
    return lodge_ok();
}

static lodge_status validate_element(schema_tally *tally, const lodge_field *field,
                                     const lodge_field *planes, const char *name, size_t depth) {
    LODGE_TRY(admit(tally, field, name, depth));
    if ((unsigned)field->kind > LODGE_KIND_RECORD)
        return broken(name, "this kind cannot be an element");
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): `admit` has refused an empty array
    if (field->size > LODGE_MAX_ITEM_BYTES / values_in(field))
        return past_limit(name, "an element's size is", LODGE_MAX_ITEM_BYTES);
    const bool has_fields = field->kind == LODGE_KIND_RECORD || field->kind == LODGE_KIND_QUANTITY;
    if (field->size == 0 ||
        (!has_fields && field->kind != LODGE_KIND_OPAQUE && !has_allowed_size(field)))
        return broken(name, "its size does not suit its kind");
    if (has_fields != (field->field_count > 0) ||
        (field->kind == LODGE_KIND_QUANTITY && field->field_count != 1))
        return broken(name, "its number of fields does not suit its kind");
    if (has_details(field))
        LODGE_TRY(details_validate(tally, field, planes, name));

    size_t end = 0;
    for (size_t index = 0; index < field->field_count; ++index) {
        const lodge_field *inner = &field->fields[index];
        if (!is_named(inner))
            return broken(name, "a field has no name");
        LODGE_TRY(validate_element(tally, inner, NULL, inner->name, depth + 1));
        if (inner->offset < end || inner->offset > field->size ||
            inner->size * values_in(inner) > field->size - inner->offset)
            return broken(inner->name, "it overlaps the field before, or leaves its record");
        end = inner->offset + inner->size * values_in(inner);
    }
    return schema_is_tagged_id(field) ? validate_tagged_id(tally, field, name) : lodge_ok();
}

static lodge_status validate_collection(schema_tally *tally, const lodge_field *field,
                                        const char *name, size_t depth, bool is_column) {
    if (field->field_count != 1 || !has_allowed_size(field))
        return broken(name, "a collection has one element type, and ids of 4 or 8 bytes");
    if (!is_column && values_in(field) != 1)
        return broken(name, "only a column can have planes");
    if (field->fixed_size > (is_column ? 0 : LODGE_MAX_ITEM_BYTES))
        return broken(name, "it cannot have this fixed size");
    const lodge_field *element = field->fields, *planes = field;
    LODGE_TRY(validate_element(tally, element, planes, name, depth));
    if (element->size * values_in(element) > LODGE_MAX_ITEM_BYTES / values_in(field))
        return past_limit(name, "an element's size is", LODGE_MAX_ITEM_BYTES);
    return lodge_ok();
}

/* `prefix_length` is of the member's path, up to its own name. */
static lodge_status validate_member(schema_tally *tally, const lodge_field *field, const char *name,
                                    size_t prefix_length, size_t depth, bool is_column) {
    const size_t path_length = prefix_length + length_of(name);
    tally->text_bytes += prefix_length ? path_length + 1 : 0;
    if (++tally->entries > LODGE_MAX_MEMBERS + 1)
        return past_limit(name, "the number of members is", LODGE_MAX_MEMBERS);
    if (is_column && field->kind != LODGE_KIND_COLLECTION)
        return broken(name, "a column must be a collection");
    if (field->kind != LODGE_KIND_COLLECTION && !lodge_kind_is_group(field->kind))
        return validate_element(tally, field, NULL, name, depth);

    LODGE_TRY(admit(tally, field, name, depth));
    if (field->kind == LODGE_KIND_COLLECTION)
        return validate_collection(tally, field, name, depth, is_column);
    for (size_t index = 0; index < field->field_count; ++index) {
        const lodge_field *inner = &field->fields[index];
        if (!is_named(inner) || strchr(inner->name, '.'))
            return broken(name, "a member's name is empty or has a dot");
        LODGE_TRY(validate_member(tally, inner, inner->name, depth ? path_length + 1 : 0, depth + 1,
                                  field->kind == LODGE_KIND_COLUMNS));
    }
    return lodge_ok();
}

lodge_status schema_validate(schema_tally *tally, const lodge_field *root) {
    if (root->kind != LODGE_KIND_COLLECTION && !lodge_kind_is_group(root->kind))
        return broken(name_of_root(root), "the root must be a group or a collection");
    *tally = (schema_tally){0};
    return validate_member(tally, root, name_of_root(root), 0, 0, false);
}
