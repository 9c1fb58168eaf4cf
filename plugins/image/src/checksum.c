/* XXH3, by the widest vectors that this CPU has. xxHash is compiled in, so nothing is needed at run
 * time. */
#include "internal.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

_Static_assert(XXH_VERSION_NUMBER >= 800, "before xxHash 0.8, XXH3 gave other checksums");

uint64_t checksum_avx2(const void *bytes, size_t size);
uint64_t checksum_avx512f(const void *bytes, size_t size);

uint64_t checksum(const void *bytes, size_t size) {
#if HAS_VECTOR_CHECKSUMS
    if (__builtin_cpu_supports("avx512f"))
        return checksum_avx512f(bytes, size);
    if (__builtin_cpu_supports("avx2"))
        return checksum_avx2(bytes, size);
#endif
    return XXH3_64bits(bytes, size);
}

uint64_t header_checksum(const image_header *header) {
    return checksum(header, offsetof(image_header, header_checksum));
}

uint64_t directory_checksum(const image_header *header) {
    return checksum(header + 1, header->payload_offset - sizeof *header);
}
