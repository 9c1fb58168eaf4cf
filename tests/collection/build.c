#include "support/support.h"
#include "support/tables.h"

static Tables_host_value tables;

static void create(void) {
    assert_ok(lodge_create(Tables, &tables, NULL));
    *tables.world = lodge_null(Materials);
}

static void destroy(void) { assert_ok(lodge_free(&tables)); }

TestSuite(build, .init = create, .fini = destroy);

Test(build, pushes_and_appends_give_the_next_ids) {
    const double items[] = {1, 2, 3};
    cr_assert_eq(lodge_push(tables.reals, 0.5).index, 0);
    const Reals_range range = lodge_append(tables.reals, items, 3);
    cr_assert(range.first.index == 1 && range.count == 3);
    cr_assert_eq(lodge_append(tables.reals, (const double *)NULL, 0).count, 0);
    const Reals_range zeros = lodge_extend(tables.reals, 2);
    lodge_at(tables.reals, lodge_id_in(zeros, 1)) = 9;
    cr_assert_eq(lodge_size(tables.reals), 6);
    cr_assert_arr_eq(lodge_data(tables.reals), ((double[]){0.5, 1, 2, 3, 0, 9}),
                     6 * sizeof(double));
    assert_ok(lodge_take_status(tables));
}

Test(build, a_collections_own_items_can_be_added_while_it_moves) {
    lodge_push(tables.reals, 7.0);
    for (int doubling = 0; doubling < 17; ++doubling)
        lodge_append(tables.reals, lodge_data(tables.reals), lodge_size(tables.reals));
    lodge_push(tables.reals, lodge_at(tables.reals, lodge_id(Reals, 0)));
    double sum = 0;
    lodge_for_each_id (id, lodge_ids(tables.reals))
        sum += lodge_at(tables.reals, id);
    cr_assert_eq(sum, 7.0 * ((1 << 17) + 1));
}

static int evaluations;
static void count(void) { ++evaluations; }
#define COUNTED(value) (count(), value)

Test(build, macros_evaluate_each_argument_once) {
    const double items[] = {1, 2};
    const Reals_id id = lodge_push(COUNTED(tables.reals), COUNTED(1.0));
    const Reals_range range = lodge_append(COUNTED(tables.reals), COUNTED(items), COUNTED(2));
    cr_assert_eq(evaluations, 5);
    const double item = lodge_at(lodge_view(COUNTED(tables)).reals, COUNTED(id));
    const size_t size = lodge_size(lodge_slice(COUNTED(tables.reals), COUNTED(range)));
    lodge_for_each_id (each, COUNTED(range))
        cr_assert_not(lodge_is_null(each));
    const lodge_status resized = lodge_resize(COUNTED(tables.reals), COUNTED(5));
    cr_assert(item == 1 && size == 2 && resized.code == LODGE_OK && evaluations == 12);
}

Test(build, a_failed_append_changes_nothing_and_sticks_until_taken) {
    Tables_sealed sealed;
    lodge_push(tables.bytes, 1);
    cr_assert_eq(lodge_extend(tables.bytes, UINT32_MAX).count, 0);
    cr_assert_eq(lodge_extend(tables.bytes, SIZE_MAX).count, 0);
    cr_assert_eq(lodge_append(tables.reals, (const double *)NULL, 1).count, 0);
    cr_assert_eq(lodge_push(tables.bytes, 2).index, 1);
    const char *cause = "bytes: 4294967296 items is past its limit of 4294967295; LODGE_KEY64";
    assert_fails(LODGE_ERROR_LIMIT, cause, lodge_seal(&sealed, &tables));
    assert_fails(LODGE_ERROR_LIMIT, cause, lodge_take_status(tables));
    assert_ok(lodge_seal(&sealed, &tables));
    cr_assert_eq(lodge_size(sealed.bytes), 2);
    lodge_free(&sealed);
}

Test(build, resizing_keeps_items_and_zeroes_new_ones) {
    lodge_append(tables.reals, ((double[]){1, 2, 3}), 3);
    assert_ok(lodge_resize(tables.reals, 1));
    assert_ok(lodge_resize_each(tables, (Tables_sizes){.every = 3, .bytes = 500}));
    cr_assert_arr_eq(lodge_data(tables.reals), ((double[]){1, 0, 0}), 3 * sizeof(double));
    assert_ok(lodge_resize_each(tables, (Tables_sizes){.materials = 40}));
    cr_assert(lodge_size(tables.reals) == 3 && lodge_size(tables.bytes) == 500 &&
              lodge_size(tables.materials) == 40);
    assert_fails(LODGE_ERROR_LIMIT, "reals:", lodge_reserve(tables, SIZE_MAX - 3));
    assert_fails(LODGE_ERROR_LIMIT, "bytes:",
                 lodge_resize_each(tables, (Tables_sizes){.reals = 9, .bytes = SIZE_MAX}));
    cr_assert_eq(lodge_size(tables.reals), 3);
}

