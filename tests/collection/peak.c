/* The most memory that a process holds while it builds and seals a group. */
#include "numbered.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

static struct rusage usage_so_far(void) {
    struct rusage usage;
    cr_assert_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage;
}

/* Each test has a process of its own, and so a peak of its own. */
static size_t peak_bytes(void) { return (size_t)usage_so_far().ru_maxrss << 10; }

/* The tables grow side by side. They take turns, or with a `seed` go in random order. */
static void fill_side_by_side(lodge_member *root, size_t bytes, uint64_t seed) {
    const size_t piece = 64, count = root->entry->end - 1;
    const bool is_random = seed != 0;
    for (size_t turn = 0; turn < bytes / (piece * sizeof(double)); ++turn)
        add_items(root, is_random ? random_below(&seed, count) : turn % count, piece);
}

static bool is_peak_hidden = LODGE_CHECKED;

static void assert_sealed_with_low_peak(size_t before, lodge_member *root, size_t bytes) {
    assert_ok(lodge_store_seal(root));
    cr_expect(is_peak_hidden || peak_bytes() - before <= bytes + bytes / 4, "the peak is %zu bytes",
              peak_bytes() - before);
    assert_items(root);
    assert_ok(lodge_store_free(root));
    if (is_peak_hidden)
        cr_skip_test("the items are right, but a sanitizer's own memory hides the peak");
}

/* The sizes given to this are just past a power of two, which is the worst for doubling. */
static void assert_low_peak_since(size_t before, lodge_member *root, size_t mebibytes,
                                  uint64_t seed) {
    fill_side_by_side(root, mebibytes << 20, seed);
    assert_sealed_with_low_peak(before, root, mebibytes << 20);
}

static void assert_low_peak(size_t count) {
    const size_t before = peak_bytes();
    assert_low_peak_since(before, create_columns(count), 132, 0);
}

Test(peak, one_table_peaks_near_its_size) { assert_low_peak(1); }
Test(peak, several_large_tables_peak_near_their_size) { assert_low_peak(4); }
Test(peak, many_middling_tables_peak_near_their_size) { assert_low_peak(2048); }

/* This counts from after the group is made, since the schema of thousands of tables takes
 * megabytes, and more under a sanitizer. */
static void assert_low_peak_once_made(size_t count, size_t mebibytes, uint64_t seed) {
    lodge_member *root = create_columns(count);
    assert_low_peak_since(peak_bytes(), root, mebibytes, seed);
}

Test(peak, thousands_of_small_tables_peak_near_their_size) {
    assert_low_peak_once_made(16000, 65, 0);
}

Test(peak, small_tables_in_any_order_peak_near_their_size) {
    assert_low_peak_once_made(4096, 66, 1);
}

/* Some systems give every heap huge pages, and a few of those would swamp a small group's peak. */
static void refuse_unasked_huge_pages(void) {
    char setting[64] = "";
    FILE *file = fopen("/sys/kernel/mm/transparent_hugepage/enabled", "r");
    if (!file)
        return;
    if (fgets(setting, sizeof setting, file) && strstr(setting, "[always]"))
        cr_assert_eq(prctl(PR_SET_THP_DISABLE, 1UL, 0UL, 0UL, 0UL), 0);
    cr_assert_eq(fclose(file), 0);
}

// NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the sanitizer's name
__attribute__((weak)) void *__asan_get_current_fake_stack(void);

/* To catch a use after a return, AddressSanitizer moves stack frames to some 3 MiB of its own. */
static void prepare_for_small_group(void) {
    is_peak_hidden |= __asan_get_current_fake_stack && __asan_get_current_fake_stack();
    refuse_unasked_huge_pages();
}

TestSuite(small_peak, .init = prepare_for_small_group);

Test(small_peak, one_table_of_a_few_mebibytes) { assert_low_peak_once_made(1, 9, 0); }
Test(small_peak, two_tables_of_a_few_mebibytes) { assert_low_peak_once_made(2, 9, 0); }
Test(small_peak, two_tables_that_outgrow_the_heap_together) { assert_low_peak_once_made(2, 33, 0); }
Test(small_peak, dozens_of_tables_in_any_order) { assert_low_peak_once_made(64, 9, 1); }

