/* A folder for each test, and whole files as bytes. */
#ifndef LODGE_TESTS_FILES_H
#define LODGE_TESTS_FILES_H

#include "support/support.h"

#include <lodge/image/image.h>

#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

static char test_folder[4096];

static inline void enter_new_folder(void) {
    const char *parent = getenv("TMPDIR");
    (void)snprintf(test_folder, sizeof test_folder, "%s/lodge-XXXXXX", parent ? parent : "/tmp");
    cr_assert(mkdtemp(test_folder) && chdir(test_folder) == 0);
}

static inline int remove_entry(const char *path, const struct stat *facts, int type,
                               struct FTW *walk) {
    (void)facts, (void)type, (void)walk;
    return remove(path);
}

static inline void remove_folder(void) { nftw(test_folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS); }

/* The caller frees `data`, which is aligned as an image must be, and has room to spare. */
typedef struct byte_string {
    unsigned char *data;
    size_t size;
} byte_string;

static inline byte_string allocate_bytes(size_t size) {
    const byte_string bytes = {(unsigned char *)aligned_alloc(128, lodge_align_up(size + 1, 128)),
                               size};
    cr_assert(bytes.data);
    return bytes;
}

static inline byte_string read_file(const char *path) {
    struct stat facts;
    cr_assert(stat(path, &facts) == 0, "no file %s", path);
    const byte_string bytes = allocate_bytes((size_t)facts.st_size);
    FILE *file = fopen(path, "rb");
    cr_assert(file && fread(bytes.data, 1, bytes.size, file) == bytes.size && fclose(file) == 0);
    return bytes;
}

static inline void write_file(const char *path, const void *data, size_t size) {
    FILE *file = fopen(path, "wb");
    cr_assert(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
}

static inline byte_string image_of(lodge_member *sealed) {
    size_t size;
    assert_ok(lodge_image_measure(&size, sealed));
    const byte_string image = allocate_bytes(size);
    memset(image.data, 0xEE, size);
    assert_ok(lodge_image_write(image.data, size, sealed, NULL));
    return image;
}

static inline bool file_holds(const char *path, byte_string expected) {
    const byte_string found = read_file(path);
    const bool is_equal =
        found.size == expected.size && memcmp(found.data, expected.data, found.size) == 0;
    free(found.data);
    return is_equal;
}

#endif
