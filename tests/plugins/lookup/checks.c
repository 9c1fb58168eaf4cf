/* Bad input, edits and damaged files. */
#include "kinds.h"

#include <lodge/image/image.h>

static const double three[] = {1, 2, 3};

static size_t items_in(Kinds_host_value kinds) {
    const lodge_member *root = lodge_untyped(kinds);
    size_t items = 0;
    for (size_t number = 1; number < root->entry->end; ++number)
        items += root[number].entry->is_collection ? root[number].extent.size : 0;
    return items;
}

#define refuses(code, text, ...) assert_fails(LODGE_ERROR_##code, text, __VA_ARGS__)
#define LIST(...) ((const double[]){__VA_ARGS__})
#define OPTIONS(...) (&(lodge_table_options){__VA_ARGS__})

Test(refusals, of_grids_name_the_table_and_the_point) {
    Kinds_host_value kinds = begin_kinds();
    Grids_id id;
    FloatGrids_id float_id;
    assert_ok(lodge_add_grid(&id, kinds.grids, lodge_points(three, 3), NULL));
    const size_t before = items_in(kinds);
    refuses(CONTENTS, "grids: grids[1]: point 2 (1.5) is below",
            lodge_add_grid(&id, kinds.grids, lodge_points(LIST(1, 2, 1.5), 3), NULL));
    cr_assert(lodge_is_null(id));
    refuses(CONTENTS, "point 1 (nan) is not finite",
            lodge_add_grid(&id, kinds.grids, lodge_points(LIST(1, NAN), 2), NULL));
    refuses(CONTENTS, "point 1 (1e+50) is too large for a float",
            lodge_add_grid(&float_id, kinds.float_grids, lodge_points(LIST(1, 1e50), 2), NULL));
    refuses(CONTENTS, "rising range",
            lodge_add_grid(&id, kinds.grids, lodge_uniform_points(2, 1, 5), NULL));
    refuses(CONTENTS, "rising range",
            lodge_add_grid(&id, kinds.grids, lodge_uniform_points(-DBL_MAX, DBL_MAX, 5), NULL));
    refuses(CONTENTS, "rising range",
            lodge_add_grid(&id, kinds.grids, lodge_uniform_points(NAN, 1, 5), NULL));
    refuses(CONTENTS, "rising range",
            lodge_add_grid(&float_id, kinds.float_grids, lodge_uniform_points(0, 1e50, 5), NULL));
    refuses(CONTENTS, "point 0 (0) is not positive",
            lodge_add_grid(&id, kinds.grids, lodge_log_points(0, 1, 5), NULL));
    refuses(ARGUMENT, "at least one point",
            lodge_add_grid(&id, kinds.grids, lodge_points(three, 0), NULL));
    refuses(ARGUMENT, "points are null",
            lodge_add_grid(&id, kinds.grids, lodge_points((const float *)NULL, 1), NULL));
    refuses(LIMIT, "at most",
            lodge_add_grid(&id, kinds.grids, lodge_points(three, SIZE_MAX), NULL));
    refuses(CONTENTS, "no width",
            lodge_add_grid(&id, kinds.grids, lodge_points(three, 3), OPTIONS(.width = 2)));
    refuses(
        CONTENTS, "no law",
        lodge_add_grid(&id, kinds.grids, lodge_points(three, 3), OPTIONS(.law = LODGE_LAW_LOG_X)));
    cr_assert(items_in(kinds) == before);
    const Kinds_host_value stale = kinds;
    Kinds_sealed sealed = seal_kinds(kinds);
    refuses(ARGUMENT, "add a table",
            lodge_add_grid(&id, stale.grids, lodge_points(three, 3), NULL));
    const lodge_axis axes[] = {lodge_points(three, 3), lodge_points(three, 1)};
    refuses(ARGUMENT, "add a table",
            lodge_add_field(&(Fields_id){0}, stale.fields, axes, 2, three, NULL));
    refuses(ARGUMENT, "add a table", lodge_add_choice(&(Choices_id){0}, stale.choices, three, 3));
    refuses(
        ARGUMENT, "add a table",
        lodge_add_distribution(&(Spectra_id){0}, stale.spectra, axes[0], three, LODGE_LAW_LINEAR));
    refuses(ARGUMENT, "add a table",
            lodge_add_map(&(Codes_id){0}, stale.codes, (int32_t[]){1}, LODGE_POSITIONS, 1));
    lodge_free(&sealed);
}

