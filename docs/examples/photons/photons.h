/* X-rays through a slab of uneven density, by delta tracking (Woodcock, 1965). A photon is followed
 * until it first interacts or leaves. Energies are in keV, and lengths in centimetres. */
#ifndef PHOTONS_H
#define PHOTONS_H

#include <lodge/lookup/lookup.h>

LODGE_GRIDS(Channels, double);
LODGE_CURVES(Attenuations, double);
LODGE_FIELDS(Densities, float);
LODGE_CHOICES(Mixtures);
LODGE_DISTRIBUTIONS(Spectra, double);

#define MATERIAL(X) X(Attenuations_id, attenuation) X(double, density)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
LODGE_TEXT_MAPS(Names, Materials);

#define SCENE(X)                  \
    X(Channels, channels)         \
    X(Attenuations, attenuations) \
    X(Densities, densities)       \
    X(Mixtures, mixtures) X(Spectra, spectra) X(Materials, materials) X(Names, names)
LODGE_GROUP(Scene, SCENE);

/* The tables that one run uses. The mixture's outcome n is spectrum n. */
typedef struct Setup {
    Materials_id material;
    Densities_id filling; /* of the slab, from 0 to 1 times the material's density */
    Mixtures_id source;
    Channels_id detector;
} Setup;

enum {
    PHOTONS = 200000,
    CHANNELS = 2,
    THICKNESS = 4,
    STOPPED = CHANNELS
};
LODGE_COLLECTION(Fates, uint32_t);

/* SplitMix64 (Steele, Lea and Flood, 2014). */
LODGE_NATIVE double random_unit(uint64_t *state) {
    uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
    return (double)((mixed ^ mixed >> 31) >> 11) * 0x1p-53;
}

/* The detector's channel that counts the photon, or STOPPED. */
LODGE_NATIVE uint32_t follow(Scene_native_const_reference scene, Setup setup, uint64_t seed) {
    const uint32_t spectrum = lodge_choose(scene.mixtures, setup.source, random_unit(&seed));
    const double energy =
        lodge_draw(scene.spectra, lodge_id(Spectra, spectrum), random_unit(&seed));
    const Material material = lodge_at(scene.materials, setup.material);
    const double per_gram = lodge_curve_value(scene.attenuations, material.attenuation, energy);
    const double across = random_unit(&seed);
    for (double depth = 0;;) {
        depth -= log1p(-random_unit(&seed)) / (per_gram * material.density);
        if (depth >= THICKNESS)
            return lodge_find(scene.channels, setup.detector, energy).bin;
        if (random_unit(&seed) < lodge_field_value(scene.densities, setup.filling, across, depth))
            return STOPPED;
    }
}

LODGE_BEGIN_C
lodge_status follow_on_gpu(Scene_device_const_reference scene, Setup setup,
                           Fates_device_reference fates, lodge_stream stream);
LODGE_END_C

#endif
