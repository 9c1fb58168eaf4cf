#include "saved.h"

#include <lodge/soa/soa.h>

TestSuite(interop, .init = enter_new_folder, .fini = remove_folder);

#define item_of(Type, array, item) \
    ((const Type *)((const char *)(array).data + (item) * (array).item_size))

#define refuses(code, text, tables, ...)                                                           \
    do {                                                                                           \
        lodge_interop_array refused = {.data = "", .count = 1};                                    \
        assert_fails(LODGE_ERROR_##code, text, lodge_interop_find(&refused, tables, __VA_ARGS__)); \
        cr_assert(!refused.data && !refused.count);                                                \
    } while (0)

Test(interop, finds_collections_scalars_and_fields_with_no_declaration) {
    lodge_interop_tables *tables = open_materials(4);
    const lodge_interop_array reals = found(tables, "reals", "float64", 1),
                              tints = found(tables, "materials.tint", "float32", 0),
                              records = found(tables, "materials", "uint8", sizeof(Material));
    cr_assert(reals.count == 6 && reals.item_size == 8 && *item_of(double, reals, 5) == 32);
    cr_assert(tints.count == 4 && tints.width == 3 && tints.number_size == 4 &&
              tints.item_size == sizeof(Material) && item_of(float, tints, 3)[2] == 3);
    cr_assert(item_of(Material, records, 2)->phase == GAS);

    lodge_interop_array array;
    assert_ok(lodge_interop_find(&array, tables, "materials.density", "float64", 1, "g/cm^3"));
    cr_assert(*item_of(double, array, 2) == 3);
    array = found(tables, "materials.fractions", "uint32", 2);
    cr_assert(item_of(uint32_t, array, 2)[0] == 1 && item_of(uint32_t, array, 2)[1] == 2);
    cr_assert(found(tables, "materials.fractions.first", "uint32", 1).data == array.data);
    cr_assert(found(tables, "materials.fractions.count", "uint32", 1).data ==
              item_of(uint32_t, array, 0) + 1);
    array = found(tables, "materials.is_fissile", "bool", 1);
    cr_assert(*item_of(bool, array, 1) && !*item_of(bool, array, 2));
    array = found(tables, "cutoff", "float64", 1);
    cr_assert(array.count == 1 && *item_of(double, array, 0) == 0.5);
    cr_assert(*(const uint32_t *)found(tables, "world", "uint32", 1).data == UINT32_MAX);
    array = found(tables, "bytes", "uint8", 1);
    cr_assert(array.count == 0 && !array.data);
    assert_ok(lodge_interop_free(tables));
}

Test(interop, refuses_a_wrong_path_type_width_or_unit) {
    lodge_interop_tables *tables = open_materials(4), *absent = tables;
    refuses(MISMATCH, "reals: it has float64, not int64", tables, "reals", "int64", 1, NULL);
    refuses(MISMATCH, "float32, not float64", tables, "temperatures", "float64", 1, NULL);
    refuses(MISMATCH, "a whole record", tables, "materials", "float64", 0, NULL);
    refuses(MISMATCH, "has 3 numbers, not 1", tables, "materials.tint", "float32", 1, NULL);
    refuses(MISMATCH, "\"g/cm^3\", not \"\"", tables, "materials.density", "float64", 1, "");
    refuses(MISMATCH, "\"\", not \"K\"", tables, "temperatures", "float32", 1, "K");
    refuses(ARGUMENT, "no member \"real\"", tables, "real", "float64", 1, NULL);
    refuses(ARGUMENT, "it is a group", tables, "", "float64", 1, NULL);
    refuses(ARGUMENT, "no member \"\"", tables, ".reals", "float64", 1, NULL);
    refuses(ARGUMENT, "no field \"\"", tables, "reals.", "float64", 1, NULL);
    refuses(ARGUMENT, "no field \"mass\"", tables, "materials.mass", "float64", 1, NULL);
    refuses(ARGUMENT, "first and a count", tables, "materials.fractions.last", "uint32", 1, NULL);
    const char *const indexes[] = {"materials.tint.3", "materials.tint.-1", "materials.tint.",
                                   "materials.tint.18446744073709551617"};
    for (size_t each = 0; each < 4; ++each)
        refuses(ARGUMENT, "an index below 3", tables, indexes[each], "float32", 1, NULL);
    refuses(ARGUMENT, "needs open tables", NULL, "reals", "float64", 1, NULL);
    refuses(ARGUMENT, "a path", tables, NULL, "float64", 1, NULL);
    refuses(ARGUMENT, "a type", tables, "reals", NULL, 1, NULL);
    assert_fails(LODGE_ERROR_SYSTEM, "absent.lodge", lodge_interop_open(&absent, "absent.lodge"));
    cr_assert(!absent);
    assert_ok(lodge_interop_free(absent));
    assert_ok(lodge_interop_free(tables));
}

LODGE_TEXT(Words);
LODGE_KEY64(Far);
LODGE_ARRAY(Position, Density, [3]);
#define CORNER(X) \
    X(Position, position) X(lodge_complex64, wave) X(lodge_bfloat16, weight) X(char, tag)
LODGE_RECORD(Corner, CORNER);
#define FACE(X) X(Corner, corners, [2]) X(Far_range, far)
LODGE_RECORD(Face, FACE);
LODGE_COLLECTION(Faces, Face);
#define TRACK(X) X(int16_t, charge) X(float, covariance, [2][3])
LODGE_RECORD(Track, TRACK);
LODGE_SOA(Tracks, Track, TRACK);
#define PACKED(X) X(uint8_t, flag) X(uint32_t, number)
LODGE_PADDED_RECORD(Packed, PACKED, uint8_t flag; uint32_t number __attribute__((packed)););
LODGE_COLLECTION(Packeds, Packed);
#define INNER(X) X(Faces, faces) X(Tracks, tracks) X(Words, words) X(Packeds, packed)
LODGE_GROUP(Inner, INNER);
#define OUTER(X) X(Reals, reals) X(Inner, inner)
LODGE_GROUP(Outer, OUTER);

Test(interop, follows_groups_arrays_and_the_planes_of_a_matrix_column) {
    Outer_host_value building;
    Outer_sealed sealed;
    assert_ok(lodge_create(Outer, &building, NULL));
    const Face face = {{{{{{0}}}, {0, 0}, {0}, 0}, {{{{1}, {2}, {3}}}, {4, 5}, {0x4260}, 'x'}},
                       {{6}, 7}};
    const Track track = {-1, {{1, 2, 3}, {4, 5, 6}}};
    lodge_push(building.inner.faces, face);
    lodge_append_text(building.inner.words, "iron");
    lodge_for_each_id (id, lodge_extend(building.inner.tracks, 3))
        lodge_soa_set(Tracks, building.inner.tracks, id, track);
    assert_ok(lodge_seal(&sealed, &building));
    lodge_interop_tables *tables = save_and_open(lodge_untyped(sealed));

    lodge_interop_array array;
    assert_ok(lodge_interop_find(&array, tables, "inner.faces.corners.1.position", "float64", 3,
                                 "g/cm^3"));
    cr_assert(item_of(double, array, 0)[2] == 3);
    cr_assert(
        *(const double *)found(tables, "inner.faces.corners.1.position.1", "float64", 1).data == 2);
    cr_assert(*(const float *)found(tables, "inner.faces.corners.1.wave", "complex64", 1).data ==
              4);
    cr_assert(
        *(const uint16_t *)found(tables, "inner.faces.corners.1.weight", "bfloat16", 1).data ==
        0x4260);
    cr_assert(*(const char *)found(tables, "inner.faces.corners.1.tag", "uint8", 1).data == 'x');
    cr_assert(*(const uint64_t *)found(tables, "inner.faces.far.count", "uint64", 1).data == 7);
    cr_assert(memcmp(found(tables, "inner.words", "uint8", 1).data, "iron", 4) == 0);
    cr_assert(*(const int16_t *)found(tables, "inner.tracks.charge", "int16", 1).data == -1);
    for (int each = 0; each < 6; ++each) {
        char path[64];
        (void)snprintf(path, sizeof path, "inner.tracks.covariance.%d.%d", each / 3, each % 3);
        array = found(tables, path, "float32", 1);
        cr_assert(array.count == 3 && *item_of(float, array, 2) == (float)each + 1);
    }
    refuses(ARGUMENT, "an index below 3", tables, "inner.tracks.covariance.1", "float32", 0, NULL);
    refuses(ARGUMENT, "an index below 2", tables, "inner.faces.corners.tag", "uint8", 0, NULL);
    refuses(ARGUMENT, "it is a group", tables, "inner.tracks", "float32", 0, NULL);
    refuses(ARGUMENT, "not aligned", tables, "inner.packed.number", "uint32", 1, NULL);
    assert_ok(lodge_interop_free(tables));
}

Test(interop, finds_a_lone_collection_by_the_empty_path) {
    Reals_host_value building;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &building, NULL));
    lodge_push(building, 2.5);
    assert_ok(lodge_seal(&sealed, &building));
    lodge_interop_tables *tables = save_and_open(lodge_untyped(sealed));
    cr_assert(*(const double *)found(tables, "", "float64", 1).data == 2.5);
    assert_ok(lodge_interop_free(tables));
}

