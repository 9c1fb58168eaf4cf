#include "plugins/image/rich.h"
#include "support/support.h"
#include "support/tables.h"

#include <lodge/dlpack/abi.h>
#include <lodge/dlpack/dlpack.h>

enum {
    COUNT = 10
};

LODGE_COLLECTION(Waves, double _Complex);

static Tables_sealed tables;
static void set_up(void) { assert_ok(make_tables(&tables, COUNT, NULL)); }
static void tear_down(void) { lodge_free(&tables); }
TestSuite(dlpack, .init = set_up, .fini = tear_down);

static DLManagedTensorVersioned *export_field(const lodge_member *collection, const char *field) {
    DLManagedTensorVersioned *tensor;
    assert_ok(lodge_dlpack_export(&tensor, collection, &(lodge_dlpack_options){.field = field}));
    return tensor;
}

/* Compares with text such as "f64 10/6 3/1": the number, then each axis's length and stride. */
static void assert_layout(const lodge_member *collection, const char *field, const char *expected) {
    DLManagedTensorVersioned *managed = export_field(collection, field);
    const DLTensor tensor = managed->dl_tensor;
    char text[128];
    int length =
        snprintf(text, sizeof text, "%c%d", "iuf?Bcb"[tensor.dtype.code], tensor.dtype.bits);
    for (int axis = 0; axis < tensor.ndim; ++axis)
        length += snprintf(text + length, sizeof text - (size_t)length, " %ld/%ld",
                           (long)tensor.shape[axis], (long)tensor.strides[axis]);
    cr_assert_str_eq(text, expected);
    cr_assert_eq(tensor.dtype.lanes, 1);
    managed->deleter(managed);
}

Test(dlpack, a_sealed_collection_is_lent_in_place_and_read_only) {
    DLManagedTensorVersioned *tensor;
    assert_ok(lodge_dlpack_export(&tensor, lodge_untyped(tables.temperatures), NULL));
    cr_assert_eq(tensor->version.major, 1);
    cr_assert_eq(tensor->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
    cr_assert_eq(tensor->dl_tensor.device.device_type, kDLCPU);
    cr_assert_eq(tensor->dl_tensor.data, &lodge_at(tables.temperatures, lodge_id(Materials, 0)));
    tensor->deleter(tensor);
    assert_layout(lodge_untyped(tables.temperatures), NULL, "f32 10/1");
}

Test(dlpack, short_floats_complex_numbers_and_every_dimension_keep_their_types) {
    static_assert(sizeof(Atom) == 36, "the strides below are for this size");
    Rich_sealed rich;
    assert_ok(make_rich(&rich));
    assert_layout(lodge_untyped(rich.atoms), "radius", "f16 2/18");
    assert_layout(lodge_untyped(rich.atoms), "weight", "B16 2/18");
    assert_layout(lodge_untyped(rich.atoms), "symbol", "u8 2/36 3/1");
    assert_layout(lodge_untyped(rich.atoms), "shells", "u8 2/36 2/6 3/2 2/1");
    assert_layout(lodge_untyped(rich.voxels.moments), NULL, "i16 1/1 2/64 1/384 3/128");
    lodge_free(&rich);

    Waves_host_value waves;
    assert_ok(lodge_create(Waves, &waves, NULL));
    assert_ok(lodge_resize(waves, 3));
    assert_layout(lodge_untyped(waves), NULL, "c128 3/1");
    lodge_free(&waves);
}

Test(dlpack, a_record_is_a_row_of_bytes_and_its_fields_are_strided) {
    static_assert(sizeof(Material) == 48, "the strides below are for this size");
    const lodge_member *materials = lodge_untyped(tables.materials);
    assert_layout(materials, NULL, "u8 10/48 48/1");
    assert_layout(materials, "is_fissile", "b8 10/48");
    assert_layout(materials, "density", "f64 10/6");
    assert_layout(materials, "parent", "u32 10/12");
    assert_layout(materials, "fractions", "u32 10/12 2/1");
    assert_layout(materials, "tint", "f32 10/12 3/1");

    DLManagedTensorVersioned *managed = export_field(materials, "fractions.count");
    const uint32_t *counts = managed->dl_tensor.data;
    for (int64_t number = 0; number < COUNT; ++number)
        cr_assert_eq(counts[number * managed->dl_tensor.strides[0]], number % 4);
    managed->deleter(managed);
}

LODGE_ARRAY(Matrix, short, [5][3]);
LODGE_ARRAY(Single, Matrix, [1]);
LODGE_COLLECTION(Singles, Single);

Test(dlpack, arrays_become_axes_and_values_are_writable) {
    Singles_host_value singles;
    assert_ok(lodge_create(Singles, &singles, NULL));
    assert_ok(lodge_resize(singles, 2));
    assert_layout(lodge_untyped(singles), NULL, "i16 2/15 1/15 5/3 3/1");
    DLManagedTensorVersioned *tensor = export_field(lodge_untyped(singles), NULL);
    cr_assert_eq(tensor->flags, 0);
    tensor->deleter(tensor);
    lodge_free(&singles);
}

/* A host value of 10 items in one column of `rows` by `columns` planes. */
static lodge_member *make_column(lodge_field element, size_t rows, size_t columns) {
    const lodge_field column = lodge_describe_field(
        (lodge_field){
            .kind = LODGE_KIND_COLLECTION, .size = 4, .fields = &element, .field_count = 1},
        "column", 0, rows, columns);
    const lodge_field group = lodge_describe_field(
        (lodge_field){.kind = LODGE_KIND_COLUMNS, .fields = &column, .field_count = 1}, "rows", 0,
        1, 1);
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_create(&schema, &group));
    assert_ok(lodge_store_create(&root, schema, NULL));
    lodge_schema_release(schema);
    assert_ok(lodge_member_resize(root, &(size_t){COUNT}, true));
    return root;
}

