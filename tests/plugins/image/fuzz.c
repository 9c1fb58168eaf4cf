/* The reader under libFuzzer. Each input is tried as it is, and again with forged checksums.
 * Whatever opens must be safe to read by its ids, and must save to an image that opens too. */
#include "forge.h"
#include "rich.h"
#include "sample.h"

#include <lodge/image/header.h>

static void require(bool holds) {
    if (!holds)
        abort();
}

/* Exactly `size` bytes, so that ASan sees a read past them. */
static unsigned char *allocate(size_t size) {
    void *bytes;
    require(posix_memalign(&bytes, LODGE_BLOCK_ALIGNMENT, size) == 0);
    return bytes;
}

static lodge_member *open_by_itself(unsigned char *image, size_t size) {
    lodge_member *root = NULL;
    (void)lodge_image_adopt(&root, NULL, (lodge_foreign_block){.address = image, .bytes = size},
                            NULL);
    return root;
}

static void check_copy(lodge_member *root) {
    size_t size;
    require(lodge_image_measure(&size, root).code == LODGE_OK);
    if (size > 1 << 20)
        return;
    unsigned char *first = allocate(size), *second = allocate(size);
    require(lodge_image_write(first, size, root, NULL).code == LODGE_OK);
    lodge_member *copy = open_by_itself(first, size);
    require(copy && lodge_image_write(second, size, copy, NULL).code == LODGE_OK);
    require(memcmp(first, second, size) == 0);
    (void)lodge_store_free(copy);
    free(first);
    free(second);
}

static void follow_ids(Sample_host_const_reference sample) {
    volatile double sum = 0;
    lodge_for_each_id (id, lodge_ids(sample.tables.materials))
        lodge_for_each (fraction, lodge_slice(sample.tables.reals,
                                              lodge_at(sample.tables.materials, id).fractions))
            sum += lodge_get(fraction);
    lodge_for_each_id (id, lodge_ids(sample.tracks))
        sum += lodge_soa_get(Tracks, sample.tracks, id).covariance[1][2];
    lodge_for_each (offset, lodge_slice(sample.offsets, sample.valid))
        sum += (double)lodge_get(offset);
    (void)sum;
}

static void follow_strings(Rich_host_const_reference rich) {
    volatile int sum = 0;
    lodge_for_each (note, lodge_all(rich.notes))
        lodge_for_each (byte, lodge_slice(rich.words, lodge_get(note)))
            sum += lodge_get(byte);
    (void)sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned char *image = memcpy(allocate(size), data, size);
    (void)lodge_store_free(open_by_itself(image, size));
    forge_checksums(image, size);

    lodge_member *root = open_by_itself(image, size);
    char *header = NULL;
    if (root) {
        check_copy(root);
        (void)lodge_image_header(&header, root, NULL);
    }
    free(header);
    (void)lodge_store_free(root);
    Sample_sealed sample;
    if (lodge_open_memory(Sample, &sample, image, size, NULL).code == LODGE_OK)
        follow_ids(lodge_view(sample));
    lodge_free(&sample);
    Rich_sealed rich;
    if (lodge_open_memory(Rich, &rich, image, size, NULL).code == LODGE_OK)
        follow_strings(lodge_view(rich));
    lodge_free(&rich);
    free(image);
    return 0;
}
