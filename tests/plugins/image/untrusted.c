#include "files.h"
#include "forge.h"
#include "sample.h"

static byte_string image;
static image_header *header;
static const lodge_image_options trusting = {.trusts_payload = true};

static void restore(void) {
    free(image.data);
    image = read_file(VERSION_1_IMAGE);
    header = (image_header *)image.data;
}
static void start(void) { enter_new_folder(), restore(); }
static void finish(void) { remove_folder(), free(image.data); }
TestSuite(untrusted, .init = start, .fini = finish);

static lodge_status try_bytes(const void *bytes, size_t size, const lodge_image_options *options) {
    Sample_sealed sample;
    const lodge_status status = lodge_open_memory(Sample, &sample, bytes, size, options);
    lodge_free(&sample);
    return status;
}

static lodge_status try_file(const char *path) {
    Sample_sealed sample;
    const lodge_status status = lodge_open(Sample, &sample, path, NULL);
    lodge_free(&sample);
    return status;
}

static lodge_status try_forged(const lodge_image_options *options) {
    forge_checksums(image.data, image.size);
    const lodge_status status = try_bytes(image.data, image.size, options);
    restore();
    return status;
}

static image_node *node(const char *name) {
    image_node *found = (image_node *)(header + 1);
    while (strcmp((char *)image.data + text_offset(header) + found->name, name) != 0)
        ++found;
    return found;
}

