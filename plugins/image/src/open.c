/* Opens an image: maps it, matches it, verifies its payload, and hands it to an owner. */
#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22 /* Linux 5.14; older kernels refuse it, which does no harm */
#endif

struct mapping {
    void *address;
    size_t bytes;
};

static void unmap(void *context) {
    struct mapping *mapping = context;
    if (mapping->address)
        munmap(mapping->address, mapping->bytes);
    free(mapping);
}

/* One call maps a chunk's pages far more cheaply than a fault for each, and it reports a page that
 * cannot be read, where a touch would raise SIGBUS. */
static lodge_status populate(const char *bytes, size_t size) {
    const size_t lead = (uintptr_t)bytes % (size_t)sysconf(_SC_PAGESIZE);
    if (madvise((char *)bytes - lead, size + lead, MADV_POPULATE_READ) != 0 && errno == EFAULT)
        return lodge_fail(LODGE_ERROR_SYSTEM, "cannot read it: the disk failed, or it was cut");
    return lodge_ok();
}

/* The last collection or scalar that starts at or before `offset`. */
static const char *path_at(const image_directory *directory, size_t offset) {
    size_t best = 0;
    for (size_t number = 0; number < lodge_schema_count(directory->schema); ++number)
        if (lodge_schema_entry(directory->schema, number)->element &&
            directory->placements[number].offset <= offset &&
            directory->placements[number].offset >= directory->placements[best].offset)
            best = number;
    return lodge_schema_entry(directory->schema, best)->path;
}

static lodge_status verify_chunk(void *context, lodge_run chunk, unsigned worker) {
    (void)worker;
    const image_directory *directory = context;
    const image_header *header = directory->header;
    const char *image = (const char *)header;
    const uint64_t *checksums = (const uint64_t *)(image + checksums_offset(header));
    const size_t start = header->payload_offset + chunk.offset;
    LODGE_TRY(populate(image + start, chunk.bytes));
    if (checksum(image + start, chunk.bytes) == checksums[chunk.offset / CHUNK_BYTES])
        return lodge_ok();
    const char *first = path_at(directory, chunk.offset);
    const char *last = path_at(directory, chunk.offset + chunk.bytes - 1);
    return lodge_fail(LODGE_ERROR_FORMAT, "corrupt: bytes %zu..%zu fail their checksum, in %s%s%s",
                      start, start + chunk.bytes, first, first == last ? "" : " to ",
                      first == last ? "" : last);
}

static lodge_status adopt_payload(lodge_member **root, lodge_schema *schema,
                                  const lodge_placement *placements, image_directory *directory,
                                  lodge_foreign_block block, const lodge_image_options *options) {
    const bool verifies = !(options && options->trusts_payload);
    block.address = (char *)block.address + directory->header->payload_offset;
    block.bytes = directory->header->payload_bytes;
    if (verifies)
        LODGE_TRY(for_each_chunk(block.bytes, options, verify_chunk, directory));
    const lodge_status status = lodge_store_adopt(root, schema, placements, block, verifies);
    return status.code == LODGE_ERROR_FORMAT ? lodge_blame("corrupt", status) : status;
}

static lodge_status adopt_as(lodge_member **root, lodge_schema *schema, image_directory *directory,
                             lodge_foreign_block image, const lodge_image_options *options) {
    if (!schema)
        return adopt_payload(root, directory->schema, directory->placements, directory, image,
                             options);
    lodge_placement *placements = calloc(lodge_schema_count(schema), sizeof *placements);
    lodge_status status = placements ? match_schema(placements, schema, directory)
                                     : lodge_out_of_host_memory("its directory");
    if (status.code == LODGE_OK)
        status = adopt_payload(root, schema, placements, directory, image, options);
    free(placements);
    return status;
}

static lodge_status adopt_image(lodge_member **root, lodge_schema *schema,
                                lodge_foreign_block image, const lodge_image_options *options) {
    image_directory directory;
    lodge_status status = read_directory(&directory, image.address, image.bytes);
    if (status.code == LODGE_OK)
        status = adopt_as(root, schema, &directory, image, options);
    discard_directory(&directory);
    return status;
}

lodge_status lodge_image_adopt(lodge_member **root, lodge_schema *schema, lodge_foreign_block image,
                               const lodge_image_options *options) {
    return lodge_blame("image", adopt_image(root, schema, image, options));
}

/* The mapping is private and writable, so that an edit copies just the pages it touches. */
static lodge_status map_file(struct mapping *mapping, int file) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return system_failure("examine it");
    if (!S_ISREG(facts.st_mode))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot map it: it is not a regular file");
    const size_t bytes = (size_t)facts.st_size;
    void *address =
        bytes ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, file, 0)
              : NULL;
    if (address == MAP_FAILED)
        return system_failure("map it");
    *mapping = (struct mapping){address, bytes};
    return lodge_ok();
}

static lodge_status map_path(struct mapping *mapping, const char *path) {
    /* Without O_NONBLOCK, a pipe would wait here for a writer. */
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0)
        return system_failure("open it");
    const lodge_status status = map_file(mapping, file);
    close(file);
    return status;
}

lodge_status lodge_image_open(lodge_member **root, lodge_schema *schema, const char *path,
                              const lodge_image_options *options) {
    if (!path || !path[0])
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot open: the path is empty");
    struct mapping *mapping = calloc(1, sizeof *mapping);
    if (!mapping)
        return blame_file(path, lodge_out_of_host_memory("its mapping"));
    lodge_status status = map_path(mapping, path);
    const lodge_foreign_block image = {mapping->address, mapping->bytes, true, unmap, mapping};
    if (status.code == LODGE_OK)
        status = adopt_image(root, schema, image, options);
    if (status.code != LODGE_OK)
        unmap(mapping);
    return blame_file(path, status);
}

/* Opens `image` or, if that is null, `path`. */
static lodge_status open_declared(void *owner, size_t owner_size, lodge_describer declaration,
                                  const char *path, const lodge_foreign_block *image,
                                  const lodge_image_options *options) {
    lodge_schema *schema;
    lodge_status status = lodge_schema_declare(&schema, declaration);
    lodge_member *root = NULL;
    if (status.code == LODGE_OK)
        status = image ? lodge_image_adopt(&root, schema, *image, options)
                       : lodge_image_open(&root, schema, path, options);
    lodge_schema_release(schema);
    return lodge_owner_finish(owner, owner_size, &root, status);
}

lodge_status lodge_owner_open_(void *owner, size_t owner_size, lodge_describer declaration,
                               const char *path, const lodge_image_options *options) {
    return open_declared(owner, owner_size, declaration, path, NULL, options);
}

lodge_status lodge_owner_open_memory_(void *owner, size_t owner_size, lodge_describer declaration,
                                      const void *bytes, size_t size,
                                      const lodge_image_options *options) {
    const lodge_foreign_block image = {.address = (void *)bytes, .bytes = size};
    return open_declared(owner, owner_size, declaration, NULL, &image, options);
}
