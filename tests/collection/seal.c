#include "support/support.h"
#include "support/tables.h"

#include <sys/mman.h>

#define CELL(X) X(Materials_id, corners, [2][3]) X(Material, filling) X(Reals_range, layers, [2])
LODGE_RECORD(Cell, CELL);
LODGE_COLLECTION(Cells, Cell);
LODGE_KEY64(Wide);
#define LINK(X) X(Wide_id, one) X(Wide_range, many)
LODGE_RECORD(Link, LINK);
LODGE_KEYED_COLLECTION(Wide, Link, Wide);
#define REGION(X) X(Tables, tables) X(Cells, cells)
LODGE_GROUP(Region, REGION);
#define WORLD(X) X(Region, inner) X(Region, outer)
LODGE_GROUP(World, WORLD);
#define NOTHING(X)
LODGE_GROUP(Nothing, NOTHING);

#define assert_refused(Name, value, message) \
    assert_fails(LODGE_ERROR_CONTENTS, message, lodge_seal(&(Name##_sealed){0}, &(value)))

Test(seal, gives_one_aligned_block_with_the_same_contents_and_no_stray_bytes) {
    Tables_sealed tables;
    assert_ok(make_tables(&tables, 50, NULL));
    for (unsigned number = 0; number < 50; ++number) {
        const Materials_id id = {number};
        cr_assert_eq(weigh(lodge_view(tables), id), expected_weight(number));
        cr_assert_null(memchr(&lodge_at(tables.materials, id), 0xEE, sizeof(Material)));
    }
    const lodge_store_facts facts = lodge_store_describe(lodge_untyped(tables));
    for (size_t number = 1; number <= 4; ++number) {
        const size_t offset =
            (size_t)((char *)facts.root[number].extent.data - (char *)facts.block);
        cr_assert(offset < facts.block_bytes &&
                  (uintptr_t)facts.root[number].extent.data % 128 == 0);
    }
    lodge_free(&tables);
}

Test(seal, names_the_item_and_field_of_a_bad_id_range_or_bool) {
    Tables_host_value tables;
    Tables_sealed sealed;
    assert_ok(lodge_create(Tables, &tables, NULL));
    add_materials(tables, 8);
    Material *last = &lodge_back(lodge_all(tables.materials));
    const Material good = *last;

    last->fractions = lodge_range(Reals, 10, 3);
    assert_refused(Tables, tables, "materials[7].fractions: range 10..13 exceeds reals (12)");
    last->fractions = lodge_range(Reals, UINT32_MAX, 2);
    assert_refused(Tables, tables, "range 4294967295..4294967297 exceeds");
    *last = good;
    last->parent = lodge_id(Materials, 8);
    assert_refused(Tables, tables, "materials[7].parent: id 8 exceeds materials (8)");
    memset(last, 2, 1);
    assert_refused(Tables, tables, "materials[7].is_fissile: 2 is not a bool");
    *last = good;
    *tables.world = lodge_id(Materials, 9);
    assert_refused(Tables, tables, "world: id 9 exceeds materials (8)");

    *tables.world = lodge_id(Materials, 7);
    assert_ok(lodge_resize(tables.temperatures, 7));
    assert_refused(Tables, tables, "world: id 7 exceeds temperatures (7)");
    assert_ok(lodge_resize(tables.temperatures, 0)); /* an optional table, not in use */
    assert_ok(lodge_seal(&sealed, &tables));
    lodge_free(&sealed);
}

Test(seal, ids_point_into_the_nearest_group_that_has_their_collection) {
    World_host_value world;
    World_sealed sealed;
    assert_ok(lodge_create(World, &world, NULL));
    add_materials(world.inner.tables, 2);
    add_materials(world.outer.tables, 9);
    const Cell cell = {.corners[1][2] = {5}};
    lodge_push(world.outer.cells, cell);
    lodge_push(world.inner.cells, cell);
    Cell *inner = &lodge_front(lodge_all(world.inner.cells));
    assert_refused(World, world,
                   "inner.cells[0].corners[1][2]: id 5 exceeds inner.tables.materials (2)");
    *inner = (Cell){.filling.parent = {2}};
    assert_refused(World, world, "inner.cells[0].filling.parent: id 2");
    *inner = (Cell){.layers[1].count = 2};
    assert_refused(World, world,
                   "inner.cells[0].layers[1]: range 0..2 exceeds inner.tables.reals (1)");
    inner->layers[1].count = 1;
    assert_ok(lodge_seal(&sealed, &world));
    cr_assert_eq(weigh(lodge_view(sealed.outer.tables), lodge_id(Materials, 8)),
                 expected_weight(8));
    lodge_free(&sealed);
}

Test(seal, ids_of_another_groups_collection_are_left_alone) {
    Cells_host_value cells;
    Cells_sealed sealed;
    assert_ok(lodge_create(Cells, &cells, NULL));
    lodge_push(cells, (Cell){.corners[0][0] = {1000}});
    assert_ok(lodge_seal(&sealed, &cells));
    lodge_free(&sealed);
}

Test(seal, wide_ids_are_checked_in_all_64_bits_to_the_end_of_a_large_table) {
    Wide_host_value links;
    Wide_sealed sealed;
    assert_ok(lodge_create(Wide, &links, NULL));
    lodge_push(links, (Link){lodge_null(Wide), lodge_range(Wide, 0, 1)});
    const Wide_range added = lodge_extend(links, 1500000);
    Link *last = &lodge_back(lodge_slice(links, added));
    last->one = lodge_id(Wide, UINT32_MAX);
    assert_refused(Wide, links, "Wide[1500000].one: id 4294967295 exceeds");
    *last = (Link){.many = lodge_range(Wide, 1, UINT64_MAX)};
    assert_refused(Wide, links, "Wide[1500000].many: range 1..");
    last->many.count = 1500000;
    assert_ok(lodge_seal(&sealed, &links));
    lodge_free(&sealed);
}

static bool seals_without_moving_reals(Tables_host_value building) {
    Tables_sealed sealed;
    const double *before = lodge_data(building.reals);
    assert_ok(lodge_seal(&sealed, &building));
    cr_assert_eq(weigh(lodge_view(sealed), lodge_id(Materials, 7)), expected_weight(7));
    const bool stayed = lodge_data(sealed.reals) == before;
    lodge_free(&sealed);
    return stayed;
}

Test(seal, a_group_of_known_size_stays_in_place_unless_it_wastes_or_outgrows_its_room) {
    const struct {
        Tables_sizes sizes;
        bool stays;
    } cases[] = {{{.every = 1000, .reals = 1500, .bytes = 1}, true},
                 {{.every = 1020, .reals = 1500, .bytes = 1}, true},
                 {{.every = 5000}, false},
                 {{.every = 1000, .reals = 1500, .temperatures = 10}, false}};
    for (size_t index = 0; index < sizeof cases / sizeof *cases; ++index) {
        Tables_host_value building;
        assert_ok(lodge_create(Tables, &building, NULL));
        assert_ok(lodge_reserve_each(building, cases[index].sizes));
        add_materials(building, 1000);
        cr_assert_eq(seals_without_moving_reals(building), cases[index].stays, "case %zu", index);
    }
}

Test(seal, the_one_large_table_of_a_group_is_not_copied) {
    Tables_host_value building;
    assert_ok(lodge_create(Tables, &building, NULL));
    add_materials(building, 10);
    lodge_extend(building.reals, 100000);
    cr_assert(seals_without_moving_reals(building));

    assert_ok(lodge_create(Tables, &building, NULL));
    add_materials(building, 10);
    assert_ok(lodge_reserve(building.reals, 100000));
    cr_assert_not(seals_without_moving_reals(building), "unless nearly all of its room is unused");
}

Test(seal, empty_collections_and_groups_go_all_the_way) {
    const lodge_stream stream = open_simulated();
    Tables_sealed tables;
    Tables_mirror mirror;
    assert_ok(make_tables(&tables, 0, NULL));
    assert_ok(lodge_mirror(&mirror, tables, stream));
    const Reals_device_const_span reals = lodge_all(lodge_view(mirror).reals);
    cr_assert(lodge_size(reals) == 0 && lodge_compare(lodge_begin(reals), ==, lodge_end(reals)));

    Nothing_host_value nothing;
    Nothing_sealed sealed_nothing;
    Nothing_mirror mirrored_nothing;
    assert_ok(lodge_create(Nothing, &nothing, NULL));
    assert_ok(lodge_seal(&sealed_nothing, &nothing));
    assert_ok(lodge_mirror(&mirrored_nothing, sealed_nothing, stream));
    lodge_free(&mirrored_nothing);
    lodge_free(&sealed_nothing);
    lodge_free(&mirror);
    lodge_free(&tables);
    close_device(stream);
}

Test(seal, a_reopened_group_grows_and_seals_again) {
    Tables_sealed sealed;
    Tables_host_value building;
    assert_ok(make_tables(&sealed, 4, NULL));
    assert_ok(lodge_reopen(&building, &sealed));
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed",
                 lodge_reopen(&(Tables_host_value){0}, &sealed));
    cr_assert_eq(lodge_push(building.reals, 42.0).index, 6);
    assert_ok(lodge_seal(&sealed, &building));
    cr_assert(lodge_back(lodge_all(sealed.reals)) == 42 && *sealed.cutoff == 0.5);
    cr_assert_eq(weigh(lodge_view(sealed), lodge_id(Materials, 3)), expected_weight(3));
    lodge_free(&sealed);
}

LODGE_KEY64(Huge);
LODGE_KEYED_COLLECTION(Huge, unsigned char, Huge);

/* Only a few pages are ever touched. */
Test(seal, the_last_of_more_than_2_to_the_31_and_32_bytes_is_right) {
    const size_t count = ((size_t)1 << 32) + 1, half = ((size_t)1 << 31) + 1;
    unsigned char *bytes = mmap(NULL, count, PROT_READ | PROT_WRITE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    cr_assert_neq(bytes, MAP_FAILED);
    bytes[count - 1] = 32;
    Bytes_host_const_reference narrow;
    Huge_host_const_reference wide;
    assert_ok(lodge_adopt(&narrow, bytes, half));
    assert_ok(lodge_adopt(&wide, bytes, count));
    assert_fails(LODGE_ERROR_LIMIT, "too many for the view's ids",
                 lodge_adopt(&narrow, bytes, count));
    cr_assert_eq(lodge_lower_bound(lodge_all(wide), 32), count - 1);
    bytes[half - 1] = 31;
    cr_assert_eq(lodge_at(narrow, lodge_id(Bytes, half - 1)), 31);
    const Huge_range last = lodge_range(Huge, count - 1, 1);
    cr_assert_eq(lodge_front(lodge_slice(wide, last)), 32);
    munmap(bytes, count);
}
