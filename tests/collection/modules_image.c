/* Rules, tagged ids and other groups, for a group that comes from an image. */
#include "modules.h"
#include "support/support.h"

#include <lodge/image/image.h>

/* The same members as a Model, with no rule. */
LODGE_GROUP(Unruled, MODEL);
#define SWAPPED(X) X(Cubes, sphere) X(Spheres, cube) X(Names, named)
LODGE_TAGGED_ID(Swapped, SWAPPED);
LODGE_COLLECTION(Swaps, Swapped);
LODGE_KEYED_COLLECTION(Shapes, Shape, Swaps);

static _Alignas(LODGE_BLOCK_ALIGNMENT) char image[8192];

static size_t write_and_free(lodge_member *sealed) {
    size_t size;
    assert_ok(lodge_image_measure(&size, sealed));
    assert_ok(lodge_image_write(image, sizeof image, sealed, NULL));
    assert_ok(lodge_store_free(sealed));
    return size;
}

Test(opening, runs_the_rule_unless_the_image_is_trusted) {
    Unruled_host_value building;
    Unruled_sealed unruled;
    Model_sealed model;
    assert_ok(lodge_create(Unruled, &building, NULL));
    lodge_push(building.grids, lodge_extend(building.reals, 2));
    assert_ok(lodge_seal(&unruled, &building));
    const size_t size = write_and_free(lodge_untyped(unruled));
    assert_fails(LODGE_ERROR_CONTENTS, "Model: grids[0]: not ascending",
                 lodge_open_memory(Model, &model, image, size, NULL));
    assert_ok(lodge_open_memory(Model, &model, image, size,
                                &(lodge_image_options){.trusts_payload = true}));
    assert_fails(LODGE_ERROR_CONTENTS, "not ascending", lodge_check_all_ids(model));
    lodge_free(&model);
}

Test(opening, keeps_tagged_ids_and_checks_them_with_no_declaration) {
    Geometry_host_value building;
    Geometry_sealed geometry;
    lodge_member *root;
    assert_ok(lodge_create(Geometry, &building, NULL));
    lodge_extend(building.cubes, 3);
    *building.world = lodge_tagged(Shape, cube, lodge_id(Cubes, 2));
    assert_ok(lodge_seal(&geometry, &building));
    size_t size = write_and_free(lodge_untyped(geometry));
    assert_ok(lodge_open_memory(Geometry, &geometry, image, size, NULL));
    cr_assert(geometry.world->tag == Shape_cube && geometry.world->cube.index == 2);
    lodge_free(&geometry);

    assert_ok(lodge_image_adopt(&root, NULL, (lodge_foreign_block){.address = image, .bytes = size},
                                NULL));
    assert_ok(lodge_store_reopen(root));
    assert_ok(lodge_member_resize(root + 2, &(size_t){2}, true));
    assert_fails(LODGE_ERROR_CONTENTS, "world: id 2 exceeds cubes (2)", lodge_store_seal(root));
    assert_ok(lodge_store_free(root));
}

Test(opening, refuses_tagged_ids_whose_keys_are_in_another_order) {
    Shapes_host_value building;
    Shapes_sealed shapes;
    assert_ok(lodge_create(Shapes, &building, NULL));
    assert_ok(lodge_seal(&shapes, &building));
    const size_t size = write_and_free(lodge_untyped(shapes));
    assert_fails(LODGE_ERROR_MISMATCH, "|Spheres|Cubes|Names",
                 lodge_open_memory(Swaps, &(Swaps_sealed){0}, image, size, NULL));
}
