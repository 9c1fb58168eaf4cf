/* Trees made at run time, as a file's reader makes them, and what is refused in them. */
#include "support/support.h"

static lodge_field node(const char *name, lodge_kind kind, size_t size, const lodge_field *fields,
                        size_t field_count) {
    return (lodge_field){.name = name,
                         .kind = kind,
                         .size = size,
                         .rows = 1,
                         .columns = 1,
                         .fields = fields,
                         .field_count = field_count};
}

/* group { pairs: collection of { first, second }, tracks: columns { energy } } */
static lodge_field fields[2], element, energy, column, members[2], root;

static void plant(void) {
    fields[0] = node("first", LODGE_KIND_FLOAT, 4, NULL, 0);
    fields[1] = lodge_describe_field(fields[0], "second", 4, 1, 1);
    element = node(NULL, LODGE_KIND_RECORD, 8, fields, 2);
    energy = fields[0];
    column = node("energy", LODGE_KIND_COLLECTION, 4, &energy, 1);
    members[0] = node("pairs", LODGE_KIND_COLLECTION, 4, &element, 1);
    members[1] = node("tracks", LODGE_KIND_COLUMNS, 0, &column, 1);
    root = node(NULL, LODGE_KIND_GROUP, 0, members, 2);
}

static lodge_status validate(void) {
    lodge_schema *schema;
    const lodge_status status = lodge_schema_create(&schema, &root);
    lodge_schema_release(schema);
    return status;
}