Test(refusals, of_curves_and_fields_leave_the_group_empty) {
    Kinds_host_value kinds = begin_kinds();
    const lodge_axis axis = lodge_points(three, 3), axes[] = {axis, lodge_points(LIST(2, 1), 2)};
    const lodge_axis many = lodge_uniform_points(0, 1, 1 << 16), huge[] = {many, many, many, many};
    Curves_id curve;
    FloatCurves_id float_curve;
    Fields_id field;
    refuses(CONTENTS, "curves[0]: value 1 (0) is not positive",
            lodge_add_curve(&curve, kinds.curves, axis, LIST(1, 0, 1),
                            OPTIONS(.law = LODGE_LAW_LOG_Y)));
    refuses(CONTENTS, "value 2 (inf)",
            lodge_add_curve(&curve, kinds.curves, axis, LIST(1, 1, INFINITY),
                            OPTIONS(.law = LODGE_LAW_LOG_LOG)));
    refuses(CONTENTS, "value 0 (0)",
            lodge_add_curve(&float_curve, kinds.float_curves, axis, LIST(1e-99, 1, 1),
                            OPTIONS(.law = LODGE_LAW_LOG_LOG)));
    refuses(CONTENTS, "point 0 (-1) is not positive",
            lodge_add_curve(&curve, kinds.curves, lodge_uniform_points(-1, 1, 3), three,
                            OPTIONS(.law = LODGE_LAW_LOG_X)));
    refuses(CONTENTS, "6 is not a law",
            lodge_add_curve(&curve, kinds.curves, axis, three, OPTIONS(.law = (lodge_law)6)));
    refuses(
        CONTENTS, "3 is not a rule",
        lodge_add_curve(&curve, kinds.curves, axis, three, OPTIONS(.outside = (lodge_outside)3)));
    refuses(ARGUMENT, "needs LODGE_OUTSIDE_VALUE",
            lodge_add_curve(&curve, kinds.curves, axis, three, OPTIONS(.outside_value = 5)));
    refuses(LIMIT, "65535 values",
            lodge_add_curve(&curve, kinds.curves, axis, three, OPTIONS(.width = 65536)));
    refuses(CONTENTS, "fields[0]: axis 1: point 1 (1) is below",
            lodge_add_field(&field, kinds.fields, axes, 2, three, NULL));
    refuses(CONTENTS, "2 to 4 axes, not 1",
            lodge_add_field(&field, kinds.fields, axes, 1, three, NULL));
    refuses(CONTENTS, "2 to 4 axes, not 5",
            lodge_add_field(&field, kinds.fields, axes, 5, three, NULL));
    refuses(CONTENTS, "not 0", lodge_add_field(&field, kinds.fields, NULL, 2, three, NULL));
    refuses(LIMIT, "at most", lodge_add_field(&field, kinds.fields, huge, 4, three, NULL));
    const lodge_axis thin[] = {axis, lodge_points(three, 1)};
    refuses(
        CONTENTS, "a field is linear",
        lodge_add_field(&field, kinds.fields, thin, 2, three, OPTIONS(.law = LODGE_LAW_LOG_LOG)));
    cr_assert(items_in(kinds) == 0);
    lodge_free(&kinds);
}

