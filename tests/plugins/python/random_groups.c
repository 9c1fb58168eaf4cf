/* The C side of test_round_trip.py. `write SEED FILE` saves a random group, and `open SEED FILE`
 * opens a file strictly as that group. */
#include <lodge/collection/attributes.h>
#include <lodge/collection/schema.h>
#include <lodge/image/image.h>

enum {
    TARGETS = 5, /* the items that ids and ranges point into */
    LETTERS = 6  /* of two bytes each, in the text */
};

static uint64_t state;
static lodge_arena scratch;

static size_t below(size_t bound) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(state >> 33) % bound;
}

static lodge_field node(lodge_kind kind, const char *label, size_t size, const lodge_field *fields,
                        size_t count) {
    return lodge_describe_type(&scratch, kind, label, size, fields, count);
}

static lodge_details *new_details(lodge_field *field) {
    lodge_details *details = lodge_arena_new(&scratch, lodge_details, 1);
    *details = *lodge_field_details(field);
    lodge_field_set_details(field, details);
    return details;
}

static lodge_field meaning(lodge_meaning meant, lodge_kind kind, size_t size) {
    static const lodge_enumerator phases[] = {{"solid", 0}, {"not known", 7}, {"gas", 2}};
    lodge_field field = node(kind, "", size, NULL, 0);
    lodge_details *details = new_details(&field);
    details->meaning = meant;
    details->enumerators = meant == LODGE_MEANS_ENUM ? phases : NULL;
    details->enumerator_count = meant == LODGE_MEANS_ENUM ? 1 + below(3) : 0;
    return field;
}

/* Gives `array` up to four dimensions, which `holder` remembers if there are more than two. */
static void add_dimensions(lodge_field *array, lodge_field *holder) {
    const size_t rank = below(2) ? 0 : 1 + below(4);
    lodge_details *details = rank > 2 ? new_details(holder) : NULL;
    for (size_t axis = 0; axis < rank; ++axis) {
        const size_t length = 2 + below(2);
        *(axis ? &array->columns : &array->rows) *= length;
        if (details)
            details->shape[details->rank++] = length;
    }
}

static const char *const names[] = {"a", "mass", "two words", "Ünï", "int", "x"};

static lodge_field random_type(size_t depth);

static lodge_field random_record(size_t depth) {
    lodge_field fields[4];
    const size_t count = 1 + below(4), first_name = below(3), alignment = below(4) ? 8 : 1;
    size_t end = 0;
    for (size_t index = 0; index < count; ++index) {
        lodge_field *field = &fields[index];
        *field = random_type(depth + 1);
        add_dimensions(field, field);
        field->name = names[first_name + index];
        field->offset = lodge_align_up(end, alignment);
        end = field->offset + field->size * field->rows * field->columns;
    }
    return node(LODGE_KIND_RECORD, "Record", lodge_align_up(end, alignment), fields, count);
}

static lodge_field wrapped(lodge_kind kind, const char *label, const char *name,
                           lodge_field inner) {
    inner.name = name;
    return node(kind, label, inner.size * inner.rows * inner.columns, &inner, 1);
}

static lodge_field random_type(size_t depth) {
    lodge_field number = node(LODGE_KIND_FLOAT, "", (size_t)2 << below(3), NULL, 0);
    switch (below(depth < 2 ? 15 : 13)) {
    case 0:
        return node(LODGE_KIND_BOOL, "", 1, NULL, 0);
    case 1:
        return node(below(2) ? LODGE_KIND_SIGNED : LODGE_KIND_UNSIGNED, "", (size_t)1 << below(4),
                    NULL, 0);
    case 2:
        return node(LODGE_KIND_OPAQUE, "", 1 + below(16), NULL, 0);
    case 3:
        return node(LODGE_KIND_ID, below(4) ? "Targets" : "Elsewhere", 4, NULL, 0);
    case 4:
        return node(LODGE_KIND_RANGE, "Targets", 8, NULL, 0);
    case 5:
        return node(LODGE_KIND_RANGE, "Words", 8, NULL, 0);
    case 6:
        return meaning(LODGE_MEANS_CHAR, LODGE_KIND_UNSIGNED, 1);
    case 7:
        return meaning(LODGE_MEANS_BFLOAT16, LODGE_KIND_OPAQUE, 2);
    case 8:
        return meaning(LODGE_MEANS_COMPLEX, LODGE_KIND_OPAQUE, (size_t)8 << below(2));
    case 9:
        return meaning(LODGE_MEANS_ENUM, LODGE_KIND_SIGNED, (size_t)1 << below(4));
    case 10:
        return wrapped(LODGE_KIND_QUANTITY, below(2) ? "MeV" : "g/cm^3", "value", number);
    case 11:
        add_dimensions(&number, &number);
        return wrapped(LODGE_KIND_RECORD, "Array", "values", number);
    case 12:
        return number;
    default:
        return random_record(depth);
    }
}

static lodge_field collection(const char *name, const char *key, lodge_field element) {
    lodge_field field = node(LODGE_KIND_COLLECTION, key, 4, &element, 1);
    field.name = name;
    return field;
}

