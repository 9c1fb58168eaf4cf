/* What building costs: copies and room. */
#include "numbered.h"
#include "support/tables.h"

#include <pthread.h>

static size_t host_allocations(void) {
    return lodge_backend_measure(lodge_host_backend()).allocations;
}

Test(growth, tables_filled_one_after_another_are_written_once_and_leave_no_room) {
    lodge_member *root = create_columns(40);
    const void *places[40];
    size_t packed_bytes = 0;
    for (size_t table = 0; table < 40; ++table) {
        for (size_t piece = 0; piece <= table; ++piece)
            add_items(root, table, 17);
        places[table] = root[1 + table].extent.data;
        packed_bytes += ((table + 1) * 17 * 8 + 32 + 127) / 128 * 128;
    }
    assert_ok(lodge_store_seal(root));
    for (size_t table = 0; table < 40; ++table)
        cr_assert_eq(root[1 + table].extent.data, places[table]);
    cr_assert_eq(lodge_store_describe(root).block_bytes, packed_bytes);
    assert_items(root);
    assert_ok(lodge_store_free(root));
}

/* Sizes range from one item to megabytes, so that every kind of memory and of move is met. */
Test(growth, any_order_of_growing_sealing_and_reopening_keeps_every_item) {
    for (uint64_t seed = 0; seed < 40; ++seed) {
        uint64_t random = seed;
        const size_t count = 1 + random_below(&random, 12), widest = seed % 8 ? 14 : 21;
        lodge_member *root = create_columns(count);
        for (int step = 0; step < 60; ++step) {
            const size_t table = random_below(&random, count), action = random_below(&random, 12);
            const size_t size = root[1 + table].extent.size;
            const size_t amount = random_below(&random, (size_t)1 << random_below(&random, widest));
            if (action == 0) {
                assert_ok(lodge_store_seal(root));
                assert_items(root);
                assert_ok(lodge_store_reopen(root));
            } else if (action == 1) {
                assert_ok(lodge_member_reserve(root + 1 + table, &(size_t){size + amount}, true));
            } else if (action == 2) {
                assert_ok(lodge_member_resize(root + 1 + table, &(size_t){size / 2}, true));
            } else {
                add_items(root, table, amount);
            }
        }
        assert_ok(lodge_store_seal(root));
        assert_items(root);
        assert_ok(lodge_store_free(root));
        cr_assert_eq(lodge_backend_measure(lodge_host_backend()).bytes_in_use, 0);
    }
}

Test(growth, a_collection_with_a_fixed_size_of_one_has_no_room_for_more) {
    const lodge_field byte = {"", "", LODGE_KIND_UNSIGNED, 0, 1, 1, 1, 0, NULL, 0};
    const lodge_field members[] = {{"first", "", LODGE_KIND_COLLECTION, 0, 4, 1, 1, 1, &byte, 1},
                                   {"second", "", LODGE_KIND_COLLECTION, 0, 4, 1, 1, 1, &byte, 1}};
    lodge_schema *schema;
    lodge_member *root;
    assert_ok(lodge_schema_create(
        &schema, &(lodge_field){"pair", "", LODGE_KIND_GROUP, 0, 0, 1, 1, 0, members, 2}));
    assert_ok(lodge_store_create(&root, schema, NULL));
    cr_assert_eq(lodge_member_append(root + 2, "x", 1).count, 0);
    assert_fails(LODGE_ERROR_ARGUMENT, "second: its size is fixed", lodge_store_take_status(root));
    assert_ok(lodge_store_free(root));
    lodge_schema_release(schema);
}

Test(growth, reserving_a_little_before_each_append_is_amortised) {
    for (int way = 0; way < 4; ++way) {
        lodge_arena arena = lodge_arena_create(NULL);
        Tables_host_value tables;
        assert_ok(
            lodge_create(Tables, &tables, &(lodge_options){.arena = way % 2 ? &arena : NULL}));
        const size_t before = host_allocations();
        for (size_t size = 1; size <= 50000; ++size) {
            assert_ok(way < 2 ? lodge_reserve(tables.reals, size)
                              : lodge_reserve_each(tables, (Tables_sizes){.reals = size}));
            lodge_push(tables.reals, 1.0);
        }
        cr_assert_lt(host_allocations() - before, 20);
        cr_assert_leq(lodge_arena_measure(&arena).used, 4 * 50000 * sizeof(double));
        lodge_free(&tables);
        lodge_arena_destroy(&arena);
    }
}

Test(growth, a_reserve_that_cannot_double_gets_what_it_asked_for) {
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.budget = 200000});
    Bytes_host_value bytes;
    assert_ok(lodge_create(Bytes, &bytes, &(lodge_options){.arena = &arena}));
    assert_ok(lodge_reserve(bytes, 1));
    lodge_push(bytes, 1);
    assert_ok(lodge_reserve(bytes, 80000));
    assert_ok(lodge_reserve(bytes, 80001));
    cr_assert_lt(lodge_arena_measure(&arena).used, 161000);
    lodge_free(&bytes);
    lodge_arena_destroy(&arena);
}

static int refusals;