Test(small_peak, dozens_of_tables_that_arrive_whole) {
    const size_t count = 64, table_bytes = 144 << 10;
    lodge_member *root = create_columns(count);
    const size_t before = peak_bytes();
    for (size_t table = 0; table < count; ++table)
        add_items(root, table, table_bytes / sizeof(double));
    assert_sealed_with_low_peak(before, root, count * table_bytes);
}

/* With so many tables the first chunk is large enough for this one to grow in. */
Test(small_peak, a_large_table_that_is_added_to_after_its_neighbour) {
    const size_t bytes = 6 << 20;
    lodge_member *root = create_columns(1000);
    const size_t before = peak_bytes();
    add_items(root, 0, 1);
    add_items(root, 0, bytes / sizeof(double));
    add_items(root, 1, 1);
    add_items(root, 0, 100);
    assert_sealed_with_low_peak(before, root, bytes);
}

static lodge_member *create_another(const lodge_member *root) {
    lodge_member *another;
    assert_ok(lodge_store_create(&another, lodge_store_describe(root).schema, NULL));
    return another;
}

static void build_and_free_another(const lodge_member *root, size_t bytes) {
    lodge_member *another = create_another(root);
    fill_side_by_side(another, bytes, 0);
    assert_ok(lodge_store_seal(another));
    assert_items(another);
    assert_ok(lodge_store_free(another));
}

Test(small_peak, a_small_group_that_was_freed_does_not_raise_the_peak_of_a_large_one) {
    lodge_member *root = create_columns(8);
    build_and_free_another(root, 16 << 10);
    assert_low_peak_since(peak_bytes(), root, 9, 0);
}

/* If pages were given back, every build would fault each of them in again at least once. */
Test(small_peak, a_group_that_is_built_again_and_again_reuses_its_pages) {
    if (LODGE_CHECKED || !lodge_jemalloc_backend())
        cr_skip_test("only jemalloc is known to keep freed pages, and a sanitizer adds faults");
    const size_t bytes = 2 << 20, builds = 8;
    lodge_member *root = create_columns(8);
    for (size_t build = 0; build < builds; ++build)
        build_and_free_another(root, bytes);
    const long faults_before = usage_so_far().ru_minflt;
    for (size_t build = 0; build < builds; ++build)
        build_and_free_another(root, bytes);
    const size_t faults = (size_t)(usage_so_far().ru_minflt - faults_before);
    cr_assert_lt(faults * (size_t)sysconf(_SC_PAGESIZE), builds * bytes / 2);
    assert_ok(lodge_store_free(root));
}

static size_t count_mappings(void) {
    FILE *file = fopen("/proc/self/maps", "r");
    cr_assert(file);
    size_t count = 0;
    for (int character; (character = fgetc(file)) != EOF;)
        count += character == '\n';
    cr_assert_eq(fclose(file), 0);
    return count;
}

/* Linux allows a process some 65,000 mappings, and the program needs its own. */
Test(small_peak, hundreds_of_groups_that_are_kept_do_not_take_a_mapping_each) {
    if (LODGE_CHECKED || !lodge_jemalloc_backend())
        cr_skip_test("other heaps, and sanitizers, may map each block themselves");
    enum {
        GROUP_COUNT = 300
    };
    const size_t bytes = 640 << 10, mappings_before = count_mappings();
    lodge_member *groups[GROUP_COUNT], *first = create_columns(8);
    const size_t before = peak_bytes();
    for (size_t group = 0; group < GROUP_COUNT; ++group) {
        groups[group] = create_another(first);
        for (size_t table = 0; table < 8; ++table)
            add_items(groups[group], table, bytes / 8 / sizeof(double));
        assert_ok(lodge_store_seal(groups[group]));
    }
    cr_expect_lt(count_mappings() - mappings_before, GROUP_COUNT / 4);
    cr_expect_leq(peak_bytes() - before, GROUP_COUNT * (bytes + bytes / 4));
    for (size_t group = 0; group < GROUP_COUNT; ++group) {
        assert_items(groups[group]);
        assert_ok(lodge_store_free(groups[group]));
    }
    assert_ok(lodge_store_free(first));
}
