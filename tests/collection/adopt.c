/* Views and owners over other people's memory. */
#include "points.h"
#include "support/support.h"
#include "support/tables.h"

LODGE_ARRAY(Quad, float, [4]);
LODGE_COLLECTION(Quads, Quad);
LODGE_COLLECTION(Picks, Reals_id);
#define PICKED(X) X(Reals, reals) X(Picks, picks) X(LODGE_SCALAR(int), seed)
LODGE_GROUP(Picked, PICKED);

Test(adopt, a_buffer_of_16_byte_structs_must_be_16_aligned) {
    _Alignas(16) float buffer[12] = {[7] = 5};
    Quads_host_reference view = {0};
    Quads_device_const_reference device_view;
    for (size_t offset = 1; offset < 4; ++offset) {
        assert_fails(LODGE_ERROR_ARGUMENT, "loads of 16 bytes: the pointer is not aligned",
                     lodge_adopt(&view, (Quad *)(buffer + offset), 2));
        assert_fails(LODGE_ERROR_ARGUMENT, "not aligned",
                     lodge_adopt(&device_view, (const Quad *)(buffer + offset), 2));
    }
    assert_fails(LODGE_ERROR_ARGUMENT, "is null", lodge_adopt(&view, (Quad *)NULL, 2));
    assert_fails(LODGE_ERROR_LIMIT, "too many",
                 lodge_adopt(&view, (Quad *)buffer, SIZE_MAX / 16 + 2));
    cr_assert_eq(lodge_size(view), 0);
    assert_ok(lodge_adopt(&view, (Quad *)buffer, 3));
    cr_assert(lodge_at(view, lodge_id(Quads, 1)).values[3] == 5 &&
              (void *)lodge_data(view) == buffer);
}

static struct {
    _Alignas(128) char unused[128];
    double reals[16];
    Reals_id picks[32];
    int seed;
} memory = {.reals = {1, 2, 3}, .picks = {{2}}, .seed = 11};
static lodge_placement placements[] = {{0, 0}, {128, 3}, {256, 1}, {384, 1}};
static int releases;

static void count_release(void *context) { ++*(int *)context; }

static lodge_foreign_block block = {&memory, sizeof memory, false, count_release, &releases};

static lodge_status adopt(Picked_sealed *sealed, bool checks_contents) {
    lodge_schema *schema;
    lodge_member *root = NULL;
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Picked)));
    const lodge_status status =
        lodge_store_adopt(&root, schema, placements, block, checks_contents);
    lodge_schema_release(schema);
    return lodge_owner_finish(sealed, sizeof *sealed, &root, status);
}

Test(adopt, a_borrowed_block_is_used_in_place_and_copied_only_to_be_reopened) {
    Picked_sealed sealed;
    Picked_host_value building;
    Reals_host_span span;
    assert_ok(adopt(&sealed, true));
    cr_assert(lodge_data(sealed.reals) == memory.reals && *sealed.seed == 11);
    cr_assert_eq(lodge_store_describe(lodge_untyped(sealed)).block_bytes, 256);
    assert_fails(LODGE_ERROR_ARGUMENT, "shared or borrowed",
                 lodge_edit(&span, sealed.reals, lodge_ids(sealed.reals)));
    assert_ok(lodge_reopen(&building, &sealed));
    lodge_at(building.reals, lodge_id(Reals, 2)) += 10;
    cr_assert(releases == 1 && memory.reals[2] == 3 && lodge_back(lodge_all(building.reals)) == 13);
    lodge_free(&building);
}

Test(adopt, a_private_block_can_be_edited) {
    Picked_sealed sealed;
    Reals_host_span span;
    block = (lodge_foreign_block){.address = &memory, .bytes = sizeof memory, .is_private = true};
    assert_ok(adopt(&sealed, true));
    assert_ok(lodge_edit(&span, sealed.reals, lodge_ids(sealed.reals)));
    lodge_front(span) = 8;
    lodge_free(&sealed);
    cr_assert(memory.reals[0] == 8 && memory.reals[3] == 0);
}

Test(adopt, bad_placements_and_contents_are_refused_and_the_block_is_not_released) {
    const struct {
        size_t entry;
        lodge_placement placement;
        lodge_code code;
        const char *cause;
    } cases[] = {{1, {SIZE_MAX - 127, 0}, LODGE_ERROR_FORMAT, "reals: it reaches past the end"},
                 {1, {128, 100}, LODGE_ERROR_FORMAT, "reals: it reaches past the end"},
                 {1, {128, SIZE_MAX}, LODGE_ERROR_LIMIT, "reals:"},
                 {1, {136, 3}, LODGE_ERROR_FORMAT, "128-byte boundary"},
                 {1, {128, 16}, LODGE_ERROR_FORMAT, "picks: it overlaps"},
                 {3, {510, 1}, LODGE_ERROR_FORMAT, "seed: it reaches past the end"},
                 {1, {128, 2}, LODGE_ERROR_CONTENTS, "picks[0]: id 2 exceeds reals (2)"}};
    Picked_sealed sealed;
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        const lodge_placement good = placements[cases[index].entry];
        placements[cases[index].entry] = cases[index].placement;
        assert_fails(cases[index].code, cases[index].cause, adopt(&sealed, true));
        placements[cases[index].entry] = good;
    }
    block.address = memory.unused + 8;
    assert_fails(LODGE_ERROR_ARGUMENT, "must start on", adopt(&sealed, true));
    block.address = NULL;
    assert_fails(LODGE_ERROR_ARGUMENT, "must start on", adopt(&sealed, true));
    cr_assert_eq(releases, 0);

    block.address = &memory;
    placements[1].size = 2;
    assert_ok(adopt(&sealed, false));
    lodge_free(&sealed);
}

Test(adopt, device_memory_that_holds_a_block_becomes_a_mirror) {
    const lodge_stream stream = open_simulated();
    Picked_sealed sealed;
    Picked_mirror original, alias;
    lodge_member *root = NULL;
    assert_ok(adopt(&sealed, true));
    assert_ok(lodge_mirror(&original, sealed, stream));
    lodge_foreign_block device = {lodge_store_describe(lodge_untyped(original)).block, 255, false,
                                  count_release, &releases};
    assert_fails(LODGE_ERROR_ARGUMENT, "256 bytes, not 255",
                 lodge_store_adopt_mirror(&root, lodge_untyped(sealed), device, stream));
    device.bytes = 256;
    assert_ok(
        lodge_owner_finish(&alias, sizeof alias, &root,
                           lodge_store_adopt_mirror(&root, lodge_untyped(sealed), device, stream)));

    double reals[3];
    assert_ok(lodge_download_items(reals, alias.reals, lodge_ids(alias.reals)));
    cr_assert(reals[2] == 3 && *alias.seed == 11 && !lodge_is_stale(alias));
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot sync", lodge_sync(alias, sealed));
    lodge_free(&alias);
    cr_assert_eq(releases, 1);
    lodge_free(&original);
    lodge_free(&sealed);
    close_device(stream);
}
