/* Prints a tree of fields as declarations, each type before those that use it.
 *
 * Nothing from a file reaches the code but as an identifier from names.c or inside an escaped
 * string. A type is named after its path, in letters and digits only. Every name that the macros
 * derive from it goes on with an underscore, so no two types' names can meet. */
#include "printer.h"

#include <lodge/image/header.h>

#include <inttypes.h>
#include <stdlib.h>

static void copy_fields(struct printer *printer, lodge_field *parent) {
    lodge_field *fields = parent->field_count
                              ? lodge_arena_new(&printer->scratch, lodge_field, parent->field_count)
                              : NULL;
    if (parent->kind == LODGE_KIND_GROUP)
        parent->label = ""; /* the file's name for a group's type is not used */
    printer->has_columns |= parent->kind == LODGE_KIND_COLUMNS;
    for (size_t index = 0; fields && index < parent->field_count; ++index) {
        fields[index] = parent->fields[index];
        copy_fields(printer, &fields[index]);
    }
    parent->fields = fields;
}

/* Octal escapes end by themselves, and a question mark could start a trigraph. */
static void print_string(struct printer *printer, const char *text) {
    PRINT(printer, "\"");
    for (; *text; ++text)
        PRINT(printer, *text >= ' ' && *text < 0x7F && !strchr("\"\\?", *text) ? "%c" : "\\%03o",
              (unsigned char)*text);
    PRINT(printer, "\"");
}

static const char *dimensions_of(struct printer *printer, const lodge_field *array) {
    size_t lengths[LODGE_MAX_RANK];
    const size_t rank = values_of(array) > 1 ? lodge_field_shape(lengths, array) : 0;
    const char *text = "";
    for (size_t axis = 0; axis < rank; ++axis)
        text = text_of(printer, "%s[%zu]", text, lengths[axis]);
    return text;
}

/* ---- Keys ---- */

static size_t index_bytes(const lodge_field *field) {
    return field->kind == LODGE_KIND_RANGE ? field->size / 2 : field->size;
}

static void declare_keys(struct printer *printer, const lodge_field *field, bool of_collections) {
    const bool is_due = has_key(field) && (field->kind == LODGE_KIND_COLLECTION) == of_collections;
    const char *label = is_due ? field->label : NULL;
    for (const char *key; (key = names_next_key(&label, &printer->scratch));)
        declare_key(printer, key, index_bytes(field) == sizeof(uint64_t));
    for (size_t index = 0; index < field->field_count; ++index)
        declare_keys(printer, &field->fields[index], of_collections);
}

/* A collection with no key gets one of its own. */
static const char *key_for(struct printer *printer, const lodge_field *collection,
                           const char *type) {
    if (collection->label[0] && !lists_keys(collection->label))
        return collection->label;
    PRINT(printer, "LODGE_KEY%s(%s);\n", collection->size == sizeof(uint64_t) ? "64" : "", type);
    return type;
}

/* ---- Elements. Each function declares what a type needs, and gives its name. ---- */

static const char *declare_value(struct printer *printer, const lodge_field *field,
                                 const char *wish);

static const char *name_integer(struct printer *printer, bool is_signed, size_t size) {
    return text_of(printer, "%sint%zu_t", is_signed ? "" : "u", 8 * size);
}

static const char *declare_enum(struct printer *printer, const lodge_field *field,
                                const char *wish) {
    const lodge_details *details = lodge_field_details(field);
    const char *type = claim_name(printer, wish);
    const bool is_signed = field->kind == LODGE_KIND_SIGNED;
    PRINT(printer, "#define %s_CONSTANTS(X)", type);
    for (size_t index = 0; index < details->enumerator_count; ++index) {
        const lodge_enumerator each = details->enumerators[index];
        PRINT(printer, " \\\n    X(%s, ",
              claim_name(printer, join_words(printer, type, each.name)));
        if (is_signed && each.value == INT64_MIN)
            PRINT(printer, "INT64_MIN, ");
        else
            PRINT(printer, is_signed ? "%" PRId64 ", " : "%" PRIu64 "U, ", each.value);
        print_string(printer, each.name);
        PRINT(printer, ")");
    }
    PRINT(printer, "\nLODGE_ENUM(%s, %s, %s_CONSTANTS);\n\n", type,
          name_integer(printer, is_signed, field->size), type);
    return type;
}

