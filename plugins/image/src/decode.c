/* Reads the header and directory of an image that nobody vouches for. This file bounds what it
 * must to build a tree of fields; `lodge_schema_create` then judges the tree. */
#include "internal.h"

#include <inttypes.h>
#include <stdlib.h>

struct decoder {
    const image_node *next;
    const char *text;
    size_t text_bytes;
    lodge_field *free_fields, *fields_end;
    lodge_placement *placements;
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
    LODGE_TRY(check_limit("fields", header->node_count, LODGE_MAX_FIELDS));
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

/* Each node has a field set aside before it is read, so the fields run out before the nodes. */
static lodge_status decode(struct decoder *decoder, lodge_field *field, size_t depth,
                           bool is_member) {
    const image_node node = *decoder->next++;
    if (node.kind > LODGE_KIND_COLUMNS || node.reserved)
        return corrupt("a field is of no known kind");
    if (node.name >= decoder->text_bytes || node.label >= decoder->text_bytes)
        return corrupt("a name lies outside the directory");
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
    if (is_member)
        *decoder->placements++ = (lodge_placement){node.offset, node.count};
    for (size_t index = 0; index < node.field_count; ++index)
        LODGE_TRY(decode(decoder, &inner[index], depth + 1, is_member && is_group(field->kind)));
    return lodge_ok();
}

/* An image holds no alignments, so a scalar is taken to have that of its widest number. */
static size_t alignment_of(const lodge_field *field) {
    const size_t width = field->kind == LODGE_KIND_RANGE ? field->size / 2 : field->size;
    size_t alignment =
        field->field_count ? 1 : lodge_smaller(lodge_larger(width & (0 - width), 1), 8);
    for (size_t index = 0; index < field->field_count; ++index)
        alignment = lodge_larger(alignment, alignment_of(&field->fields[index]));
    return alignment;
}

/* Gives a group's members the places in a view that LODGE_GROUP or LODGE_SOA would. Sums that wrap
 * do no harm, since the schema refuses the sizes that cause them. */
static void lay_out_view(lodge_field *group) {
    size_t end = group->kind == LODGE_KIND_GROUP ? sizeof(void *) : 0;
    for (size_t index = 0; index < group->field_count; ++index) {
        lodge_field *member = (lodge_field *)&group->fields[index];
        if (is_group(member->kind))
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

static lodge_status read_tree(image_directory *directory, lodge_field *fields) {
    const image_header *header = directory->header;
    struct decoder decoder = {.next = (const image_node *)(header + 1),
                              .text = (const char *)header + text_offset(header),
                              .text_bytes = header->text_bytes,
                              .free_fields = fields + 1,
                              .fields_end = fields + header->node_count,
                              .placements = directory->placements};
    if (decoder.text[0] || decoder.text[decoder.text_bytes - 1])
        return corrupt("its names are not terminated");
    LODGE_TRY(decode(&decoder, fields, 0, true));
    if (decoder.free_fields != decoder.fields_end)
        return corrupt("the directory has fields that belong to nothing");
    if (is_group(fields->kind))
        lay_out_view(fields);
    const lodge_status status = lodge_schema_create(&directory->schema, fields);
    LODGE_TRY(status.code == LODGE_ERROR_ARGUMENT ? corrupt(status.message) : status);
    return check_scalars(directory);
}

/* The directory is to be discarded even after a failure. */
lodge_status read_directory(image_directory *directory, const void *image, size_t size) {
    *directory = (image_directory){0};
    if (size && (!image || (uintptr_t)image % LODGE_BLOCK_ALIGNMENT != 0))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "it must start on a 128-byte boundary, not at %p",
                          image);
    const image_header *header = directory->header = image;
    LODGE_TRY(check_header(header, size));
    directory->placements = malloc(header->node_count * sizeof *directory->placements);
    lodge_field *fields = malloc(header->node_count * sizeof *fields);
    const lodge_status status = fields && directory->placements
                                    ? read_tree(directory, fields)
                                    : lodge_out_of_host_memory("its directory");
    free(fields);
    return status;
}

void discard_directory(image_directory *directory) {
    lodge_schema_release(directory->schema);
    free(directory->placements);
}
