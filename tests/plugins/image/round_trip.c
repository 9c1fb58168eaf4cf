#include "files.h"
#include "sample.h"

#include <pthread.h>

TestSuite(round_trip, .init = enter_new_folder, .fini = remove_folder);

enum {
    MANY_TRACKS = 300001 /* four chunks, whose ends fall inside planes */
};

static void assert_sample(Sample_sealed sample, unsigned track_count) {
    const Sample_host_const_reference view = lodge_view(sample);
    cr_assert(memcmp(lodge_data(view.names), "UO2", 3) == 0);
    cr_assert(view.generation == -7 && view.valid.count == 3);
    cr_assert(lodge_front(lodge_slice(view.offsets, view.valid)) == INT64_MIN);
    cr_assert(lodge_data(view.blobs)->bytes[15] == 0xFF);
    cr_assert((uintptr_t)lodge_data(view.blobs) % 128 == 0);
    cr_assert(lodge_size(view.tables.bytes) == 0 && lodge_is_null(view.tables.world));
    for (unsigned number = 0; number < SAMPLE_COUNT; ++number)
        cr_assert(weigh(view.tables, lodge_id(Materials, number)) == expected_weight(number));
    cr_assert(lodge_size(view.tracks) == track_count);
    size_t wrong = 0;
    lodge_for_each_id (id, lodge_ids(view.tracks)) {
        const Track track = lodge_soa_get(Tracks, view.tracks, id);
        wrong += track.material.index != id.index % SAMPLE_COUNT;
        for (unsigned row = 0; row < 2; ++row)
            for (unsigned column = 0; column < 3; ++column)
                wrong +=
                    track.covariance[row][column] != (float)(100 * id.index + 10 * row + column);
    }
    cr_assert(wrong == 0);
}

static void save_sample(const char *path, unsigned track_count,
                        const lodge_image_options *options) {
    Sample_sealed sample;
    assert_ok(make_sample(&sample, track_count));
    assert_ok(lodge_save(path, sample, options));
    lodge_free(&sample);
}

Test(round_trip, the_committed_version_1_image_opens_and_is_what_is_written) {
    Sample_sealed sample;
    assert_ok(lodge_open(Sample, &sample, VERSION_1_IMAGE, NULL));
    assert_sample(sample, SAMPLE_COUNT);
    lodge_free(&sample);

    save_sample("fresh", SAMPLE_COUNT, NULL);
    const byte_string committed = read_file(VERSION_1_IMAGE);
    cr_assert(file_holds("fresh", committed));
    free(committed.data);
}

Test(round_trip, equal_contents_give_identical_files_however_they_were_built) {
    save_sample("plain", MANY_TRACKS, &(lodge_image_options){.thread_count = 1});
    const byte_string plain = read_file("plain");
    const Sample_sizes reservations[] = {{.every = 40, .tracks.every = MANY_TRACKS},
                                         {.every = 7, .tracks.every = MANY_TRACKS + 999},
                                         {.offsets = 2000000}};
    for (unsigned way = 0; way < 3; ++way) {
        Sample_host_value building;
        Sample_sealed sample;
        assert_ok(lodge_create(Sample, &building, NULL));
        assert_ok(way < 2 ? lodge_reserve_each(building, reservations[way])
                          : lodge_reserve(building.offsets, reservations[way].offsets));
        fill_sample(building, MANY_TRACKS);
        assert_ok(lodge_seal(&sample, &building));
        assert_ok(lodge_save("other", sample, &(lodge_image_options){.thread_count = 2 + way}));
        cr_assert(file_holds("other", plain), "way %u", way);
        const byte_string in_memory = image_of(lodge_untyped(sample));
        cr_assert(file_holds("plain", in_memory));
        free(in_memory.data);
        lodge_free(&sample);
    }
    free(plain.data);
}

typedef struct reports {
    pthread_t caller;
    size_t count, done, total;
} reports;

static void note_progress(void *context, size_t done, size_t total) {
    reports *seen = context;
    cr_assert(pthread_equal(pthread_self(), seen->caller));
    cr_assert(done > seen->done && done <= total);
    *seen = (reports){seen->caller, seen->count + 1, done, total};
}

