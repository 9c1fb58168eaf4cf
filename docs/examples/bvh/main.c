/* Casts rays at a torus through its tree, and checks each against every triangle.
 * Usage: bvh [gpu] */
#include "cast.h"

#include <stdio.h>
#include <string.h>

enum {
    RAY_COUNT = 500
};

typedef struct program {
    Scene_host_value building;
    Scene_sealed scene;
    Queries_host_value queries;
    lodge_backend *gpu;
    Scene_mirror mirror;
    Queries_device_value state;
} program;

static lodge_status build(program *own) {
    LODGE_TRY(lodge_create(Scene, &own->building, NULL));
    build_torus(own->building);
    LODGE_TRY(lodge_seal(&own->scene, &own->building));

    LODGE_TRY(lodge_create(Queries, &own->queries, NULL));
    LODGE_TRY(lodge_resize_each(own->queries, (Queries_sizes){.every = RAY_COUNT}));
    lodge_for_each_id (ray, lodge_ids(own->queries.rays)) {
        const double phase = ray.index + 1;
        const Vector origin = {6 * cos(phase), 6 * sin(phase), 5 * sin(2.3 * phase)};
        const Vector target = {4 * sin(3.7 * phase), 4 * sin(5.1 * phase), sin(7.9 * phase)};
        lodge_at(own->queries.rays, ray) = (Ray){origin, minus(target, origin)};
    }
    return lodge_ok();
}

static lodge_status answer_on_host(program *own) {
    const Scene_host_const_reference scene = lodge_view(own->scene);
    lodge_for_each_id (ray, lodge_ids(own->queries.rays))
        lodge_at(own->queries.distances, ray) = cast(scene, lodge_at(own->queries.rays, ray));
    return lodge_ok();
}

static lodge_status answer_on_gpu(program *own) {
#if LODGE_HAS_CUDA
    LODGE_TRY(lodge_cuda_open(&own->gpu, 0, NULL));
    const lodge_stream stream = lodge_default_stream(own->gpu);
    LODGE_TRY(lodge_mirror_async(&own->mirror, own->scene, stream));
    LODGE_TRY(lodge_upload(&own->state, own->queries, stream));
    LODGE_TRY(cast_on_gpu(lodge_view(own->mirror), lodge_reference(own->state), stream));
    return lodge_download_items(lodge_data(own->queries.distances), own->state.distances,
                                lodge_ids(own->state.distances));
#else
    (void)own;
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "built without CUDA");
#endif
}

static lodge_status check(Scene_host_const_reference scene, Queries_host_const_reference queries) {
    int hits = 0;
    lodge_for_each_id (id, lodge_ids(queries.rays)) {
        const Ray ray = lodge_at(queries.rays, id);
        double expected = HUGE_VAL;
        lodge_for_each (triangle, scene.triangles)
            expected = fmin(expected, distance_to_triangle(scene, lodge_get(triangle), ray));
        /* A GPU fuses multiplies and adds, so its last bits differ. */
        const double found = lodge_at(queries.distances, id);
        if (!(found == expected || fabs(found - expected) < 1e-9))
            return lodge_fail(LODGE_ERROR_CONTENTS, "ray %u: %g, not %g", id.index, found,
                              expected);
        hits += isfinite(found) != 0;
    }
    printf("%zu triangles, %zu nodes; %d of %d rays hit, as by brute force\n",
           lodge_size(scene.triangles), lodge_size(scene.nodes), hits, RAY_COUNT);
    return lodge_ok();
}

static lodge_status run(program *own, bool on_gpu) {
    LODGE_TRY(build(own));
    LODGE_TRY(on_gpu ? answer_on_gpu(own) : answer_on_host(own));
    return check(lodge_view(own->scene), lodge_view(own->queries));
}

int main(int argc, char **argv) {
    program own = {0};
    const lodge_status status = run(&own, argc > 1 && strcmp(argv[1], "gpu") == 0);
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&own.state);
    lodge_free(&own.mirror);
    lodge_free(&own.queries);
    lodge_free(&own.scene);
    lodge_free(&own.building);
    lodge_backend_close(own.gpu);
    return status.code != LODGE_OK;
}
