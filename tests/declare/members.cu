// Members of packed structs, in kernels.
#include "support/support.h"

#include <lodge/lodge.hpp>

namespace {

struct __attribute__((packed)) Reading {
    char channel;
    double charge;
    float widths[2];
    char spare[15];
};
LODGE_COLLECTION(Readings, Reading);
LODGE_QUANTITY(NeverUsed, float, "m"); // nvcc must not warn of what is generated for it

__global__ void accumulate(Readings_device_reference sums, Readings_device_const_reference given) {
    const Readings_id id{threadIdx.x};
    lodge_at_member(sums, id, charge) = lodge_at_member(given, id, charge);
    lodge_at_member(sums, id, charge) += lodge_at_member(given, id, widths[threadIdx.x % 2]);
    lodge_at_member(sums, id, widths[0]) = static_cast<float>(lodge_at_member(sums, id, charge));
}

} // namespace

Test(members, a_packed_one_is_read_and_written) {
    require_gpu();
    const lodge::stream stream(lodge::device::cuda());
    auto building = lodge::create<Readings_host_value>();
    lodge::append(building, {{'a', 2.5, {1, 2}, {}}, {'b', 10.25, {3, 4}, {}}});
    const auto given = lodge::mirror(lodge::seal(std::move(building)), stream);
    const auto sums = lodge::create_state<Readings_device_value>(stream, 2);
    accumulate<<<1, 2, 0, stream.native()>>>(lodge::reference(sums), lodge::view(given));
    const std::vector<Reading> found = lodge::to_vector(sums);
    cr_assert(found[0].charge == 3.5 && found[1].charge == 14.25 && found[1].widths[0] == 14.25F);
}
