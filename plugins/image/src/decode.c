/* Reads the header and directory of an image that nobody vouches for. This file bounds what it
 * must to build a tree of fields; `lodge_schema_create` then judges the tree. */
#include "internal.h"

#include <inttypes.h>
#include <stdlib.h>

struct decoder {
    image_directory *directory;
    const image_node *next, *end;
    const char *text;
    lodge_field *free_fields, *fields_end;
    size_t entry_count;
};

static lodge_status corrupt(const char *cause) {
    return lodge_fail(LODGE_ERROR_FORMAT, "corrupt: %s", cause);
}

static lodge_status check_limit(const char *what, uint64_t count, size_t limit) {
    if (count <= limit)
        return lodge_ok();
    return lodge_fail(LODGE_ERROR_LIMIT, "%" PRIu64 " %s is past the limit of %zu", count, what,
                      limit);
}

/* Another version may have another header, so these come before its checksum. */
static lodge_status check_identity(const image_header *header, size_t size) {
    if (size && memcmp(header, IMAGE_MAGIC, lodge_smaller(size, sizeof header->magic)) != 0)
        return lodge_fail(LODGE_ERROR_FORMAT, "not a Lodge image: its magic number is wrong");
    if (size < sizeof *header)
        return lodge_fail(LODGE_ERROR_FORMAT, "truncated: it has %zu bytes, and a header takes %zu",
                          size, sizeof *header);
    if (header->byte_order == __builtin_bswap32(BYTE_ORDER_MARK))
        return lodge_fail(LODGE_ERROR_FORMAT,
                          "foreign byte order: it is big-endian, and this machine is not");
    if (header->byte_order != BYTE_ORDER_MARK || header->version == 0)
        return corrupt("its header has no valid byte order and version");
    if (header->version > LODGE_IMAGE_VERSION)
        return lodge_fail(LODGE_ERROR_FORMAT,
                          "newer version: it has format %" PRIu32 ", and Lodge %s reads up to %d",
                          header->version, lodge_version(), LODGE_IMAGE_VERSION);
    return lodge_ok();
}

static lodge_status check_header(const image_header *header, size_t size) {
    LODGE_TRY(check_identity(header, size));
    if (header->header_checksum != header_checksum(header))
        return corrupt("its header fails its checksum");
    LODGE_TRY(check_limit("fields", header->node_count,
                          header->version == 1 ? LODGE_MAX_FIELDS : MAX_NODES));
    LODGE_TRY(check_limit("bytes of names", header->text_bytes, MAX_TEXT_BYTES));
    LODGE_TRY(check_limit("bytes of payload", header->payload_bytes, LODGE_MAX_BYTES));
    if (!header->node_count || !header->text_bytes ||
        header->payload_offset != payload_offset(header))
        return corrupt("the sizes in its header disagree");

    const size_t expected = header->payload_offset + header->payload_bytes;
    if (size < expected)
        return lodge_fail(LODGE_ERROR_FORMAT, "truncated: it has %zu of its %zu bytes", size,
                          expected);
    if (size > expected)
        return lodge_fail(LODGE_ERROR_FORMAT, "too long: it has %zu bytes, and ends after %zu",
                          size, expected);
    if (header->directory_checksum != directory_checksum(header))
        return corrupt("its directory fails its checksum");
    return lodge_ok();
}

static bool is_note(const image_node *node) { return node->kind >= NOTE_DIMENSION; }

/* Checks what each node says by itself, and counts those that are fields. */
static lodge_status survey_nodes(size_t *field_count, const struct decoder *decoder) {
    const image_header *header = decoder->directory->header;
    const uint32_t last_kind = header->version == 1 ? LODGE_KIND_COLUMNS : NOTE_ATTRIBUTE;
    if (decoder->text[0] || decoder->text[header->text_bytes - 1])
        return corrupt("its names are not terminated");
    for (const image_node *node = decoder->next; node < decoder->end; ++node) {
        const bool may_mean = header->version > 1 && node->kind <= LODGE_KIND_RECORD;
        if (node->kind > last_kind || node->meaning > (may_mean ? LODGE_MEANS_ENUM : 0))
            return corrupt("a field is of no known kind");
        if (node->name >= header->text_bytes || node->label >= header->text_bytes)
            return corrupt("a name lies outside the directory");
        *field_count += !is_note(node);
    }
    return check_limit("fields", *field_count, LODGE_MAX_FIELDS);
}

