/* Copies a stored group into one of another declaration. Each field is taken across all the items
 * of its member at once, so its types are compared once, and the inner loops are tight. */
#include "conversion.h"

#include <stdlib.h>

struct converter {
    change_list changes;
    lodge_member *root;
    const lodge_member *stored_root;
    lodge_arena scratch;
};

/* One field of `count` items, in the new group and in the stored one. */
struct strip {
    char *to;
    const char *from;
    size_t count, to_step, from_step;
};

static struct strip shifted(struct strip strip, size_t to_bytes, size_t from_bytes) {
    strip.to += to_bytes;
    strip.from += from_bytes;
    return strip;
}

static void copy_strip(struct strip strip, size_t bytes) {
    for (size_t item = 0; item < strip.count; ++item)
        memcpy(strip.to + item * strip.to_step, strip.from + item * strip.from_step, bytes);
}

/* ---- What the file lacks. The new group starts zeroed. ---- */

static void repeat_value(struct strip strip, const bare_type *type, const char *value) {
    const size_t size = type->field->size;
    for (size_t index = 0; index < type->shape.values; ++index)
        copy_strip((struct strip){strip.to + index * size, value, strip.count, strip.to_step, 0},
                   size);
}

static bool parse_string(struct converter *converter, const lodge_field *range, char *value,
                         const char *text) {
    lodge_member *pool = (lodge_member *)lodge_member_target(converter->root, range);
    if (!pool || meaning_of(pool->entry->element) != LODGE_MEANS_TEXT)
        return false;
    const lodge_bounds bounds = lodge_member_append_unique(pool, text, strlen(text));
    memcpy(value, &bounds.first, range->size / 2);
    memcpy(value + range->size / 2, &bounds.count, range->size / 2);
    return true;
}

static bool write_default(struct converter *converter, const bare_type *type, struct strip strip,
                          const char *text) {
    const lodge_field *field = type->field;
    char value[16] = {0};
    if (is_character(field)) {
        const size_t room = type->shape.rank ? type->shape.lengths[type->shape.rank - 1] : 1;
        for (size_t start = 0; strlen(text) <= room && start < type->shape.values; start += room)
            copy_strip((struct strip){strip.to + start, text, strip.count, strip.to_step, 0},
                       strlen(text));
        return strlen(text) <= room;
    }
    if (field->kind == LODGE_KIND_ID && strcmp(text, "null") == 0)
        memset(value, 0xFF, sizeof value);
    else if (field->kind == LODGE_KIND_RANGE
                 ? !parse_string(converter, field, value, text)
                 : !(field->kind == LODGE_KIND_ID || number_is_held_by(field)) ||
                       !number_parse(field, value, text))
        return false;
    repeat_value(strip, type, value);
    return true;
}

static lodge_status give_default(struct converter *converter, const lodge_field *declared,
                                 struct strip strip, const trail *place) {
    const bare_type type = unwrap(declared);
    const lodge_field *field = type.field;
    const lodge_change *change = changes_find(converter->changes, LODGE_ADDED, place);
    const char *text = change ? change->text : field->kind == LODGE_KIND_ID ? "null" : NULL;
    if (text && !write_default(converter, &type, strip, text))
        return lodge_fail(
            LODGE_ERROR_ARGUMENT, "%s",
            MISMATCH(place, "\"%.64s\" is no default for %s", text, name_bare(&type).text).message);
    for (size_t value = 0; field->field_count && value < type.shape.values; ++value)
        for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
             ++inner)
            LODGE_TRY(give_default(converter, inner,
                                   shifted(strip, value * field->size + inner->offset, 0),
                                   &(trail){inner->name, place}));
    return lodge_ok();
}

/* ---- What the file has in another form ---- */

static lodge_status convert_numbers(const lodge_field *to, const lodge_field *from,
                                    struct strip strip, const trail *place) {
    for (size_t item = 0; item < strip.count; ++item) {
        const wide_number number = number_read(from, strip.from + item * strip.from_step);
        if (!number_write(to, strip.to + item * strip.to_step, number))
            return MISMATCH(place, "item %zu is %.20Lg%s, which %s cannot hold", item, number.real,
                            number.imag != 0 ? " and an imaginary part" : "",
                            name_array_of(to, &(array_shape){0}).text);
    }
    return lodge_ok();
}

