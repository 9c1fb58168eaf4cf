/* Compiled once for each instruction set, since xxHash picks its vectors by the compiler's flags.
 */
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t VECTOR_CHECKSUM(const void *bytes, size_t size) { return XXH3_64bits(bytes, size); }
