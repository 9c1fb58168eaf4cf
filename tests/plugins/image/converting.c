#include "files.h"

#include <lodge/image/convert.h>
#include <lodge/lodge.h>
#include <lodge/soa/soa.h>

#include <math.h>

#define OLD_PHASES(X) X(OLD_ICE, 0, "ice") X(OLD_FLUID, 1, "fluid") X(OLD_UNUSED, 2, "unused")
LODGE_ENUM(OldPhase, uint8_t, OLD_PHASES);
LODGE_QUANTITY(OldEnergy, float, "MeV");
LODGE_COLLECTION(Numbers, int16_t);
#define OLD_FIELDS(X)  \
    X(float, rho)      \
    X(OldPhase, phase) \
    X(char, tag, [4]) X(Numbers_range, parts) X(Numbers_id, best) X(OldEnergy, edge) X(int, colour)
LODGE_RECORD(OldStuff, OLD_FIELDS);
LODGE_COLLECTION(Stuff, OldStuff);
#define OLD_HIT_FIELDS(X) X(lodge_float16, spread, [2][2])
LODGE_RECORD(OldHit, OLD_HIT_FIELDS);
LODGE_KEY(Hit);
LODGE_KEYED_SOA(OldHits, OldHit, OLD_HIT_FIELDS, Hit);
#define OLD(X) X(Numbers, numbers) X(Stuff, things) X(OldHits, hits) X(LODGE_SCALAR(int), year)
LODGE_GROUP(Old, OLD);

#define PHASES(X) X(STEAM, 0, "steam") X(WATER, 5, "water") X(ICE, 9, "ice")
LODGE_ENUM(Phase, int32_t, PHASES);
LODGE_QUANTITY(Energy, double, "MeV");
LODGE_TEXT(Words);
LODGE_KEY64(Reals);
LODGE_KEYED_COLLECTION(Reals, double, Reals);
#define FIELDS(X)             \
    X(Energy, edge)           \
    X(Reals_id, best)         \
    X(Reals_id, worst)        \
    X(Reals_range, parts)     \
    X(char, tag, [9])         \
    X(Phase, phase)           \
    X(double, density)        \
    X(float, kelvin, [2])     \
    X(Words_range, note)      \
    X(bool, is_new)           \
    X(Phase, at_start)        \
    X(lodge_complex64, index) \
    X(char, owner, [4])
LODGE_RECORD(Material, FIELDS);
LODGE_KEYED_COLLECTION(Materials, Material, Stuff);
LODGE_KEYED_COLLECTION(Weights, lodge_bfloat16, Stuff);
#define HIT_FIELDS(X) X(uint8_t, layer) X(float, spread, [2][2])
LODGE_RECORD(NewHit, HIT_FIELDS);
LODGE_KEYED_SOA(Hits, NewHit, HIT_FIELDS, Hit);
#define NEW(X)                     \
    X(LODGE_SCALAR(int64_t), year) \
    X(Words, words)                \
    X(Hits, hits)                  \
    X(Materials, materials) X(Weights, weights) X(Reals, numbers) X(LODGE_SCALAR(double), cutoff)
LODGE_GROUP(New, NEW);

static const lodge_change history[] = {{LODGE_RENAMED, "materials.phase.water", "fluid"},
                                       {LODGE_RENAMED, "materials.density", "rho"},
                                       {LODGE_RENAMED, "materials", "things"},
                                       {LODGE_RENAMED_KEY, "Reals", "Numbers"},
                                       {LODGE_REMOVED, "materials.colour", NULL},
                                       {LODGE_ADDED, "materials.kelvin", "293.6"},
                                       {LODGE_ADDED, "materials.note", "unknown"},
                                       {LODGE_ADDED, "materials.is_new", "true"},
                                       {LODGE_ADDED, "materials.at_start", "ice"},
                                       {LODGE_ADDED, "materials.index", "1.5,-2"},
                                       {LODGE_ADDED, "materials.owner", "us"},
                                       {LODGE_ADDED, "weights", "0.5"},
                                       {LODGE_ADDED, "hits.layer", "7"}};

enum {
    CHANGE_COUNT = sizeof history / sizeof *history
};

