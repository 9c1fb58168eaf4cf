#include "modules.h"
#include "many.h"

#define assert_refused(Name, value, message) \
    assert_fails(LODGE_ERROR_CONTENTS, message, lodge_seal(&(Name##_sealed){0}, &(value)))

static const double ascending[] = {1, 2, 3, 4, 5};

static Model_sealed make_model(size_t points) {
    Model_host_value building;
    Model_sealed model;
    assert_ok(lodge_create(Model, &building, NULL));
    lodge_push(building.grids, lodge_append(building.reals, ascending, points));
    *building.order = (int)points;
    assert_ok(lodge_seal(&model, &building));
    return model;
}

/* One sphere, three cubes, and one volume of the last of each. */
static Geometry_host_value make_geometry(void) {
    Geometry_host_value geometry;
    assert_ok(lodge_create(Geometry, &geometry, NULL));
    lodge_append(geometry.cubes, ascending, 3);
    const Shape sphere = lodge_tagged(Shape, sphere, lodge_push(geometry.spheres, 0.5F));
    lodge_push(geometry.volumes,
               (Volume){.shapes = {sphere, lodge_tagged(Shape, cube, lodge_id(Cubes, 2))}});
    return geometry;
}

Test(pools, a_groups_own_pool_wins_unless_it_is_empty) {
    Physics_host_value physics;
    Physics_sealed sealed;
    assert_ok(lodge_create(Physics, &physics, NULL));
    lodge_append(physics.first.reals, ascending, 2);
    lodge_push(physics.grids, lodge_range(Reals, 0, 2));
    assert_ok(lodge_seal(&sealed, &physics));
    assert_ok(lodge_reopen(&physics, &sealed));
    lodge_push(physics.reals, 1.0);
    assert_refused(Physics, physics, "grids[0]: range 0..2 exceeds reals (1)");
    lodge_push(physics.grids, lodge_append(physics.reals, ascending, 5));
    lodge_push(physics.first.grids, lodge_range(Reals, 0, 3));
    assert_refused(Physics, physics, "first.grids[0]: range 0..3 exceeds first.reals (2)");
    lodge_push(physics.first.reals, 3.0);
    assert_ok(lodge_seal(&sealed, &physics));
    lodge_free(&sealed);
}

Test(pools, the_smallest_of_many_collections_with_one_key_decides) {
    enum {
        COUNT = 40
    };
    lodge_member *root =
        create_many(COUNT, (lodge_field){"", "Key", LODGE_KIND_ID, 0, 4, 1, 1, 0, NULL, 0});
    assert_ok(lodge_member_resize(root, &(size_t){9}, true));
    assert_ok(lodge_member_resize(root + 18, &(size_t){4}, true));
    lodge_member_append(root + COUNT, &(uint32_t){4}, 1);
    assert_fails(LODGE_ERROR_CONTENTS, "t39[9]: id 4 exceeds t17 (4)", lodge_store_seal(root));
    assert_ok(lodge_store_free(root));
}

Test(rules, run_at_the_seal_after_the_ids_wherever_the_group_is_nested) {
    Physics_host_value physics;
    Physics_sealed sealed;
    assert_ok(lodge_create(Physics, &physics, NULL));
    lodge_push(physics.second.grids, lodge_range(Reals, 0, 2));
    assert_refused(Physics, physics, "second.grids[0]: range 0..2 exceeds");
    lodge_extend(physics.second.reals, 2);
    assert_refused(Physics, physics, "second: grids[0]: not ascending");
    lodge_back(lodge_all(physics.second.reals)) = 1;
    *physics.first.order = -1;
    assert_refused(Physics, physics, "first: order: negative");
    *physics.first.order = 0;
    assert_ok(lodge_seal(&sealed, &physics));
    lodge_free(&sealed);
}

Test(rules, run_when_an_edit_ends) {
    const lodge_stream stream = open_simulated();
    Model_sealed model = make_model(5);
    Model_mirror mirror;
    Reals_host_span span;
    assert_ok(lodge_mirror(&mirror, model, stream));
    assert_ok(lodge_edit(&span, model.reals, lodge_range(Reals, 4, 1)));
    lodge_front(span) = 0;
    assert_fails(LODGE_ERROR_CONTENTS, "Model: grids[0]: not ascending", lodge_sync(mirror, model));
    assert_fails(LODGE_ERROR_CONTENTS, "not ascending",
                 lodge_mirror(&(Model_mirror){0}, model, stream));
    lodge_front(span) = 9;
    assert_ok(lodge_sync(mirror, model));
    lodge_free(&mirror);
    lodge_free(&model);
    close_device(stream);
}

Test(modules, a_finished_group_replaces_a_member_of_another) {
    Model_sealed model = make_model(3);
    Physics_host_value physics;
    Physics_sealed sealed;
    assert_ok(lodge_create(Physics, &physics, NULL));
    lodge_append_unique(physics.first.reals, ascending + 1, 4);
    assert_ok(lodge_assign(physics.first, model));
    lodge_free(&model);
    assert_ok(lodge_assign(physics.second, physics.first));
    assert_ok(lodge_assign(physics.second, physics.second));
    cr_assert_eq(lodge_append_unique(physics.first.reals, ascending + 1, 4).first.index, 3);
    assert_ok(lodge_seal(&sealed, &physics));
    cr_assert(*sealed.second.order == 3 && lodge_size(sealed.second.reals) == 3 &&
              lodge_size(sealed.reals) == 0);
    cr_assert_arr_eq(lodge_data(sealed.second.reals), ascending, 3 * sizeof(double));
    cr_assert_eq(lodge_front(lodge_all(sealed.second.grids)).count, 3);
    lodge_free(&sealed);
}

Test(modules, assigning_refuses_another_type_and_an_incomplete_source) {
    Physics_host_value physics, other;
    assert_ok(lodge_create(Physics, &physics, NULL));
    assert_ok(lodge_create(Physics, &other, NULL));
    assert_fails(LODGE_ERROR_MISMATCH, "reals: cannot assign grids",
                 lodge_member_assign(lodge_untyped(physics.reals), lodge_untyped(other.grids)));
    lodge_extend(other.reals, SIZE_MAX);
    assert_fails(LODGE_ERROR_LIMIT, "reals:", lodge_assign(physics, other));
    lodge_free(&other);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_assign(physics, other));
    lodge_free(&physics);
}

Test(modules, ids_are_checked_against_other_groups_at_the_seal_and_after_edits) {
    Geometry_host_value building = make_geometry();
    Geometry_sealed geometry;
    Model_sealed model = make_model(4);
    Volumes_host_span span;
    assert_ok(lodge_check_against(building, model));
    lodge_free(&model);
    lodge_data(building.volumes)->layers = lodge_range(Reals, 2, 3);
    assert_refused(Geometry, building, "volumes[0].layers: range 2..5 exceeds reals (4)");
    lodge_data(building.volumes)->layers.count = 2;
    assert_ok(lodge_seal(&geometry, &building));

    model = make_model(3);
    assert_fails(LODGE_ERROR_CONTENTS, "exceeds reals (3)",
                 lodge_check_against(geometry, model.reals));
    assert_ok(lodge_edit(&span, geometry.volumes, lodge_ids(geometry.volumes)));
    lodge_front(span).grid = lodge_id(Grids, 1);
    assert_fails(LODGE_ERROR_CONTENTS, "volumes[0].grid: id 1 exceeds grids (1)",
                 lodge_store_end_edits(lodge_untyped(geometry)));
    lodge_front(span).grid = lodge_null(Grids);
    assert_ok(lodge_store_end_edits(lodge_untyped(geometry)));
    lodge_free(&model);
    lodge_free(&geometry);
}

Test(modules, a_caller_can_insist_that_every_id_is_checked) {
    Geometry_host_value building = make_geometry();
    Geometry_sealed geometry;
    Names_host_value no_names;
    Names_sealed names;
    Model_sealed model = make_model(4);
    assert_ok(lodge_check_all_ids(model));
    assert_ok(lodge_create(Names, &no_names, NULL));
    assert_ok(lodge_seal(&names, &no_names));
    assert_fails(LODGE_ERROR_CONTENTS,
                 "volumes.shapes[0].index: not checked, since no collection has the key \"Names\"",
                 lodge_check_all_ids(building));
    assert_ok(lodge_check_against(building, names));
    assert_fails(LODGE_ERROR_CONTENTS, "volumes.grid: not checked", lodge_check_all_ids(building));
    assert_ok(lodge_check_against(building, model));
    assert_ok(lodge_check_all_ids(building));
    *building.world = lodge_tagged(Shape, named, lodge_id(Names, 0));
    assert_refused(Geometry, building, "world: id 0 exceeds Names (0)");
    *building.world = lodge_tagged(Shape, named, lodge_null(Names));
    assert_ok(lodge_seal(&geometry, &building));
    assert_ok(lodge_check_all_ids(geometry));
    lodge_free(&geometry);
    lodge_free(&names);
    lodge_free(&model);
}

Test(tagged, each_id_is_checked_against_the_collection_that_its_tag_names) {
    Geometry_host_value building = make_geometry();
    Geometry_sealed geometry;
    Shape *second = &lodge_data(building.volumes)->shapes[1];
    cr_assert(second->tag == Shape_cube && lodge_at(building.cubes, second->cube) == 3);
    second->tag = Shape_sphere;
    assert_refused(Geometry, building, "volumes[0].shapes[1]: id 2 exceeds spheres (1)");
    second->tag = (Shape_tag)3;
    assert_refused(Geometry, building, "volumes[0].shapes[1]: tag 3 exceeds its alternatives (3)");
    *second = lodge_tagged(Shape, cube, lodge_null(Cubes));
    cr_assert(lodge_is_null(*second));
    *building.world = lodge_tagged(Shape, named, lodge_id(Names, 99)); /* in another group */
    assert_ok(lodge_seal(&geometry, &building));
    lodge_free(&geometry);
}

Test(tagged, a_tree_must_give_one_its_shape_and_few_enough_keys) {
    static char keys[20000];
    lodge_field parts[] = {{"tag", "", LODGE_KIND_FLOAT, 0, 4, 1, 1, 0, NULL, 0},
                           {"index", keys, LODGE_KIND_ID, 4, 4, 1, 1, 0, NULL, 0}};
    const lodge_field element = {"", "", LODGE_KIND_RECORD, 0, 8, 1, 1, 0, parts, 2};
    const lodge_field root = {"ids", "", LODGE_KIND_COLLECTION, 0, 4, 1, 1, 0, &element, 1};
    lodge_schema *schema;
    memset(keys, '|', LODGE_MAX_ALTERNATIVES);
    assert_fails(LODGE_ERROR_ARGUMENT, "a tag and an index", lodge_schema_create(&schema, &root));
    parts[0].kind = LODGE_KIND_UNSIGNED;
    assert_ok(lodge_schema_create(&schema, &root));
    lodge_schema_release(schema);
    keys[LODGE_MAX_ALTERNATIVES] = '|';
    assert_fails(LODGE_ERROR_LIMIT, "number of alternatives", lodge_schema_create(&schema, &root));
    memset(keys + 1, 'k', sizeof keys - 2);
    assert_fails(LODGE_ERROR_LIMIT, "a tagged id's keys", lodge_schema_create(&schema, &root));
}

static void assert_null_from(Geometry_host_value geometry, size_t first, size_t size) {
    cr_assert_eq(lodge_size(geometry.volumes), size);
    for (size_t index = first; index < size; ++index) {
        const Volume volume = lodge_data(geometry.volumes)[index];
        cr_assert(lodge_is_null(volume.shapes[0]) && lodge_is_null(volume.shapes[1]) &&
                  lodge_is_null(volume.grid));
        cr_assert(volume.shapes[1].tag == 0 && volume.weight == 0 &&
                  volume.layers.first.index == 0 && volume.layers.count == 0);
    }
    cr_assert(lodge_is_null(*geometry.world));
}

Test(nulls, new_items_and_scalars_of_a_host_value_start_null_on_request) {
    Geometry_host_value geometry;
    Geometry_sealed sealed;
    assert_ok(lodge_create(Geometry, &geometry, NULL));
    assert_ok(lodge_start_with_null_ids(geometry));
    lodge_extend(geometry.volumes, 3);
    assert_ok(lodge_seal(&sealed, &geometry)); /* with id 0 it would fail: there is no sphere */
    assert_ok(lodge_reopen(&geometry, &sealed));
    lodge_data(geometry.volumes)->weight = 7;
    assert_ok(lodge_resize(geometry, 1001));
    assert_null_from(geometry, 1, 1001);
    cr_assert(lodge_data(geometry.volumes)->weight == 7 && lodge_data(geometry.cubes)[1000] == 0);
    lodge_free(&geometry);
}

Test(nulls, so_do_those_of_state_and_of_what_is_downloaded_from_it) {
    const lodge_stream stream = open_simulated();
    Geometry_device_value state;
    Geometry_host_value geometry;
    assert_ok(lodge_create_state(Geometry, &state, stream, (Geometry_sizes){.every = 5}));
    assert_ok(lodge_start_with_null_ids(state));
    assert_ok(
        lodge_upload_items(state.volumes, lodge_range(Volumes, 0, 1), &(Volume){.weight = 7}));
    assert_ok(lodge_resize(state.volumes, 77));
    assert_ok(lodge_download(&geometry, state, NULL));
    lodge_extend(geometry.volumes, 1);
    assert_null_from(geometry, 1, 78);
    cr_assert(lodge_data(geometry.volumes)->weight == 7 &&
              lodge_data(geometry.volumes)->grid.index == 0);
    lodge_free(&geometry);
    lodge_free(&state);
    close_device(stream);
}

Test(copies, an_empty_owner_or_one_of_another_kind_is_refused) {
    const lodge_stream stream = open_simulated(), host = lodge_default_stream(lodge_host_backend());
    Model_sealed model = make_model(1);
    Model_host_value building, none = {0};
    Model_device_value state;
    Model_state_handle handle;
    lodge_member *sealed = lodge_untyped(model), *root;
    assert_ok(lodge_create(Model, &building, NULL));
    assert_ok(lodge_upload(&state, building, stream));
    const lodge_status refusals[] = {
        lodge_assign(none, model),
        lodge_check_against(none, model),
        lodge_check_against(building, (Model_sealed){0}),
        lodge_check_all_ids(state),
        lodge_store_start_with_null_ids(sealed),
        lodge_store_upload(&root, lodge_untyped(state), stream, true),
        lodge_store_upload(&root, lodge_untyped(building), host, true),
        lodge_store_download(&root, sealed, NULL),
        lodge_store_download(&root, lodge_untyped(state),
                             &(lodge_options){.backend = stream.backend}),
        lodge_member_upload(sealed + 1, (lodge_bounds){0, 1}, ascending),
        lodge_store_handle(&handle, sealed)};
    for (size_t index = 0; index < sizeof refusals / sizeof *refusals; ++index)
        cr_assert_eq(refusals[index].code, LODGE_ERROR_ARGUMENT, "call %zu", index);

    cr_assert_eq(lodge_member_append_unique(sealed + 1, ascending, 1).count, 0);
    cr_assert_eq(lodge_member_append_unique(lodge_untyped(building), ascending, 1).count, 0);
    cr_assert_eq(lodge_append_unique(building.reals, (const double *)NULL, 1).count, 0);
    cr_assert_eq(lodge_append_unique(building.reals, ascending, SIZE_MAX).count, 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "a whole collection",
                 lodge_store_upload(&root, lodge_untyped(building), stream, true));
    lodge_free(&state);
    lodge_free(&building);
    lodge_free(&model);
    close_device(stream);
}

Test(copies, a_copy_of_an_owner_is_not_sent_to_a_device_as_its_old_kind) {
    const lodge_stream stream = open_simulated();
    Model_sealed model = make_model(1);
    const Model_sealed old_sealed = model;
    Model_host_value building;
    assert_ok(lodge_reopen(&building, &model));
    const Model_host_value old_value = building;
    assert_fails(LODGE_ERROR_ARGUMENT, "Model: cannot mirror: it is a host value",
                 lodge_mirror(&(Model_mirror){0}, old_sealed, stream));
    assert_ok(lodge_seal(&model, &building));
    assert_fails(LODGE_ERROR_ARGUMENT, "Model: cannot upload: it is sealed",
                 lodge_upload(&(Model_device_value){0}, old_value, stream));
    lodge_free(&model);
    close_device(stream);
}

typedef struct Wider {
    char flag;
    int extra;
    double value;
} Wider;
#define NARROW(X) X(char, flag) X(double, value)
LODGE_RECORD(Narrow, NARROW);
LODGE_DESCRIBE_AS(Wider, Narrow);
typedef Narrow Alias;
LODGE_DESCRIBE_AS(Alias, Narrow);
#define BOTH(X) X(char, lead) X(Wider, wider) X(Alias, alias)
LODGE_RECORD(Both, BOTH);
LODGE_COLLECTION(Boths, Both);

Test(described, another_types_bytes_are_kept_while_other_padding_is_zeroed) {
    Boths_host_value building;
    Boths_sealed sealed;
    Both items[2];
    memset(items, 0x11, sizeof items);
    items[1].wider.extra = 42;
    assert_ok(lodge_create(Boths, &building, NULL));
    lodge_append_unique(building, &items[0], 1);
    lodge_append_unique(building, &items[1], 1);
    assert_ok(lodge_seal(&sealed, &building));
    cr_assert_eq(lodge_size(sealed), 2);
    const char *bytes = (const char *)&lodge_data(sealed)[1];
    cr_assert(lodge_data(sealed)[1].wider.extra == 42 && !bytes[1] &&
              !bytes[offsetof(Both, alias) + 1]);
    lodge_free(&sealed);
}
