/* Short names for element types, such as "float32[3]", for messages and the `lodge` command. */
#ifndef LODGE_IMAGE_TYPE_NAME_H
#define LODGE_IMAGE_TYPE_NAME_H

#include "types.h"

#include <stdio.h>

typedef struct shape_name {
    char text[128];
} shape_name;

typedef struct type_name {
    char text[LODGE_MAX_NAME + 48 + sizeof(shape_name)];
} type_name;

static inline const char *name_of_kind(lodge_kind kind) {
    static const char *const names[] = {"opaque", "bool",       "int",   "uint",
                                        "float",  "id",         "range", "quantity",
                                        "record", "collection", "group", "columns"};
    return names[kind];
}

static inline const char *name_of_meaning(lodge_meaning meaning) {
    static const char *const names[] = {"", "char", "text", "bfloat", "complex", "enum"};
    return names[meaning];
}

static inline shape_name name_shape(const array_shape *shape) {
    shape_name name = {""};
    for (size_t axis = 0, length = 0; axis < shape->rank && length < sizeof name.text; ++axis)
        length += (size_t)snprintf(name.text + length, sizeof name.text - length, "[%u]",
                                   shape->lengths[axis]);
    return name;
}

static inline type_name name_array_of(const lodge_field *field, const array_shape *shape) {
    type_name name;
    const lodge_kind kind = field->kind;
    const lodge_meaning meaning = meaning_of(field);
    const char *label = kind > LODGE_KIND_FLOAT ? field->label : "";
    char width[32] = "";
    if (kind == LODGE_KIND_OPAQUE && !meaning)
        (void)snprintf(width, sizeof width, "(%zu bytes)", field->size);
    else if (kind != LODGE_KIND_BOOL && kind <= LODGE_KIND_RANGE && !is_character(field))
        (void)snprintf(width, sizeof width, "%zu",
                       field->size * (kind == LODGE_KIND_RANGE ? 4 : 8));
    (void)snprintf(name.text, sizeof name.text, "%s%s%s%.255s%s%s",
                   meaning ? name_of_meaning(meaning) : name_of_kind(kind), width,
                   label[0] ? "<" : "", label, label[0] ? ">" : "", name_shape(shape).text);
    return name;
}

static inline type_name name_type(const lodge_field *field) {
    const array_shape shape = shape_of(field);
    return name_array_of(field, &shape);
}

static inline type_name name_bare(const bare_type *type) {
    return name_array_of(type->field, &type->shape);
}

#endif
