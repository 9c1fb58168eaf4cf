/* The bytes of an image, as docs/image-format.md specifies them:
 *
 *     header | directory: nodes, chunk checksums, text, zeros | payload
 */
#ifndef LODGE_IMAGE_FORMAT_H
#define LODGE_IMAGE_FORMAT_H

#include <lodge/image/image.h>

#define IMAGE_MAGIC "\x89LODGE\r\n"

enum {
    BYTE_ORDER_MARK = 0x01020304,
    CHUNK_BYTES = 2 << 20, /* of payload under one checksum */
    MAX_TEXT_BYTES = 2 * LODGE_MAX_FIELDS * (LODGE_MAX_NAME + 1),
    MAX_NODES = 8 * LODGE_MAX_FIELDS /* in version 2, notes included */
};

/* In version 2, the kinds of the nodes that say more about the field before them, in this order. */
enum {
    NOTE_DIMENSION = 12,  /* `count` is its length */
    NOTE_ENUMERATOR = 13, /* `offset` is its value */
    NOTE_ATTRIBUTE = 14   /* `name` is its key, and `label` its value */
};

typedef struct image_header {
    char magic[8];
    uint32_t byte_order, version;
    uint64_t node_count, text_bytes;
    uint64_t payload_offset, payload_bytes;
    uint64_t directory_checksum;
    uint64_t header_checksum; /* of the bytes before it */
} image_header;

/* One lodge_field, or a note. A field's notes follow it, and then its own fields, depth first. */
typedef struct image_node {
    uint32_t kind, field_count;
    uint32_t name, label; /* offsets in the text */
    uint32_t size, rows, columns;
    union {
        uint32_t reserved; /* zero in version 1 */
        uint32_t meaning;
    };
    uint64_t offset; /* in its record or, for a collection or scalar, in the payload */
    uint64_t count;  /* a collection's items */
} image_node;

static_assert(sizeof(image_header) == 64 && sizeof(image_node) == 48, "the format is fixed");
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "images are little-endian");

static inline size_t chunk_count(size_t payload_bytes) {
    return (payload_bytes + CHUNK_BYTES - 1) / CHUNK_BYTES;
}

/* Where the parts of the directory start, from the start of the image. */
static inline size_t checksums_offset(const image_header *header) {
    return sizeof *header + header->node_count * sizeof(image_node);
}
static inline size_t text_offset(const image_header *header) {
    return checksums_offset(header) + chunk_count(header->payload_bytes) * sizeof(uint64_t);
}
static inline size_t payload_offset(const image_header *header) {
    return lodge_align_up(text_offset(header) + header->text_bytes, LODGE_BLOCK_ALIGNMENT);
}

#endif
