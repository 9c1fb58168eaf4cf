/* The traversal: host code in a .c file, and device code in a .cu file. */
#ifndef LODGE_EXAMPLES_BVH_CAST_H
#define LODGE_EXAMPLES_BVH_CAST_H

#include "scene.h"

#include <math.h>

LODGE_NATIVE Vector minus(Vector a, Vector b) {
    const Vector difference = {a.x - b.x, a.y - b.y, a.z - b.z};
    return difference;
}

/* The signed volume that three vectors span. */
LODGE_NATIVE double volume(Vector a, Vector b, Vector c) {
    return a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
           a.z * (b.x * c.y - b.y * c.x);
}

/* Solves origin + distance * direction = corner + u * first + v * second by Cramer's rule. */
LODGE_NATIVE double distance_to_triangle(Scene_native_const_reference scene, Triangle triangle,
                                         Ray ray) {
    const Vector corner = lodge_at(scene.vertices, triangle.corners[0]);
    const Vector first = minus(lodge_at(scene.vertices, triangle.corners[1]), corner);
    const Vector second = minus(lodge_at(scene.vertices, triangle.corners[2]), corner);
    const Vector offset = minus(ray.origin, corner);
    const double whole = volume(first, second, ray.direction);
    const double u = volume(offset, second, ray.direction) / whole;
    const double v = volume(first, offset, ray.direction) / whole;
    const double distance = -volume(first, second, offset) / whole;
    return u >= 0 && v >= 0 && u + v <= 1 && distance > 0 ? distance : HUGE_VAL;
}

LODGE_NATIVE bool enters_box(Node node, Ray ray, double within) {
    const Vector low = minus(node.low, ray.origin);
    const Vector high = minus(node.high, ray.origin);
    const double planes[3][2] = {{low.x / ray.direction.x, high.x / ray.direction.x},
                                 {low.y / ray.direction.y, high.y / ray.direction.y},
                                 {low.z / ray.direction.z, high.z / ray.direction.z}};
    double entry = 0;
    for (int axis = 0; axis < 3; ++axis) {
        entry = fmax(entry, fmin(planes[axis][0], planes[axis][1]));
        within = fmin(within, fmax(planes[axis][0], planes[axis][1]));
    }
    return entry <= within;
}

/* The distance to the nearest triangle, or infinity. */
LODGE_NATIVE double cast(Scene_native_const_reference scene, Ray ray) {
    Nodes_id pending[33] = {scene.root}; /* each level halves a 32-bit count of triangles */
    double nearest = HUGE_VAL;
    for (int count = 1; count > 0;) {
        const Node node = lodge_at(scene.nodes, pending[--count]);
        if (!enters_box(node, ray, nearest))
            continue;
        lodge_for_each (triangle, lodge_slice(scene.triangles, node.triangles))
            nearest = fmin(nearest, distance_to_triangle(scene, lodge_get(triangle), ray));
        if (!lodge_is_null(node.left)) {
            pending[count++] = node.right;
            pending[count++] = node.left;
        }
    }
    return nearest;
}

#endif
