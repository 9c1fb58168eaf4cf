// The tests of C, which must mean the same in C++.
#include "soa.c" // NOLINT(bugprone-suspicious-include)

#include <lodge/lodge.hpp>

Test(soa, a_const_device_column_is_an_ldg_span) {
    using ldg = lodge::ldg_access<LODGE_DEVICE>;
    static_assert(std::is_same_v<Tracks_energy_device_const_span::access, ldg>);
    static_assert(std::is_same_v<Tracks_jacobian_plane_device_const_span::access, ldg>);
    static_assert(std::is_trivial_v<Tracks_device_const_reference>);

    Event_host_value event = build_event(3);
    cr_assert_eq(event.tracks.jacobian(Tracks_id{2}, 1, 2), 205);
    cr_assert_eq(event.tracks.energy[Tracks_id{2}].value, 2.5);
    lodge_free(&event);
}

Test(soa, the_owners_of_the_cpp_layer_hold_one) {
    auto building = lodge::create<Tracks_host_value>();
    for (unsigned number = 0; number < 3; ++number)
        lodge_soa_push(Tracks, *building, track_number(number));
    const auto sealed = lodge::seal(std::move(building));
    assert_tracks(lodge::view(sealed), 3, 3);
}