#define assert_refused(change, code, text)                  \
    do {                                                    \
        plant();                                            \
        change;                                             \
        assert_fails(LODGE_ERROR_##code, text, validate()); \
    } while (0)

Test(schema, a_broken_tree_is_refused_with_its_cause) {
    plant();
    assert_ok(validate());
    assert_refused(root.kind = LODGE_KIND_RECORD, ARGUMENT, "root must be");
    assert_refused(root.fields = NULL, ARGUMENT, "fields are missing");
    assert_refused(members[0].name = "a.b", ARGUMENT, "has a dot");
    assert_refused(members[0].name = NULL, ARGUMENT, "is empty");
    assert_refused(members[0].name = "tracks", ARGUMENT, "tracks: two members");
    assert_refused(members[0].size = 2, ARGUMENT, "ids of 4 or 8");
    assert_refused(members[0].field_count = 0, ARGUMENT, "one element type");
    assert_refused(members[0].rows = 2, ARGUMENT, "only a column");
    assert_refused(members[0].fixed_size = SIZE_MAX, ARGUMENT, "fixed size");
    assert_refused(column.fixed_size = 1, ARGUMENT, "fixed size");
    assert_refused(column.kind = LODGE_KIND_GROUP, ARGUMENT, "must be a collection");
    assert_refused(element.kind = LODGE_KIND_GROUP, ARGUMENT, "cannot be an element");
    assert_refused(element.kind = LODGE_KIND_QUANTITY, ARGUMENT, "number of fields");
    assert_refused(element.field_count = 0, ARGUMENT, "number of fields");
    assert_refused(element.size = 0, ARGUMENT, "size does not suit");
    assert_refused(fields[0].size = 3, ARGUMENT, "first: its size");
    assert_refused(fields[0].size = 64, ARGUMENT, "first: its size");
    assert_refused(fields[0].name = "", ARGUMENT, "has no name");
    assert_refused(fields[0].rows = 0, ARGUMENT, "at least one row");
    assert_refused(fields[0].columns = 0, ARGUMENT, "at least one row");
    assert_refused(fields[1].offset = 2, ARGUMENT, "second: it overlaps");
    assert_refused(fields[1].offset = 6, ARGUMENT, "leaves its record");
    assert_refused(fields[1].offset = SIZE_MAX, ARGUMENT, "leaves its record");
}

Test(schema, each_limit_is_stated_when_it_is_passed) {
    char long_name[LODGE_MAX_NAME + 2] = {0};
    memset(long_name, 'n', LODGE_MAX_NAME + 1);
    assert_refused(members[0].name = long_name, LIMIT, "limit of 255");
    assert_refused(element.label = long_name, LIMIT, "limit of 255");
    assert_refused(root.fields = &members[1]; root.field_count = 1; members[1] = root;
                   members[1].name = "loop", LIMIT, "limit of 32");
    assert_refused(fields[0].rows = SIZE_MAX, LIMIT, "array's length");
    assert_refused(fields[0].rows = fields[0].columns = 1 << 13, LIMIT, "array's length");
    assert_refused(element.size = SIZE_MAX, LIMIT, "element's size");
    assert_refused(column.rows = 1 << 23, LIMIT, "element's size");

    lodge_field chain[6], *many = calloc(LODGE_MAX_FIELDS, sizeof *many);
    for (size_t depth = 0; depth < 6; ++depth)
        chain[depth] = node(long_name + 1, LODGE_KIND_GROUP, 0, chain + depth + 1, depth < 5);
    assert_refused(root = chain[0], LIMIT, "limit of 1023");
    for (size_t index = 0; index < LODGE_MAX_FIELDS; ++index)
        many[index] =
            lodge_describe_field(node(NULL, LODGE_KIND_BOOL, 1, NULL, 0), "flag", index, 1, 1);
    assert_refused(root.fields = many;
                   root.field_count = LODGE_MAX_MEMBERS + 1, LIMIT, "limit of 16384");
    assert_refused(element =
                       node(NULL, LODGE_KIND_RECORD, LODGE_MAX_FIELDS, many, LODGE_MAX_FIELDS),
                   LIMIT, "limit of 262144");
    free(many);
}

Test(schema, planes_start_on_128_byte_boundaries) {
    const size_t item_sizes[] = {1, 4, 12, 24, 128, 256}, strides[] = {128, 32, 32, 16, 5, 5};
    for (size_t index = 0; index < 6; ++index) {
        const lodge_entry entry = {.item_size = item_sizes[index], .planes = 3};
        cr_assert_eq(lodge_entry_stride(&entry, 5), strides[index]);
        cr_assert_eq(lodge_entry_footprint(&entry, 5),
                     3 * strides[index] * item_sizes[index] + 128);
    }
}

Test(schema, a_fixed_size_holds_through_resizes_and_columns_change_together) {
    plant();
    members[0].fixed_size = 2;
    lodge_schema *schema;
    lodge_member *group;
    assert_ok(lodge_schema_create(&schema, &root));
    assert_ok(lodge_store_create(&group, schema, NULL));
    lodge_member *pairs = group + 1, *tracks = group + 2, *energies = group + 3;
    assert_ok(lodge_member_resize(group, (size_t[]){0, 9, 7, 8}, false));
    cr_assert(pairs->extent.size == 2 && tracks->extent.size == 7 && energies->extent.size == 7);
    assert_fails(LODGE_ERROR_ARGUMENT, "cannot resize one column",
                 lodge_member_resize(energies, &(size_t){1}, true));
    cr_assert_not(lodge_member_grow(pairs));
    assert_fails(LODGE_ERROR_ARGUMENT, "pairs: its size is fixed", lodge_store_take_status(group));
    cr_assert_eq(lodge_member_extend(energies, 1).count, 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "a whole collection", lodge_store_take_status(group));
    assert_ok(lodge_store_free(group));

    _Alignas(128) char bytes[512] = {0};
    lodge_field columns[] = {column, lodge_describe_field(column, "weight", 0, 1, 1)};
    members[1] = node("tracks", LODGE_KIND_COLUMNS, 0, columns, 2);
    lodge_schema_release(schema);
    assert_ok(lodge_schema_create(&schema, &root));
    const lodge_foreign_block block = {.address = bytes, .bytes = sizeof bytes};
    lodge_placement placements[] = {{0, 0}, {0, 1}, {0, 0}, {128, 3}, {256, 4}};
    assert_fails(LODGE_ERROR_FORMAT, "its fixed size",
                 lodge_store_adopt(&group, schema, placements, block, true));
    placements[1].size = 2;
    assert_fails(LODGE_ERROR_FORMAT, "tracks.weight: its size differs",
                 lodge_store_adopt(&group, schema, placements, block, true));
    lodge_schema_release(schema);
}

/* Gives the first field of `pairs` another kind and size, and details. */
static void describe_first(lodge_kind kind, size_t size, lodge_details details) {
    static lodge_details kept;
    kept = details;
    fields[0] = node("first", kind, size, NULL, 0);
    lodge_field_set_details(&fields[0], &kept);
}

static void mean(lodge_meaning meaning, lodge_kind kind, size_t size) {
    describe_first(kind, size, (lodge_details){.meaning = meaning});
}

static void enumerate(lodge_meaning meaning, const lodge_enumerator *names, size_t count) {
    describe_first(
        LODGE_KIND_SIGNED, 1,
        (lodge_details){.meaning = meaning, .enumerators = names, .enumerator_count = count});
}

Test(schema, a_meaning_must_suit_its_field) {
    const char *const cause = "first: its meaning does not suit";
    assert_refused(mean(LODGE_MEANS_CHAR, LODGE_KIND_BOOL, 1), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_CHAR, LODGE_KIND_SIGNED, 2), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_TEXT, LODGE_KIND_BOOL, 1), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_TEXT, LODGE_KIND_UNSIGNED, 1), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_BFLOAT16, LODGE_KIND_FLOAT, 2), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_BFLOAT16, LODGE_KIND_OPAQUE, 4), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_COMPLEX, LODGE_KIND_FLOAT, 4), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_COMPLEX, LODGE_KIND_OPAQUE, 4), ARGUMENT, cause);
    assert_refused(mean(LODGE_MEANS_ENUM, LODGE_KIND_FLOAT, 4), ARGUMENT, cause);
    assert_refused(mean((lodge_meaning)7, LODGE_KIND_FLOAT, 4), ARGUMENT, cause);
    assert_refused(enumerate(LODGE_MEANS_CHAR, &(lodge_enumerator){"A", 0}, 1), ARGUMENT, cause);
    assert_refused(enumerate(LODGE_MEANS_ENUM, NULL, 1), ARGUMENT, cause);
}

