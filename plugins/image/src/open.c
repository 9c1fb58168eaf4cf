/* Opens an image: maps it, matches it, verifies its payload, and hands it to an owner. */
#include "conversion.h"
#include "names.h"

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

/* What is asked of one image. */
struct opening {
    lodge_schema *schema;       /* null for the image's own */
    const change_list *changes; /* null unless it may be converted */
    const lodge_image_options *options;
    image_directory directory;
    lodge_foreign_block image;
};

/* An owner's hold on the image. It takes effect only once nothing more can fail, since until then
 * the image is the caller's. */
struct hold {
    void (*release)(void *context);
    void *context;
};

static void release_hold(void *context) {
    const struct hold hold = *(struct hold *)context;
    free(context);
    if (hold.release)
        hold.release(hold.context);
}

static lodge_status adopt_payload(lodge_member **root, struct opening *job, lodge_schema *schema,
                                  const lodge_placement *placements, struct hold *hold) {
    const image_header *header = job->directory.header;
    const bool verifies = !(job->options && job->options->trusts_payload);
    const lodge_foreign_block payload = {(char *)job->image.address + header->payload_offset,
                                         header->payload_bytes, hold && job->image.is_private,
                                         hold ? release_hold : NULL, hold};
    if (verifies)
        LODGE_TRY(for_each_chunk(payload.bytes, job->options, verify_chunk, &job->directory));
    const lodge_status status = lodge_store_adopt(root, schema, placements, payload, verifies);
    return status.code == LODGE_ERROR_FORMAT ? lodge_blame("corrupt", status) : status;
}

/* Hands `fresh` over with the image's attributes, or else frees it. */
static lodge_status finish(lodge_member **root, lodge_member *fresh,
                           const image_directory *directory) {
    const lodge_schema *schema = lodge_store_describe(fresh).schema;
    for (size_t number = 0; directory->attribute_bytes && number < fresh->entry->end; ++number) {
        const size_t stored = match_find(directory->schema, schema, number);
        const lodge_status status =
            stored == SIZE_MAX ? lodge_ok() : give_attributes(fresh + number, directory, stored);
        if (status.code != LODGE_OK) {
            (void)lodge_store_free(fresh);
            return status;
        }
    }
    *root = fresh;
    return lodge_ok();
}

static lodge_status open_in_place(lodge_member **root, struct opening *job, lodge_schema *schema,
                                  const lodge_placement *placements) {
    struct hold *hold = calloc(1, sizeof *hold);
    lodge_member *fresh = NULL;
    const lodge_status status = hold ? adopt_payload(&fresh, job, schema, placements, hold)
                                     : lodge_out_of_host_memory("its mapping");
    if (!fresh) {
        free(hold);
        return status;
    }
    LODGE_TRY(finish(root, fresh, &job->directory));
    *hold = (struct hold){job->image.release, job->image.context};
    return lodge_ok();
}

static lodge_status open_as_copy(lodge_member **root, struct opening *job) {
    lodge_member *stored, *fresh;
    LODGE_TRY(adopt_payload(&stored, job, job->directory.schema, job->directory.placements, NULL));
    const lodge_status status = convert_group(&fresh, job->schema, stored, *job->changes);
    (void)lodge_store_free(stored);
    LODGE_TRY(status);
    LODGE_TRY(finish(root, fresh, &job->directory));
    job->image.release(job->image.context);
    return lodge_ok();
}

/* A name that C cannot spell is found under the one that `lodge header` gives it. */
static lodge_status match_in_c_spelling(lodge_placement *placements, struct opening *job) {
    name_set declared = {0};
    name_set_add_tree(&declared, lodge_schema_entry(job->schema, 0)->field);
    lodge_status status =
        names_spell_for_c(job->directory.root, &declared, &job->directory.scratch);
    lodge_keep_first_failure(&status, name_set_discard(&declared));
    LODGE_TRY(status);
    LODGE_TRY(remake_schema(&job->directory));
    return match_schema(placements, job->schema, &job->directory);
}

