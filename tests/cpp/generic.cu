// The calculator of generic.cpp in a kernel, where its reference must outlive the statement.
#include "../../docs/examples/generic/tables.hpp"
#include "support/support.h"

namespace {
LODGE_COLLECTION(Results, double);

__global__ void calculate(Results_device_reference results,
                          single::Tables_device_const_reference narrow,
                          twice::Tables_device_const_reference wide) {
    const Results_range all = lodge_ids(results);
    results[all[0]] = evaluate(narrow, 1);
    results[all.first + 1] = evaluate(wide, 1);
}
} // namespace

Test(generic_gpu, one_calculator_serves_both_precisions) {
    require_gpu();
    const lodge::stream stream(lodge::device::cuda());
    const auto narrow = lodge::mirror(build<single::Tables_host_value>(0), stream);
    const auto wide = lodge::mirror(build<twice::Tables_host_value>(0), stream);
    const auto results = lodge::create_state<Results_device_value>(stream, 2);
    calculate<<<1, 1, 0, stream.native()>>>(lodge::reference(results), lodge::view(narrow),
                                            lodge::view(wide));
    cr_assert((lodge::to_vector(results) == std::vector<double>{12.5, 12.5}));
}
