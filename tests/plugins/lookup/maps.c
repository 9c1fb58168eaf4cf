#include "kinds.h"

enum {
    MANY = 20000
};

Test(maps, take_any_key_and_give_null_for_an_absent_one) {
    const int32_t codes[] = {0, -1, 11, -11, INT32_MIN, INT32_MAX, 1000260560};
    const uint64_t wide_codes[] = {0, UINT64_MAX, UINT32_MAX, (uint64_t)1 << 32};
    const Things_id ids[] = {{70}, {60}, {50}, {40}, {30}, {20}, {0}};
    const Kinds_host_value building = begin_kinds();
    Codes_id empty, particles, without_zero;
    WideCodes_id wide;
    assert_ok(lodge_add_map(&empty, building.codes, codes, ids, 0));
    assert_ok(lodge_add_map(&particles, building.codes, codes, ids, 7));
    assert_ok(lodge_add_map(&without_zero, building.codes, codes + 1, ids, 1));
    assert_ok(lodge_add_map(&wide, building.wide_codes, wide_codes, LODGE_POSITIONS, 4));
    Kinds_sealed sealed = seal_kinds(building);
    const Kinds_host_const_reference kinds = lodge_view(sealed);
    for (size_t each = 0; each < 7; ++each) {
        cr_assert(lodge_id_of(kinds.codes, particles, codes[each]).index == ids[each].index);
        cr_assert(lodge_is_null(lodge_id_of(kinds.codes, empty, codes[each])));
        cr_assert(lodge_id_of(kinds.wide_codes, wide, wide_codes[each % 4]).index == each % 4);
    }
    cr_assert(lodge_is_null(lodge_id_of(kinds.codes, without_zero, 0)));
    cr_assert(lodge_is_null(lodge_id_of(kinds.codes, particles, ((int64_t)1 << 32) + 11)),
              "a wide key is not cut short");
    cr_assert(lodge_is_null(lodge_id_of(kinds.wide_codes, wide, 1)));
    lodge_free(&sealed);
}

Test(maps, hold_patterned_keys_in_one_bucket_a_key) {
    static uint64_t keys[MANY];
    const uint64_t strides[] = {
        2, 1000, 1 << 16, (uint64_t)1 << 32, (uint64_t)1 << 49, 0x100000001U, 0x9E3779B97F4A7C15U};
    for (size_t pattern = 0; pattern < sizeof strides / sizeof *strides; ++pattern) {
        for (size_t each = 0; each < MANY; ++each)
            keys[each] = each * strides[pattern];
        const Kinds_host_value building = begin_kinds();
        WideCodes_id map;
        assert_ok(lodge_add_map(&map, building.wide_codes, keys, LODGE_POSITIONS, MANY));
        Kinds_sealed sealed = seal_kinds(building);
        const WideCodes_host_const_reference maps = lodge_view(sealed.wide_codes);
        size_t right = 0;
        for (size_t each = 0; each < MANY; ++each)
            right += lodge_id_of(maps, map, keys[each]).index == each &&
                     lodge_is_null(lodge_id_of(maps, map, keys[each] + 1));
        cr_assert(right == MANY && lodge_size(maps.buckets) == MANY);
        lodge_free(&sealed);
    }
}

/* Small tables are the ones for which a first seed can fail. */
Test(maps, of_a_few_keys_always_find_a_seed) {
    const Kinds_host_value building = begin_kinds();
    for (int32_t round = 0; round < MANY; ++round) {
        const int32_t keys[] = {round, round + 1, round + 2, round + 3, round + 4};
        const size_t count = 3 + (size_t)round % 3;
        Codes_id map;
        const lodge_status status =
            lodge_add_map(&map, building.codes, keys, LODGE_POSITIONS, count);
        if (status.code != LODGE_OK ||
            lodge_id_of(lodge_view(building.codes), map, round + 2).index != 2)
            cr_assert_fail("round %d: %s", round, status.message);
    }
    Kinds_sealed sealed = seal_kinds(building);
    lodge_free(&sealed);
}

Test(maps, from_text_tell_apart_every_length_and_byte) {
    static char numbered[MANY][24];
    static const char *many[MANY];
    for (int each = 0; each < MANY; ++each) {
        (void)snprintf(numbered[each], sizeof numbered[each], "material %d", each);
        many[each] = numbered[each];
    }
    const char *const odd[] = {"", "\0", "\0\0", "H", "He", "\xCE\xBC"};
    const size_t lengths[] = {0, 1, 2, 1, 2, 2};
    const Kinds_host_value building = begin_kinds();
    Names_id blank, symbols, materials;
    assert_ok(lodge_add_text_map(&blank, building.names, odd, NULL, LODGE_POSITIONS, 1));
    assert_ok(lodge_add_text_map(&symbols, building.names, odd, lengths, LODGE_POSITIONS, 6));
    assert_ok(
        lodge_add_text_map(&materials, building.names, many, NULL, LODGE_POSITIONS, MANY / 2));
    Kinds_sealed sealed = seal_kinds(building);
    const Names_host_const_reference names = lodge_view(sealed.names);
    for (uint32_t each = 0; each < 6; ++each) {
        cr_assert(lodge_id_of_text(names, symbols, odd[each], lengths[each]).index == each);
        cr_assert(lodge_id_of_text(names, blank, odd[each], lengths[each]).index ==
                  (each ? UINT32_MAX : 0));
    }
    size_t right = 0;
    for (uint32_t each = 0; each < MANY; ++each)
        right += lodge_id_of_text(names, materials, many[each], strlen(many[each])).index ==
                 (each < MANY / 2 ? each : UINT32_MAX);
    cr_assert(right == MANY);
    lodge_free(&sealed);
}

LODGE_COLLECTION(Masses, double);
LODGE_MAPS(ByZaid, uint32_t, Masses);
#define NUCLIDES(X) X(Masses, masses) X(ByZaid, by_zaid)
LODGE_GROUP(Nuclides, NUCLIDES);

Test(maps, have_their_ids_checked_by_the_seal) {
    const uint32_t zaids[] = {1001, 92235};
    Nuclides_host_value building;
    Nuclides_sealed sealed;
    ByZaid_id map;
    assert_ok(lodge_create(Nuclides, &building, NULL));
    assert_ok(lodge_add_map(&map, building.by_zaid, zaids, LODGE_POSITIONS, 2));
    lodge_push(building.masses, 1.008);
    assert_fails(LODGE_ERROR_CONTENTS, "by_zaid.buckets", lodge_seal(&sealed, &building));
    lodge_push(building.masses, 235.04);
    assert_ok(lodge_seal(&sealed, &building));
    cr_assert(lodge_at(sealed.masses, lodge_id_of(lodge_view(sealed.by_zaid), map, 92235)) ==
              235.04);
    lodge_free(&sealed);
}