/* The dynamic linker prefers this to the library's own, so that GPU 0 is a simulated device. */
static lodge_backend *opened_device;
lodge_status lodge_gpu_open(lodge_backend **device, int ordinal, const lodge_gpu_options *options) {
    (void)options;
    if (ordinal != 0)
        return lodge_fail(LODGE_ERROR_UNAVAILABLE, "no such GPU");
    LODGE_TRY(lodge_simulated_open(device, NULL));
    opened_device = lodge_backend_retain(*device);
    return lodge_ok();
}

Test(interop, mirrors_an_image_and_frees_all_of_it) {
    lodge_interop_tables *tables = open_materials(4), *mirror, *absent = tables;
    assert_ok(lodge_interop_mirror(&mirror, tables, 0));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no such GPU", lodge_interop_mirror(&absent, tables, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "only an open", lodge_interop_mirror(&absent, mirror, 0));
    assert_fails(LODGE_ERROR_ARGUMENT, "only an open", lodge_interop_mirror(&absent, NULL, 0));
    cr_assert(!absent);
    assert_ok(lodge_interop_free(tables));

    const lodge_interop_array densities = found(mirror, "materials.density", "float64", 1);
    const lodge_stream stream = lodge_default_stream(opened_device);
    double last;
    assert_ok(lodge_memory_download(&last, item_of(double, densities, 3), sizeof last, stream));
    assert_ok(lodge_stream_wait(stream));
    cr_assert(densities.count == 4 && last == 4);
    refuses(ARGUMENT, "stays on the host", mirror, "cutoff", "float64", 1, NULL);
    assert_ok(lodge_interop_free(mirror));
    cr_assert(lodge_backend_measure(opened_device).bytes_in_use == 0);
    lodge_backend_close(opened_device);
}
