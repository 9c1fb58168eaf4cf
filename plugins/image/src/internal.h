/* What the image plugin's source files share. */
#ifndef LODGE_IMAGE_INTERNAL_H
#define LODGE_IMAGE_INTERNAL_H

#include "format.h"
#include "types.h"

#include <lodge/collection/attributes.h>

/* A long path gives up its start, so that the cause still fits in the message. */
static inline lodge_status blame_file(const char *path, lodge_status status) {
    const size_t length = strlen(path), kept = lodge_smaller(length, 160);
    if (status.code == LODGE_OK)
        return status;
    return lodge_fail(status.code, "%s%s: %s", kept < length ? "..." : "", path + length - kept,
                      status.message);
}

/* checksum.c */
uint64_t checksum(const void *bytes, size_t size);
uint64_t header_checksum(const image_header *header);
uint64_t directory_checksum(const image_header *header); /* which the directory follows */

/* chunks.c. `work` is called for each chunk of a payload, by workers below LODGE_MAX_THREADS. */
typedef lodge_status (*chunk_work)(void *context, lodge_run chunk, unsigned worker);
lodge_status for_each_chunk(size_t payload_bytes, const lodge_image_options *options,
                            chunk_work work, void *context);

/* encode.c. An image before its payload is written. */
typedef struct image_plan {
    const lodge_member *members;
    size_t member_count;
    size_t *offsets;      /* in the payload; a group's is that of what follows it */
    image_header *header; /* followed by the directory, with no checksums yet */
} image_plan;
lodge_status plan_image(image_plan *plan, const lodge_member *sealed);
void discard_plan(image_plan *plan);

/* decode.c. What an image says of itself. The arrays have an item for each entry. */
typedef struct image_directory {
    const image_header *header;
    lodge_arena scratch;
    lodge_field *root; /* what `schema` was made from: names in it may be changed */
    lodge_schema *schema;
    lodge_placement *placements;
    struct image_notes {
        const image_node *first;
        size_t count;
    } * attributes;
    size_t attribute_bytes;
} image_directory;
lodge_status read_directory(image_directory *directory, const void *image, size_t size);
lodge_status remake_schema(image_directory *directory); /* after names have changed */
lodge_status give_attributes(lodge_member *member, const image_directory *directory, size_t number);
void discard_directory(image_directory *directory);

/* replace.c. `fill` writes the new contents of `path` to an empty file. */
lodge_status replace_file(const char *path, lodge_status (*fill)(void *context, int file),
                          void *context);
lodge_status write_at(int file, size_t offset, const void *bytes, size_t size);
lodge_status system_failure(const char *action); /* from errno */

#endif
