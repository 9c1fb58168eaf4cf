// Streams hits, which are each read once, past a table of gains that should stay in the cache.
#include "streaming_view.cuh"

#include <lodge/lodge.hpp>

#include <cstdio>

LODGE_COLLECTION(Gains, float);
#define HIT_FIELDS(X) X(Gains_id, channel) X(float, charge) X(double, time)
LODGE_RECORD(Hit, HIT_FIELDS);

STREAMING_VIEW(Hits);
LODGE_COLLECTION(Hits, Hit);

#define EVENT(X) X(Gains, gains) X(Hits, hits)
LODGE_GROUP(Event, EVENT);
LODGE_KEYED_COLLECTION(Energies, float, Hits);

__global__ void calibrate(Energies_device_reference energies, Event_device_const_reference event) {
    const Hits_id id{threadIdx.x};
    const Hit hit = event.hits[id];                       // ld.global.cs, 16 bytes wide
    energies[id] = hit.charge * event.gains[hit.channel]; // ld.global.nc, as ever
}

int main() try {
    constexpr unsigned count = 256;
    auto building = lodge::create<Event_host_value>();
    lodge::append(building->gains, {2, 3});
    for (unsigned number = 0; number < count; ++number)
        lodge::push(building->hits, {{number % 2}, static_cast<float>(number), 0.0});

    const lodge::stream stream(lodge::device::cuda());
    const auto event = lodge::mirror(lodge::seal(std::move(building)), stream);
    const auto energies = lodge::create_state<Energies_device_value>(stream, count);
    calibrate<<<1, count, 0, stream.native()>>>(lodge::reference(energies), lodge::view(event));

    float total = 0;
    for (const float energy : lodge::to_vector(energies))
        total += energy;
    std::printf("total energy: %.0f\n", total);
} catch (const lodge::error &error) {
    (void)std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