static const lodge_field single = {
    .name = "single", .kind = LODGE_KIND_FLOAT, .size = 4, .rows = 1, .columns = 1};

Test(dlpack, a_matrix_column_is_indexed_by_item_row_and_column) {
    lodge_member *root = make_column(single, 2, 3);
    assert_layout(root + 1, NULL, "f32 10/1 2/32 3/64");
    assert_ok(lodge_store_free(root));
}

Test(dlpack, a_misaligned_field_is_refused) {
    lodge_member *root = make_column((lodge_field){.kind = LODGE_KIND_RECORD,
                                                   .size = 5,
                                                   .rows = 1,
                                                   .columns = 1,
                                                   .fields = &single,
                                                   .field_count = 1},
                                     1, 1);
    DLManagedTensorVersioned *tensor;
    assert_fails(
        LODGE_ERROR_ARGUMENT, "column: a packed record's field is not aligned",
        lodge_dlpack_export(&tensor, root + 1, &(lodge_dlpack_options){.field = "single"}));
    assert_ok(lodge_store_free(root));
}

Test(dlpack, an_empty_collection_has_no_address) {
    DLManagedTensorVersioned *tensor = export_field(lodge_untyped(tables.bytes), NULL);
    cr_assert_null(tensor->dl_tensor.data);
    cr_assert_eq(tensor->dl_tensor.shape[0], 0);
    tensor->deleter(tensor);
}

static void count_release(void *count) { ++*(int *)count; }

Test(dlpack, either_deleter_releases_once) {
    int releases = 0;
    const lodge_dlpack_options options = {.release = count_release, .context = &releases};
    DLManagedTensorVersioned *versioned;
    DLManagedTensor *legacy;
    assert_ok(lodge_dlpack_export(&versioned, lodge_untyped(tables.reals), &options));
    assert_ok(lodge_dlpack_export_legacy(&legacy, lodge_untyped(tables.reals), &options));
    cr_assert_eq(legacy->dl_tensor.data, versioned->dl_tensor.data);
    cr_assert_eq(releases, 0);
    versioned->deleter(versioned);
    cr_assert_eq(legacy->dl_tensor.shape[0], 13);
    legacy->deleter(legacy);
    cr_assert_eq(releases, 2);
}

Test(dlpack, a_failure_names_its_cause_and_releases_nothing) {
    int releases = 0;
    DLManagedTensorVersioned *tensor;
    const char *const wrong_fields[] = {"", "dens", "density.", "fractions.last", "tint.x"};
    for (size_t index = 0; index < sizeof wrong_fields / sizeof *wrong_fields; ++index) {
        const lodge_dlpack_options options = {wrong_fields[index], count_release, &releases};
        assert_fails(LODGE_ERROR_ARGUMENT, "materials: its element has no field",
                     lodge_dlpack_export(&tensor, lodge_untyped(tables.materials), &options));
        cr_assert_null(tensor);
    }
    cr_assert_eq(releases, 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "Tables: only a collection",
                 lodge_dlpack_export(&tensor, lodge_untyped(tables), NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_dlpack_export(&tensor, NULL, NULL));
}

Test(dlpack, a_mirror_is_lent_until_it_is_stale) {
    const lodge_stream stream = open_simulated();
    Tables_mirror mirror;
    assert_ok(lodge_mirror(&mirror, tables, stream));
    DLManagedTensorVersioned *tensor = export_field(lodge_untyped(mirror.reals), NULL);
    cr_assert_eq(tensor->dl_tensor.device.device_type, kDLExtDev);
    cr_assert_eq(tensor->flags, DLPACK_FLAG_BITMASK_READ_ONLY);
    tensor->deleter(tensor);

    Reals_host_span span;
    assert_ok(lodge_edit(&span, tables.reals, lodge_range(Reals, 0, 1)));
    assert_fails(LODGE_ERROR_ARGUMENT, "reals: the mirror is stale",
                 lodge_dlpack_export(&tensor, lodge_untyped(mirror.reals), NULL));
    lodge_free(&mirror);
    close_device(stream);
}
