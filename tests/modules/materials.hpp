// What things are made of. Like the other two modules, it calls its pool of numbers `Reals`.
#ifndef LODGE_TESTS_MODULES_MATERIALS_HPP
#define LODGE_TESTS_MODULES_MATERIALS_HPP

#include <lodge/lodge.hpp>

namespace mat {

LODGE_COLLECTION(Reals, double);
#define MAT_MATERIAL(X) X(double, density) X(Reals_range, fractions)
LODGE_RECORD(Material, MAT_MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define MAT_PARAMS(X) X(Reals, reals) X(Materials, materials)
LODGE_TEMPLATE_GROUP(Params, MAT_PARAMS);

template <unsigned Space>
LODGE_NATIVE double active_density(const Params<LODGE_CONST_REFERENCE, Space> &params,
                                   Materials_id id) {
    const Material material = params.materials[id];
    double share = 0;
    for (const double fraction : params.reals[material.fractions])
        share += fraction;
    return share * material.density;
}

} // namespace mat

#endif
