#include "scene.h"

#include <math.h>

enum {
    RINGS = 64,
    SIDES = 32,
    LEAF_TRIANGLES = 4
};

static Vertices_id vertex(int ring, int side) {
    return lodge_id(Vertices, ring % RINGS * SIDES + side % SIDES);
}

static void add_vertices(Scene_host_value scene) {
    const double turn = 2 * acos(-1);
    for (int ring = 0; ring < RINGS; ++ring)
        for (int side = 0; side < SIDES; ++side) {
            const double around = turn * ring / RINGS;
            const double across = turn * side / SIDES;
            const double radius = 3 + cos(across);
            lodge_push(scene.vertices,
                       (Vector){radius * cos(around), radius * sin(around), sin(across)});
        }
}

static void enclose(Node *node, Vector point) {
    const Vector low = node->low;
    const Vector high = node->high;
    node->low = (Vector){fmin(low.x, point.x), fmin(low.y, point.y), fmin(low.z, point.z)};
    node->high = (Vector){fmax(high.x, point.x), fmax(high.y, point.y), fmax(high.z, point.z)};
}

/* Neighbours in this mesh are stored together, so halving a range makes a fair tree; any other mesh
 * would be sorted first. Children are pushed before their parent, which can then name them. */
static Nodes_id add_tree(Scene_host_value scene, Triangles_range triangles) {
    Node node = {.low = {HUGE_VAL, HUGE_VAL, HUGE_VAL},
                 .high = {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL},
                 .left = lodge_null(Nodes),
                 .right = lodge_null(Nodes),
                 .triangles = triangles};
    lodge_for_each (triangle, lodge_slice(scene.triangles, triangles))
        for (int corner = 0; corner < 3; ++corner)
            enclose(&node, lodge_at(scene.vertices, lodge_get(triangle).corners[corner]));
    if (triangles.count > LEAF_TRIANGLES) {
        const uint32_t half = triangles.count / 2;
        const Triangles_range lower = {triangles.first, half};
        const Triangles_range upper = {lodge_id_in(triangles, half), triangles.count - half};
        node.left = add_tree(scene, lower);
        node.right = add_tree(scene, upper);
        node.triangles.count = 0;
    }
    return lodge_push(scene.nodes, node);
}

void build_torus(Scene_host_value scene) {
    add_vertices(scene);
    for (int ring = 0; ring < RINGS; ++ring)
        for (int side = 0; side < SIDES; ++side) {
            const Vertices_id near = vertex(ring, side);
            const Vertices_id far = vertex(ring + 1, side + 1);
            lodge_push(scene.triangles, (Triangle){{near, vertex(ring + 1, side), far}});
            lodge_push(scene.triangles, (Triangle){{near, far, vertex(ring, side + 1)}});
        }
    *scene.root = add_tree(scene, lodge_ids(scene.triangles));
}