static lodge_status refuse_to_allocate(void *context, lodge_memory *memory, void *stream) {
    (void)context, (void)memory, (void)stream;
    ++refusals;
    return lodge_fail(LODGE_ERROR_OUT_OF_MEMORY, "none left");
}

static void release_nothing(void *context, lodge_memory memory, void *stream) {
    (void)context, (void)memory, (void)stream;
}

Test(growth, memory_is_not_asked_for_again_until_the_failure_is_taken) {
    static const lodge_backend_operations operations = {.allocate = refuse_to_allocate,
                                                        .release = release_nothing};
    lodge_backend *backend;
    Reals_host_value reals;
    assert_ok(lodge_backend_open(
        &backend, (lodge_backend_definition){.name = "full", .operations = &operations}));
    assert_ok(lodge_create(Reals, &reals, &(lodge_options){.backend = backend}));
    for (int round = 1; round <= 2; ++round) {
        for (int push = 0; push < 100; ++push)
            cr_assert(lodge_is_null(lodge_push(reals, 1.0)));
        cr_assert_eq(refusals, round);
        assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "Reals: none left", lodge_take_status(reals));
    }
    lodge_free(&reals);
    lodge_backend_close(backend);
}

Test(growth, a_duplicate_needs_no_room_and_moves_nothing) {
    const double grid[] = {1, 2, 3};
    Reals_host_value reals;
    assert_ok(lodge_create(Reals, &reals, NULL));
    assert_ok(lodge_reserve(reals, 3));
    lodge_append_unique(reals, grid, 3);
    const Reals_host_const_reference view = lodge_view(reals);
    cr_assert_eq(lodge_append_unique(reals, grid, 3).first.index, 0);
    cr_assert(lodge_data(view) == lodge_data(reals) && lodge_untyped(reals)->capacity == 3);
    cr_assert_eq(lodge_at(view, lodge_id(Reals, 2)), 3);
    lodge_free(&reals);
}

/* The model is a search of every range added so far. */
Test(growth, deduplication_follows_overwrites_and_cuts) {
    Reals_host_value reals;
    assert_ok(lodge_create(Reals, &reals, NULL));
    uint64_t random = 1;
    for (int step = 0; step < 20000; ++step) {
        const size_t size = lodge_size(reals), action = random_below(&random, 100);
        if (action == 0) {
            assert_ok(lodge_resize(reals, random_below(&random, size)));
        } else if (action < 20 && size) {
            lodge_data(reals)[random_below(&random, size)] = -1;
        } else {
            const double item = (double)random_below(&random, 300);
            size_t expected = 0;
            while (expected < size && lodge_data(reals)[expected] != item)
                ++expected;
            cr_assert_eq(lodge_append_unique(reals, &item, 1).first.index, expected);
        }
    }
    lodge_free(&reals);
}

Test(growth, a_reopen_forgets_which_ranges_can_be_shared) {
    Reals_host_value reals;
    Reals_sealed sealed;
    assert_ok(lodge_create(Reals, &reals, NULL));
    lodge_append_unique(reals, &(double){7}, 1);
    assert_ok(lodge_seal(&sealed, &reals));
    assert_ok(lodge_reopen(&reals, &sealed));
    cr_assert_eq(lodge_append_unique(reals, &(double){7}, 1).first.index, 1);
    lodge_free(&reals);
}

typedef struct Largest {
    char bytes[LODGE_MAX_ITEM_BYTES];
} Largest;
LODGE_COLLECTION(Largests, Largest);

static void *add_largest_items(void *item) {
    Largests_host_value items;
    Largests_sealed sealed;
    assert_ok(lodge_create(Largests, &items, NULL));
    lodge_append(items, (const Largest *)item, 1);
    const Largests_range added = lodge_extend(items, 1);
    lodge_data(items)[added.first.index].bytes[0] = 2;
    assert_ok(lodge_seal(&sealed, &items));
    cr_assert(lodge_data(sealed)[0].bytes[LODGE_MAX_ITEM_BYTES - 1] == 1 &&
              lodge_data(sealed)[1].bytes[0] == 2);
    lodge_free(&sealed);
    return NULL;
}

Test(growth, the_largest_element_is_added_on_a_small_stack) {
    static Largest item;
    item.bytes[LODGE_MAX_ITEM_BYTES - 1] = 1;
    pthread_t thread;
    pthread_attr_t small;
    cr_assert(!pthread_attr_init(&small) && !pthread_attr_setstacksize(&small, 1 << 20));
    cr_assert(!pthread_create(&thread, &small, add_largest_items, &item) &&
              !pthread_join(thread, NULL));
}

Test(growth, an_empty_allocation_does_not_void_an_arenas_budget) {
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.budget = 1001});
    (void)lodge_arena_new(&arena, char, 1001 - LODGE_CHECKED * LODGE_GUARD_BYTES);
    (void)lodge_arena_new(&arena, double, 0);
    cr_assert_null(lodge_arena_new(&arena, char, 1 << 20));
    cr_assert_eq(lodge_arena_measure(&arena).reserved, 1001);
    lodge_arena_destroy(&arena);
}
