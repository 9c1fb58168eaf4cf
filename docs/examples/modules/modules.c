/* Physics and geometry built as separate modules, with ids that cross between them. */
#include <lodge/lodge.h>

LODGE_COLLECTION(Energies, double);
LODGE_COLLECTION(Densities, double);
LODGE_COLLECTION(Spheres, double);
LODGE_COLLECTION(Cubes, double);

#define GRID(X) X(Energies, energies)
LODGE_GROUP_WITH_RULE(Grid, GRID, grid) {
    const Energies_host_const_span energies = lodge_all(grid.energies);
    for (size_t index = 1; index < lodge_size(energies); ++index)
        if (!(lodge_nth(energies, index - 1) < lodge_nth(energies, index)))
            return lodge_fail(LODGE_ERROR_CONTENTS, "energies[%zu]: not ascending", index);
    return lodge_ok();
}

#define PHYSICS(X) X(Grid, loss) X(Densities, densities)
LODGE_GROUP(Physics, PHYSICS);

#define SHAPES(X) X(Spheres, sphere) X(Cubes, cube)
LODGE_TAGGED_ID(Shape, SHAPES);

#define CELL(X) X(Shape, shape) X(Densities_id, density)
LODGE_RECORD(Cell, CELL);
LODGE_COLLECTION(Cells, Cell);
#define GEOMETRY(X) X(Spheres, radii) X(Cubes, sides) X(Cells, cells)
LODGE_GROUP(Geometry, GEOMETRY);

LODGE_NATIVE double width_of(Geometry_native_const_reference geometry, Shape shape) {
    switch (shape.tag) {
    case Shape_sphere:
        return 2 * lodge_at(geometry.radii, shape.sphere);
    case Shape_cube:
        return lodge_at(geometry.sides, shape.cube);
    }
    return 0;
}

static lodge_status build_grid(Grid_sealed *grid, Grid_host_value *building) {
    LODGE_TRY(lodge_create(Grid, building, NULL));
    lodge_append(building->energies, ((double[]){1, 10}), 2);
    return lodge_seal(grid, building);
}

static lodge_status build_physics(Physics_sealed *physics, Physics_host_value *building,
                                  Grid_sealed grid) {
    LODGE_TRY(lodge_create(Physics, building, NULL));
    LODGE_TRY(lodge_assign(building->loss, grid));
    lodge_push(building->densities, 7.87);

    lodge_push(building->loss.energies, 5.0); /* a mistake, which the rule finds */
    puts(lodge_seal(physics, building).message);
    lodge_back(lodge_all(building->loss.energies)) = 100;
    return lodge_seal(physics, building);
}

static lodge_status build_geometry(Geometry_sealed *geometry, Geometry_host_value *building,
                                   Physics_sealed physics) {
    LODGE_TRY(lodge_create(Geometry, building, NULL));
    LODGE_TRY(lodge_start_with_null_ids(*building));
    lodge_extend(building->cells, 2); /* with no shape and no density yet */

    const Shape ball = lodge_tagged(Shape, sphere, lodge_push(building->radii, 1.5));
    lodge_front(lodge_all(building->cells)) = (Cell){ball, lodge_id(Densities, 0)};

    LODGE_TRY(lodge_check_against(*building, physics));
    LODGE_TRY(lodge_check_all_ids(*building));
    return lodge_seal(geometry, building);
}

int main(void) {
    Grid_host_value new_grid = {0};
    Physics_host_value new_physics = {0};
    Geometry_host_value new_geometry = {0};
    Grid_sealed grid = {0};
    Physics_sealed physics = {0};
    Geometry_sealed geometry = {0};

    lodge_status status = build_grid(&grid, &new_grid);
    if (status.code == LODGE_OK)
        status = build_physics(&physics, &new_physics, grid);
    if (status.code == LODGE_OK)
        status = build_geometry(&geometry, &new_geometry, physics);
    if (status.code == LODGE_OK)
        printf("cell 0 is %g wide\n",
               width_of(lodge_view(geometry), lodge_front(lodge_all(geometry.cells)).shape));
    else
        puts(status.message);

    lodge_free(&geometry), lodge_free(&physics), lodge_free(&grid);
    lodge_free(&new_geometry), lodge_free(&new_physics), lodge_free(&new_grid);
    return status.code != LODGE_OK;
}
