// A key is a type: its spelling neither joins two keys nor splits one.
#include "support/support.h"

#include <lodge/lodge.hpp>

namespace geometry {
LODGE_KEY(Cells);
LODGE_COLLECTION(Reals, double);
} // namespace geometry
namespace optics {
LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Spectra, Reals_range);
} // namespace optics

namespace {
namespace shapes = ::geometry;

LODGE_KEYED_COLLECTION(Volumes, float, shapes::Cells);
LODGE_COLLECTION(Visits, geometry::Cells_id);
#define DETECTOR(X)               \
    X(Volumes, volumes)           \
    X(Visits, visits)             \
    X(geometry::Reals, lengths)   \
    X(optics::Reals, intensities) \
    X(optics::Spectra, spectra)
LODGE_GROUP(Detector, DETECTOR);

#define WITHOUT_POOL(X) X(geometry::Reals, lengths) X(optics::Spectra, spectra)
LODGE_GROUP(WithoutPool, WITHOUT_POOL);

lodge_status seal_with(uint32_t cell, uint32_t lengths, uint32_t spectrum) {
    auto detector = lodge::create<Detector_host_value>();
    lodge::extend(detector->volumes, 2);
    lodge::push(detector->visits, {cell});
    lodge::extend(detector->lengths, lengths);
    lodge::extend(detector->intensities, 5);
    lodge::push(detector->spectra, {{0}, spectrum});
    try {
        (void)lodge::seal(std::move(detector));
    } catch (const lodge::error &error) {
        return error.status();
    }
    return lodge_ok();
}
} // namespace

Test(keys, one_key_is_checked_however_it_is_written) {
    assert_ok(seal_with(1, 5, 5));
    assert_fails(LODGE_ERROR_CONTENTS, "id 2 exceeds volumes (2)", seal_with(2, 5, 5));
}

Test(keys, namesakes_index_their_own_collections) {
    assert_ok(seal_with(0, 1, 5));
    assert_fails(LODGE_ERROR_CONTENTS, "exceeds intensities (5)", seal_with(0, 50, 6));
}

Test(keys, a_namesake_does_not_stand_in_for_a_missing_collection) {
    auto group = lodge::create<WithoutPool_host_value>();
    lodge::extend(group->lengths, 1);
    lodge::push(group->spectra, {{0}, 9});
    cr_assert(lodge::seal(std::move(group)));
}

Test(keys, labels_tell_namesakes_apart) {
    lodge_schema *schema;
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Detector)));
    const auto entry = [&](const char *path) {
        return lodge_schema_entry(schema, lodge_schema_find(schema, path));
    };
    cr_assert_str_eq(entry("volumes")->field->label, "Cells");
    cr_assert_str_eq(entry("lengths")->field->label, "Reals");
    cr_assert_str_eq(entry("intensities")->field->label, "Reals#2");
    cr_assert_str_eq(entry("spectra")->element->label, "Reals#2");
    lodge_schema_release(schema);
}
