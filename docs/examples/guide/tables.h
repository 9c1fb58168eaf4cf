/* The declarations and the lookup that docs/guide.md walks through. */
#ifndef GUIDE_TABLES_H
#define GUIDE_TABLES_H

#include <lodge/lodge.h>

LODGE_COLLECTION(Reals, double);

#define MATERIAL(X) X(double, density) X(Reals_range, energies) X(float, colour, [3])
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
LODGE_KEYED_COLLECTION(Temperatures, float, Materials);

#define TABLES(X)                 \
    X(Reals, reals)               \
    X(Materials, materials)       \
    X(Temperatures, temperatures) \
    X(LODGE_SCALAR(double), cutoff)
LODGE_GROUP(Tables, TABLES);

LODGE_KEY(Tracks);
LODGE_KEYED_COLLECTION(Places, Materials_id, Tracks);
LODGE_KEYED_COLLECTION(Doses, double, Tracks);
#define STATE(X) X(Places, places) X(Doses, doses)
LODGE_GROUP(State, STATE);

LODGE_NATIVE void step(Tables_native_const_reference tables, State_native_reference state,
                       Tracks_id track) {
    const Material material = lodge_at(tables.materials, lodge_at(state.places, track));
    const Reals_native_const_span energies = lodge_slice(tables.reals, material.energies);
    const size_t first = lodge_lower_bound(energies, tables.cutoff);
    lodge_for_each (energy, lodge_subspan(energies, first, lodge_size(energies) - first))
        lodge_at(state.doses, track) += lodge_get(energy) * material.density;
}

LODGE_BEGIN_C
lodge_status step_on_gpu(Tables_mirror mirror, State_device_value state, lodge_stream stream);
lodge_status step_on_simulated(Tables_mirror mirror, State_device_value state, lodge_stream stream);
LODGE_END_C

#endif