static lodge_field random_column(void) {
    lodge_field element = random_type(2), planes = node(LODGE_KIND_OPAQUE, "", 1, NULL, 0);
    add_dimensions(&planes, &element);
    lodge_field column = collection("", "Rows", element);
    column.rows = planes.rows;
    column.columns = planes.columns;
    return column;
}

static lodge_field random_group(lodge_kind kind, size_t depth) {
    lodge_field members[8];
    size_t count = depth == 0 ? 6 : (kind == LODGE_KIND_COLUMNS) + below(4);
    for (size_t index = 0; index < count; ++index) {
        lodge_field *member = &members[index];
        const size_t choice = below(depth < 2 ? 6 : 4);
        if (kind == LODGE_KIND_COLUMNS)
            *member = random_column();
        else if (choice >= 4)
            *member = random_group(choice == 4 ? LODGE_KIND_GROUP : LODGE_KIND_COLUMNS, depth + 1);
        else
            *member =
                choice ? collection("", below(2) ? "Own" : "", random_type(0)) : random_type(1);
        member->name = names[index];
    }
    if (depth == 0) {
        members[count++] = collection("targets", "Targets", node(LODGE_KIND_FLOAT, "", 4, NULL, 0));
        members[count++] =
            collection("words", "Words", meaning(LODGE_MEANS_TEXT, LODGE_KIND_UNSIGNED, 1));
    }
    return node(kind, "Group", 0, members, count);
}

static void fill_value(char *value, const lodge_field *field);

static void fill_values(char *values, const lodge_field *field, size_t count) {
    for (size_t index = 0; index < count * field->rows * field->columns; ++index)
        fill_value(values + index * field->size, field);
}

static void fill_value(char *value, const lodge_field *field) {
    const bool is_text = strcmp(field->label, "Words") == 0;
    uint32_t bounds[2] = {(uint32_t)below(TARGETS), 0};
    if (field->field_count) {
        for (size_t index = 0; index < field->field_count; ++index)
            fill_values(value + field->fields[index].offset, &field->fields[index], 1);
    } else if (field->kind == LODGE_KIND_ID || field->kind == LODGE_KIND_RANGE) {
        bounds[1] = (uint32_t)below(TARGETS - bounds[0] + 1) << is_text;
        bounds[0] = field->kind == LODGE_KIND_ID && !below(4) ? UINT32_MAX : bounds[0] << is_text;
        memcpy(value, bounds, field->size);
    } else {
        for (size_t index = 0; index < field->size; ++index)
            value[index] = (char)below(field->kind == LODGE_KIND_BOOL ? 2 : 256);
    }
}

static lodge_status fill_member(lodge_member *member) {
    const lodge_entry *entry = member->entry;
    if (!below(3))
        LODGE_TRY(lodge_member_set_attribute(member, NULL, names[below(6)], names[below(6)]));
    const size_t count = entry->is_scalar ? 1 : member->extent.size;
    if (strcmp(entry->path, "words") == 0)
        memcpy(member->extent.data, "αβγδéñ", 2 * LETTERS);
    else
        for (size_t plane = 0; entry->element && count && plane < entry->planes; ++plane)
            fill_values((char *)member->extent.data + plane * member->stride * entry->item_size,
                        entry->element, count);
    return lodge_ok();
}

static lodge_status write_group(lodge_member **root, lodge_schema *schema, const char *path) {
    const size_t count = lodge_schema_count(schema), rows = below(40);
    size_t *sizes = lodge_arena_new(&scratch, size_t, count);
    for (size_t number = 0; number < count; ++number) {
        const lodge_entry *entry = lodge_schema_entry(schema, number);
        const bool has_rows = entry->is_column || entry->field->kind == LODGE_KIND_COLUMNS;
        sizes[number] = has_rows ? rows : entry->is_collection ? below(5) : 0;
    }
    sizes[lodge_schema_find(schema, "targets")] = TARGETS;
    sizes[lodge_schema_find(schema, "words")] = 2 * LETTERS;
    LODGE_TRY(lodge_store_create(root, schema, NULL));
    LODGE_TRY(lodge_member_resize(*root, sizes, false));
    for (size_t number = 0; number < count; ++number)
        LODGE_TRY(fill_member(*root + number));
    LODGE_TRY(lodge_store_seal(*root));
    return lodge_image_save(path, *root, NULL);
}

int main(int argc, char **argv) {
    if (argc != 4)
        return 2;
    state = strtoull(argv[2], NULL, 10);
    scratch = lodge_arena_create(NULL);
    const lodge_field tree = random_group(LODGE_KIND_GROUP, 0);
    lodge_schema *schema = NULL;
    lodge_member *root = NULL;
    lodge_status status = lodge_schema_create(&schema, &tree);
    if (status.code == LODGE_OK)
        status = strcmp(argv[1], "write") == 0 ? write_group(&root, schema, argv[3])
                                               : lodge_image_open(&root, schema, argv[3], NULL);
    lodge_keep_first_failure(&status, lodge_store_free(root));
    lodge_schema_release(schema);
    lodge_arena_destroy(&scratch);
    (void)fputs(status.message, stderr);
    return status.code != LODGE_OK;
}
