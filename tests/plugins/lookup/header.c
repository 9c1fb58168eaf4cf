/* `lodge header` knows look-ups by their private members, so it is tested beside them. */
#include "kinds.h"

#include <lodge/image/header.h>

static void assert_declares(const lodge_member *member, const char *name, const char *wanted,
                            const char *unwanted) {
    char *text;
    assert_ok(lodge_image_header(&text, member, name));
    cr_assert(strstr(text, wanted), "no %s in %s", wanted, text);
    cr_assert(!strstr(text, unwanted), "%s in %s", unwanted, text);
    free(text);
}

Test(header, declares_every_kind_as_its_program_did) {
    static const char *const declarations[] = {
        "LODGE_GRIDS(Grids, double);",
        "LODGE_GRIDS(FloatGrids, float);",
        "LODGE_CURVES(Curves, double);",
        "LODGE_FIELDS(FloatFields, float);",
        "LODGE_CHOICES(Choices);",
        "LODGE_DISTRIBUTIONS(Spectra, double);",
        "LODGE_MAPS(Codes, int32_t, Things);",
        "LODGE_MAPS(WideCodes, uint64_t, Things);",
        "LODGE_TEXT_MAPS(Names, Things);",
    };
    Kinds_host_value kinds = begin_kinds();
    for (size_t each = 0; each < sizeof declarations / sizeof *declarations; ++each)
        assert_declares(lodge_untyped(kinds), "Mine", declarations[each], "buckets");
    lodge_free(&kinds);
}

Test(header, spells_out_a_lookup_whose_key_cannot_be_its_name) {
    Kinds_host_value kinds = begin_kinds();
    assert_declares(lodge_untyped(kinds.curves), "Curves", "LODGE_CURVES(Curves, double);",
                    "LODGE_GROUP");
    assert_declares(lodge_untyped(kinds.curves), "Mine", "LODGE_GROUP(Mine,", "lookup.h");
    assert_declares(lodge_untyped(kinds), "Curves", ", digests)", "LODGE_CURVES(Curves,");
    lodge_free(&kinds);
}

LODGE_TEXT_MAPS(CurveNames, Curves);
#define NAMED(X) X(CurveNames, names) X(Curves, curves)
LODGE_GROUP(Named, NAMED);
#define TWICE(X) X(Named, first) X(Named, second)
LODGE_GROUP(Twice, TWICE);

Test(header, declares_a_lookup_once_and_before_a_map_that_gives_its_ids) {
    Twice_host_value twice;
    assert_ok(lodge_create(Twice, &twice, NULL));
    assert_declares(lodge_untyped(twice), "Mine", "LODGE_TEXT_MAPS(CurveNames, Curves);",
                    "LODGE_KEY(");
    assert_declares(lodge_untyped(twice), "Mine", "X(Curves, curves)\nLODGE_GROUP(MineSecond,",
                    "buckets");
    lodge_free(&twice);
}

/* The first has other items than a look-up, and the second has another key for its pool. */
LODGE_COLLECTION(Numbers, double);
LODGE_COLLECTION(Counts, int);
#define LIKE_CHOICES(X) X(Numbers, choices) X(Counts, buckets)
LODGE_GROUP(LikeChoices, LIKE_CHOICES);
#define LIKE_MAPS(X) X(Numbers, maps) X(Counts, buckets)
LODGE_GROUP(LikeMaps, LIKE_MAPS);
#define NAMESAKES(X) X(LikeChoices, first) X(LikeMaps, second)
LODGE_GROUP(Namesakes, NAMESAKES);

Test(header, leaves_groups_that_only_have_the_same_names) {
    Namesakes_host_value namesakes;
    assert_ok(lodge_create(Namesakes, &namesakes, NULL));
    assert_declares(lodge_untyped(namesakes), "Mine", ", buckets)", "lookup.h");
    lodge_free(&namesakes);
}