Test(refusals, of_weights_and_keys_name_the_position) {
    Kinds_host_value kinds = begin_kinds();
    const lodge_axis axis = lodge_points(three, 3);
    Choices_id choice;
    Spectra_id spectrum;
    Codes_id codes;
    Names_id names;
    refuses(CONTENTS, "choices[0]: weight 1 (-2) is negative",
            lodge_add_choice(&choice, kinds.choices, LIST(1, -2), 2));
    refuses(CONTENTS, "weight 0 (inf) is not finite",
            lodge_add_choice(&choice, kinds.choices, LIST(INFINITY), 1));
    refuses(CONTENTS, "add up to 0", lodge_add_choice(&choice, kinds.choices, LIST(0, 0), 2));
    refuses(ARGUMENT, "at least one", lodge_add_choice(&choice, kinds.choices, three, 0));
    refuses(ARGUMENT, "null", lodge_add_choice(&choice, kinds.choices, (const float *)NULL, 1));
    refuses(LIMIT, "at most", lodge_add_choice(&choice, kinds.choices, three, SIZE_MAX));
    refuses(
        CONTENTS, "distributions[0]: weight 2 (-1)",
        lodge_add_distribution(&spectrum, kinds.spectra, axis, LIST(1, 1, -1), LODGE_LAW_LINEAR));
    refuses(CONTENTS, "add up to 0",
            lodge_add_distribution(&spectrum, kinds.spectra, lodge_points(three, 1), three,
                                   LODGE_LAW_LINEAR));
    refuses(CONTENTS, "point 1",
            lodge_add_distribution(&spectrum, kinds.spectra, lodge_points(LIST(2, 1), 2), three,
                                   LODGE_LAW_LINEAR));
    refuses(CONTENTS, "bin 0 has no finite width",
            lodge_add_distribution(&spectrum, kinds.spectra,
                                   lodge_points(LIST(-DBL_MAX, DBL_MAX), 2), three,
                                   LODGE_LAW_LINEAR));
    refuses(ARGUMENT, "histogram or linear",
            lodge_add_distribution(&spectrum, kinds.spectra, axis, three, LODGE_LAW_LOG_X));

    const int32_t keys[] = {5, 6, 7, 6};
    const Things_id ids[] = {{0}, lodge_null(Things)};
    const char *const texts[] = {"Fe", "F", "Fe", NULL};
    refuses(CONTENTS, "codes: maps[0]: key 3 repeats key 1",
            lodge_add_map(&codes, kinds.codes, keys, LODGE_POSITIONS, 4));
    refuses(CONTENTS, "key 1 has a null id", lodge_add_map(&codes, kinds.codes, keys, ids, 2));
    refuses(ARGUMENT, "keys are null",
            lodge_add_map(&codes, kinds.codes, (const int32_t *)NULL, ids, 1));
    refuses(LIMIT, "at most", lodge_add_map(&codes, kinds.codes, keys, ids, SIZE_MAX));
    refuses(CONTENTS, "key 2 repeats key 0",
            lodge_add_text_map(&names, kinds.names, texts, NULL, LODGE_POSITIONS, 3));
    refuses(ARGUMENT, "key 3 is null",
            lodge_add_text_map(&names, kinds.names, texts, NULL, LODGE_POSITIONS, 4));
    refuses(
        LIMIT, "at most",
        lodge_add_text_map(&names, kinds.names, texts, (size_t[]){SIZE_MAX}, LODGE_POSITIONS, 1));
    cr_assert(items_in(kinds) == 0 && lodge_is_null(choice) && lodge_is_null(spectrum) &&
              lodge_is_null(names));
    lodge_free(&kinds);
}

/* ---- Two tables of every kind, with ids 0 and 1 ---- */

enum {
    POINTS = 24,
    GRID_POINTS = 70 /* a grid by itself needs more to get an index */
};

