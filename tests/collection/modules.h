/* Tables with tagged ids, a rule, nested pools and ids into another group, for C and C++. */
#ifndef LODGE_TESTS_MODULES_H
#define LODGE_TESTS_MODULES_H

#include <lodge/lodge.h>

LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Grids, Reals_range);
LODGE_COLLECTION(Spheres, float);
LODGE_COLLECTION(Cubes, double);
LODGE_COLLECTION(Names, char);

#define MODEL(X) X(Reals, reals) X(Grids, grids) X(LODGE_SCALAR(int), order)
LODGE_GROUP_WITH_RULE(Model, MODEL, model) {
    lodge_for_each_id (grid, lodge_ids(model.grids)) {
        const Reals_host_const_span points = lodge_slice(model.reals, lodge_at(model.grids, grid));
        for (size_t point = 1; point < lodge_size(points); ++point)
            if (lodge_nth(points, point) <= lodge_nth(points, point - 1))
                return lodge_fail(LODGE_ERROR_CONTENTS, "grids[%u]: not ascending", grid.index);
    }
    return model.order >= 0 ? lodge_ok() : lodge_fail(LODGE_ERROR_CONTENTS, "order: negative");
}
#define PHYSICS(X) X(Model, first) X(Reals, reals) X(Grids, grids) X(Model, second)
LODGE_GROUP(Physics, PHYSICS);

#define SHAPES(X) X(Spheres, sphere) X(Cubes, cube) X(Names, named)
LODGE_TAGGED_ID(Shape, SHAPES);
#define VOLUME(X) X(Shape, shapes, [2]) X(float, weight) X(Grids_id, grid) X(Reals_range, layers)
LODGE_RECORD(Volume, VOLUME);
LODGE_COLLECTION(Volumes, Volume);
#define GEOMETRY(X) \
    X(Spheres, spheres) X(Cubes, cubes) X(Volumes, volumes) X(LODGE_SCALAR(Shape), world)
LODGE_GROUP(Geometry, GEOMETRY);

#endif