/* After `change`, with sound checksums, it is refused even by a caller who trusts the payload. */
#define assert_refused(change, code, text) \
    (void)(change);                        \
    assert_fails(LODGE_ERROR_##code, text, try_forged(&trusting))

Test(untrusted, an_image_cut_at_any_length_is_called_truncated) {
    for (size_t size = 0; size < image.size; ++size) {
        void *cut; /* of just this size, so that ASan sees a read past it */
        cr_assert(posix_memalign(&cut, 128, size) == 0);
        assert_fails(LODGE_ERROR_FORMAT, "truncated",
                     try_bytes(memcpy(cut, image.data, size), size, &trusting));
        free(cut);
    }
    for (size_t size = 0; size < image.size; size += size + 7) {
        write_file("cut", image.data, size);
        assert_fails(LODGE_ERROR_FORMAT, "cut: truncated", try_file("cut"));
    }
    assert_fails(LODGE_ERROR_FORMAT, "too long", try_bytes(image.data, image.size + 1, NULL));
}

static const char *cause_at(size_t offset) {
    return offset < 8                        ? "not a Lodge image"
           : offset < 12                     ? "byte order"
           : offset < 16                     ? "version"
           : offset < sizeof *header         ? "its header fails its checksum"
           : offset < header->payload_offset ? "its directory fails its checksum"
                                             : "fail their checksum, in names to tracks.covariance";
}

Test(untrusted, a_flipped_bit_in_any_byte_is_refused_with_its_cause) {
    for (size_t offset = 0; offset < image.size; ++offset) {
        const char *cause = cause_at(offset);
        image.data[offset] ^= (unsigned char)(1U << offset % 8);
        assert_fails(LODGE_ERROR_FORMAT, cause, try_bytes(image.data, image.size, NULL));
        image.data[offset] ^= (unsigned char)(1U << offset % 8);
    }
}

Test(untrusted, damage_to_any_chunk_of_a_large_image_is_found) {
    Sample_sealed sample;
    assert_ok(make_sample(&sample, 250000));
    const byte_string large = image_of(lodge_untyped(sample));
    lodge_free(&sample);
    for (size_t back = 1; back < large.size; back += CHUNK_BYTES) {
        large.data[large.size - back] ^= 1;
        assert_fails(LODGE_ERROR_FORMAT, "tracks.covariance",
                     try_bytes(large.data, large.size, &(lodge_image_options){.thread_count = 3}));
        assert_ok(try_bytes(large.data, large.size, &trusting));
        large.data[large.size - back] ^= 1;
    }
    free(large.data);
}

Test(untrusted, each_header_field_has_its_own_refusal) {
    assert_refused(memcpy(header->magic, "\x89HDF\r\n\x1a\n", 8), FORMAT, "not a Lodge image");
    assert_refused(header->byte_order = 0x04030201, FORMAT, "foreign byte order");
    assert_refused(header->version = 3, FORMAT, "newer version: it has format 3");
    assert_refused(header->version = 0, FORMAT, "no valid byte order and version");
    assert_refused(header->node_count = LODGE_MAX_FIELDS + 1, LIMIT, "fields is past the limit");
    assert_refused(header->text_bytes = UINT64_MAX, LIMIT, "bytes of names is past the limit");
    assert_refused(header->payload_bytes = UINT64_MAX - 127, LIMIT, "payload is past the limit");
    assert_refused(header->payload_offset += 128, FORMAT, "sizes in its header disagree");
    assert_refused(header->node_count = 0, FORMAT, "sizes in its header disagree");
    assert_refused(header->text_bytes = 0, FORMAT, "sizes in its header disagree");
    assert_refused(header->payload_bytes += 128, FORMAT, "truncated");
}

Test(untrusted, a_directory_that_lies_is_refused) {
    assert_refused(node("reals")->kind = 12, FORMAT, "no known kind");
    assert_refused(node("reals")->reserved = 1, FORMAT, "no known kind");
    assert_refused(image.data[text_offset(header)] = 'x', FORMAT, "not terminated");
    assert_refused(node("reals")->label = UINT32_MAX, FORMAT, "a name lies outside");
    assert_refused(node("reals")->name = UINT32_MAX, FORMAT, "a name lies outside");
    assert_refused(node("tables")->field_count = UINT32_MAX, FORMAT, "too few fields");
    assert_refused(node("tracks")->field_count = 1, FORMAT, "belong to nothing");
    assert_refused(image.data[text_offset(header) + header->text_bytes - 1] = 'x', FORMAT,
                   "not terminated");
    assert_refused(node("blobs")->name = node("names")->name, FORMAT, "two members have this name");
    assert_refused(node("tint")->offset = 44, FORMAT,
                   "tint: it overlaps the field before, or leaves");
    assert_refused(node("tint")->rows = UINT32_MAX, LIMIT, "tint");
    assert_refused(node("reals")->offset = UINT64_MAX - 127, FORMAT, "reals: it reaches past");
    assert_refused(node("cutoff")->offset = header->payload_bytes - 7, FORMAT,
                   "cutoff: it reaches");
    assert_refused(node("cutoff")->rows = 1 << 20, FORMAT, "scalars are larger than its payload");
    assert_refused(node("reals")->offset += 8, FORMAT, "reals: it is not on a 128-byte boundary");
    assert_refused(node("reals")->offset = node("blobs")->offset, FORMAT, "overlaps another");
    assert_refused(node("reals")->count = 1 << 20, FORMAT, "reals: it reaches past");
    assert_refused(node("reals")->count = UINT64_C(1) << 32, MISMATCH, "the program's ids reach");
}

Test(untrusted, stored_ids_are_checked_unless_the_payload_is_trusted) {
    for (int trusts = 0; trusts < 2; ++trusts) {
        Material *materials =
            (Material *)(image.data + header->payload_offset + node("materials")->offset);
        materials[3].fractions.count = 1000;
        if (trusts)
            assert_ok(try_forged(&trusting));
        else
            assert_fails(LODGE_ERROR_CONTENTS, "tables.materials[3].fractions: range 3..1003",
                         try_forged(NULL));
    }
}

/* `count` groups, each inside the one before or else all in the first, named with `length` x's. */
static lodge_status try_groups(uint32_t count, bool are_nested, size_t length) {
    image_header sizes = *header;
    sizes.node_count = count;
    sizes.text_bytes = length + 2;
    sizes.payload_bytes = 0;
    sizes.payload_offset = payload_offset(&sizes);
    free(image.data);
    image = allocate_bytes(sizes.payload_offset);
    header = memset(image.data, 0, image.size);
    *header = sizes;
    memset(image.data + text_offset(header) + 1, 'x', length);
    for (uint32_t index = 0; index < count; ++index)
        ((image_node *)(header + 1))[index] =
            (image_node){.kind = LODGE_KIND_GROUP,
                         .name = 1,
                         .rows = 1,
                         .columns = 1,
                         .field_count = are_nested ? index + 1 < count
                                        : index    ? 0
                                                   : count - 1};
    return try_forged(NULL);
}

Test(untrusted, nesting_members_and_names_have_limits) {
    assert_fails(LODGE_ERROR_MISMATCH, "no collection", try_groups(LODGE_MAX_DEPTH + 1, true, 1));
    assert_fails(LODGE_ERROR_LIMIT, "nesting", try_groups(LODGE_MAX_DEPTH + 2, true, 1));
    assert_fails(LODGE_ERROR_LIMIT, "nesting", try_groups(LODGE_MAX_FIELDS, true, 1));
    assert_fails(LODGE_ERROR_LIMIT, "members", try_groups(LODGE_MAX_MEMBERS + 2, false, 1));
    assert_fails(LODGE_ERROR_LIMIT, "name's length", try_groups(2, true, LODGE_MAX_NAME + 1));
    assert_fails(LODGE_ERROR_LIMIT, "path's length", try_groups(6, true, LODGE_MAX_NAME));
}

Test(untrusted, what_is_not_a_file_is_refused_without_waiting) {
    cr_assert(mkfifo("pipe", 0600) == 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "pipe: cannot map it: it is not a regular",
                 try_file("pipe"));
    assert_fails(LODGE_ERROR_ARGUMENT, "not a regular file", try_file("."));
    assert_fails(LODGE_ERROR_SYSTEM, "absent?: cannot open it: No such file",
                 try_file("absent\x1b"));
    assert_fails(LODGE_ERROR_ARGUMENT, "the path is empty", try_file(NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "128-byte", try_bytes(image.data + 8, image.size - 8, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "the path is empty", try_file(""));
    assert_fails(LODGE_ERROR_ARGUMENT, "128-byte", try_bytes(NULL, image.size, NULL));
    char long_path[5000] = "";
    assert_fails(LODGE_ERROR_SYSTEM, "name too long", try_file(memset(long_path, 'x', 4999)));
}
