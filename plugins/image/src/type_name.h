/* Short names for element types, such as "float32[3]", for messages and the `lodge` command. */
#ifndef LODGE_IMAGE_TYPE_NAME_H
#define LODGE_IMAGE_TYPE_NAME_H

#include <lodge/collection/schema.h>

#include <stdio.h>

typedef struct type_name {
    char text[LODGE_MAX_NAME + 96];
} type_name;

typedef struct shape_name {
    char text[48];
} shape_name;

static inline const char *name_of_kind(lodge_kind kind) {
    static const char *const names[] = {"opaque", "bool",       "int",   "uint",
                                        "float",  "id",         "range", "quantity",
                                        "record", "collection", "group", "columns"};
    return names[kind];
}

static inline shape_name name_shape(size_t rows, size_t columns) {
    shape_name name = {""};
    if (rows * columns > 1)
        (void)snprintf(name.text, sizeof name.text, columns > 1 ? "[%zu][%zu]" : "[%zu]", rows,
                       columns);
    return name;
}

static inline type_name name_type(const lodge_field *field) {
    type_name name;
    const lodge_kind kind = field->kind;
    const shape_name shape = name_shape(field->rows, field->columns);
    const char *label = kind > LODGE_KIND_FLOAT ? field->label : "";
    char width[32] = "";
    if (kind == LODGE_KIND_OPAQUE)
        (void)snprintf(width, sizeof width, "(%zu bytes)", field->size);
    else if (kind > LODGE_KIND_BOOL && kind <= LODGE_KIND_RANGE)
        (void)snprintf(width, sizeof width, "%zu",
                       field->size * (kind == LODGE_KIND_RANGE ? 4 : 8));
    (void)snprintf(name.text, sizeof name.text, "%s%s%s%.255s%s%s", name_of_kind(kind), width,
                   label[0] ? "<" : "", label, label[0] ? ">" : "", shape.text);
    return name;
}

#endif