static Kinds_sealed two_of_each(void) {
    const Kinds_host_value kinds = begin_kinds();
    double values[3 * POINTS];
    for (int each = 0; each < 3 * POINTS; ++each)
        values[each] = each + 1;
    const lodge_axis axes[] = {lodge_uniform_points(1, POINTS, POINTS), lodge_points(three, 2)};
    const char *const texts[] = {"H", "He", "Li", "Be", "B"};
    for (size_t round = 0; round < 2; ++round) {
        const lodge_table_options options = {.law = round ? LODGE_LAW_LOG_LOG : LODGE_LAW_LINEAR,
                                             .width = 1 + 2 * round};
        assert_ok(lodge_add_grid(&(Grids_id){0}, kinds.grids,
                                 lodge_uniform_points(1, POINTS, round ? 5 : GRID_POINTS), NULL));
        assert_ok(lodge_add_curve(&(Curves_id){0}, kinds.curves, axes[0], values, &options));
        assert_ok(lodge_add_curve(&(FloatCurves_id){0}, kinds.float_curves, axes[round], values,
                                  &options));
        assert_ok(lodge_add_field(&(FloatFields_id){0}, kinds.float_fields, axes, 2, values, NULL));
        assert_ok(lodge_add_choice(&(Choices_id){0}, kinds.choices, values, 5));
        assert_ok(lodge_add_distribution(&(Spectra_id){0}, kinds.spectra, axes[0], values,
                                         round ? LODGE_LAW_LINEAR : LODGE_LAW_HISTOGRAM));
        assert_ok(lodge_add_map(&(Codes_id){0}, kinds.codes, ((int32_t[]){1, 2, 3, 4, 5}),
                                LODGE_POSITIONS, 5));
        assert_ok(lodge_add_map(&(WideCodes_id){0}, kinds.wide_codes, ((uint64_t[]){1, 2, 3}),
                                LODGE_POSITIONS, 3));
        assert_ok(lodge_add_text_map(&(Names_id){0}, kinds.names, texts, NULL, LODGE_POSITIONS, 5));
    }
    return seal_kinds(kinds);
}

Test(edits, change_only_what_they_name_and_reach_a_mirror) {
    Kinds_sealed sealed = two_of_each();
    const lodge_stream stream = open_simulated();
    Kinds_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    double spike[POINTS] = {[10] = 1};
    assert_ok(lodge_edit_curve(sealed.curves, lodge_id(Curves, 0), 2, LIST(-30, -40), 2));
    assert_ok(lodge_edit_curve(sealed.curves, lodge_id(Curves, 1), 3, LIST(50), 1));
    assert_ok(lodge_edit_curve(sealed.float_curves, lodge_id(FloatCurves, 1), 2, LIST(60, 70), 2));
    assert_ok(lodge_edit_curve(sealed.curves, lodge_id(Curves, 0), POINTS, three, 0));
    assert_ok(lodge_edit_field(sealed.float_fields, lodge_id(FloatFields, 1), 3, LIST(80), 1));
    assert_ok(lodge_reweigh_choice(sealed.choices, lodge_id(Choices, 1), LIST(0, 0, 0, 1, 0)));
    assert_ok(lodge_reweigh_distribution(sealed.spectra, lodge_id(Spectra, 0), spike));

    refuses(CONTENTS, "curves[1]: value 1 (0) is not positive",
            lodge_edit_curve(sealed.curves, lodge_id(Curves, 1), 0, LIST(9, 0), 2));
    refuses(CONTENTS, "too large",
            lodge_edit_field(sealed.float_fields, lodge_id(FloatFields, 0), 0, LIST(1e99), 1));
    refuses(ARGUMENT, "exceed its 24",
            lodge_edit_curve(sealed.curves, lodge_id(Curves, 0), POINTS, three, 1));
    refuses(ARGUMENT, "exceed its 24",
            lodge_edit_curve(sealed.curves, lodge_id(Curves, 0), SIZE_MAX, three, 1));
    refuses(ARGUMENT, "no such table",
            lodge_edit_curve(sealed.curves, lodge_null(Curves), 0, three, 1));
    refuses(ARGUMENT, "no such table",
            lodge_reweigh_choice(sealed.choices, lodge_id(Choices, 2), three));
    refuses(ARGUMENT, "no such table",
            lodge_reweigh_distribution(sealed.spectra, lodge_id(Spectra, 2), three));
    refuses(CONTENTS, "weight 0",
            lodge_reweigh_choice(sealed.choices, lodge_id(Choices, 1), LIST(-1, 0, 0, 1, 0)));
    spike[10] = 0;
    refuses(CONTENTS, "add up to 0",
            lodge_reweigh_distribution(sealed.spectra, lodge_id(Spectra, 0), spike));
    assert_ok(lodge_sync(mirror, sealed));

    Kinds_sealed copy;
    assert_ok(lodge_download(&copy, mirror, NULL));
    const Kinds_host_const_reference kinds = lodge_view(copy);
    const double expected[] = {1, 2, -30, -40, 5};
    for (int point = 0; point < 5; ++point)
        cr_assert(lodge_curve_value(kinds.curves, lodge_id(Curves, 0), point + 1) ==
                  expected[point]);
    cr_assert(lodge_curve_value(kinds.curves, lodge_id(Curves, 1), 1) == 1 &&
              lodge_curve_value(kinds.curves, lodge_id(Curves, 1), 2) == 50);
    float values[3];
    lodge_curve_values(values, 3, kinds.float_curves, lodge_id(FloatCurves, 1), 1);
    cr_assert(values[1] == 2 && values[2] == 60 &&
              lodge_curve_value(kinds.float_curves, lodge_id(FloatCurves, 1), 2) == 70);
    cr_assert(lodge_field_value(kinds.float_fields, lodge_id(FloatFields, 1), 2, 2) == 80);
    cr_assert(lodge_field_value(kinds.float_fields, lodge_id(FloatFields, 0), 2, 2) == 4);
    cr_assert(lodge_choose(kinds.choices, lodge_id(Choices, 1), 0.1) == 3);
    cr_assert(lodge_draw(kinds.spectra, lodge_id(Spectra, 0), 0.25) == 11.25);
    lodge_free(&copy);
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);
}

