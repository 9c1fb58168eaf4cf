/* A small group with one of everything, shared by the tests. */
#ifndef LODGE_TESTS_TABLES_H
#define LODGE_TESTS_TABLES_H

#include <lodge/lodge.h>

typedef enum Phase {
    SOLID,
    LIQUID,
    GAS
} Phase;

LODGE_QUANTITY(Density, double, "g/cm^3");
LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Bytes, unsigned char);
LODGE_KEY(Materials);

/* It has padding after `is_fissile` and at the end. */
#define MATERIAL_FIELDS(X)    \
    X(bool, is_fissile)       \
    X(Density, density)       \
    X(Reals_range, fractions) \
    X(Materials_id, parent)   \
    X(Phase, phase)           \
    X(float, tint, [3])
LODGE_RECORD(Material, MATERIAL_FIELDS);
LODGE_KEYED_COLLECTION(Materials, Material, Materials);
LODGE_KEYED_COLLECTION(Temperatures, float, Materials);

#define TABLES(X)                   \
    X(Reals, reals)                 \
    X(Materials, materials)         \
    X(Temperatures, temperatures)   \
    X(Bytes, bytes)                 \
    X(LODGE_SCALAR(double), cutoff) \
    X(LODGE_SCALAR(Materials_id), world)
LODGE_GROUP(Tables, TABLES);

/* Material m has density m + 1, and the m % 4 fractions 10 m, 10 m + 1, ... */
static inline void add_materials(Tables_host_value tables, unsigned count) {
    for (unsigned number = 0; number < count; ++number) {
        const double fractions[] = {10.0 * number, 10.0 * number + 1, 10.0 * number + 2};
        Material material;
        memset(&material, 0xEE, sizeof material);
        material.is_fissile = number % 2;
        material.density.value = number + 1;
        material.fractions = lodge_append(tables.reals, fractions, number % 4);
        material.parent = number ? lodge_id(Materials, number - 1) : lodge_null(Materials);
        material.phase = (Phase)(number % 3);
        material.tint[0] = material.tint[1] = material.tint[2] = (float)number;
        lodge_push(tables.materials, material);
        lodge_push(tables.temperatures, 300.0F + (float)number);
    }
    *tables.cutoff = 0.5;
    *tables.world = lodge_null(Materials);
}

static inline lodge_status make_tables(Tables_sealed *sealed, unsigned material_count,
                                       const lodge_options *options) {
    Tables_host_value building;
    LODGE_TRY(lodge_create(Tables, &building, options));
    add_materials(building, material_count);
    const lodge_status status = lodge_seal(sealed, &building);
    lodge_free(&building);
    return status;
}

/* Written once, for the host, the simulated device and the GPU. */
LODGE_NATIVE double weigh(Tables_native_const_reference tables, Materials_id id) {
    const Material material = lodge_at(tables.materials, id);
    double sum = tables.cutoff;
    lodge_for_each (fraction, lodge_slice(tables.reals, material.fractions))
        sum += lodge_get(fraction);
    return material.density.value * sum + lodge_at(tables.temperatures, id);
}

/* The same from the rule in `add_materials`, without Lodge. */
static inline double expected_weight(unsigned number) {
    const double count = number % 4;
    return (number + 1) * (0.5 + 10.0 * number * count + count * (count - 1) / 2) + 300 + number;
}

#endif
