/* Random sequences of every operation, against plain arrays. */
#include "support/support.h"

LODGE_COLLECTION(Words, uint32_t);
#define TRIO(X) X(Words, first) X(Words, second) X(Words, third)
LODGE_GROUP(Trio, TRIO);

enum {
    TABLES = 3,
    MIRRORS = 2,
    MOST_ITEMS = 90000,
    STEPS = 400
};

typedef struct model {
    uint32_t items[TABLES][MOST_ITEMS];
    size_t sizes[TABLES];
} model;

#define TABLE(owner, number) \
    ((number) == 0 ? (owner).first : (number) == 1 ? (owner).second : (owner).third)

static uint64_t seed;
static lodge_stream streams[MIRRORS];
static model host, mirrored[MIRRORS];
static Trio_host_value building;
static Trio_sealed sealed;
static Trio_device_value state;
static Trio_mirror mirrors[MIRRORS];
static bool is_behind[MIRRORS], has_mirror[MIRRORS];

static size_t roll(size_t limit) { return random_below(&seed, limit); }

/* Mostly small, and now and then enough to leave the arena. */
static size_t some_count(size_t limit) {
    return roll((roll(8) ? 40 : MOST_ITEMS) < limit ? 40 : limit + 1);
}

static lodge_bounds some_bounds(size_t table) {
    const size_t count = some_count(host.sizes[table]);
    return (lodge_bounds){roll(host.sizes[table] - count + 1), count};
}

static const uint32_t *scramble(size_t table, lodge_bounds bounds) {
    for (size_t index = 0; index < bounds.count; ++index)
        host.items[table][bounds.first + index] = (uint32_t)roll(bounds.count < 3 ? 2 : UINT32_MAX);
    return host.items[table] + bounds.first;
}

static void resize_model(size_t table, size_t size) {
    for (size_t index = host.sizes[table]; index < size; ++index)
        host.items[table][index] = 0;
    host.sizes[table] = size;
}

static void assert_holds(lodge_member *root, const model *expected) {
    static uint32_t items[MOST_ITEMS];
    for (size_t table = 0; table < TABLES; ++table) {
        const size_t size = expected->sizes[table];
        cr_assert_eq(root[1 + table].extent.size, size);
        assert_ok(lodge_member_download(items, root + 1 + table, (lodge_bounds){0, size}));
        cr_assert(memcmp(items, expected->items[table], size * sizeof *items) == 0);
    }
}

static void build_once(size_t table) {
    const Words_host_value words = TABLE(building, table);
    const size_t size = host.sizes[table], count = some_count(MOST_ITEMS - size);
    const uint32_t *items = scramble(table, (lodge_bounds){size, count});
    switch (roll(6)) {
    case 0:
        for (size_t index = 0; index < count; ++index)
            lodge_push(words, items[index]);
        host.sizes[table] += count;
        break;
    case 1:
        cr_assert_eq(lodge_append(words, items, count).first.index, size);
        host.sizes[table] += count;
        break;
    case 2: {
        const Words_range range = lodge_append_unique(words, items, count);
        cr_assert(memcmp(host.items[table] + range.first.index, items, count * sizeof *items) == 0);
        host.sizes[table] += range.first.index == size ? count : 0;
        break;
    }
    case 3:
        resize_model(table, some_count(MOST_ITEMS));
        assert_ok(lodge_resize(words, host.sizes[table]));
        break;
    case 4:
        assert_ok(roll(2) ? lodge_reserve(words, size + count) : lodge_reserve(building, count));
        break;
    default:
        resize_model(table, size + count);
        lodge_extend(words, count);
    }
}

static void change_state_once(size_t table) {
    if (roll(2)) {
        resize_model(table, some_count(MOST_ITEMS));
        assert_ok(lodge_resize(TABLE(state, table), host.sizes[table]));
        return;
    }
    const lodge_bounds bounds = some_bounds(table);
    assert_ok(lodge_upload_items(TABLE(state, table),
                                 lodge_range(Words, bounds.first, bounds.count),
                                 scramble(table, bounds)));
}

static void edit_once(size_t table) {
    const lodge_bounds bounds = some_bounds(table);
    Words_host_span span;
    assert_ok(
        lodge_edit(&span, TABLE(sealed, table), lodge_range(Words, bounds.first, bounds.count)));
    memcpy(lodge_data(span), scramble(table, bounds), bounds.count * sizeof(uint32_t));
    for (size_t which = 0; which < MIRRORS; ++which)
        is_behind[which] |= has_mirror[which] && bounds.count > 0;
}

/* Nothing waits here, so an edit that raced with a copy would show in a later check. */
static void update_mirror(size_t which) {
    cr_assert_eq(lodge_is_stale(mirrors[which]), is_behind[which]);
    if (has_mirror[which] && roll(2))
        assert_holds(lodge_untyped(mirrors[which]), &mirrored[which]);
    if (has_mirror[which] && roll(6)) {
        assert_ok(lodge_sync_async(mirrors[which], sealed));
    } else {
        lodge_free(&mirrors[which]);
        assert_ok(lodge_mirror_async(&mirrors[which], sealed, streams[which]));
    }
    mirrored[which] = host;
    has_mirror[which] = true;
    is_behind[which] = false;
}

static void live_as_sealed(void) {
    assert_ok(lodge_seal(&sealed, &building));
    for (size_t step = roll(60); step > 0; --step)
        roll(4) ? edit_once(roll(TABLES)) : update_mirror(roll(MIRRORS));
    assert_holds(lodge_untyped(sealed), &host);
    assert_ok(lodge_reopen(&building, &sealed));
    for (size_t which = 0; which < MIRRORS; ++which) {
        if (has_mirror[which])
            assert_holds(lodge_untyped(mirrors[which]), &mirrored[which]);
        lodge_free(&mirrors[which]);
        has_mirror[which] = is_behind[which] = false;
    }
}

static void live_as_state(void) {
    assert_ok(lodge_upload(&state, building, streams[0]));
    lodge_free(&building);
    for (size_t step = roll(6); step > 0; --step)
        change_state_once(roll(TABLES));
    assert_ok(lodge_download(&building, state, NULL));
    lodge_free(&state);
}

Test(model, any_sequence_of_operations_equals_the_same_on_plain_arrays) {
    for (uint64_t first_seed = 1; first_seed <= 6; ++first_seed) {
        seed = first_seed;
        streams[0] = open_simulated();
        streams[1] = open_simulated();
        memset(host.sizes, 0, sizeof host.sizes);
        assert_ok(lodge_create(
            Trio, &building,
            &(lodge_options){.backend =
                                 seed % 2 ? lodge_pinned_backend(streams[0].backend) : NULL}));
        for (int step = 0; step < STEPS; ++step) {
            const size_t choice = roll(20);
            choice == 0   ? live_as_sealed()
            : choice == 1 ? live_as_state()
                          : build_once(roll(TABLES));
            if (choice < 4)
                assert_holds(lodge_untyped(building), &host);
        }
        lodge_free(&building);
        close_device(streams[0]);
        close_device(streams[1]);
    }
}