/* Reads every table all over. A checked build stops at any read outside a pool. */
static void read_everything(Kinds_host_const_reference kinds) {
    for (uint32_t table = 0; table < 2; ++table)
        for (int step = -1; step <= 2 * POINTS + 2; ++step) {
            const double where = step < 0 ? NAN : step / 2.0;
            double values[4];
            float floats[4];
            const Grids_points points = lodge_grid_points(kinds.grids, lodge_id(Grids, table));
            const uint32_t bin = lodge_find(kinds.grids, lodge_id(Grids, table), where).bin;
            lodge_curve_values(values, 4, kinds.curves, lodge_id(Curves, table), where);
            lodge_curve_values(floats, 4, kinds.float_curves, lodge_id(FloatCurves, table), where);
            lodge_field_values(floats, 1, kinds.float_fields, lodge_id(FloatFields, table), where,
                               where);
            (void)lodge_draw(kinds.spectra, lodge_id(Spectra, table), where / POINTS);
            (void)lodge_id_of(kinds.codes, lodge_id(Codes, table), step);
            (void)lodge_id_of(kinds.wide_codes, lodge_id(WideCodes, table), step);
            (void)lodge_id_of_text(kinds.names, lodge_id(Names, table), "He", (size_t)step % 3);
            if ((step >= 0 && bin != bisected_bin(lodge_data(points), lodge_size(points), where)) ||
                lodge_choose(kinds.choices, lodge_id(Choices, table), where / POINTS) >=
                    lodge_size(kinds.choices.buckets))
                cr_assert_fail("table %u is wrong at %g", table, where);
        }
}

Test(edits, that_damage_any_byte_are_refused_or_harmless) {
    Kinds_sealed sealed = two_of_each();
    lodge_member *root = lodge_untyped(sealed);
    size_t refused = 0, accepted = 0;
    for (lodge_member *pool = root; pool < root + root->entry->end; ++pool)
        for (size_t byte = 0;
             pool->entry->is_collection && byte < pool->extent.size * pool->entry->item_size;
             ++byte) {
            const unsigned char good = ((const unsigned char *)pool->extent.data)[byte];
            const int tries[] = {0, (good + 1) & 0xFF, (good - 1) & 0xFF, good ^ 0x80, 0xFF, good};
            for (size_t each = 0; each < sizeof tries / sizeof *tries; ++each) {
                lodge_extent span;
                (void)lodge_member_edit(&span, pool, (lodge_bounds){0, pool->extent.size});
                ((unsigned char *)span.data)[byte] = (unsigned char)tries[each];
                const lodge_status status = lodge_store_end_edits(root);
                if (status.code != LODGE_OK &&
                    (tries[each] == good || status.code != LODGE_ERROR_CONTENTS))
                    cr_assert_fail("%s", status.message);
                refused += status.code != LODGE_OK;
                if (status.code == LODGE_OK && tries[each] != good) {
                    read_everything(lodge_view(sealed));
                    ++accepted;
                }
            }
        }
    cr_assert(refused > 3000 && accepted > 3000, "%zu refused, %zu accepted", refused, accepted);
    lodge_free(&sealed);
}