Test(round_trip, many_chunks_read_back_on_any_number_of_threads_with_progress) {
    for (unsigned threads = 1; threads < 1000; threads = threads * threads * threads + 1) {
        reports saving = {.caller = pthread_self()}, opening = saving;
        save_sample(
            "large", MANY_TRACKS,
            &(lodge_image_options){.thread_count = threads, .progress = {note_progress, &saving}});
        Sample_sealed sample;
        const lodge_image_options options = {.thread_count = threads,
                                             .progress = {note_progress, &opening}};
        assert_ok(lodge_open(Sample, &sample, "large", &options));
        assert_sample(sample, MANY_TRACKS);
        lodge_free(&sample);
        cr_assert(saving.done == saving.total && opening.done == saving.total);
        cr_assert(saving.total > MANY_TRACKS * sizeof(Track));
        cr_assert(threads > 1 || opening.count == 5);
    }
}

#define NO_MEMBERS(X)
LODGE_GROUP(Nothing, NO_MEMBERS);

Test(round_trip, empty_collections_and_groups_have_size_zero) {
    Sample_host_value building;
    Sample_sealed sample;
    assert_ok(lodge_create(Sample, &building, NULL));
    *building.tables.world = lodge_null(Materials);
    assert_ok(lodge_seal(&sample, &building));
    assert_ok(lodge_save("empty", sample, NULL));
    lodge_free(&sample);
    assert_ok(lodge_open(Sample, &sample, "empty", NULL));
    const Reals_host_const_span reals = lodge_all(lodge_view(sample.tables.reals));
    cr_assert(lodge_size(sample.tracks) == 0);
    cr_assert(lodge_distance(lodge_begin(reals), lodge_end(reals)) == 0);
    lodge_free(&sample);

    Nothing_sealed nothing;
    assert_ok(lodge_open(Nothing, &nothing, "empty", NULL));
    assert_ok(lodge_save("nothing", nothing, NULL));
    lodge_free(&nothing);
    assert_ok(lodge_open(Nothing, &nothing, "nothing", NULL));
    cr_assert(lodge_store_describe(lodge_untyped(nothing)).block_bytes == 0);
    lodge_free(&nothing);
}

Test(round_trip, a_mapped_group_is_mirrored_edited_and_saved_over_its_own_file) {
    save_sample("sample", SAMPLE_COUNT, NULL);
    const byte_string original = read_file("sample");
    const lodge_stream stream = open_simulated();
    Sample_sealed sample, copy;
    Sample_mirror mirror;
    assert_ok(lodge_open(Sample, &sample, "sample", NULL));
    assert_ok(lodge_mirror(&mirror, sample, stream));
    assert_ok(lodge_download(&copy, mirror, NULL));
    assert_sample(copy, SAMPLE_COUNT);
    lodge_free(&copy);

    Offsets_host_span span;
    long long mirrored;
    assert_ok(lodge_edit(&span, sample.offsets, lodge_range(Offsets, 1, 1)));
    lodge_front(span) = 42;
    assert_ok(lodge_sync(mirror, sample));
    assert_ok(lodge_download_items(&mirrored, mirror.offsets, lodge_range(Offsets, 1, 1)));
    cr_assert(mirrored == 42 && file_holds("sample", original));

    assert_ok(lodge_save("sample", sample, NULL));
    assert_sample(sample, SAMPLE_COUNT);
    assert_ok(lodge_open(Sample, &copy, "sample", NULL));
    cr_assert(lodge_data(lodge_view(copy.offsets))[1] == 42);
    lodge_free(&copy);
    lodge_free(&mirror);
    lodge_free(&sample);
    close_device(stream);
    free(original.data);
}

Test(round_trip, an_edit_that_breaks_an_id_is_not_saved) {
    Sample_sealed sample;
    Materials_host_span span;
    assert_ok(make_sample(&sample, 0));
    assert_ok(lodge_edit(&span, sample.tables.materials, lodge_range(Materials, 2, 1)));
    lodge_front(span).parent.index = 99;
    assert_fails(LODGE_ERROR_CONTENTS, "materials[2].parent", lodge_save("broken", sample, NULL));
    cr_assert(access("broken", F_OK) != 0);
    lodge_free(&sample);
}

