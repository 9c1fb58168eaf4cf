/* Lays out an image and writes its directory. Equal contents must give equal files, so nothing is
 * taken from where the block put things, how large a view is, or how a language spells a number. */
#include "internal.h"

#include <stdlib.h>
#include <string.h>

/* With no nodes and no text, it only counts. */
struct encoder {
    image_node *nodes;
    char *text;
    size_t node_count, text_bytes;
    bool needs_version_2;
};

/* The text starts with the empty string, which all empty names share. */
static uint32_t add_text(struct encoder *encoder, const char *text) {
    if (!text[0])
        return 0;
    const size_t offset = encoder->text_bytes, bytes = strlen(text) + 1;
    if (encoder->text)
        memcpy(encoder->text + offset, text, bytes);
    encoder->text_bytes += bytes;
    return (uint32_t)offset;
}

static void put_node(struct encoder *encoder, image_node node, const char *name,
                     const char *label) {
    node.name = add_text(encoder, name);
    node.label = add_text(encoder, label);
    if (encoder->nodes)
        encoder->nodes[encoder->node_count] = node;
    ++encoder->node_count;
    encoder->needs_version_2 |= node.meaning || node.kind >= NOTE_DIMENSION;
}

static void add_details(struct encoder *encoder, const lodge_details *details) {
    for (size_t axis = 0; axis < details->rank; ++axis)
        put_node(encoder, (image_node){.kind = NOTE_DIMENSION, .count = details->shape[axis]}, "",
                 "");
    for (size_t index = 0; index < details->enumerator_count; ++index) {
        const lodge_enumerator each = details->enumerators[index];
        put_node(encoder, (image_node){.kind = NOTE_ENUMERATOR, .offset = (uint64_t)each.value},
                 each.name, "");
    }
}

static void add_attributes(struct encoder *encoder, const lodge_member *member) {
    size_t count;
    const lodge_attribute_pair *pairs = lodge_member_attributes(&count, member);
    for (size_t index = 0; index < count; ++index)
        put_node(encoder, (image_node){.kind = NOTE_ATTRIBUTE}, pairs[index].key,
                 pairs[index].value);
}

/* A character is stored as unsigned, whatever sign the compiler gives to `char`. */
static void add_node(struct encoder *encoder, const lodge_field *field, const char *name,
                     lodge_placement placement) {
    const bool has_shape = !lodge_kind_is_group(field->kind);
    const image_node node = {.kind = is_character(field) ? LODGE_KIND_UNSIGNED : field->kind,
                             .field_count = (uint32_t)field->field_count,
                             .size = has_shape ? (uint32_t)field->size : 0,
                             .rows = has_shape ? (uint32_t)field->rows : 1,
                             .columns = has_shape ? (uint32_t)field->columns : 1,
                             .meaning = meaning_of(field),
                             .offset = placement.offset,
                             .count = placement.size};
    put_node(encoder, node, name, field->kind > LODGE_KIND_FLOAT ? field->label : "");
    add_details(encoder, lodge_field_details(field));
}

static void add_fields(struct encoder *encoder, const lodge_field *record) {
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        add_node(encoder, field, field->name, (lodge_placement){.offset = field->offset});
        add_fields(encoder, field);
    }
}

static void add_members(struct encoder *encoder, const image_plan *plan) {
    for (size_t number = 0; number < plan->member_count; ++number) {
        const lodge_member *member = &plan->members[number];
        const lodge_entry *entry = member->entry;
        add_node(encoder, entry->field, entry->field->name,
                 (lodge_placement){entry->element ? plan->offsets[number] : 0,
                                   entry->is_collection ? member->extent.size : 0});
        add_attributes(encoder, member);
        if (!entry->element)
            continue;
        if (entry->is_collection)
            add_node(encoder, entry->element, "", (lodge_placement){0});
        add_fields(encoder, entry->element);
    }
}

static size_t place_members(const image_plan *plan) {
    size_t end = 0;
    for (size_t number = 0; number < plan->member_count; ++number) {
        const lodge_member *member = &plan->members[number];
        plan->offsets[number] = end;
        if (member->entry->element)
            end += lodge_entry_footprint(member->entry, member->extent.size);
    }
    return end;
}

static lodge_status encode_directory(image_plan *plan) {
    image_header header = {.byte_order = BYTE_ORDER_MARK, .payload_bytes = place_members(plan)};
    memcpy(header.magic, IMAGE_MAGIC, sizeof header.magic);
    struct encoder counter = {.text_bytes = 1};
    add_members(&counter, plan);
    if (counter.node_count > MAX_NODES || counter.text_bytes > MAX_TEXT_BYTES)
        return lodge_fail(LODGE_ERROR_LIMIT,
                          "its fields and attributes are past the limit of %d, or of %d bytes",
                          MAX_NODES, MAX_TEXT_BYTES);
    header.version = counter.needs_version_2 ? 2 : 1;
    header.node_count = counter.node_count;
    header.text_bytes = counter.text_bytes;
    header.payload_offset = payload_offset(&header);

    plan->header = calloc(1, header.payload_offset);
    if (!plan->header)
        return lodge_out_of_host_memory("its directory");
    *plan->header = header;
    add_members(&(struct encoder){.nodes = (image_node *)(plan->header + 1),
                                  .text = (char *)plan->header + text_offset(&header),
                                  .text_bytes = 1},
                plan);
    return lodge_ok();
}

static lodge_status check_savable(const lodge_member *sealed) {
    if (!sealed)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot save: the owner is empty or freed");
    const lodge_entry *entry = sealed->entry;
    if (lodge_store_describe(sealed).tags != (LODGE_HOST | LODGE_SEALED))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot save: it is not sealed on the host",
                          entry->path);
    if (entry->is_scalar || entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot save a %s without its group",
                          entry->path, entry->is_scalar ? "scalar" : "column");
    return lodge_ok();
}

/* The plan is to be discarded even after a failure. */
lodge_status plan_image(image_plan *plan, const lodge_member *sealed) {
    *plan = (image_plan){.members = sealed};
    LODGE_TRY(check_savable(sealed));
    plan->member_count = sealed->entry->end - (size_t)(sealed - lodge_store_describe(sealed).root);
    plan->offsets = malloc(plan->member_count * sizeof *plan->offsets);
    return lodge_blame(sealed->entry->path, plan->offsets
                                                ? encode_directory(plan)
                                                : lodge_out_of_host_memory("its directory"));
}

void discard_plan(image_plan *plan) {
    free(plan->offsets);
    free(plan->header);
}
