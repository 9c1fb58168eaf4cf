// Two models, each with its own pool, inside a group that has a pool of the same type too.
#ifndef LODGE_TESTS_MODULES_PHYSICS_HPP
#define LODGE_TESTS_MODULES_PHYSICS_HPP

#include "materials.hpp"

namespace em {

LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Polynomials, Reals_range);
#define EM_MODEL(X) X(Reals, reals) X(Polynomials, polynomials)
LODGE_TEMPLATE_GROUP(Model, EM_MODEL);

#define EM_FIT(X) X(Reals_range, weights) X(double, scales, [2][6])
LODGE_RECORD(Fit, EM_FIT);
LODGE_KEYED_COLLECTION(Fits, Fit, mat::Materials);
#define EM_PARAMS(X) X(Model, low) X(Model, high) X(Reals, reals) X(Fits, fits)
LODGE_TEMPLATE_GROUP(Params, EM_PARAMS);

template <unsigned Space>
LODGE_NATIVE double evaluate(const Model<LODGE_CONST_REFERENCE, Space> &model, double energy) {
    double sum = 0;
    for (const double coefficient : model.reals[model.polynomials[Polynomials_id{0}]])
        sum = sum * energy + coefficient;
    return sum;
}

template <unsigned Space>
LODGE_NATIVE double cross_section(const Params<LODGE_CONST_REFERENCE, Space> &params,
                                  mat::Materials_id material, double energy, unsigned shell) {
    const Fit &fit = *lodge_pointer_to(params.fits, material);
    const auto weights = params.reals[fit.weights];
    return fit.scales[1][shell] *
           (weights[0] * evaluate(params.low, energy) + weights[4] * evaluate(params.high, energy));
}

} // namespace em

#endif
