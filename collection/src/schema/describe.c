/* The functions that describers call to build a tree of fields. */
#include "details.h"

lodge_field lodge_describe_type(lodge_arena *scratch, lodge_kind kind, const char *label,
                                size_t size, const lodge_field *fields, size_t field_count) {
    lodge_field *copy = field_count ? lodge_arena_new(scratch, lodge_field, field_count) : NULL;
    if (copy)
        memcpy(copy, fields, field_count * sizeof *copy);
    return (lodge_field){.label = label,
                         .kind = kind,
                         .size = size,
                         .rows = 1,
                         .columns = 1,
                         .fields = copy,
                         .field_count = field_count};
}

lodge_field lodge_describe_field(lodge_field type, const char *name, size_t offset, size_t rows,
                                 size_t columns) {
    type.name = name;
    type.offset = offset;
    type.rows = rows;
    type.columns = columns;
    return type;
}

typedef struct vector_family {
    const char *stem;
    lodge_kind kind;
    size_t size;
} vector_family;

static const vector_family vector_families[] = {
    {"char", LODGE_KIND_SIGNED, 1},     {"uchar", LODGE_KIND_UNSIGNED, 1},
    {"short", LODGE_KIND_SIGNED, 2},    {"ushort", LODGE_KIND_UNSIGNED, 2},
    {"int", LODGE_KIND_SIGNED, 4},      {"uint", LODGE_KIND_UNSIGNED, 4},
    {"long", LODGE_KIND_SIGNED, 8},     {"ulong", LODGE_KIND_UNSIGNED, 8},
    {"longlong", LODGE_KIND_SIGNED, 8}, {"ulonglong", LODGE_KIND_UNSIGNED, 8},
    {"float", LODGE_KIND_FLOAT, 4},     {"double", LODGE_KIND_FLOAT, 8},
};

/* CUDA's vector types are known by name and size, so that Lodge's headers need none of CUDA's.
 * Gives the number of components, or 0. */
static size_t components_of(const vector_family *family, const char *spelling, size_t size) {
    const size_t stem_length = strlen(family->stem);
    if (strncmp(spelling, family->stem, stem_length) != 0)
        return 0;
    const char *rest = spelling + stem_length;
    const size_t count = (size_t)(rest[0] - '0');
    if (count < 1 || count > 4 || count * family->size != size)
        return 0;
    return !rest[1] || strcmp(rest + 1, "_16a") == 0 || strcmp(rest + 1, "_32a") == 0 ? count : 0;
}

static lodge_field describe_vector(lodge_arena *scratch, const vector_family *family,
                                   const char *spelling, size_t count) {
    static const char *const names[] = {"x", "y", "z", "w"};
    const lodge_field number =
        lodge_describe_type(scratch, family->kind, family->stem, family->size, NULL, 0);
    lodge_field components[4];
    for (size_t index = 0; index < count; ++index)
        components[index] = lodge_describe_field(number, names[index], index * family->size, 1, 1);
    return lodge_describe_type(scratch, LODGE_KIND_RECORD, spelling, count * family->size,
                               components, count);
}

lodge_field lodge_describe_element(lodge_arena *scratch, lodge_describer declared, lodge_kind kind,
                                   const char *spelling, size_t size) {
    if (declared)
        return declared(scratch);
    const size_t family_count = sizeof vector_families / sizeof *vector_families;
    for (size_t index = 0; kind == LODGE_KIND_OPAQUE && index < family_count; ++index) {
        const size_t count = components_of(&vector_families[index], spelling, size);
        if (count)
            return describe_vector(scratch, &vector_families[index], spelling, count);
    }
    /* C++ calls a 128-bit integer a number and C does not; both must give one description. */
    lodge_field number =
        lodge_describe_type(scratch, size > 8 ? LODGE_KIND_OPAQUE : kind, spelling, size, NULL, 0);
    details_from_spelling(&number);
    return number;
}