static void save_old(OldPhase last_phase) {
    Old_host_value old;
    Old_sealed sealed;
    assert_ok(lodge_create(Old, &old, NULL));
    const Numbers_range parts = lodge_append(old.numbers, ((int16_t[]){-3, 4, 32767}), 3);
    lodge_push(old.things, (OldStuff){0.1F, OLD_ICE, "H2O", parts, {2}, {14.1F}, 1});
    lodge_push(old.things, (OldStuff){1, last_phase, "", {{1}, 1}, lodge_null(Numbers), {0}, 2});
    lodge_for_each_id (id, lodge_extend(old.hits, 100))
        lodge_matrix_at(old.hits.spread, id, 1, 0) = lodge_to_float16((float)id.index);
    *old.year = -1999;
    assert_ok(lodge_set_attribute(old, "things", "source", "a book"));
    assert_ok(lodge_seal(&sealed, &old));
    assert_ok(lodge_save("old", sealed, NULL));
    lodge_free(&sealed);
}

static void start(void) { enter_new_folder(), save_old(OLD_FLUID); }
TestSuite(converting, .init = start, .fini = remove_folder);

Test(converting, an_old_file_takes_todays_shape_with_every_value) {
    New_sealed tables;
    assert_fails(LODGE_ERROR_MISMATCH, "year", lodge_open(New, &tables, "old", NULL));
    assert_ok(lodge_open_converting(New, &tables, "old", history, CHANGE_COUNT, NULL));
    const New_host_const_reference view = lodge_view(tables);
    const Material first = lodge_data(view.materials)[0], last = lodge_data(view.materials)[1];
    cr_assert(first.density == (double)0.1F && first.edge.value == (double)14.1F);
    cr_assert(first.phase == ICE && last.phase == WATER && last.at_start == ICE);
    cr_assert(first.best.index == 2 && lodge_is_null(last.best) && lodge_is_null(first.worst));
    cr_assert(last.parts.first.index == 1 && last.parts.count == 1);
    cr_assert(strcmp(first.tag, "H2O") == 0 && strcmp(last.owner, "us") == 0);
    cr_assert(last.kelvin[1] == 293.6F && last.is_new && last.index.imag == -2);
    cr_assert(last.note.count == 7 &&
              !memcmp(lodge_text_data(view.words, last.note), "unknown", 7));
    cr_assert(lodge_size(view.weights) == 2 && lodge_data(view.weights)[1].bits == 0x3F00);
    cr_assert(lodge_data(view.numbers)[0] == -3 && view.year == -1999 && view.cutoff == 0);
    const NewHit hit = lodge_soa_get(Hits, view.hits, lodge_id(Hit, 99));
    cr_assert(hit.layer == 7 && hit.spread[1][0] == 99 && hit.spread[0][1] == 0);
    cr_assert_str_eq(lodge_attribute(tables, "materials", "source"), "a book");

    /* The same changes suit a file that needs none of them. */
    assert_ok(lodge_save("new", tables, NULL));
    lodge_free(&tables);
    assert_ok(lodge_open_converting(New, &tables, "new", history, CHANGE_COUNT, NULL));
    cr_assert_eq(lodge_backend_measure(lodge_host_backend()).bytes_in_use, 0);
    lodge_free(&tables);
}

LODGE_KEYED_COLLECTION(Counts, int16_t, Reals);
#define RENAMED(X) X(Counts, counts)
LODGE_GROUP(Renamed, RENAMED);

Test(converting, renames_alone_copy_nothing) {
    Renamed_sealed tables;
    const lodge_change changes[] = {
        {LODGE_RENAMED, "counts", "older"}, {LODGE_RENAMED, "counts", "numbers"}, history[3]};
    assert_ok(lodge_open_converting(Renamed, &tables, "old", changes, 3, NULL));
    cr_assert_eq(lodge_data(lodge_view(tables.counts))[2], 32767);
    cr_assert_eq(lodge_backend_measure(lodge_host_backend()).bytes_in_use, 0);
    lodge_free(&tables);
}

static lodge_status open_with(size_t index, lodge_change replacement) {
    lodge_change changes[CHANGE_COUNT];
    memcpy(changes, history, sizeof history);
    changes[index] = replacement;
    New_sealed tables;
    const lodge_status status =
        lodge_open_converting(New, &tables, "old", changes, CHANGE_COUNT, NULL);
    lodge_free(&tables);
    cr_assert_eq(lodge_backend_measure(lodge_host_backend()).bytes_in_use, 0);
    return status;
}

#define assert_needs(index, text) \
    assert_fails(LODGE_ERROR_MISMATCH, text, open_with(index, history[5]))
