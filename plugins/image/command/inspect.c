/* `lodge inspect`: what an image holds, for people and as JSON. */
#include "../src/type_name.h"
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

static void print_fields(const lodge_field *record, int indent) {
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
    if (entry->planes > 1)
        printf(" in planes %s", name_shape(entry->field->rows, entry->field->columns).text);
    if (entry->is_collection && entry->field->label[0]) {
        printf(", by ");
        print_text(stdout, entry->field->label);
    }
    putchar('\n');
    print_fields(entry->element, (int)name_width + FIGURES_WIDTH + 2);
}

void print_table(const lodge_member *root, size_t file_bytes) {
    size_t name_width = strlen("name");
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        const size_t width = width_of_text(member->entry->path);
        if (member->entry->element && width > name_width && width <= WIDEST_NAME)
            name_width = width;
    }
    print_text(stdout, root->entry->path);
    printf(": %zu bytes, format version %d\n\n", file_bytes, LODGE_IMAGE_VERSION);
    printf("%-*s %12s %13s %6s  element\n", (int)name_width, "name", "count", "bytes", "share");
    for (const lodge_member *member = root; member < root + member_count(root); ++member)
        if (member->entry->element)
            print_line(member, name_width, file_bytes);
}

static void print_pair(const char *key, const char *text) {
    printf("\"%s\": ", key);
    print_json_text(text);
    printf(", ");
}

static void print_json_type(const lodge_field *field, bool is_field) {
    putchar('{');
    if (is_field) {
        print_pair("name", field->name);
        printf("\"offset\": %zu, ", field->offset);
    }
    print_pair("kind", name_of_kind(field->kind));
    print_pair("label", field->label);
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
    }
    printf("\"count\": %zu, \"bytes\": %zu, \"share\": %.6g, \"element\": ", member->extent.size,
           bytes_of(member), share_of(member, file_bytes));
    print_json_type(entry->element, false);
    putchar('}');
}

void print_json(const lodge_member *root, size_t file_bytes) {
    putchar('{');
    print_pair("name", root->entry->path);
    printf("\"version\": %d, \"bytes\": %zu, \"collections\": [", LODGE_IMAGE_VERSION, file_bytes);
    const char *separator = "";
    for (const lodge_member *member = root; member < root + member_count(root); ++member) {
        if (!member->entry->element)
            continue;
        printf("%s", separator);
        print_json_member(member, file_bytes);
        separator = ",";
    }
    printf("\n]}\n");
}