/* An id or range with no key, or not as wide as its key's others, is its bare numbers. */
static const char *declare_index(struct printer *printer, const lodge_field *field,
                                 const char *wish) {
    const size_t bytes = index_bytes(field);
    if (field->label[0] && !lists_keys(field->label) &&
        name_set_has(&printer->wide_keys, field->label) == (bytes == sizeof(uint64_t)))
        return text_of(printer, field->kind == LODGE_KIND_ID ? "%s_id" : "%s_range", field->label);
    const char *integer = name_integer(printer, false, bytes);
    if (field->kind == LODGE_KIND_ID)
        return integer;
    const char *type = claim_name(printer, wish);
    PRINT(printer,
          "#define %s_FIELDS(X) X(%s, first) X(%s, count)\nLODGE_RECORD(%s, %s_FIELDS);\n\n", type,
          integer, integer, type, type);
    return type;
}

static const char *declare_opaque(struct printer *printer, const lodge_field *field,
                                  const char *wish) {
    if (meaning_of(field) == LODGE_MEANS_BFLOAT16)
        return "lodge_bfloat16";
    if (meaning_of(field) == LODGE_MEANS_COMPLEX)
        return field->size == 8 ? "lodge_complex64" : "lodge_complex128";
    const char *type = claim_name(printer, wish);
    const size_t word = alignment_of(field);
    PRINT(printer, "typedef struct %s {\n    %s words[%zu];\n} %s;\n\n", type,
          name_integer(printer, false, word), field->size / word, type);
    return type;
}

/* The same for all the values of `field` together, where C allows no bare array. */
static const char *declare_item(struct printer *printer, const lodge_field *field,
                                const char *wish) {
    if (values_of(field) == 1)
        return declare_value(printer, field, wish);
    const char *type = claim_name(printer, wish);
    const char *value = declare_value(printer, field, join_words(printer, type, "value"));
    PRINT(printer, "LODGE_ARRAY(%s, %s, %s);\n\n", type, value, dimensions_of(printer, field));
    return type;
}

static const char *declare_member(struct printer *printer, const lodge_field *member,
                                  const char *type);

/* Declares the types of a record's fields, of columns' items or of a group's members, and then
 * lists them in the macro `type`_FIELDS. Gives those types, or null if memory is short. */
static const char **declare_list(struct printer *printer, const lodge_field *parent,
                                 const char *type) {
    const char **types = lodge_arena_new(&printer->scratch, const char *, parent->field_count + 1);
    for (size_t index = 0; types && index < parent->field_count; ++index) {
        const lodge_field *field = &parent->fields[index];
        const char *wish = join_words(printer, type, field->name);
        if (parent->kind == LODGE_KIND_COLUMNS)
            types[index] = declare_item(printer, field->fields, wish);
        else if (parent->kind != LODGE_KIND_GROUP)
            types[index] = declare_value(printer, field, wish);
        else if (field->kind <= LODGE_KIND_RECORD)
            types[index] = text_of(printer, "LODGE_SCALAR(%s)", declare_item(printer, field, wish));
        else if (is_declared_lookup(field))
            types[index] = field->label;
        else
            types[index] = declare_member(printer, field, claim_name(printer, wish));
    }
    PRINT(printer, "#define %s_FIELDS(X)", type);
    for (size_t index = 0; types && index < parent->field_count; ++index) {
        const lodge_field *field = &parent->fields[index];
        const char *dimensions =
            parent->kind == LODGE_KIND_GROUP ? "" : dimensions_of(printer, field);
        PRINT(printer, " \\\n    X(%s, %s%s%s)", types[index], field->name,
              dimensions[0] ? ", " : "", dimensions);
    }
    PRINT(printer, "\n");
    return types;
}

static void print_gap(struct printer *printer, size_t begin, size_t end) {
    if (begin < end)
        PRINT(printer, "\n    char lodge_gap_%zu[%zu];", begin, end - begin);
}