/* An id, or one half of a range. All ones is the null id at either width of ids, and no other id
 * may be. In a narrower integer it is a number like any other. */
static lodge_status convert_indexes(size_t to_size, size_t from_size, struct strip strip,
                                    const trail *place) {
    const uint64_t old_null = from_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX,
                   null = to_size == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
    for (size_t item = 0; item < strip.count; ++item) {
        uint64_t index = read_integer(strip.from + item * strip.from_step, from_size, false);
        if (index != old_null && index >= null)
            return MISMATCH(place, "item %zu has the index %zu, which 32 bits cannot hold", item,
                            (size_t)index);
        index = index == old_null ? null : index;
        memcpy(strip.to + item * strip.to_step, &index, to_size);
    }
    return lodge_ok();
}

static int compare_names(const void *left, const void *right) {
    return strcmp(((const lodge_enumerator *)left)->name, ((const lodge_enumerator *)right)->name);
}

/* Each value keeps its name. */
static lodge_status convert_enums(struct converter *converter, const lodge_field *to,
                                  const lodge_field *from, struct strip strip, const trail *place) {
    const size_t count = lodge_field_details(to)->enumerator_count;
    const lodge_arena_mark mark = lodge_arena_save(&converter->scratch);
    lodge_enumerator *by_name = lodge_arena_new(&converter->scratch, lodge_enumerator, count + 1);
    if (!by_name)
        return converter->scratch.status;
    qsort(memcpy(by_name, lodge_field_details(to)->enumerators, count * sizeof *by_name), count,
          sizeof *by_name, compare_names);
    for (size_t item = 0; item < strip.count; ++item) {
        const int64_t value = (int64_t)read_integer(strip.from + item * strip.from_step, from->size,
                                                    from->kind == LODGE_KIND_SIGNED);
        const lodge_enumerator *old = enumerator_for(from, value);
        if (!old)
            return MISMATCH(place, "item %zu is %lld, which has no name to find it by", item,
                            (long long)value);
        const lodge_enumerator *same = bsearch(old, by_name, count, sizeof *by_name, compare_names);
        if (!same)
            return MISMATCH(place, "item %zu is %.128s, which the program's enum lacks", item,
                            old->name);
        memcpy(strip.to + item * strip.to_step, &same->value, to->size);
    }
    lodge_arena_rewind(&converter->scratch, mark);
    return lodge_ok();
}

/* A string may get more room, or less if what it loses is padding. */
static lodge_status convert_strings(size_t to_size, size_t from_size, struct strip strip,
                                    const trail *place) {
    for (size_t item = 0; item < strip.count; ++item)
        for (size_t index = to_size; index < from_size; ++index)
            if (strip.from[item * strip.from_step + index])
                return MISMATCH(place, "item %zu is longer than %zu bytes", item, to_size);
    copy_strip(strip, lodge_smaller(to_size, from_size));
    return lodge_ok();
}

static lodge_status refuse_to_drop(const trail *place) {
    return match_blame(place,
                       "the program does not declare it, and no change renames or removes it");
}

static lodge_status convert_type(struct converter *converter, const lodge_field *declared,
                                 const lodge_field *stored, struct strip strip, const trail *place);

static lodge_status convert_record(struct converter *converter, const lodge_field *to,
                                   const lodge_field *from, struct strip strip,
                                   const trail *place) {
    for (size_t index = 0; index < from->field_count; ++index) {
        const trail inner = {from->fields[index].name, place};
        if (!field_named(to, inner.name, index) &&
            !changes_find(converter->changes, LODGE_REMOVED, &inner))
            return refuse_to_drop(&inner);
    }
    for (size_t index = 0; index < to->field_count; ++index) {
        const lodge_field *own = &to->fields[index], *other = field_named(from, own->name, index);
        const struct strip part = shifted(strip, own->offset, other ? other->offset : 0);
        const trail inner = {own->name, place};
        LODGE_TRY(other ? convert_type(converter, own, other, part, &inner)
                        : give_default(converter, own, part, &inner));
    }
    return lodge_ok();
}

