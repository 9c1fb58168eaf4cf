/* Both sides are described at run time, so that each case is one line. */
#include "files.h"

static lodge_arena scratch;
static void start(void) { scratch = lodge_arena_create(NULL); }
static void finish(void) { lodge_arena_destroy(&scratch); }
TestSuite(matching, .init = start, .fini = finish);

#define LIST(...) \
    (const lodge_field[]){__VA_ARGS__}, sizeof((lodge_field[]){__VA_ARGS__}) / sizeof(lodge_field)
#define LEAF(kind, label, size) \
    lodge_describe_type(&scratch, LODGE_KIND_##kind, label, size, NULL, 0)
#define NODE(kind, label, size, ...) \
    lodge_describe_type(&scratch, LODGE_KIND_##kind, label, size, LIST(__VA_ARGS__))
#define F32 LEAF(FLOAT, "float", 4)
#define U32 LEAF(UNSIGNED, "unsigned", 4)

static lodge_field at(size_t offset, const char *name, lodge_field type) {
    return lodge_describe_field(type, name, offset, type.rows, type.columns);
}
static lodge_field shaped(lodge_field type, size_t rows, size_t columns) {
    return lodge_describe_field(type, type.name, type.offset, rows, columns);
}
static lodge_field array(lodge_field type, size_t rows, size_t columns) {
    return NODE(RECORD, "Array", type.size * rows * columns,
                at(0, "values", shaped(type, rows, columns)));
}
static lodge_field quantity(const char *unit) {
    return NODE(QUANTITY, unit, 4, at(0, "value", F32));
}
static lodge_field pool(const char *name, const char *key, lodge_field element) {
    return at(0, name, NODE(COLLECTION, key, 4, element));
}
#define GROUP(...) NODE(GROUP, "Group", 0, __VA_ARGS__)

/* Stores zeros, `count` of them in the last collection and 3 in the others, and opens them. */
static lodge_status open_as(lodge_field declared, lodge_field stored, size_t count) {
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_create(&schema, &stored));
    assert_ok(lodge_store_create(&root, schema, NULL));
    assert_ok(lodge_member_resize(root, &(size_t){3}, true));
    if (count != 3)
        assert_ok(lodge_member_resize(root + lodge_schema_count(schema) - 1, &count, true));
    assert_ok(lodge_store_seal(root));
    const byte_string image = image_of(root);
    assert_ok(lodge_store_free(root));
    lodge_schema_release(schema);

    assert_ok(lodge_schema_create(&schema, &declared));
    root = NULL;
    const lodge_status status = lodge_image_adopt(
        &root, schema, (lodge_foreign_block){.address = image.data, .bytes = image.size}, NULL);
    assert_ok(lodge_store_free(root));
    lodge_schema_release(schema);
    free(image.data);
    return status;
}

static lodge_status open_element(lodge_field declared, lodge_field stored) {
    return open_as(GROUP(pool("data", "", declared)), GROUP(pool("data", "", stored)), 3);
}

#define assert_alike(left, right)         \
    assert_ok(open_element(left, right)); \
    assert_ok(open_element(right, left))
#define assert_differ(text, declared, stored) \
    assert_fails(LODGE_ERROR_MISMATCH, text, open_element(declared, stored))

Test(matching, either_side_may_know_less_than_the_other) {
    const lodge_field pair = NODE(RECORD, "", 8, at(0, "first", U32), at(4, "count", U32));
    const lodge_field vector = NODE(RECORD, "float2", 8, at(0, "x", F32), at(4, "y", F32));
    assert_alike(LEAF(ID, "Cells", 4), U32);
    assert_alike(LEAF(ID, "Cells", 8), LEAF(ID, "", 8));
    assert_alike(LEAF(RANGE, "Cells", 8), LEAF(RANGE, "", 8));
    assert_alike(LEAF(RANGE, "Cells", 8), pair);
    assert_alike(quantity("MeV"), F32);
    assert_alike(array(quantity("MeV"), 5, 3), shaped(F32, 5, 3));
    assert_alike(array(F32, 2, 12), array(array(array(F32, 4, 1), 3, 1), 2, 1));
    assert_alike(array(F32, 1, 1), F32);
    assert_alike(vector, shaped(F32, 2, 1));
    assert_alike(vector, LEAF(OPAQUE, "", 8));
    assert_alike(LEAF(FLOAT, "", 2), LEAF(OPAQUE, "__half", 2));
    assert_alike(pair, NODE(RECORD, "Renamed", 8, at(0, "first", U32), at(4, "count", U32)));
}

Test(matching, what_both_sides_know_must_agree) {
    assert_differ("data: it is uint32 in the image, but float32 in the program", F32, U32);
    assert_differ("float64 in the image, but float32", F32, LEAF(FLOAT, "", 8));
    assert_differ("int32 in the image, but id32<A>", LEAF(ID, "A", 4), LEAF(SIGNED, "", 4));
    assert_differ("uint32 in the image, but id64<A>", LEAF(ID, "A", 8), U32);
    assert_differ("id32<B> in the image, but id32<A>", LEAF(ID, "A", 4), LEAF(ID, "B", 4));
    assert_differ("range32<B> in the image", LEAF(RANGE, "A", 8), LEAF(RANGE, "B", 8));
    assert_differ("its unit is keV in the image, but MeV", quantity("MeV"), quantity("keV"));
    assert_differ("float32[3][5] in the image, but float32[5][3]", array(F32, 5, 3),
                  shaped(F32, 3, 5));
    assert_differ("opaque(4 bytes) in the image, but float32", F32, LEAF(OPAQUE, "", 4));
    assert_differ("uint8 in the image, but bool", LEAF(BOOL, "", 1), LEAF(UNSIGNED, "", 1));
    assert_fails(LODGE_ERROR_MISMATCH, "data: its key is B in the image, but A",
                 open_as(GROUP(pool("data", "A", F32)), GROUP(pool("data", "B", F32)), 3));
}

Test(matching, a_changed_record_names_the_collection_and_the_field) {
    const lodge_field a = at(0, "a", F32), b = at(4, "b", F32), both = NODE(RECORD, "", 8, a, b);
    assert_differ("data: field b: it is missing from the image", both, NODE(RECORD, "", 4, a));
    assert_differ("data: field b: it is missing", both, NODE(RECORD, "", 8, a, at(4, "c", F32)));
    assert_differ("data: field b: the program does not declare it", NODE(RECORD, "", 8, a), both);
    assert_differ("data: field a: the image has the fields in another order", both,
                  NODE(RECORD, "", 8, at(0, "b", F32), at(4, "a", F32)));
    assert_differ("data: field b: it is at byte 8 in the image, but 4", both,
                  NODE(RECORD, "", 12, a, at(8, "b", F32)));
    assert_differ("data: it takes 16 bytes in the image, but 8", both, NODE(RECORD, "", 16, a, b));
    assert_differ("data: field inner.b: it is uint32 in the image",
                  NODE(RECORD, "", 8, at(0, "inner", both)),
                  NODE(RECORD, "", 8, at(0, "inner", NODE(RECORD, "", 8, a, at(4, "b", U32)))));
}

Test(matching, members_are_found_by_name_and_extra_ones_are_ignored) {
    const lodge_field a = pool("a", "", F32), b = pool("b", "", U32);
    assert_ok(open_as(GROUP(b, a), GROUP(a, pool("extra", "", F32), b), 3));
    assert_fails(
        LODGE_ERROR_MISMATCH, "inner.b: the image has no collection of this name",
        open_as(GROUP(at(0, "inner", GROUP(a, b))), GROUP(at(0, "inner", GROUP(a)), b), 3));
    assert_fails(LODGE_ERROR_MISMATCH, "a: it is a collection in the image, but a scalar",
                 open_as(GROUP(at(0, "a", F32)), GROUP(a), 3));
    assert_fails(LODGE_ERROR_MISMATCH, "a: it is a group in the image, but a collection",
                 open_as(GROUP(a), GROUP(at(0, "a", GROUP(b))), 3));
}

Test(matching, ids_may_be_of_another_width_but_a_fixed_size_must_hold) {
    lodge_field narrow = pool("a", "", F32), wide = narrow, fixed = narrow;
    wide.size = 8;
    fixed.fixed_size = 3;
    assert_ok(open_as(wide, narrow, 3));
    assert_ok(open_as(narrow, wide, 3));
    assert_ok(open_as(fixed, narrow, 3));
    assert_fails(LODGE_ERROR_MISMATCH, "a: it has 4 items in the image, but always 3",
                 open_as(fixed, narrow, 4));
}

Test(matching, a_plain_group_of_equal_sizes_is_a_structure_of_arrays) {
    const lodge_field x = pool("x", "", F32), y = pool("y", "", F32);
    const lodge_field columns = NODE(COLUMNS, "", 0, x, y);
    assert_ok(open_as(columns, GROUP(x, y), 3));
    assert_ok(open_as(GROUP(x, y), columns, 3));
    assert_fails(LODGE_ERROR_MISMATCH, "y: it has 4 items in the image, but the column x has 3",
                 open_as(columns, GROUP(x, y), 4));
    assert_fails(
        LODGE_ERROR_MISMATCH, "x: it has 1 by 1 planes in the image, but 2 by 2",
        open_as(NODE(COLUMNS, "", 0, shaped(x, 2, 2)), GROUP(pool("x", "", shaped(F32, 2, 2))), 3));
}

Test(matching, plain_numbers_are_checked_as_the_ids_that_the_program_declares) {
    const lodge_field stored = GROUP(pool("links", "", U32), pool("cells", "", F32));
    const lodge_field declared =
        GROUP(pool("links", "Links", LEAF(ID, "Cells", 4)), pool("cells", "Cells", F32));
    assert_ok(open_as(declared, stored, 1));
    assert_fails(LODGE_ERROR_CONTENTS, "links[0]: id 0 exceeds cells (0)",
                 open_as(declared, stored, 0));
}

Test(matching, only_two_unsigned_bounds_stand_for_a_range) {
    const lodge_field range = LEAF(RANGE, "", 8), wide = LEAF(UNSIGNED, "uint64_t", 8);
    assert_differ("data", NODE(RECORD, "Pair", 8, at(0, "first", F32), at(4, "count", F32)), range);
    assert_differ("data", NODE(RECORD, "Pair", 8, at(0, "first", U32), at(4, "count", F32)), range);
    assert_differ("data", NODE(RECORD, "Pair", 8, at(0, "first", U32), at(4, "last", U32)), range);
    assert_differ("data", NODE(RECORD, "Half", 8, at(0, "first", U32)), range);
    assert_differ("data", NODE(RECORD, "Whole", 8, at(0, "first", wide)), range);
}

static lodge_field complex64(void) {
    static const lodge_details details = {.meaning = LODGE_MEANS_COMPLEX};
    lodge_field field = LEAF(OPAQUE, "", 8);
    lodge_field_set_details(&field, &details);
    return field;
}

Test(matching, only_a_record_of_two_floats_stands_for_a_complex_number) {
    assert_alike(complex64(), NODE(RECORD, "", 8, at(0, "re", F32), at(4, "im", F32)));
    assert_differ("complex64", complex64(),
                  NODE(RECORD, "", 8, at(0, "re", U32), at(4, "im", U32)));
    assert_differ("complex64", complex64(),
                  NODE(RECORD, "", 8, at(0, "re", F32), at(4, "im", U32)));
    assert_differ("complex64", complex64(), NODE(RECORD, "", 8, at(0, "re", LEAF(FLOAT, "", 8))));
    assert_differ("complex64", complex64(),
                  NODE(RECORD, "", 8, at(0, "re", F32), at(4, "im", LEAF(FLOAT, "", 2))));
    assert_differ("complex64", complex64(),
                  NODE(RECORD, "", 8, at(0, "re", quantity("V")), at(4, "im", quantity("V"))));
    assert_differ("complex64", complex64(), NODE(RECORD, "", 8, at(0, "re", F32)));
}
