// before.hpp on Lodge's collections, with the calculator changed as little as possible.
#ifndef MIGRATING_PORTED_HPP
#define MIGRATING_PORTED_HPP

#include <lodge/lodge.hpp>

namespace ported {

LODGE_COLLECTION(Reals, double);
#define LOSS_GRID(X) X(Reals_range, energy) X(Reals_range, loss)
LODGE_RECORD(LossGrid, LOSS_GRID);
LODGE_KEY(Materials);
LODGE_KEYED_COLLECTION(LossGrids, LossGrid, Materials);
#define LOSS_DATA(X) X(Reals, reals) X(LossGrids, grids)
LODGE_GROUP(LossData, LOSS_DATA);

inline void add_material(LossData_host_value data, const std::vector<double> &energy,
                         const std::vector<double> &loss) {
    lodge::push(data.grids, {lodge::append(data.reals, energy), lodge::append(data.reals, loss)});
}

class LossCalculator {
public:
    LODGE_NATIVE_MEMBER LossCalculator(const LossData_native_const_reference &data,
                                       Materials_id material)
        : data_(data), grid_(*lodge_pointer_to(data.grids, material)) {}

    LODGE_NATIVE_MEMBER double operator()(double energy) const {
        const auto points = data_.reals[grid_.energy], losses = data_.reals[grid_.loss];
        if (energy <= points.front() || energy >= points.back())
            return energy <= points.front() ? losses.front() : losses.back();
        const size_t bin = lodge_upper_bound(points, energy) - 1;
        const double fraction = (energy - points[bin]) / (points[bin + 1] - points[bin]);
        return losses[bin] + fraction * (losses[bin + 1] - losses[bin]);
    }

private:
    const LossData_native_const_reference &data_;
    const LossGrid &grid_;
};

} // namespace ported

#endif