static bool is_enum(const lodge_field *field) { return meaning_of(field) == LODGE_MEANS_ENUM; }

/* Converts one value of each item. */
static lodge_status convert_value(struct converter *converter, const type_pair *pair,
                                  struct strip strip, const trail *place) {
    const lodge_field *to = pair->declared.field, *from = pair->stored.field;
    if (to->field_count && from->field_count)
        return convert_record(converter, to, from, strip, place);
    if (is_enum(to) && is_enum(from) && match_enums(to, from, place).code != LODGE_OK)
        return convert_enums(converter, to, from, strip, place);
    if (number_is_held_by(to) && number_is_held_by(from))
        return convert_numbers(to, from, strip, place);
    const bool has_same_key =
        to->kind == from->kind && has_key(to) && match_keys(to->label, from->label);
    if (to->kind == LODGE_KIND_ID && (has_same_key || from->kind == LODGE_KIND_UNSIGNED))
        return convert_indexes(to->size, from->size, strip, place);
    if (to->kind == LODGE_KIND_ID && from->kind == LODGE_KIND_SIGNED) {
        LODGE_TRY(convert_numbers(to, from, strip, place)); /* refuses what is negative */
        return convert_indexes(to->size, from->size, strip, place);
    }
    if (!has_same_key)
        return match_refuse_pair(pair, place);
    LODGE_TRY(convert_indexes(to->size / 2, from->size / 2, strip, place));
    return convert_indexes(to->size / 2, from->size / 2,
                           shifted(strip, to->size / 2, from->size / 2), place);
}

static lodge_status convert_type(struct converter *converter, const lodge_field *declared,
                                 const lodge_field *stored, struct strip strip,
                                 const trail *place) {
    if (match_type(declared, stored, place).code == LODGE_OK) {
        copy_strip(strip, declared->size * values_of(declared));
        return lodge_ok();
    }
    type_pair pair;
    LODGE_TRY(match_pair(&pair, declared, stored, place));
    const bare_type *to = &pair.declared, *from = &pair.stored;
    if (is_character(to->field) && is_integer(from->field) && from->field->size == 1 &&
        to->shape.rank <= 1 && from->shape.rank <= 1)
        return convert_strings(to->shape.values, from->shape.values, strip, place);
    if (!shapes_agree(&to->shape, &from->shape))
        return match_refuse_pair(&pair, place);
    for (size_t value = 0; value < to->shape.values; ++value)
        LODGE_TRY(convert_value(converter, &pair,
                                shifted(strip, value * to->field->size, value * from->field->size),
                                place));
    return lodge_ok();
}

/* ---- Members ---- */

static const lodge_member *stored_for(const struct converter *converter,
                                      const lodge_member *member) {
    const size_t number =
        match_find(lodge_store_describe(converter->stored_root).schema,
                   lodge_store_describe(member).schema, (size_t)(member - converter->root));
    return number == SIZE_MAX ? NULL : converter->stored_root + number;
}

static lodge_status check_nothing_is_dropped(const struct converter *converter) {
    const lodge_schema *declared = lodge_store_describe(converter->root).schema;
    const lodge_member *stored = converter->stored_root;
    const size_t count = stored->entry->end;
    if (stored->entry->element && converter->root->entry->element)
        return lodge_ok();
    for (size_t number = stored->entry->element ? 0 : 1; number < count; ++number) {
        const lodge_entry *entry = stored[number].entry;
        const trail place = {entry->path, NULL};
        if (changes_find(converter->changes, LODGE_REMOVED, &place))
            number = entry->end - 1;
        else if (entry->element && lodge_schema_find(declared, entry->path) == SIZE_MAX)
            return refuse_to_drop(&place);
    }
    return lodge_ok();
}

