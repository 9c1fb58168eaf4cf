// The tests of C, which must mean the same in C++.
#include "soa.c" // NOLINT(bugprone-suspicious-include)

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