static lodge_status open_directory(lodge_member **root, struct opening *job) {
    image_directory *directory = &job->directory;
    LODGE_TRY(read_directory(directory, job->image.address, job->image.bytes));
    if (!job->schema)
        return open_in_place(root, job, directory->schema, directory->placements);
    if (job->changes)
        LODGE_TRY(changes_rename(directory, job->schema, *job->changes));
    lodge_placement *placements =
        lodge_arena_new(&directory->scratch, lodge_placement, lodge_schema_count(job->schema));
    if (!placements)
        return directory->scratch.status;
    lodge_status status = match_schema(placements, job->schema, directory);
    if (status.code == LODGE_ERROR_MISMATCH)
        status = match_in_c_spelling(placements, job);
    if (status.code == LODGE_ERROR_MISMATCH && job->changes)
        return open_as_copy(root, job);
    return status.code == LODGE_OK ? open_in_place(root, job, job->schema, placements) : status;
}

static lodge_status open_image(lodge_member **root, struct opening job) {
    const lodge_status status = open_directory(root, &job);
    discard_directory(&job.directory);
    return status;
}

lodge_status lodge_image_adopt(lodge_member **root, lodge_schema *schema, lodge_foreign_block image,
                               const lodge_image_options *options) {
    return lodge_blame(
        "image",
        open_image(root, (struct opening){.schema = schema, .options = options, .image = image}));
}

/* The mapping is private, so that an edit copies just the pages it touches. It is read-only until
 * then, since pages that could be written count against the data limit. */
static lodge_status map_file(struct mapping *mapping, int file) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return system_failure("examine it");
    if (!S_ISREG(facts.st_mode))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot map it: it is not a regular file");
    const size_t bytes = (size_t)facts.st_size;
    void *address =
        bytes ? mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_NORESERVE, file, 0) : NULL;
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

static lodge_status open_file(lodge_member **root, const char *path, struct opening job) {
    if (!path || !path[0])
        return lodge_fail(LODGE_ERROR_ARGUMENT, "cannot open: the path is empty");
    struct mapping *mapping = calloc(1, sizeof *mapping);
    if (!mapping)
        return blame_file(path, lodge_out_of_host_memory("its mapping"));
    lodge_status status = map_path(mapping, path);
    job.image = (lodge_foreign_block){mapping->address, mapping->bytes, true, unmap, mapping};
    if (status.code == LODGE_OK)
        status = open_image(root, job);
    if (status.code != LODGE_OK)
        unmap(mapping);
    return blame_file(path, status);
}

lodge_status lodge_image_open(lodge_member **root, lodge_schema *schema, const char *path,
                              const lodge_image_options *options) {
    return open_file(root, path, (struct opening){.schema = schema, .options = options});
}

lodge_status lodge_image_open_converting(lodge_member **root, lodge_schema *schema,
                                         const char *path, const lodge_change *changes,
                                         size_t change_count, const lodge_image_options *options) {
    const change_list list = {changes, change_count};
    return open_file(root, path,
                     (struct opening){.schema = schema, .changes = &list, .options = options});
}

/* Opens `image` or, if that is null, `path`. */
static lodge_status open_declared(void *owner, size_t owner_size, lodge_describer declaration,
                                  const char *path, const lodge_foreign_block *image,
                                  struct opening job) {
    lodge_status status = lodge_schema_declare(&job.schema, declaration);
    lodge_member *root = NULL;
    if (status.code == LODGE_OK)
        status = image ? lodge_image_adopt(&root, job.schema, *image, job.options)
                       : open_file(&root, path, job);
    lodge_schema_release(job.schema);
    return lodge_owner_finish(owner, owner_size, &root, status);
}

lodge_status lodge_owner_open_(void *owner, size_t owner_size, lodge_describer declaration,
                               const char *path, const lodge_image_options *options) {
    return open_declared(owner, owner_size, declaration, path, NULL,
                         (struct opening){.options = options});
}

lodge_status lodge_owner_open_converting_(void *owner, size_t owner_size,
                                          lodge_describer declaration, const char *path,
                                          const lodge_change *changes, size_t change_count,
                                          const lodge_image_options *options) {
    const change_list list = {changes, change_count};
    return open_declared(owner, owner_size, declaration, path, NULL,
                         (struct opening){.changes = &list, .options = options});
}

lodge_status lodge_owner_open_memory_(void *owner, size_t owner_size, lodge_describer declaration,
                                      const void *bytes, size_t size,
                                      const lodge_image_options *options) {
    const lodge_foreign_block image = {.address = (void *)bytes, .bytes = size};
    return open_declared(owner, owner_size, declaration, NULL, &image,
                         (struct opening){.options = options});
}
