/* Which pages of a process's first group are resident while it is being built. */
#include "numbered.h"

#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    TABLE_ITEMS = 1000,
    FAR_BYTES = 64 << 10,
    POPULATE_WRITE = 23 /* MADV_POPULATE_WRITE, which older C libraries do not name */
};

static size_t page_bytes(void) { return (size_t)sysconf(_SC_PAGESIZE); }

static void require_small_pages_that_can_be_populated(void) {
    if (LODGE_CHECKED)
        cr_skip_test("a checked build does not populate pages");
    if (page_bytes() != 4096 || madvise(NULL, 0, POPULATE_WRITE) != 0)
        cr_skip_test("this system has larger pages, or cannot populate them");
    cr_assert_eq(prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL), 0);
}

TestSuite(pages, .init = require_small_pages_that_can_be_populated);

static bool is_resident(char *address) {
    unsigned char flags;
    cr_assert_eq(mincore(address - (uintptr_t)address % page_bytes(), 1, &flags), 0);
    return flags & 1;
}

static char *end_of(const lodge_member *root, size_t table) {
    return (char *)root[1 + table].extent.data + root[1 + table].extent.size * sizeof(double);
}

Test(pages, a_few_are_made_ready_ahead_of_the_tables) {
    lodge_member *root = create_columns(64);
    add_items(root, 0, TABLE_ITEMS);
    add_items(root, 1, TABLE_ITEMS);
    cr_expect(is_resident(end_of(root, 1) + 2 * page_bytes()));
    for (size_t table = 2; table < 32; ++table) {
        add_items(root, table, TABLE_ITEMS);
        cr_expect_not(is_resident(end_of(root, table) + FAR_BYTES), "after table %zu", table);
    }
    assert_items(root);
    assert_ok(lodge_store_free(root));
}

Test(pages, a_tiny_group_gets_none_ahead) {
    lodge_member *root = create_columns(64);
    for (size_t table = 0; table < 8; ++table)
        add_items(root, table, 1);
    cr_expect_not(is_resident(end_of(root, 7) + 2 * page_bytes()));
    assert_ok(lodge_store_free(root));
}

Test(pages, room_that_is_only_reserved_stays_untouched) {
    lodge_member *root = create_columns(64);
    add_items(root, 0, 1);
    assert_ok(lodge_member_reserve(root + 2, &(size_t){2 * (FAR_BYTES / sizeof(double))}, true));
    add_items(root, 2, TABLE_ITEMS);
    cr_expect_not(is_resident(end_of(root, 1) + FAR_BYTES));
    cr_expect(is_resident(end_of(root, 2) + 2 * page_bytes()));
    assert_items(root);
    assert_ok(lodge_store_free(root));
}
