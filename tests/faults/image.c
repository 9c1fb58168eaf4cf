/* The stories of images. */
#include "plugins/image/files.h"
#include "story.h"
#include "support/tables.h"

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

Test(image_faults, saving_and_opening) { fail_each_operation_of(save_and_open); }
Test(image_faults, writing_and_opening_in_memory) {
    fail_each_operation_of(write_and_open_in_memory);
}