static struct image_notes take_notes(struct decoder *decoder, uint32_t kind) {
    struct image_notes notes = {decoder->next, 0};
    for (; decoder->next < decoder->end && decoder->next->kind == kind; ++decoder->next)
        ++notes.count;
    return notes;
}

static lodge_status decode_details(struct decoder *decoder, lodge_field *field, uint32_t meaning) {
    const struct image_notes lengths = take_notes(decoder, NOTE_DIMENSION);
    const struct image_notes names = take_notes(decoder, NOTE_ENUMERATOR);
    if (!meaning && !lengths.count && !names.count)
        return lodge_ok();
    if (field->kind > LODGE_KIND_RECORD)
        return corrupt("a note belongs to nothing");
    LODGE_TRY(check_limit("dimensions", lengths.count, LODGE_MAX_RANK));
    lodge_arena *scratch = &decoder->directory->scratch;
    lodge_details *details = lodge_arena_new(scratch, lodge_details, 1);
    lodge_enumerator *enumerators = lodge_arena_new(scratch, lodge_enumerator, names.count + 1);
    if (!details || !enumerators)
        return scratch->status;
    *details = (lodge_details){.meaning = (lodge_meaning)meaning,
                               .rank = lengths.count,
                               .enumerators = enumerators,
                               .enumerator_count = names.count};
    for (size_t axis = 0; axis < lengths.count; ++axis)
        details->shape[axis] = lengths.first[axis].count;
    for (size_t index = 0; index < names.count; ++index)
        enumerators[index] = (lodge_enumerator){decoder->text + names.first[index].name,
                                                (int64_t)names.first[index].offset};
    lodge_field_set_details(field, details);
    return lodge_ok();
}

/* Attributes are copied, so a small file must not give one long text to many of them. */
static lodge_status decode_entry(struct decoder *decoder, const image_node *node) {
    image_directory *directory = decoder->directory;
    const struct image_notes notes = take_notes(decoder, NOTE_ATTRIBUTE);
    directory->placements[decoder->entry_count] = (lodge_placement){node->offset, node->count};
    directory->attributes[decoder->entry_count++] = notes;
    for (const image_node *note = notes.first; note < notes.first + notes.count; ++note) {
        directory->attribute_bytes +=
            strlen(decoder->text + note->name) + strlen(decoder->text + note->label);
        if (!decoder->text[note->name] ||
            directory->attribute_bytes > directory->header->text_bytes)
            return corrupt("its attributes have no keys, or share their texts");
    }
    return lodge_ok();
}

/* Each node has a field set aside before it is read, so the fields run out before the nodes. */
static lodge_status decode(struct decoder *decoder, lodge_field *field, size_t depth,
                           bool is_member) {
    const image_node node = *decoder->next++;
    if (is_note(&node))
        return corrupt("a note belongs to nothing");
    if (node.field_count > (size_t)(decoder->fields_end - decoder->free_fields))
        return corrupt("the directory has too few fields");
    /* A collection and its element are one level to the schema, which has the last word. */
    if (depth > LODGE_MAX_DEPTH + 1)
        return lodge_fail(LODGE_ERROR_LIMIT, "nesting is past the limit of %d", LODGE_MAX_DEPTH);

    lodge_field *inner = decoder->free_fields;
    decoder->free_fields += node.field_count;
    *field = (lodge_field){.name = node.name ? decoder->text + node.name : NULL,
                           .label = node.label ? decoder->text + node.label : NULL,
                           .kind = (lodge_kind)node.kind,
                           .offset = is_member ? 0 : node.offset,
                           .size = node.size,
                           .rows = node.rows,
                           .columns = node.columns,
                           .fields = inner,
                           .field_count = node.field_count};
    LODGE_TRY(decode_details(decoder, field, node.meaning));
    if (is_member)
        LODGE_TRY(decode_entry(decoder, &node));
    for (size_t index = 0; index < node.field_count; ++index)
        LODGE_TRY(decode(decoder, &inner[index], depth + 1,
                         is_member && lodge_kind_is_group(field->kind)));
    return lodge_ok();
}