Test(build, a_view_stays_valid_within_reserved_room) {
    assert_ok(lodge_reserve(tables.reals, 100));
    const Reals_id id = lodge_push(tables.reals, 4.0);
    const Reals_host_const_reference view = lodge_view(tables.reals);
    lodge_extend(tables.reals, 99);
    lodge_extend(tables.bytes, 100000);
    cr_assert_eq(lodge_at(view, id), 4);
}

Test(build, equal_contents_share_a_range_bit_for_bit) {
    const uint64_t patterns[] = {0, UINT64_C(1) << 63, 0x7FF8000000000001, 0x7FF8000000000002};
    double specials[4]; /* 0.0, -0.0 and two NaNs */
    memcpy(specials, patterns, sizeof specials);
    for (uint32_t round = 0; round < 8; ++round)
        cr_assert_eq(lodge_append_unique(tables.reals, &specials[round % 4], 1).first.index,
                     round % 4);
    cr_assert_eq(lodge_size(tables.reals), 4);
    cr_assert_arr_eq(lodge_data(tables.reals), patterns, sizeof patterns);
    cr_assert_eq(lodge_append_unique(tables.reals, specials, 0).count, 0);
}

Test(build, records_that_differ_only_in_padding_merge) {
    Material twins[2];
    for (int twin = 0; twin < 2; ++twin) {
        memset(&twins[twin], twin ? 0xFF : 0x11, sizeof(Material));
        twins[twin].is_fissile = true;
        memset(&twins[twin].density, 0,
               offsetof(Material, tint) + sizeof twins->tint - offsetof(Material, density));
        cr_assert_eq(lodge_append_unique(tables.materials, &twins[twin], 1).first.index, 0);
    }
    cr_assert_eq(lodge_size(tables.materials), 1);
}

Test(build, a_range_that_was_overwritten_or_cut_off_is_not_shared) {
    const unsigned char text[] = "abcdefghijk";
    lodge_at(tables.bytes, lodge_append_unique(tables.bytes, text, 11).first) = 'z';
    cr_assert_eq(lodge_append_unique(tables.bytes, text, 11).first.index, 11);
    assert_ok(lodge_resize(tables.bytes, 12));
    cr_assert_eq(lodge_append_unique(tables.bytes, text, 11).first.index, 12);
}

Test(build, many_unique_ranges_are_all_found_again) {
    for (uint32_t round = 0; round < 6000; ++round) {
        const double grid[] = {0, round % 3000};
        cr_assert_eq(lodge_append_unique(tables.reals, grid, 2).first.index, round % 3000 * 2);
    }
}

Test(build, collections_grow_in_the_callers_arena_within_its_budget) {
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.budget = 1 << 20});
    Reals_host_value reals;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &reals, &(lodge_options){.arena = &arena}));
    while (!lodge_is_null(lodge_push(reals, 3.0)))
        ;
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "Reals: arena:", lodge_take_status(reals));
    assert_ok(lodge_seal(&sealed, &reals));
    lodge_arena_destroy(&arena);
    cr_assert(lodge_size(sealed) >= 1 << 15 && lodge_back(lodge_all(sealed)) == 3);
    lodge_free(&sealed);
    assert_fails(LODGE_ERROR_ARGUMENT, "live host arena",
                 lodge_create(Reals, &reals, &(lodge_options){.arena = &arena}));
}

Test(build, device_memory_cannot_hold_a_host_value) {
    const lodge_stream stream = open_simulated();
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = stream});
    Reals_host_value reals;
    assert_fails(LODGE_ERROR_ARGUMENT, "needs a host backend",
                 lodge_create(Reals, &reals, &(lodge_options){.backend = stream.backend}));
    assert_fails(LODGE_ERROR_ARGUMENT, "live host arena",
                 lodge_create(Reals, &reals, &(lodge_options){.arena = &arena}));
    lodge_arena_destroy(&arena);
    close_device(stream);
}

Test(build, an_old_copy_of_a_sealed_value_cannot_change_it) {
    const Tables_host_value old = tables;
    Tables_sealed sealed;
    Reals_sealed part;
    assert_fails(LODGE_ERROR_ARGUMENT, "reals: cannot seal one member of Tables",
                 lodge_seal(&part, &tables.reals));
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot free one member", lodge_free(&tables.reals));
    cr_assert_eq(lodge_member_append(lodge_untyped(tables), "x", 1).count, 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "a whole collection", lodge_take_status(tables));
    assert_ok(lodge_seal(&sealed, &tables));
    cr_assert(lodge_is_null(lodge_push(old.reals, 1.0)) && lodge_extend(old.reals, 1).count == 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "reals: cannot resize: it is sealed",
                 lodge_resize(old.reals, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "it is sealed", lodge_reserve(old, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_take_status(tables));
    cr_assert_eq(lodge_extend(tables.reals, 1).count, 0);
    lodge_free(&sealed);
}