#define assert_wrong(text, ...) \
    assert_fails(LODGE_ERROR_ARGUMENT, text, open_with(5, (lodge_change){__VA_ARGS__}))

Test(converting, a_change_that_is_not_declared_is_refused_by_name) {
    assert_needs(0, "materials: field phase: item 1 is fluid, which the program's enum lacks");
    assert_needs(1, "materials: field rho: the program does not declare it");
    assert_needs(2, "things: the program does not declare it");
    assert_needs(3, "numbers: its key is Numbers in the image, but Reals");
    assert_needs(4, "materials: field colour: the program does not declare it");
    save_old(77);
    assert_needs(5, "item 1 is 77, which has no name");
}

Test(converting, a_change_that_makes_no_sense_is_refused) {
    assert_wrong("materials.kelvn: a change names it, but the program does not", LODGE_ADDED,
                 "materials.kelvn", "1");
    assert_wrong("does not declare", LODGE_RENAMED, "absent.kelvin", "k");
    assert_wrong("does not declare", LODGE_RENAMED_KEY, "Absent", "Numbers");
    assert_wrong("still declares", LODGE_REMOVED, "materials.kelvin", NULL);
    assert_wrong("needs a kind, a path and a text", LODGE_ADDED, "materials.kelvin", NULL);
    assert_wrong("needs a kind", LODGE_ADDED, NULL, "1");
    assert_wrong("needs a kind", (lodge_change_kind)9, "materials.kelvin", "1");
    New_sealed tables;
    assert_fails(LODGE_ERROR_ARGUMENT, "changes are null",
                 lodge_open_converting(New, &tables, "old", NULL, 1, NULL));
    static const char *const defaults[][2] = {{"materials.kelvin", "hot"},
                                              {"materials.index", "1,"},
                                              {"materials.index", "i"},
                                              {"materials.index", "1,1e99"},
                                              {"materials.worst", "none"},
                                              {"materials.kelvin", "1e99"},
                                              {"materials.kelvin", "1,5"},
                                              {"materials.is_new", "2"},
                                              {"materials.at_start", "plasma"},
                                              {"materials.owner", "longer"},
                                              {"hits.layer", "256"},
                                              {"hits.layer", "1.5"},
                                              {"hits.layer", "-1"}};
    for (size_t index = 0; index < sizeof defaults / sizeof *defaults; ++index)
        assert_wrong("is no default for", LODGE_ADDED, defaults[index][0], defaults[index][1]);
    assert_ok(open_with(5, (lodge_change){LODGE_ADDED, "materials.is_new", "false"}));
    assert_ok(open_with(5, (lodge_change){LODGE_ADDED, "materials.index", "0.1"}));
    assert_fails(LODGE_ERROR_CONTENTS, "worst: id 3 exceeds",
                 open_with(5, (lodge_change){LODGE_ADDED, "materials.worst", "3"}));
}

/* Converts one item from the collection `Stored` to `Declared`. */
static lodge_status convert(void *result, lodge_describer declared, lodge_describer stored,
                            const void *item, const lodge_change *change) {
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_declare(&schema, stored));
    assert_ok(lodge_store_create(&root, schema, NULL));
    lodge_schema_release(schema);
    lodge_member_append(root, item, 1);
    assert_ok(lodge_store_seal(root));
    assert_ok(lodge_image_save("one", root, NULL));
    assert_ok(lodge_store_free(root));
    root = NULL;
    assert_ok(lodge_schema_declare(&schema, declared));
    const lodge_status status =
        lodge_image_open_converting(&root, schema, "one", change, change != NULL, NULL);
    lodge_schema_release(schema);
    if (root)
        memcpy(result, root->extent.data, root->entry->item_size);
    assert_ok(lodge_store_free(root));
    return status;
}

#define OF(Name, Type) LODGE_KEYED_COLLECTION(Name, Type, Hit)
#define CONVERT(result, Declared, Stored, ...) \
    CONVERT_BY(NULL, result, Declared, Stored, __VA_ARGS__)