/* A new collection has as many items as a stored one that its ids index too, or else none. */
static size_t size_of_peer(const struct converter *converter, const lodge_member *member) {
    const lodge_entry *entry = member->entry;
    const lodge_member *group = converter->root + entry->parent;
    for (const lodge_member *peer = group + 1; peer < converter->root + group->entry->end; ++peer) {
        const bool is_beside =
            peer->entry->parent == entry->parent ||
            (peer->entry->is_column &&
             converter->root[peer->entry->parent].entry->parent == entry->parent);
        const bool shares_ids =
            entry->is_column ||
            (entry->field->label[0] && strcmp(peer->entry->field->label, entry->field->label) == 0);
        const lodge_member *stored = is_beside && shares_ids && peer->entry->is_collection
                                         ? stored_for(converter, peer)
                                         : NULL;
        if (stored)
            return stored->extent.size;
    }
    return 0;
}

static lodge_status size_members(struct converter *converter) {
    const size_t count = converter->root->entry->end;
    size_t *sizes = lodge_arena_new(&converter->scratch, size_t, count);
    if (!sizes)
        return converter->scratch.status;
    memset(sizes, 0, count * sizeof *sizes);
    for (size_t number = 0; number < count; ++number) {
        const lodge_member *member = converter->root + number;
        const lodge_entry *entry = member->entry;
        const lodge_member *stored = entry->element ? stored_for(converter, member) : NULL;
        if (stored)
            LODGE_TRY(match_role(entry, stored->entry, stored->extent.size));
        if (entry->is_collection)
            sizes[number] = stored ? stored->extent.size : size_of_peer(converter, member);
        if (entry->is_column && number > entry->parent + 1 && sizes[number] != sizes[entry->parent])
            return lodge_fail(
                LODGE_ERROR_MISMATCH,
                "%s: it has %zu items in the image, but the columns before it have %zu",
                entry->path, sizes[number], sizes[entry->parent]);
        if (entry->is_column)
            sizes[entry->parent] = sizes[number];
    }
    return lodge_member_resize(converter->root, sizes, false);
}

/* A rehearsal takes no items. It finds what cannot be converted before anything is copied, and adds
 * the default strings, so that no collection moves later. */
static lodge_status convert_member(struct converter *converter, const lodge_member *member,
                                   bool is_rehearsal) {
    const lodge_entry *entry = member->entry;
    const lodge_member *stored = stored_for(converter, member), *source = stored ? stored : member;
    const trail place = {entry->path, NULL};
    const struct strip items = {member->extent.data, source->extent.data,
                                is_rehearsal ? 0 : source->extent.size, entry->item_size,
                                source->entry->item_size};
    for (size_t plane = 0; plane < (items.count ? entry->planes : 1); ++plane) {
        const struct strip strip = shifted(items, plane * member->stride * items.to_step,
                                           plane * source->stride * items.from_step);
        LODGE_TRY(
            stored ? convert_type(converter, entry->element, stored->entry->element, strip, &place)
                   : give_default(converter, entry->element, strip, &place));
    }
    return lodge_ok();
}

static lodge_status fill_group(struct converter *converter) {
    LODGE_TRY(check_nothing_is_dropped(converter));
    LODGE_TRY(size_members(converter));
    for (int pass = 0; pass < 2; ++pass)
        for (size_t number = 0; number < converter->root->entry->end; ++number)
            if (converter->root[number].entry->element)
                LODGE_TRY(convert_member(converter, converter->root + number, pass == 0));
    return lodge_store_seal(converter->root);
}

lodge_status convert_group(lodge_member **root, lodge_schema *declared, const lodge_member *stored,
                           change_list changes) {
    struct converter converter = {.changes = changes, .stored_root = stored};
    LODGE_TRY(lodge_store_create(&converter.root, declared, NULL));
    converter.scratch = lodge_arena_create(NULL);
    const lodge_status status = fill_group(&converter);
    lodge_arena_destroy(&converter.scratch);
    if (status.code == LODGE_OK)
        *root = converter.root;
    else
        (void)lodge_store_free(converter.root);
    return status;
}