static const char *declare_record(struct printer *printer, const lodge_field *record,
                                  const char *wish) {
    const char *type = claim_name(printer, wish);
    const char **types = declare_list(printer, record, type);
    if (!types || natural_alignment_of(record)) {
        PRINT(printer, "LODGE_RECORD(%s, %s_FIELDS);\n\n", type, type);
        return type;
    }
    PRINT(printer, "#pragma pack(push, 1)\nLODGE_PADDED_RECORD(%s, %s_FIELDS,", type, type);
    size_t end = 0;
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        print_gap(printer, end, field->offset);
        PRINT(printer, "\n    %s %s%s;", types[index], field->name, dimensions_of(printer, field));
        end = field->offset + field->size * values_of(field);
    }
    print_gap(printer, end, record->size);
    PRINT(printer, ");\n#pragma pack(pop)\n\n");
    return type;
}

static bool is_tagged_id(struct printer *printer, const lodge_field *record) {
    const lodge_field *fields = record->fields;
    if (record->size != 8 || record->field_count != 2 || fields[1].kind != LODGE_KIND_ID ||
        !lists_keys(fields[1].label) || strcmp(fields[0].name, "tag") != 0 ||
        strcmp(fields[1].name, "index") != 0)
        return false;
    for (const char *list = fields[1].label, *key;
         (key = names_next_key(&list, &printer->scratch));)
        if (name_set_has(&printer->wide_keys, key))
            return false;
    return true;
}

static const char *declare_tagged_id(struct printer *printer, const char *list, const char *wish) {
    const char *type = claim_name(printer, wish);
    PRINT(printer, "#define %s_KEYS(X)", type);
    size_t tag = 0;
    for (const char *key; (key = names_next_key(&list, &printer->scratch));)
        PRINT(printer, " \\\n    X(%s, as%zu_%s)", key, tag++, key);
    PRINT(printer, "\nLODGE_TAGGED_ID(%s, %s_KEYS);\n\n", type, type);
    return type;
}

static const char *declare_quantity(struct printer *printer, const lodge_field *field,
                                    const char *wish) {
    const char *type = claim_name(printer, wish);
    const char *number = declare_item(printer, field->fields, join_words(printer, type, "value"));
    if (!is_wrapper(field))
        lodge_keep_first_failure(
            &printer->status, lodge_fail(LODGE_ERROR_ARGUMENT,
                                         "%s: a quantity with padding cannot be declared", type));
    PRINT(printer, "LODGE_QUANTITY(%s, %s, ", type, number);
    print_string(printer, field->label);
    PRINT(printer, ");\n\n");
    return type;
}

static const char *declare_value(struct printer *printer, const lodge_field *field,
                                 const char *wish) {
    if (is_character(field))
        return "char";
    if (lodge_field_details(field)->enumerator_count)
        return declare_enum(printer, field, wish);
    switch (field->kind) {
    case LODGE_KIND_OPAQUE:
        return declare_opaque(printer, field, wish);
    case LODGE_KIND_BOOL:
        return "bool";
    case LODGE_KIND_FLOAT:
        return field->size == 2 ? "lodge_float16" : field->size == 4 ? "float" : "double";
    case LODGE_KIND_ID:
    case LODGE_KIND_RANGE:
        return declare_index(printer, field, wish);
    case LODGE_KIND_QUANTITY:
        return declare_quantity(printer, field, wish);
    case LODGE_KIND_RECORD:
        return is_tagged_id(printer, field)
                   ? declare_tagged_id(printer, field->fields[1].label, wish)
                   : declare_record(printer, field, wish);
    default:
        return name_integer(printer, field->kind == LODGE_KIND_SIGNED, field->size);
    }
}

/* ---- Members ---- */

static void declare_collection(struct printer *printer, const lodge_field *collection,
                               const char *type) {
    if (meaning_of(collection->fields) == LODGE_MEANS_TEXT) {
        const char *key = key_for(printer, collection, type);
        PRINT(printer, "LODGE_KEYED_TEXT(%s, %s);\n\n", type, key);
        return;
    }
    const char *item = declare_item(printer, collection->fields, join_words(printer, type, "item"));
    const char *key = key_for(printer, collection, type);
    PRINT(printer, "LODGE_KEYED_COLLECTION(%s, %s, %s);\n\n", type, item, key);
}

