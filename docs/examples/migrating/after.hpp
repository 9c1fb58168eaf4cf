// before.hpp on the look-up plugin, which does the calculator's work.
#ifndef MIGRATING_AFTER_HPP
#define MIGRATING_AFTER_HPP

#include <lodge/lodge.hpp>
#include <lodge/lookup/lookup.h>

namespace after {

LODGE_CURVES(Curves, double);
LODGE_KEY(Materials);
LODGE_KEYED_COLLECTION(Losses, Curves_id, Materials);
#define LOSS_TABLES(X) X(Curves, curves) X(Losses, losses)
LODGE_GROUP(LossData, LOSS_TABLES);

inline void add_material(LossData_host_value data, const std::vector<double> &energy,
                         const std::vector<double> &loss) {
    Curves_id curve;
    lodge::check(lodge_add_curve(&curve, data.curves, lodge_points(energy.data(), energy.size()),
                                 loss.data(), nullptr));
    lodge::push(data.losses, curve);
}

LODGE_NATIVE double loss_at(const LossData_native_const_reference &data, Materials_id material,
                            double energy) {
    return lodge_curve_value(data.curves, data.losses[material], energy);
}

} // namespace after

#endif
