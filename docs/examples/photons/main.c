/* Prints the share of a tube's photons that cross the slab untouched, in two bands of energy.
 * Usage: photons [water|aluminium] [gpu] */
#include "photons.h"

typedef struct program {
    Scene_host_value building;
    Scene_sealed scene;
    Setup setup;
    lodge_backend *gpu;
    Scene_mirror mirror;
    Fates_device_value state;
} program;

/* Attenuation is in cm^2/g, from Hubbell and Seltzer's tables (NIST). */
static lodge_status add_materials(Scene_host_value scene, Names_id *by_name) {
    const char *const names[] = {"water", "aluminium"};
    const double densities[] = {1, 2.699}, energies[] = {20, 30, 50, 100};
    const double per_gram[][4] = {{0.8096, 0.3756, 0.2269, 0.1707}, {3.441, 1.128, 0.3681, 0.1704}};
    const lodge_table_options log_log = {.law = LODGE_LAW_LOG_LOG};
    for (size_t each = 0; each < 2; ++each) {
        Material material = {.density = densities[each]};
        LODGE_TRY(lodge_add_curve(&material.attenuation, scene.attenuations,
                                  lodge_points(energies, 4), per_gram[each], &log_log));
        lodge_push(scene.materials, material);
    }
    return lodge_add_text_map(by_name, scene.names, names, NULL, LODGE_POSITIONS, 2);
}

/* Four photons in five come from a falling continuum, and the rest from tungsten's K-alpha lines.
 */
static lodge_status add_source(Scene_host_value scene, Mixtures_id *source) {
    const double falling[] = {1, 0}, level[] = {1}, shares[] = {4, 1};
    Spectra_id spectrum;
    LODGE_TRY(lodge_add_distribution(&spectrum, scene.spectra, lodge_uniform_points(20, 100, 2),
                                     falling, LODGE_LAW_LINEAR));
    LODGE_TRY(lodge_add_distribution(&spectrum, scene.spectra, lodge_uniform_points(58, 59.3, 2),
                                     level, LODGE_LAW_HISTOGRAM));
    return lodge_add_choice(source, scene.mixtures, shares, 2);
}

static lodge_status build(program *own, const char *material) {
    LODGE_TRY(lodge_create(Scene, &own->building, NULL));
    const Scene_host_value scene = own->building;
    const lodge_axis axes[] = {lodge_uniform_points(0, 1, 2),
                               lodge_uniform_points(0, THICKNESS, 3)};
    const float filling[] = {1, 1, 1, 1, 0, 1}; /* hollow in the middle of one side */
    Names_id by_name;
    LODGE_TRY(add_materials(scene, &by_name));
    LODGE_TRY(add_source(scene, &own->setup.source));
    LODGE_TRY(lodge_add_field(&own->setup.filling, scene.densities, axes, 2, filling, NULL));
    LODGE_TRY(lodge_add_grid(&own->setup.detector, scene.channels,
                             lodge_log_points(20, 125, CHANNELS + 1), NULL));
    LODGE_TRY(lodge_seal(&own->scene, &own->building));

    const Names_host_const_reference names = lodge_view(own->scene.names);
    own->setup.material = lodge_id_of_text(names, by_name, material, strlen(material));
    if (lodge_is_null(own->setup.material))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "there is no material called %s", material);
    return lodge_ok();
}

static lodge_status follow_all_on_gpu(program *own, uint32_t *fates) {
#if LODGE_HAS_CUDA
    LODGE_TRY(lodge_cuda_open(&own->gpu, 0, NULL));
    const lodge_stream stream = lodge_default_stream(own->gpu);
    LODGE_TRY(lodge_mirror_async(&own->mirror, own->scene, stream));
    LODGE_TRY(lodge_create_state(Fates, &own->state, stream, PHOTONS));
    LODGE_TRY(
        follow_on_gpu(lodge_view(own->mirror), own->setup, lodge_reference(own->state), stream));
    return lodge_download_items(fates, own->state, lodge_ids(own->state));
#else
    (void)own, (void)fates;
    return lodge_fail(LODGE_ERROR_UNAVAILABLE, "built without CUDA");
#endif
}

static lodge_status run(program *own, const char *material, bool on_gpu) {
    static uint32_t fates[PHOTONS];
    LODGE_TRY(build(own, material));
    if (on_gpu)
        LODGE_TRY(follow_all_on_gpu(own, fates));
    double counts[CHANNELS + 1] = {0};
    for (uint32_t photon = 0; photon < PHOTONS; ++photon)
        ++counts[on_gpu ? fates[photon] : follow(lodge_view(own->scene), own->setup, photon)];
    printf("%s: %.3f of the photons get through below 50 keV, and %.3f above\n", material,
           counts[0] / PHOTONS, counts[1] / PHOTONS);
    return lodge_ok();
}

int main(int argc, char **argv) {
    program own = {0};
    const lodge_status status =
        run(&own, argc > 1 ? argv[1] : "water", argc > 2 && strcmp(argv[2], "gpu") == 0);
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&own.state);
    lodge_free(&own.mirror);
    lodge_free(&own.scene);
    lodge_free(&own.building);
    lodge_backend_close(own.gpu);
    return status.code != LODGE_OK;
}
