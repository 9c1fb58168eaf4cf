/* Gives a changed image the checksums of its new bytes, so that the checks behind them are met. */
#ifndef LODGE_TESTS_FORGE_H
#define LODGE_TESTS_FORGE_H

#include "plugins/image/src/format.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

static inline void forge_checksums(unsigned char *image, size_t size) {
    image_header *header = (image_header *)image;
    if (size < sizeof *header)
        return;
    if (header->node_count < size && header->text_bytes < size && header->payload_bytes < size &&
        payload_offset(header) + header->payload_bytes == size) {
        const unsigned char *payload = image + payload_offset(header);
        uint64_t *checksum = (uint64_t *)(image + checksums_offset(header));
        for (size_t left = header->payload_bytes, bytes; left; left -= bytes, payload += bytes) {
            bytes = left < CHUNK_BYTES ? left : CHUNK_BYTES;
            *checksum++ = XXH3_64bits(payload, bytes);
        }
        header->directory_checksum =
            XXH3_64bits(header + 1, payload_offset(header) - sizeof *header);
    }
    header->header_checksum = XXH3_64bits(header, offsetof(image_header, header_checksum));
}

#endif
