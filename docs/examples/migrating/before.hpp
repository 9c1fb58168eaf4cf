// An energy-loss table and its calculator, in the style of Celeritas.
#ifndef MIGRATING_BEFORE_HPP
#define MIGRATING_BEFORE_HPP

#include "stand_in.hpp"

#include <algorithm>

namespace before {
using namespace celeritas;

struct LossGrid {
    ItemRange<double> energy;
    ItemRange<double> loss;
};

template <Ownership W, MemSpace M> struct LossData {
    Collection<double, W, M> reals;
    Collection<LossGrid, W, M, MaterialId> grids;

    explicit CELER_FUNCTION operator bool() const { return !reals.empty() && !grids.empty(); }

    template <Ownership W2, MemSpace M2> LossData &operator=(const LossData<W2, M2> &other) {
        CELER_EXPECT(other);
        reals = other.reals; // to a device, each of these is an allocation and a copy
        grids = other.grids;
        return *this;
    }
};

inline void add_material(HostVal<LossData> &data, const std::vector<double> &energy,
                         const std::vector<double> &loss) {
    auto reals = make_builder(&data.reals);
    make_builder(&data.grids)
        .push_back({reals.insert_back(energy.begin(), energy.end()),
                    reals.insert_back(loss.begin(), loss.end())});
}

class LossCalculator {
public:
    CELER_FUNCTION LossCalculator(const NativeCRef<LossData> &data, MaterialId material)
        : data_(data), grid_(data.grids[material]) {}

    CELER_FUNCTION double operator()(double energy) const {
        const auto points = data_.reals[grid_.energy], losses = data_.reals[grid_.loss];
        const unsigned last = grid_.energy.size() - 1;
        if (energy <= points[0] || energy >= points[last])
            return losses[energy <= points[0] ? 0 : last];
        const auto bin = std::upper_bound(&points[0], &points[last], energy) - &points[1];
        const double fraction = (energy - points[bin]) / (points[bin + 1] - points[bin]);
        return losses[bin] + fraction * (losses[bin + 1] - losses[bin]);
    }

private:
    const NativeCRef<LossData> &data_;
    const LossGrid &grid_;
};

} // namespace before

#endif