#define CONVERT_BY(change, result, Declared, Stored, ...)                   \
    convert(result, lodge_declaration(Declared), lodge_declaration(Stored), \
            &(Stored##_item){__VA_ARGS__}, change)
#define assert_becomes(expected, Declared, Stored, ...)             \
    do {                                                            \
        Declared##_item result;                                     \
        assert_ok(CONVERT(&result, Declared, Stored, __VA_ARGS__)); \
        cr_assert(result expected);                                 \
    } while (false)
#define assert_refused(text, Declared, Stored, ...) \
    assert_fails(LODGE_ERROR_MISMATCH, text, CONVERT(NULL, Declared, Stored, __VA_ARGS__))

OF(Floats, float);
OF(Doubles, double);
OF(Longs, int64_t);
OF(Sizes, uint64_t);
OF(Shorts, short);
OF(Halves, lodge_float16);
OF(Brains, lodge_bfloat16);
OF(Complexes, lodge_complex64);
OF(WideComplexes, lodge_complex128);
OF(NarrowIds, Numbers_id);
LODGE_QUANTITY(InKev, double, "keV");
OF(Kevs, InKev);
OF(Mevs, OldEnergy);
LODGE_ARRAY(Two, char, [2]);
LODGE_ARRAY(Four, char, [4]);
LODGE_ARRAY(Vector, float, [3]);
OF(Twos, Two);
OF(Fours, Four);
OF(Vectors, Vector);

Test(converting, a_number_changes_its_type_only_if_it_keeps_its_value) {
    assert_becomes(== 1.5F, Floats, Doubles, 1.5);
    assert_becomes(== 9007199254740992.0, Doubles, Longs, INT64_C(1) << 53);
    assert_becomes(== INT64_MAX, Longs, Sizes, INT64_MAX);
    assert_becomes(== -32768, Shorts, Doubles, -32768);
    assert_becomes(.bits == 0x3FC0, Brains, Halves, 0x3E00);
    assert_becomes(.bits == 0x7E00, Halves, Doubles, NAN);
    assert_becomes(.imag == 2, WideComplexes, Complexes, 1, 2);
    assert_becomes(.real == 3, Complexes, Shorts, 3);
    assert_becomes(.index == 7, NarrowIds, Sizes, 7);
    assert_becomes(.index == 7, NarrowIds, Longs, 7);
    assert_becomes(.values[1] == 'e', Twos, Fours, "Fe");
    assert_refused("item 0 is 0.1000000000000000", Floats, Doubles, 0.1);
    assert_refused("9007199254740993, which float64 cannot hold", Doubles, Longs,
                   (INT64_C(1) << 53) + 1);
    assert_refused("which int64 cannot hold", Longs, Sizes, UINT64_MAX);
    assert_refused("is -1, which uint64 cannot hold", Sizes, Shorts, -1);
    assert_refused("which int16 cannot hold", Shorts, Doubles, NAN);
    assert_refused("which bfloat16 cannot hold", Brains, Halves, 0x3C01);
    assert_refused("an imaginary part", Doubles, Complexes, 1, 2);
    assert_refused("which 32 bits cannot hold", NarrowIds, Sizes, UINT32_MAX);
    assert_refused("longer than 2 bytes", Twos, Fours, "H2O");
    assert_refused("its unit is MeV in the image, but keV", Kevs, Mevs, 14.1F);
    assert_refused("float32[3] in the image, but float64", Doubles, Vectors, {1, 2, 3});
    assert_refused("float64 in the image, but id32<Numbers>", NarrowIds, Doubles, 1);
}

OF(Bytes, uint8_t);
OF(Flags, bool);
OF(Phases, Phase);
OF(OldPhases, OldPhase);
#define WIDE_PHASES(X) X(WIDE_ICE, 0, "ice") X(WIDE_FLUID, 1, "fluid") X(WIDE_UNUSED, 2, "unused")
LODGE_ENUM(WidePhase, uint64_t, WIDE_PHASES);
OF(WidePhases, WidePhase);
OF(WideIds, Reals_id);
OF(NarrowRanges, Numbers_range);
OF(Letters, char);
LODGE_ARRAY(Page, char, [2][2]);
OF(Pages, Page);

Test(converting, no_number_becomes_the_null_id) {
    assert_becomes(.index == 255, NarrowIds, Bytes, 255);
    assert_refused("which 32 bits cannot hold", NarrowIds, Longs, UINT32_MAX);
    assert_refused("is -1, which id32<Numbers> cannot hold", NarrowIds, Shorts, -1);
}

Test(converting, other_kinds_change_only_into_their_like) {
    assert_becomes(== 1, Floats, Flags, true);
    assert_becomes(== WIDE_FLUID, WidePhases, OldPhases, OLD_FLUID);
    assert_becomes(== 9, Longs, Phases, ICE);
    assert_becomes(== ICE, Phases, Shorts, 9);
    assert_becomes(.values[0] == 'x', Fours, Letters, 'x');
    assert_refused("which complex64 cannot hold", Complexes, WideComplexes, 0.1, 1);
    assert_refused("which complex64 cannot hold", Complexes, WideComplexes, 1, 0.1);
    assert_refused("an imaginary part", Longs, Complexes, 1, 2);
    assert_refused("which int64 cannot hold", Longs, Doubles, -1e30);
    assert_refused("id64<Reals> in the image, but id32<Numbers>", NarrowIds, WideIds, 1);
    assert_refused("id32<Numbers> in the image, but float64", Doubles, NarrowIds, 1);
    assert_refused("in the image, but range32<Numbers>", NarrowRanges, Doubles, 1);
    assert_refused("char in the image, but float64", Doubles, Letters, 'x');
    assert_refused("int16 in the image, but char", Letters, Shorts, 1);
    assert_refused("float32 in the image, but char", Letters, Floats, 1);
    assert_refused("char[2][2] in the image, but char[2]", Twos, Pages, {"a", "b"});
    assert_refused("char[2] in the image, but char[2][2]", Pages, Twos, "a");
}

typedef struct Plain {
    int unknown[2];
} Plain;
#define SITE_FIELDS(X) X(Numbers_id, nearest) X(char, grade) X(float, depth)
LODGE_RECORD(Site, SITE_FIELDS);
LODGE_ARRAY(SitePair, Site, [2]);
#define WELL_FIELDS(X) X(float, rate)
LODGE_RECORD(Well, WELL_FIELDS);
#define LATER_WELL_FIELDS(X) \
    X(double, rate) X(SitePair, sites) X(Plain, plain) X(Numbers_range, logs)
LODGE_RECORD(LaterWell, LATER_WELL_FIELDS);
OF(Wells, Well);
OF(LaterWells, LaterWell);

static lodge_status open_well(LaterWell *well, const char *path, const char *text) {
    const lodge_change change = {LODGE_ADDED, path, text};
    return CONVERT_BY(&change, well, LaterWells, Wells, 2);
}

Test(converting, a_new_record_gets_defaults_field_by_field) {
    LaterWell well;
    assert_ok(open_well(&well, "LaterWells.sites.grade", "A"));
    const Site last = well.sites.values[1];
    cr_assert(well.rate == 2 && last.grade == 'A' && last.depth == 0 &&
              lodge_is_null(last.nearest));
    assert_fails(LODGE_ERROR_ARGUMENT, "sites.depth: \"deep\" is no default",
                 open_well(&well, "LaterWells.sites.depth", "deep"));
    assert_fails(LODGE_ERROR_ARGUMENT, "no default for opaque",
                 open_well(&well, "LaterWells.plain", "1"));
    assert_fails(LODGE_ERROR_ARGUMENT, "no default for range",
                 open_well(&well, "LaterWells.logs", "text"));
    assert_fails(LODGE_ERROR_ARGUMENT, "does not declare", open_well(&well, "sites.grade", "A"));
    assert_fails(LODGE_ERROR_ARGUMENT, "does not declare",
                 open_well(&well, "LaterWellsites.grade", "A"));
    assert_refused("float64 in the image, but record<Well>", Wells, Doubles, 1);
}

LODGE_COLLECTION(Unrelated, float);
#define WIDER(X)            \
    X(Floats, weights)      \
    X(Unrelated, unrelated) \
    X(OldHits, hits)        \
    X(Numbers, numbers)     \
    X(LODGE_SCALAR(Numbers_range), title)
LODGE_GROUP(Wider, WIDER);

Test(converting, a_new_collection_is_as_long_as_the_columns_with_its_key) {
    Wider_sealed tables;
    const lodge_change changes[] = {{LODGE_REMOVED, "things", NULL},
                                    {LODGE_REMOVED, "year", NULL},
                                    {LODGE_ADDED, "title", "text"}};
    assert_ok(lodge_open_converting(Wider, &tables, "old", changes, 2, NULL));
    cr_assert(lodge_size(tables.weights) == 100 && lodge_size(tables.unrelated) == 0);
    lodge_free(&tables);
    assert_fails(LODGE_ERROR_ARGUMENT, "no default for range",
                 lodge_open_converting(Wider, &tables, "old", changes, 3, NULL));
}