/* The same members with no rule, as another program might write them. */
#define UNRULED(X)         \
    X(Grids_tables, grids) \
    X(Grids_reals, reals)  \
    X(lodge_lookup_words, buckets) X(lodge_lookup_digests, digests) X(lodge_lookup_words, shortcuts)
LODGE_GROUP(Unruled, UNRULED);

static lodge_status open_as(lodge_member **opened, lodge_describer declaration,
                            lodge_member *sealed) {
    static _Alignas(LODGE_BLOCK_ALIGNMENT) char image[1 << 16];
    size_t size;
    lodge_schema *schema;
    assert_ok(lodge_image_measure(&size, sealed));
    assert_ok(lodge_image_write(image, sizeof image, sealed, NULL));
    assert_ok(lodge_schema_declare(&schema, declaration));
    const lodge_status status = lodge_image_adopt(
        opened, schema, (lodge_foreign_block){.address = image, .bytes = size}, NULL);
    lodge_schema_release(schema);
    return status;
}

Test(images, keep_every_table_and_are_refused_with_a_wrong_index) {
    Kinds_sealed sealed = two_of_each(), opened;
    lodge_member *root;
    assert_ok(open_as(&root, lodge_declaration(Kinds), lodge_untyped(sealed)));
    lodge_store_bind(&opened, root);
    read_everything(lodge_view(opened));
    cr_assert(lodge_curve_value(lodge_view(opened.curves), lodge_id(Curves, 0), 2.5) == 2.5);
    cr_assert(lodge_id_of_text(lodge_view(opened.names), lodge_id(Names, 1), "Be", 2).index == 3);
    lodge_free(&opened);
    refuses(MISMATCH, "distributions",
            open_as(&root, lodge_declaration(Spectra), lodge_untyped(sealed.curves)));

    Unruled_host_value building;
    Unruled_sealed forged;
    assert_ok(lodge_create(Unruled, &building, NULL));
    lodge_append(building.grids, lodge_data(sealed.grids.grids), 2);
    lodge_append(building.reals, lodge_data(sealed.grids.reals), GRID_POINTS + 5);
    lodge_append(building.buckets, lodge_data(sealed.grids.buckets), GRID_POINTS);
    lodge_nth(building.buckets, 5) = 1000000;
    assert_ok(lodge_seal(&forged, &building));
    refuses(CONTENTS, "grids[0]: bucket 5 of its index",
            open_as(&root, lodge_declaration(Grids), lodge_untyped(forged)));

    assert_ok(lodge_reopen(&building, &forged));
    lodge_nth(building.buckets, 5) = lodge_nth(lodge_view(sealed.grids.buckets), 5);
    assert_ok(lodge_seal(&forged, &building));
    refuses(CONTENTS, "grids[0]: its shortcut",
            open_as(&root, lodge_declaration(Grids), lodge_untyped(forged)));
    lodge_free(&forged);
    lodge_free(&sealed);
}

Test(edits, that_damage_an_index_stop_a_sync_and_a_seal) {
    Kinds_sealed sealed = two_of_each();
    const lodge_stream stream = open_simulated();
    Kinds_mirror mirror;
    assert_ok(lodge_mirror(&mirror, sealed, stream));
    lodge_extent word;
    assert_ok(
        lodge_member_edit(&word, lodge_untyped(sealed.grids.shortcuts), (lodge_bounds){1, 1}));
    *(uint32_t *)word.data += 100;
    refuses(CONTENTS, "grids[1]: its shortcut", lodge_sync(mirror, sealed));
    lodge_free(&mirror);
    lodge_free(&sealed);
    close_device(stream);

    Kinds_host_value building;
    sealed = two_of_each();
    const Kinds_sealed stale = sealed;
    assert_ok(lodge_reopen(&building, &sealed));
    refuses(ARGUMENT, "edit a table",
            lodge_edit_curve(stale.curves, lodge_id(Curves, 0), 0, three, 1));
    lodge_nth(building.curves.buckets, 3) = UINT32_MAX;
    refuses(CONTENTS, "bucket 3 of its index", lodge_seal(&sealed, &building));
    lodge_free(&building);
}