Test(round_trip, memory_is_borrowed_with_no_copy_until_it_is_reopened) {
    const byte_string image = read_file(VERSION_1_IMAGE);
    Sample_sealed sample;
    assert_ok(lodge_open_memory(Sample, &sample, image.data, image.size, NULL));
    cr_assert((uintptr_t)lodge_data(lodge_view(sample.blobs)) - (uintptr_t)image.data < image.size);
    Offsets_host_span span;
    assert_fails(LODGE_ERROR_ARGUMENT, "borrowed",
                 lodge_edit(&span, sample.offsets, lodge_range(Offsets, 0, 1)));
    assert_fails(LODGE_ERROR_ARGUMENT, "its image needs",
                 lodge_image_write(image.data, image.size - 1, lodge_untyped(sample), NULL));

    Sample_host_value building;
    assert_ok(lodge_reopen(&building, &sample));
    free(image.data);
    assert_ok(lodge_seal(&sample, &building));
    assert_sample(sample, SAMPLE_COUNT);
    lodge_free(&sample);
}

Test(round_trip, a_files_own_schema_gives_the_views_of_its_c_declaration) {
    lodge_member *root;
    lodge_schema *declared;
    assert_ok(lodge_image_open(&root, NULL, VERSION_1_IMAGE, NULL));
    assert_ok(lodge_schema_declare(&declared, lodge_declaration(Sample)));
    cr_assert(lodge_schema_count(lodge_store_describe(root).schema) ==
              lodge_schema_count(declared));
    for (size_t number = 0; number < lodge_schema_count(declared); ++number) {
        const lodge_entry *entry = lodge_schema_entry(declared, number);
        cr_assert_str_eq(root[number].entry->path, entry->path);
        cr_assert(root[number].entry->view_offset == entry->view_offset, "%s", entry->path);
    }
    cr_assert(root->entry->field->size == sizeof(Sample_host_const_reference));

    const byte_string again = image_of(root);
    cr_assert(file_holds(VERSION_1_IMAGE, again));
    free(again.data);
    lodge_schema_release(declared);
    assert_ok(lodge_store_free(root));
}

Test(round_trip, a_nested_group_or_one_collection_is_saved_alone) {
    Sample_sealed sample;
    Tables_sealed tables;
    Offsets_sealed offsets;
    assert_ok(make_sample(&sample, 1));
    assert_ok(lodge_save("tables", sample.tables, NULL));
    assert_ok(lodge_save("offsets", sample.offsets, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "tracks.material: cannot save a column",
                 lodge_save("column", sample.tracks.material, NULL));
    lodge_free(&sample);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_save("freed", sample, NULL));

    assert_ok(lodge_open(Tables, &tables, "tables", NULL));
    assert_ok(lodge_open(Offsets, &offsets, "offsets", NULL));
    cr_assert(weigh(lodge_view(tables), lodge_id(Materials, 3)) == expected_weight(3));
    cr_assert(lodge_data(lodge_view(offsets))[2] == INT64_MAX);
    lodge_free(&offsets);
    lodge_free(&tables);
}

Test(round_trip, saving_and_writing_refuse_what_they_cannot_use) {
    Sample_sealed sample;
    char path[5000] = "";
    assert_ok(make_sample(&sample, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "the path is empty", lodge_save(NULL, sample, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "the path is empty", lodge_save("", sample, NULL));
    assert_fails(LODGE_ERROR_SYSTEM, "name too long",
                 lodge_save(memset(path, 'x', 300), sample, NULL));
    assert_fails(LODGE_ERROR_LIMIT, "its path is past the limit",
                 lodge_save(memset(path, 'x', 4999), sample, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "bytes, not 0",
                 lodge_image_write(NULL, SIZE_MAX, lodge_untyped(sample), NULL));
    const lodge_member *root = lodge_untyped(sample);
    size_t size = 1, scalar = 0;
    while (!root[scalar].entry->is_scalar)
        ++scalar;
    assert_fails(LODGE_ERROR_ARGUMENT, "a scalar without its group",
                 lodge_image_measure(&size, root + scalar));
    assert_fails(LODGE_ERROR_ARGUMENT, "a column without its group",
                 lodge_image_measure(&size, lodge_untyped(sample.tracks.material)));
    cr_assert_eq(size, 0);
    lodge_free(&sample);
}