Test(schema, shapes_and_enumerators_must_fit) {
    char long_name[LODGE_MAX_NAME + 2] = {0};
    memset(long_name, 'n', LODGE_MAX_NAME + 1);
    const lodge_details shapes[] = {{.rank = LODGE_MAX_RANK + 1},
                                    {.rank = 1, .shape = {2}},
                                    {.rank = 2, .shape = {1, 2}},
                                    {.rank = 3, .shape = {1, SIZE_MAX, SIZE_MAX}}};
    for (size_t index = 0; index < sizeof shapes / sizeof *shapes; ++index)
        assert_refused(describe_first(LODGE_KIND_FLOAT, 4, shapes[index]), ARGUMENT, "its shape");
    const lodge_enumerator names[] = {{NULL, 0}, {long_name, 0}, {"LARGE", 128}};
    for (size_t index = 0; index < sizeof names / sizeof *names; ++index)
        assert_refused(enumerate(LODGE_MEANS_ENUM, &names[index], 1), ARGUMENT, "enumerator 0");
    assert_refused(enumerate(LODGE_MEANS_ENUM, names, LODGE_MAX_ENUMERATORS + 1), LIMIT,
                   "limit of 65536");
}

Test(schema, enumerators_are_kept_by_value_and_then_by_name) {
    const lodge_enumerator names[] = {{"LAST", 5}, {"SAME", -1}, {"ALIAS", -1}};
    lodge_schema *schema;
    plant();
    enumerate(LODGE_MEANS_ENUM, names, 3);
    assert_ok(lodge_schema_create(&schema, &root));
    const lodge_enumerator *kept =
        lodge_field_details(lodge_schema_entry(schema, 1)->element->fields)->enumerators;
    cr_assert_str_eq(kept[0].name, "ALIAS");
    cr_assert_str_eq(kept[1].name, "SAME");
    cr_assert_str_eq(kept[2].name, "LAST");
    lodge_schema_release(schema);
}