static void declare_columns(struct printer *printer, const lodge_field *columns, const char *type) {
    const lodge_field *keyed = columns->fields;
    for (const lodge_field *column = keyed; column < columns->fields + columns->field_count;
         ++column) {
        if (column->label[0] && keyed->label[0] && strcmp(column->label, keyed->label) != 0)
            lodge_keep_first_failure(
                &printer->status,
                lodge_fail(LODGE_ERROR_ARGUMENT,
                           "%s: columns with different keys cannot be declared", type));
        keyed = column->label[0] ? column : keyed;
    }
    declare_list(printer, columns, type);
    const char *row = claim_name(printer, join_words(printer, type, "row"));
    const char *key = key_for(printer, keyed, type);
    PRINT(printer, "LODGE_RECORD(%s, %s_FIELDS);\nLODGE_KEYED_SOA(%s, %s, %s_FIELDS, %s);\n", row,
          type, type, row, type, key);
}

static const char *declare_member(struct printer *printer, const lodge_field *member,
                                  const char *type) {
    if (member->kind == LODGE_KIND_COLLECTION) {
        declare_collection(printer, member, type);
        return type;
    }
    if (member->kind == LODGE_KIND_COLUMNS && member->field_count) {
        declare_columns(printer, member, type);
    } else {
        declare_list(printer, member, type);
        PRINT(printer, "LODGE_GROUP(%s, %s_FIELDS);\n", type, type);
    }
    for (const lodge_field *part = member->fields;
         part && part < member->fields + member->field_count; ++part)
        PRINT(printer,
              "static_assert(offsetof(%s_device_const_reference, %s) == %zu, \"the view "
              "differs\");\n",
              type, part->name, part->offset);
    PRINT(printer, "\n");
    return type;
}

static lodge_status print_header(struct printer *printer, const lodge_member *member,
                                 const char *name) {
    lodge_field root = *member->entry->field;
    copy_fields(printer, &root);
    LODGE_TRY(printer->scratch.status);
    LODGE_TRY(names_spell_for_c(&root, NULL, &printer->scratch));
    if (!name) {
        name = join_words(printer, "", member->entry->path);
        name = names_is_identifier(name) ? name : "Tables";
    }
    root.name = name;
    name_set_add_tree(&printer->taken, &root);

    PRINT(printer,
          "/* Made by `lodge header`. Make it again rather than edit it. */\n#ifndef "
          "LODGE_DECLARED_GROUP_%s\n#define LODGE_DECLARED_GROUP_%s\n\n#include "
          "<lodge/image/image.h>\n#include "
          "<lodge/lodge.h>\n%s\n",
          name, name, printer->has_columns ? "#include <lodge/soa/soa.h>\n" : "");
    declare_lookups(printer, &root);
    /* A stored id fixes its key's width, where a collection opens with ids of either. */
    declare_keys(printer, &root, false);
    declare_keys(printer, &root, true);
    if (root.kind == LODGE_KIND_COLLECTION && !root.label[0] && name_set_has(&printer->keys, name))
        root.label = name;
    if (!is_declared_lookup(&root))
        declare_member(printer, &root, name);
    PRINT(printer, "#endif\n");
    lodge_keep_first_failure(&printer->status, printer->scratch.status);
    return printer->status;
}

lodge_status lodge_image_header(char **text, const lodge_member *member, const char *name) {
    *text = NULL;
    LODGE_TRY(lodge_member_check(member, LODGE_HOST | LODGE_DEVICE | LODGE_VALUE | LODGE_SEALED,
                                 "declare"));
    if (member->entry->is_scalar || member->entry->is_column)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: cannot declare it without its group",
                          member->entry->path);
    if (name && !names_is_identifier(name))
        return lodge_fail(LODGE_ERROR_ARGUMENT,
                          "\"%.64s\" cannot name a group: it is reserved, or no identifier", name);
    size_t size;
    struct printer printer = {.out = open_memstream(text, &size), .status = lodge_ok()};
    if (!printer.out)
        return lodge_out_of_host_memory("its header");
    printer.scratch = lodge_arena_create(NULL);
    lodge_status status = print_header(&printer, member, name);
    lodge_keep_first_failure(&status, name_set_discard(&printer.taken));
    lodge_keep_first_failure(&status, name_set_discard(&printer.keys));
    lodge_keep_first_failure(&status, name_set_discard(&printer.wide_keys));
    lodge_keep_first_failure(&status, name_set_discard(&printer.lookups));
    lodge_arena_destroy(&printer.scratch);
    const bool is_cut = ferror(printer.out);
    if (fclose(printer.out) != 0 || is_cut)
        lodge_keep_first_failure(&status, lodge_out_of_host_memory("its header"));
    if (status.code != LODGE_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}
