/* A triangle mesh with a bounding-volume tree over it, and the rays to cast at it. */
#ifndef LODGE_EXAMPLES_BVH_SCENE_H
#define LODGE_EXAMPLES_BVH_SCENE_H

#include <lodge/lodge.h>

#define VECTOR(X) X(double, x) X(double, y) X(double, z)
LODGE_RECORD(Vector, VECTOR);
LODGE_COLLECTION(Vertices, Vector);

#define TRIANGLE(X) X(Vertices_id, corners, [3])
LODGE_RECORD(Triangle, TRIANGLE);
LODGE_COLLECTION(Triangles, Triangle);

/* A leaf has triangles and null children. Any other node has two children and no triangles. */
LODGE_KEY(Nodes);
#define NODE(X)        \
    X(Vector, low)     \
    X(Vector, high)    \
    X(Nodes_id, left)  \
    X(Nodes_id, right) \
    X(Triangles_range, triangles)
LODGE_RECORD(Node, NODE);
LODGE_KEYED_COLLECTION(Nodes, Node, Nodes);

#define SCENE(X)            \
    X(Vertices, vertices)   \
    X(Triangles, triangles) \
    X(Nodes, nodes)         \
    X(LODGE_SCALAR(Nodes_id), root)
LODGE_GROUP(Scene, SCENE);

#define RAY(X) X(Vector, origin) X(Vector, direction)
LODGE_RECORD(Ray, RAY);
LODGE_COLLECTION(Rays, Ray);
LODGE_KEYED_COLLECTION(Distances, double, Rays);
#define QUERIES(X) X(Rays, rays) X(Distances, distances)
LODGE_GROUP(Queries, QUERIES);

LODGE_BEGIN_C
/* Fills an empty scene with a torus and its tree. A failed push is left for the seal to report. */
void build_torus(Scene_host_value scene);

/* Queues a kernel that sets each ray's distance. */
lodge_status cast_on_gpu(Scene_device_const_reference scene, Queries_device_reference queries,
                         lodge_stream stream);
LODGE_END_C

#endif