static lodge_member *create_planted(void) {
    lodge_schema *schema;
    lodge_member *value;
    assert_ok(lodge_schema_create(&schema, &root));
    assert_ok(lodge_store_create(&value, schema, NULL));
    lodge_schema_release(schema);
    return value;
}

/* Assigns a value of the tree as it is now to one of the tree as `plant` makes it. */
static lodge_status assign_to_planted(void) {
    lodge_member *source = create_planted();
    plant();
    lodge_member *target = create_planted();
    const lodge_status status = lodge_member_assign(target, source);
    assert_ok(lodge_store_free(source));
    assert_ok(lodge_store_free(target));
    return status;
}

#define assert_another_type(change)                                              \
    do {                                                                         \
        plant();                                                                 \
        change;                                                                  \
        assert_fails(LODGE_ERROR_MISMATCH, "another type", assign_to_planted()); \
    } while (0)

Test(schema, a_value_of_another_type_cannot_be_assigned) {
    plant();
    assert_ok(assign_to_planted());
    assert_another_type(fields[0].kind = LODGE_KIND_SIGNED);
    assert_another_type(fields[0].size = 2);
    assert_another_type(column.rows = 2);
    assert_another_type(column.columns = 2);
    assert_another_type(element.field_count = 1);
    assert_another_type(members[1].offset = 64);
}

Test(schema, assigning_keeps_a_fixed_size_and_whole_structures_of_arrays) {
    plant();
    lodge_member *empty = create_planted();
    members[0].fixed_size = 2;
    lodge_member *fixed = create_planted(), *twin = create_planted();
    assert_ok(lodge_member_assign(fixed, twin));
    assert_fails(LODGE_ERROR_ARGUMENT, "pairs: its size is fixed",
                 lodge_member_assign(fixed, empty));
    assert_fails(LODGE_ERROR_ARGUMENT, "tracks.energy: cannot assign to one column",
                 lodge_member_assign(&fixed[3], &twin[3]));
    assert_ok(lodge_store_free(empty));
    assert_ok(lodge_store_free(fixed));
    assert_ok(lodge_store_free(twin));
}

Test(schema, attributes_that_are_absent_or_misnamed_are_told_apart) {
    char long_path[LODGE_MAX_PATH + 2] = {0};
    memset(long_path, 'p', LODGE_MAX_PATH + 1);
    plant();
    lodge_member *value = create_planted();
    cr_assert_null(lodge_member_attribute(NULL, NULL, "source"));
    cr_assert_null(lodge_member_attribute(value, NULL, "source"));
    assert_fails(LODGE_ERROR_ARGUMENT, "freed", lodge_member_set_attribute(NULL, NULL, "a", "b"));
    assert_fails(LODGE_ERROR_ARGUMENT, "needs a key",
                 lodge_member_set_attribute(value, NULL, NULL, "b"));
    assert_fails(LODGE_ERROR_ARGUMENT, "has no member",
                 lodge_member_set_attribute(value, long_path, "a", "b"));
    assert_ok(lodge_member_set_attribute(value, "pairs", "source", NULL));
    assert_ok(lodge_member_set_attribute(value, "pairs", "source", "measured"));
    cr_assert_null(lodge_member_attribute(value, "pairs", NULL));
    cr_assert_str_eq(lodge_member_attribute(value, "pairs", "source"), "measured");
    assert_ok(lodge_store_free(value));
}
