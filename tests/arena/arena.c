#include "support/support.h"

static lodge_arena small_arena(size_t budget) {
    return lodge_arena_create(&(lodge_arena_options){.budget = budget, .chunk_bytes = 256});
}

static bool are_equal(lodge_arena_statistics left, lodge_arena_statistics right) {
    return memcmp(&left, &right, sizeof left) == 0;
}

Test(arena, allocations_are_aligned_and_keep_their_bytes) {
    enum {
        COUNT = 2000
    };
    struct {
        unsigned char *address;
        size_t bytes;
    } made[COUNT];
    lodge_arena arena = small_arena(0);
    uint64_t seed = 1;
    for (size_t index = 0; index < COUNT; ++index) {
        const size_t alignment = (size_t)1 << random_below(&seed, 13);
        made[index].bytes = random_below(&seed, 700);
        made[index].address = lodge_arena_allocate(&arena, made[index].bytes, alignment);
        cr_assert(made[index].address && (uintptr_t)made[index].address % alignment == 0);
        memset(made[index].address, (int)index, made[index].bytes);
    }
    size_t changed = 0;
    for (size_t index = 0; index < COUNT; ++index)
        for (size_t byte = 0; byte < made[index].bytes; ++byte)
            changed += made[index].address[byte] != (unsigned char)index;
    cr_assert_eq(changed, 0);
    cr_assert_lt(lodge_arena_measure(&arena).chunks, 20, "chunks double");
    lodge_arena_destroy(&arena);
}

Test(arena, rewinding_gives_the_same_addresses_again_without_new_chunks) {
    lodge_arena arena = small_arena(0);
    int *kept = lodge_arena_new(&arena, int, 1);
    *kept = 7;
    const lodge_arena_mark mark = lodge_arena_save(&arena);
    const size_t used = lodge_arena_measure(&arena).used;
    void *addresses[50];
    for (size_t index = 0; index < 50; ++index)
        addresses[index] = lodge_arena_allocate(&arena, 100, 4);
    const lodge_arena_mark later = lodge_arena_save(&arena);
    const lodge_arena_statistics full = lodge_arena_measure(&arena);

    lodge_arena_rewind(&arena, mark);
    lodge_arena_rewind(&arena, later); /* no longer valid, so ignored */
    const lodge_arena_statistics rewound = lodge_arena_measure(&arena);
    cr_assert(rewound.used == used && rewound.peak == full.used && rewound.chunks == full.chunks);
    for (size_t index = 0; index < 50; ++index)
        cr_assert_eq(lodge_arena_allocate(&arena, 100, 4), addresses[index]);
    cr_assert(are_equal(lodge_arena_measure(&arena), full) && *kept == 7);

    lodge_arena_reset(&arena);
    cr_assert_eq(lodge_arena_measure(&arena).used, 0);
    cr_assert_not_null(lodge_arena_allocate(&arena, 100000, 1), "larger than any spare chunk");
    cr_assert_eq(lodge_arena_measure(&arena).chunks, 1);
    lodge_arena_destroy(&arena);
}

Test(arena, a_budget_is_never_passed_and_all_of_it_can_be_used) {
    lodge_arena arena = small_arena(4000);
    while (lodge_arena_allocate(&arena, 16, 16))
        cr_assert_leq(lodge_arena_measure(&arena).reserved, 4000);
    assert_fails(LODGE_ERROR_OUT_OF_MEMORY, "budget of 4000", arena.status);
    cr_assert_eq(lodge_arena_measure(&arena).reserved, 4000);
    lodge_arena_reset(&arena);
    cr_assert_not_null(lodge_arena_allocate(&arena, 3900, 16));
    lodge_arena_destroy(&arena);
}

Test(arena, sizes_that_wrap_are_refused_and_change_nothing) {
    lodge_arena arena = lodge_arena_create(NULL);
    cr_assert_not_null(lodge_arena_allocate(&arena, 0, 1));
    const lodge_arena_statistics before = lodge_arena_measure(&arena);
    cr_assert_null(lodge_arena_allocate(&arena, SIZE_MAX - 3, 8));
    assert_fails(LODGE_ERROR_LIMIT, "past the limit", arena.status);
    cr_assert_null(lodge_arena_allocate(&arena, 1, (size_t)1 << 63));
    assert_fails(LODGE_ERROR_LIMIT, "past the limit", arena.status);
    cr_assert_null(lodge_arena_new(&arena, double, SIZE_MAX / 8 + 2));
    assert_fails(LODGE_ERROR_LIMIT, "overflow", arena.status);
    for (size_t alignment = 0; alignment <= 3; alignment += 3) {
        cr_assert_null(lodge_arena_allocate(&arena, 8, alignment));
        assert_fails(LODGE_ERROR_ARGUMENT, "not a power of two", arena.status);
    }
    cr_assert(are_equal(lodge_arena_measure(&arena), before));
    lodge_arena_destroy(&arena);
    cr_assert_null(lodge_arena_allocate(&arena, 8, 8));
    assert_fails(LODGE_ERROR_ARGUMENT, "already destroyed", arena.status);
    lodge_arena_destroy(&arena);
}

/* The simulated device's memory faults if the arena so much as touches it. */
Test(arena, chunks_can_be_device_memory) {
    const lodge_stream stream = open_simulated();
    lodge_arena arena =
        lodge_arena_create(&(lodge_arena_options){.stream = stream, .chunk_bytes = 256});
    const int sent[100] = {[99] = 5};
    int returned[100];
    int *first = lodge_arena_new(&arena, int, 100), *second = lodge_arena_new(&arena, int, 100);
    assert_ok(lodge_memory_copy(first, sent, sizeof sent, stream));
    assert_ok(lodge_memory_copy(second, first, sizeof sent, stream));
    assert_ok(lodge_memory_copy(returned, second, sizeof sent, stream));
    assert_ok(lodge_stream_wait(stream));
    cr_assert_arr_eq(returned, sent, sizeof sent);
    lodge_arena_destroy(&arena);
    close_device(stream);
}
