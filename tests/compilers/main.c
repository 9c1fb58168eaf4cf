/* Runs the one suite on whichever device it was linked for, and prints its counts.
 *
 *     PROGRAM             runs it
 *     PROGRAM overrun     gives it too few outcomes, at which a checked build must stop
 *     PROGRAM save FILE   only saves its tables, for a kernel that Python launches */
#include "../support/plain.h"
#include "runner.h"

#if HAS_IMAGES
#include <lodge/image/image.h>
#endif

#define PUSH_BLOB(size)                                            \
    Blob##size blob##size;                                         \
    for (size_t byte = 0; byte < (size); ++byte)                   \
        blob##size.values[byte] = byte_at(number * (size) + byte); \
    lodge_push(suite.blobs##size, blob##size);

static void add_items(Suite_host_value suite, size_t number, Words_range name) {
    const double real = (double)number;
    EACH_SIZE(PUSH_BLOB)
    lodge_push(suite.halves, (float)number / 2);
    lodge_push(suite.negatives, (signed char)-(int)(number % 100));
    if (number + 4 < ITEM_COUNT)
        lodge_push(suite.parts, (Part){{real + 0.25}, lodge_range(Item, number, number % 4), name});
    lodge_soa_push(Tracks, suite.tracks, (Track){-(int)number, {real, 2 * real, 3 * real}});
}

static void add_look_ups(Suite_host_value suite) {
    double squares[64];
    for (int x = 0; x < 64; ++x)
        squares[x] = x * x;
    Curves_id curve;
    require_ok(
        lodge_add_curve(&curve, suite.curves, lodge_uniform_points(0, 63, 64), squares, NULL));

    const lodge_axis axes[] = {lodge_uniform_points(0, 2, 3), lodge_uniform_points(0, 2, 3)};
    const float plane[] = {0, 10, 20, 1, 11, 21, 2, 12, 22};
    Fields_id field;
    require_ok(lodge_add_field(&field, suite.fields, axes, 2, plane, NULL));

    const double weights[] = {1, 0, 3}, densities[] = {1, 1};
    Choices_id choice;
    Spectra_id spectrum;
    require_ok(lodge_add_choice(&choice, suite.choices, weights, 3));
    require_ok(lodge_add_distribution(&spectrum, suite.spectra, lodge_uniform_points(2, 6, 3),
                                      densities, LODGE_LAW_HISTOGRAM));

    int32_t codes[ITEM_COUNT];
    for (int number = 0; number < ITEM_COUNT; ++number)
        codes[number] = -7 * number;
    Codes_id map;
    require_ok(lodge_add_map(&map, suite.codes, codes, LODGE_POSITIONS, ITEM_COUNT));
}

static Suite_sealed build_tables(void) {
    Suite_host_value suite;
    require_ok(lodge_create(Suite, &suite, NULL));
    Samples samples;
    fill_samples(&samples);
    lodge_push(suite.samples, samples);
    const Words_range name = lodge_append_text(suite.words, "part");
    for (size_t number = 0; number < ITEM_COUNT; ++number)
        add_items(suite, number, name);
    add_look_ups(suite);
    *suite.answer = -42;
    Suite_sealed sealed;
    require_ok(lodge_seal(&sealed, &suite));
    return sealed;
}

/* Each counter's tickets must follow one another from 0, with no gap, up to its total. */
static bool tickets_tile_their_counters(Results_host_const_reference results) {
    uint64_t next[2] = {0, 0};
    size_t placed = 0;
    for (size_t round = 0; round < THREAD_COUNT; ++round) {
        for (size_t thread = 0; thread < THREAD_COUNT; ++thread) {
            if (lodge_data(results.tickets)[thread] == next[counter_of(thread)]) {
                next[counter_of(thread)] += amount_of(thread);
                ++placed;
            }
        }
    }
    return placed == THREAD_COUNT && memcmp(next, lodge_data(results.counters), sizeof next) == 0;
}

static int report(Results_host_const_reference results) {
#define NAME_BEHAVIOUR(behaviour) #behaviour,
    const char *const names[] = {EACH_BEHAVIOUR(NAME_BEHAVIOUR)
                                     EACH_VIEW_BEHAVIOUR(NAME_BEHAVIOUR)};
    int failed = !tickets_tile_their_counters(results), skipped = 0;
    if (failed)
        puts("atomic adds overlapped, or left gaps");
    lodge_for_each_id (id, lodge_ids(results.outcomes)) {
        const int outcome = lodge_at(results.outcomes, id);
        if (outcome > 0)
            printf("%s failed at line %d\n", names[id.index], outcome);
        failed += outcome > 0;
        skipped += outcome == SKIPPED;
    }
    printf("%d passed, %d failed, %d skipped\n", BEHAVIOUR_COUNT + 1 - failed - skipped, failed,
           skipped);
    return failed != 0;
}

static int run_suite(Suite_sealed tables, size_t outcome_count) {
    lodge_backend *device;
    const lodge_status opened = open_device(&device);
    if (opened.code != LODGE_OK)
        return puts(opened.message), 1;
    lodge_stream stream;
    require_ok(lodge_stream_create(&stream, device));
    Suite_mirror mirror;
    Results_device_value state;
    Results_host_value results;
    const Results_sizes sizes = {.outcomes = outcome_count, .counters = 2, .tickets = THREAD_COUNT};
    require_ok(lodge_mirror_async(&mirror, tables, stream));
    require_ok(lodge_create_state(Results, &state, stream, sizes));
    require_ok(run_threads((arguments){lodge_view(mirror), lodge_reference(state)}, stream));
    require_ok(lodge_download(&results, state, NULL));

    const int status = report(lodge_view(results));
    lodge_free(&results);
    lodge_free(&state);
    lodge_free(&mirror);
    lodge_stream_destroy(stream);
    lodge_backend_close(device);
    return status;
}

int main(int argc, char **argv) {
    Suite_sealed tables = build_tables();
    const bool overruns = argc == 2 && strcmp(argv[1], "overrun") == 0;
    int status = 0;
#if HAS_IMAGES
    if (argc == 3 && strcmp(argv[1], "save") == 0)
        require_ok(lodge_save(argv[2], tables, NULL));
    else
#endif
        status = run_suite(tables, overruns ? BEHAVIOUR_COUNT - 1 : BEHAVIOUR_COUNT);
    lodge_free(&tables);
    return status;
}
