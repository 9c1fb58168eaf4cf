/* What the declaration macros find out about each kind of element. */
#include "support/support.h"
#include "support/tables.h"

struct plain {
    int number;
    char letter;
};
typedef struct {
    float x, y, z;
} float3;
typedef struct {
    short x, y;
} ushort2;
typedef struct {
    double x, y, z, w;
} double4_16a;
typedef struct {
    double x;
} float4;
typedef struct {
    float x, y;
} float2x;
typedef struct {
    int x[5];
} int5;
typedef Materials_id MaterialsAlias;
LODGE_DESCRIBE_AS(MaterialsAlias, Materials_id);
LODGE_ARRAY(Matrix, float, [2][3]);

/* clang-format off */
#define SAMPLE(X) \
    X(unsigned long long, wide) X(signed char, narrow) X(bool, flag) \
    X(Phase, phase) X(struct plain, plain) X(float3, position) \
    X(ushort2, pair) X(double4_16a, aligned) X(float4, wrong_size) \
    X(float2x, wrong_name) X(int5, too_many) X(MaterialsAlias, alias) \
    X(Reals_range, range) X(Density, density) X(Matrix, matrix) \
    X(int, cube, [2][3][4])
/* clang-format on */
LODGE_RECORD(Sample, SAMPLE);
LODGE_COLLECTION(Samples, Sample);

Test(describe, every_kind_of_field_is_recognised) {
    const struct {
        const char *name;
        lodge_kind kind;
        size_t offset, field_count;
        const char *label;
    } expected[] = {
#define FIELD(name, kind, field_count, label) \
    {#name, LODGE_KIND_##kind, offsetof(Sample, name), field_count, label}
        FIELD(wide, UNSIGNED, 0, NULL),
        FIELD(narrow, SIGNED, 0, NULL),
        FIELD(flag, BOOL, 0, NULL),
        FIELD(phase, UNSIGNED, 0, NULL),
        FIELD(plain, OPAQUE, 0, "struct plain"),
        FIELD(position, RECORD, 3, "float3"),
        FIELD(pair, RECORD, 2, NULL),
        FIELD(aligned, RECORD, 4, NULL),
        FIELD(wrong_size, OPAQUE, 0, NULL),
        FIELD(wrong_name, OPAQUE, 0, NULL),
        FIELD(too_many, OPAQUE, 0, NULL),
        FIELD(alias, ID, 0, "Materials"),
        FIELD(range, RANGE, 0, "Reals"),
        FIELD(density, QUANTITY, 1, "g/cm^3"),
        FIELD(matrix, RECORD, 1, "Matrix"),
        FIELD(cube, SIGNED, 0, NULL)};
    lodge_schema *schema;
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Samples)));
    const lodge_field *sample = lodge_schema_entry(schema, 0)->element;
    cr_assert(sample->size == sizeof(Sample) &&
              sample->field_count == sizeof expected / sizeof *expected);
    for (size_t index = 0; index < sample->field_count; ++index) {
        const lodge_field *field = &sample->fields[index];
        cr_assert(strcmp(field->name, expected[index].name) == 0 &&
                      field->kind == expected[index].kind &&
                      field->offset == expected[index].offset &&
                      field->field_count == expected[index].field_count &&
                      (!expected[index].label || strcmp(field->label, expected[index].label) == 0),
                  "%s", field->name);
    }
    const lodge_field *values = sample->fields[14].fields, *cube = &sample->fields[15];
    cr_assert(values->rows == 2 && values->columns == 3 && cube->rows == 2 && cube->columns == 12);
    lodge_schema_release(schema);
}

Test(describe, members_are_found_by_path) {
    lodge_schema *schema;
    assert_ok(lodge_schema_declare(&schema, lodge_declaration(Tables)));
    cr_assert_eq(lodge_schema_count(schema), 7);
    const lodge_entry *cutoff = lodge_schema_entry(schema, lodge_schema_find(schema, "cutoff"));
    cr_assert(cutoff->is_scalar &&
              cutoff->view_offset == offsetof(Tables_device_const_reference, cutoff));
    cr_assert_eq(lodge_schema_find(schema, "Tables"), SIZE_MAX);
    lodge_schema_release(schema);
}

#define FOUR(X, Type, name) X(Type, name##0) X(Type, name##1) X(Type, name##2) X(Type, name##3)
#define SIXTEEN(X, Type) FOUR(X, Type, a) FOUR(X, Type, b) FOUR(X, Type, c) FOUR(X, Type, d)
#define TWIG(X) SIXTEEN(X, Leaves)
#define BRANCH(X) SIXTEEN(X, Twig)
#define TREE(X) SIXTEEN(X, Branch)
LODGE_COLLECTION(Leaves, short);
LODGE_GROUP(Twig, TWIG);
LODGE_GROUP(Branch, BRANCH);
LODGE_GROUP(Tree, TREE);

/* The larger outgrows the stack while it is described, and then the static memory for schemas. */
Test(describe, a_declaration_of_any_size_has_one_schema) {
    const lodge_describer declarations[] = {lodge_declaration(Twig), lodge_declaration(Tree),
                                            lodge_declaration(Branch)};
    const size_t counts[] = {1 + 16, 1 + 16 + 256 + 4096, 1 + 16 + 256};
    const char *const last_paths[] = {"d3", "d3.d3.d3", "d3.d3"};
    for (size_t each = 0; each < 3; ++each) {
        lodge_schema *first, *second;
        assert_ok(lodge_schema_declare(&first, declarations[each]));
        lodge_schema_release(first);
        assert_ok(lodge_schema_declare(&second, declarations[each]));
        cr_assert(second == first && lodge_schema_count(second) == counts[each]);
        cr_assert_eq(lodge_schema_find(second, last_paths[each]), counts[each] - 1);
        cr_assert_eq(lodge_schema_entry(second, counts[each] - 1)->item_size, sizeof(short));
        lodge_schema_release(second);
    }
}