/* Gives a group's members the places in a view that LODGE_GROUP or LODGE_SOA would. Sums that wrap
 * do no harm, since the schema refuses the sizes that cause them. */
static void lay_out_view(lodge_field *group) {
    size_t end = group->kind == LODGE_KIND_GROUP ? sizeof(void *) : 0;
    for (size_t index = 0; index < group->field_count; ++index) {
        lodge_field *member = (lodge_field *)&group->fields[index];
        if (lodge_kind_is_group(member->kind))
            lay_out_view(member);
        const bool is_scalar = member->kind <= LODGE_KIND_RECORD;
        member->offset = lodge_align_up(end, is_scalar ? alignment_of(member) : sizeof(void *));
        end = member->offset;
        if (member->kind != LODGE_KIND_COLLECTION)
            end += member->size * (is_scalar ? member->rows * member->columns : 1);
        else if (member->rows * member->columns > 1)
            end += sizeof(lodge_column_extent);
        else
            end += sizeof(lodge_extent);
    }
    group->size = lodge_align_up(end, sizeof(void *));
}

/* An owner sets aside memory for its scalars before it looks where they lie, so a small file must
 * not claim large ones. */
static lodge_status check_scalars(const image_directory *directory) {
    size_t bytes = 0;
    for (size_t number = 0; number < lodge_schema_count(directory->schema); ++number) {
        const lodge_entry *entry = lodge_schema_entry(directory->schema, number);
        bytes += entry->is_scalar ? entry->item_size : 0;
    }
    return bytes <= directory->header->payload_bytes
               ? lodge_ok()
               : corrupt("its scalars are larger than its payload");
}

lodge_status remake_schema(image_directory *directory) {
    lodge_schema_release(directory->schema);
    return lodge_schema_create(&directory->schema, directory->root);
}

static lodge_status read_tree(image_directory *directory) {
    const image_header *header = directory->header;
    const image_node *nodes = (const image_node *)(header + 1);
    struct decoder decoder = {.directory = directory,
                              .next = nodes,
                              .end = nodes + header->node_count,
                              .text = (const char *)header + text_offset(header)};
    size_t count = 0;
    LODGE_TRY(survey_nodes(&count, &decoder));
    lodge_arena *scratch = &directory->scratch;
    directory->root = lodge_arena_new(scratch, lodge_field, count + 1);
    directory->placements = lodge_arena_new(scratch, lodge_placement, count + 1);
    directory->attributes = lodge_arena_new(scratch, struct image_notes, count + 1);
    LODGE_TRY(lodge_blame("its directory", scratch->status));

    decoder.free_fields = directory->root + 1;
    decoder.fields_end = directory->root + count;
    LODGE_TRY(decode(&decoder, directory->root, 0, true));
    if (decoder.next != decoder.end)
        return corrupt("the directory has fields that belong to nothing");
    if (lodge_kind_is_group(directory->root->kind))
        lay_out_view(directory->root);
    const lodge_status status = remake_schema(directory);
    LODGE_TRY(status.code == LODGE_ERROR_ARGUMENT ? corrupt(status.message) : status);
    return check_scalars(directory);
}

/* The directory is to be discarded even after a failure. */
lodge_status read_directory(image_directory *directory, const void *image, size_t size) {
    *directory = (image_directory){.header = image, .scratch = lodge_arena_create(NULL)};
    if (size && (!image || (uintptr_t)image % LODGE_BLOCK_ALIGNMENT != 0))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "it must start on a 128-byte boundary, not at %p",
                          image);
    LODGE_TRY(check_header(image, size));
    return read_tree(directory);
}

/* Those of the directory's entry `number`. */
lodge_status give_attributes(lodge_member *member, const image_directory *directory,
                             size_t number) {
    const char *text = (const char *)directory->header + text_offset(directory->header);
    const struct image_notes notes = directory->attributes[number];
    for (const image_node *note = notes.first; note < notes.first + notes.count; ++note) {
        const lodge_status status =
            lodge_member_set_attribute(member, NULL, text + note->name, text + note->label);
        LODGE_TRY(status.code == LODGE_ERROR_ARGUMENT ? corrupt(status.message) : status);
    }
    return lodge_ok();
}

void discard_directory(image_directory *directory) {
    lodge_schema_release(directory->schema);
    lodge_arena_destroy(&directory->scratch);
}
