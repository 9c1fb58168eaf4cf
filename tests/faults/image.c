/* The stories of images. */
#include "plugins/image/files.h"
#include "plugins/image/rich.h"
#include "story.h"
#include "support/tables.h"

#include <lodge/image/convert.h>
#include <lodge/image/header.h>

enum {
    COUNT = 9
};

TestSuite(image_faults, .init = enter_new_folder, .fini = remove_folder);

static void assert_whole_and_free(Tables_sealed tables) {
    cr_assert_eq(lodge_size(tables.materials), COUNT);
    lodge_for_each_id (id, lodge_ids(tables.materials))
        cr_assert_eq(weigh(lodge_view(tables), id), expected_weight(id.index));
    lodge_free(&tables);
}

static void save_and_open(void) {
    Tables_sealed tables, opened;
    lodge_member *described;
    insist(make_tables(&tables, COUNT, NULL));
    insist(lodge_save("tables.lodge", tables, NULL));
    insist(lodge_open(Tables, &opened, "tables.lodge", NULL));
    insist(lodge_image_open(&described, NULL, "tables.lodge", NULL));
    cr_assert_eq(described->entry->end, lodge_untyped(tables)->entry->end);
    assert_ok(lodge_store_free(described));
    assert_whole_and_free(opened);
    assert_whole_and_free(tables);
    cr_assert(remove("tables.lodge") == 0);
}

static void write_and_open_in_memory(void) {
    static _Alignas(LODGE_BLOCK_ALIGNMENT) char bytes[8192];
    Tables_sealed tables, opened;
    size_t size;
    memset(bytes, 0, sizeof bytes);
    insist(make_tables(&tables, COUNT, NULL));
    insist(lodge_image_measure(&size, lodge_untyped(tables)));
    insist(lodge_image_write(bytes, sizeof bytes, lodge_untyped(tables), NULL));
    lodge_free(&tables);
    insist(lodge_open_memory(Tables, &opened, bytes, size, NULL));
    assert_whole_and_free(opened);
}

#define LATER_STATES(X) X(LATER_UNKNOWN, 3, "not known")
LODGE_ENUM(LaterState, int, LATER_STATES);
#define LATER_VOXEL_FIELDS(X) X(LaterState, state) X(double, moments, [2][1][3])
LODGE_RECORD(LaterVoxel, LATER_VOXEL_FIELDS);
LODGE_KEYED_SOA(LaterVoxels, LaterVoxel, LATER_VOXEL_FIELDS, Voxels);
#define LATER(X) X(Words, words) X(LaterVoxels, voxels) X(LODGE_SCALAR(Words_range), heading)
LODGE_GROUP(Later, LATER);

static void open_and_convert(void) {
    const lodge_change changes[] = {{LODGE_REMOVED, "atoms", NULL},
                                    {LODGE_REMOVED, "notes", NULL},
                                    {LODGE_REMOVED, "title", NULL},
                                    {LODGE_ADDED, "heading", "new"}};
    Rich_sealed rich;
    Later_sealed later;
    insist(make_rich(&rich));
    insist(lodge_save("rich.lodge", rich, NULL));
    lodge_free(&rich);
    insist(lodge_open(Rich, &rich, "rich.lodge", NULL));
    insist(lodge_open_converting(Later, &later, "rich.lodge", changes, 4, NULL));
    cr_assert_str_eq(lodge_attribute(later, NULL, "version"), "3");
    cr_assert(later.heading->count == 3 && lodge_data(later.voxels.state)[0] == LATER_UNKNOWN);
    lodge_free(&later);
    lodge_free(&rich);
    cr_assert(remove("rich.lodge") == 0);
}

#define SHAPE_KEYS(X) X(Reals, real) X(Notes, note)
LODGE_TAGGED_ID(Shape, SHAPE_KEYS);
LODGE_COLLECTION(Shapes, Shape);
#define ALL(X) X(Rich, rich) X(Tables, tables) X(Shapes, shapes)
LODGE_GROUP(All, ALL);

static char *whole_header;

static void print_a_header(void) {
    All_host_value all;
    char *text;
    insist(lodge_create(All, &all, NULL));
    insist(lodge_image_header(&text, lodge_untyped(all), NULL));
    cr_assert(strcmp(text, whole_header) == 0, "%s", text);
    free(text);
    lodge_free(&all);
}

Test(image_faults, printing_a_header) {
    All_host_value all;
    assert_ok(lodge_create(All, &all, NULL));
    assert_ok(lodge_image_header(&whole_header, lodge_untyped(all), NULL));
    lodge_free(&all);
    fail_rare_operations_too();
    fail_each_operation_of(print_a_header);
    free(whole_header);
}

Test(image_faults, converting) {
    fail_rare_operations_too();
    fail_each_operation_of(open_and_convert);
}
Test(image_faults, saving_and_opening) { fail_each_operation_of(save_and_open); }
Test(image_faults, writing_and_opening_in_memory) {
    fail_each_operation_of(write_and_open_in_memory);
}
