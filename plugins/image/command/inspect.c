/* `lodge inspect`: what an image holds, for people and as JSON. */
#include "command.h"

enum {
    WIDEST_NAME = 40, /* a longer one pushes its own line along */
    FIGURES_WIDTH = 36
};

static size_t member_count(const lodge_member *root) { return root->entry->end; }

static size_t bytes_of(const lodge_member *member) {
    return member->extent.size * member->entry->item_size * member->entry->planes;
}

static double share_of(const lodge_member *member, size_t file_bytes) {
    return (double)bytes_of(member) / (double)file_bytes;
}

static void print_attributes(const lodge_member *member, int indent) {
    size_t count;
    const lodge_attribute_pair *pairs = lodge_member_attributes(&count, member);
    for (size_t index = 0; index < count; ++index) {
        printf("%*s@", indent, "");
        print_text(stdout, pairs[index].key);
        printf(" = ");
        print_text(stdout, pairs[index].value);
        putchar('\n');
    }
}

/* Prints a record's fields, or an enum's names. */
static void print_fields(const lodge_field *record, int indent) {
    const lodge_details *details = lodge_field_details(record);
    for (size_t index = 0; index < details->enumerator_count; ++index) {
        printf("%*s", indent, "");
        print_value(&details->enumerators[index].value, record->kind, record->size);
        printf(" = ");
        print_text(stdout, details->enumerators[index].name);
        putchar('\n');
    }
    for (size_t index = 0; index < record->field_count; ++index) {
        const lodge_field *field = &record->fields[index];
        printf("%*s+%-4zu ", indent, "", field->offset);
        print_text(stdout, field->name);
        printf(": ");
        print_text(stdout, name_type(field).text);
        putchar('\n');
        print_fields(field, indent + 2);
    }
}

static void print_line(const lodge_member *member, size_t name_width, size_t file_bytes) {
    const lodge_entry *entry = member->entry;
    const size_t width = width_of_text(entry->path);
    print_text(stdout, entry->path);
    printf("%*s", width < name_width ? (int)(name_width - width) : 0, "");
    if (entry->is_scalar)
        printf(" %12s", "scalar");
    else
        printf(" %12zu", member->extent.size);
    printf(" %13zu %5.1f%%  ", bytes_of(member), 100 * share_of(member, file_bytes));
    print_text(stdout, name_type(entry->element).text);
    const array_shape planes = shape_of(entry->field);
    if (entry->planes > 1)
        printf(" in planes %s", name_shape(&planes).text);
    if (entry->is_collection && entry->field->label[0]) {
        printf(", by ");
        print_text(stdout, entry->field->label);
    }
    putchar('\n');
    print_fields(entry->element, (int)name_width + FIGURES_WIDTH + 2);
}

void print_table(const image_file *file) {
    const lodge_member *root = file->root;
    size_t name_width = strlen("name");
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        const size_t width = width_of_text(member->entry->path);
        if (member->entry->element && width > name_width && width <= WIDEST_NAME)
            name_width = width;
    }
    print_text(stdout, root->entry->path);
    printf(": %zu bytes, format version %u\n", file->bytes, file->version);
    print_attributes(root, 2);
    putchar('\n');
    printf("%-*s %12s %13s %6s  element\n", (int)name_width, "name", "count", "bytes", "share");
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        size_t attribute_count;
        lodge_member_attributes(&attribute_count, member > root ? member : NULL);
        if (member->entry->element) {
            print_line(member, name_width, file->bytes);
        } else if (attribute_count) {
            print_text(stdout, member->entry->path);
            putchar('\n');
        }
        if (attribute_count)
            print_attributes(member, 2);
    }
}

static void print_pair(const char *key, const char *text) {
    printf("\"%s\": ", key);
    print_json_text(text);
    printf(", ");
}

/* `shape` and `planes` fold the dimensions after the second, and `dimensions` has them all. */
static void print_json_dimensions(const lodge_field *array) {
    size_t lengths[LODGE_MAX_RANK];
    const size_t rank = lodge_field_shape(lengths, array);
    printf("\"dimensions\": [");
    for (size_t axis = 0; axis < rank; ++axis)
        printf("%s%zu", axis ? ", " : "", lengths[axis]);
    printf("], ");
}

static void print_json_details(const lodge_field *field) {
    const lodge_details *details = lodge_field_details(field);
    print_json_dimensions(field);
    print_pair("meaning", name_of_meaning(details->meaning));
    printf("\"enumerators\": {");
    for (size_t index = 0; index < details->enumerator_count; ++index) {
        printf("%s", index ? ", " : "");
        print_json_text(details->enumerators[index].name);
        printf(": ");
        print_value(&details->enumerators[index].value, field->kind, field->size);
    }
    printf("}, ");
}

/* By each member's path, with the file's own under the empty one. */
static void print_json_attributes(const lodge_member *root) {
    printf("\"attributes\": {");
    const char *separator = "";
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        size_t count;
        const lodge_attribute_pair *pairs = lodge_member_attributes(&count, member);
        for (size_t index = 0; index < count; ++index) {
            printf("%s", index ? ", " : separator);
            if (index == 0)
                print_json_text(member == root ? "" : member->entry->path);
            printf("%s", index ? "" : ": {");
            print_json_text(pairs[index].key);
            printf(": ");
            print_json_text(pairs[index].value);
            printf("%s", index + 1 < count ? "" : "}");
            separator = ", ";
        }
    }
    printf("}, ");
}

static void print_json_type(const lodge_field *field, bool is_field) {
    putchar('{');
    if (is_field) {
        print_pair("name", field->name);
        printf("\"offset\": %zu, ", field->offset);
    }
    print_pair("kind", name_of_kind(field->kind));
    print_pair("label", field->label);
    print_json_details(field);
    printf("\"size\": %zu, \"shape\": [%zu, %zu], \"fields\": [", field->size, field->rows,
           field->columns);
    for (size_t index = 0; index < field->field_count; ++index) {
        printf("%s", index ? ", " : "");
        print_json_type(&field->fields[index], true);
    }
    printf("]}");
}

static void print_json_member(const lodge_member *member, size_t file_bytes) {
    const lodge_entry *entry = member->entry;
    printf("\n  {");
    print_pair("name", entry->path);
    print_pair("kind", entry->is_scalar ? "scalar" : entry->is_column ? "column" : "collection");
    if (entry->is_collection) {
        print_pair("key", entry->field->label);
        printf("\"planes\": [%zu, %zu], ", entry->field->rows, entry->field->columns);
        print_json_dimensions(entry->field);
    }
    printf("\"count\": %zu, \"bytes\": %zu, \"share\": %.6g, \"element\": ", member->extent.size,
           bytes_of(member), share_of(member, file_bytes));
    print_json_type(entry->element, false);
    putchar('}');
}

void print_json(const image_file *file) {
    const lodge_member *root = file->root;
    putchar('{');
    print_pair("name", root->entry->path);
    print_json_attributes(root);
    printf("\"version\": %u, \"bytes\": %zu, \"collections\": [", file->version, file->bytes);
    const char *separator = "";
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        if (!member->entry->element)
            continue;
        printf("%s", separator);
        print_json_member(member, file->bytes);
        separator = ",";
    }
    printf("\n]}\n");
}
