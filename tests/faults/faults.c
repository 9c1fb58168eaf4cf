/* The core's stories. */
#include "story.h"
#include "support/tables.h"

enum {
    COUNT = 40000,
    UNIQUE = 40
}; /* enough to leave the arena, and to regrow the table */

static double counting[COUNT];

static Tables_host_value build(void) {
    Tables_host_value tables;
    for (size_t index = 0; index < COUNT; ++index)
        counting[index] = (double)index;
    insist(lodge_create(Tables, &tables, NULL));
    insist(lodge_reserve(tables, 2));
    for (size_t index = 0; index < UNIQUE; ++index)
        insist_on_adding(tables, lodge_append_unique(tables.reals, &counting[index], 1));
    insist_on_adding(tables, lodge_append(tables.reals, counting + UNIQUE, COUNT - UNIQUE));
    insist_on_adding(tables, lodge_extend(tables.materials, 20));
    insist_on_adding(tables, lodge_push(tables.materials, (Material){.density = {5}}));
    insist(lodge_resize(tables.bytes, COUNT));
    return tables;
}

static void assert_built(Tables_host_const_reference tables) {
    cr_assert(lodge_size(tables.reals) == COUNT && lodge_size(tables.materials) == 21);
    cr_assert(memcmp(lodge_data(tables.reals), counting, sizeof counting) == 0);
    cr_assert_eq(lodge_back(lodge_all(tables.materials)).density.value, 5);
}

static void edit(Tables_sealed tables, size_t first, size_t count) {
    Reals_host_span reals;
    Materials_host_span materials;
    insist(lodge_edit(&materials, tables.materials, lodge_range(Materials, 0, 1)));
    insist(lodge_edit(&reals, tables.reals, lodge_range(Reals, first, count)));
    for (size_t index = 0; index < count; ++index)
        lodge_nth(reals, index) = ++counting[first + index];
}

static void seal_mirror_and_sync(void) {
    Tables_host_value building = build();
    Tables_sealed tables, returned;
    Tables_mirror mirror;
    insist(lodge_seal(&tables, &building));
    insist(lodge_mirror_async(&mirror, tables, stream));
    insist(lodge_add_reader(mirror, reader));
    for (size_t first = 0; first < 5000; first += 1000)
        edit(tables, first, 3);
    Tables_mirror second;
    insist(lodge_mirror(&second, tables, stream)); /* of records whose edits are still open */
    assert_ok(lodge_free(&second));
    insist(lodge_sync_async(mirror, tables));
    insist(lodge_download(&returned, mirror, NULL));
    assert_built(lodge_view(returned));
    lodge_free(&returned);

    edit(tables, 0, COUNT);
    insist(lodge_sync(mirror, tables));
    insist(lodge_reopen(&building, &tables));
    assert_built(lodge_view(building));
    insist(lodge_download(&returned, mirror, NULL));
    assert_built(lodge_view(returned));
    lodge_free(&returned);
    assert_ok(lodge_free(&mirror));
    lodge_free(&building);
}

static void upload_resize_and_download(void) {
    Tables_host_value host = build();
    Tables_device_value state, fresh;
    Tables_state_handle handle;
    size_t bytes, items;
    insist(lodge_bytes_for(Tables, &bytes, (Tables_sizes){.every = 5}));
    insist(lodge_items_within(Tables, &items, bytes, (Tables_sizes){0}));
    cr_assert_geq(items, 5);
    insist(lodge_create_state(Tables, &fresh, stream, (Tables_sizes){.every = items}));
    insist(lodge_upload(&state, host, stream));
    lodge_free(&host);
    insist(lodge_add_reader(state, reader));
    insist(lodge_handle(&handle, state));
    insist(lodge_resize(state.temperatures, 100));
    counting[7] = -1;
    insist(lodge_upload_items(state.reals, lodge_range(Reals, 7, 1), counting + 7));
    insist(lodge_remove_reader(state, reader));
    insist(lodge_download(&host, state, NULL));
    assert_built(lodge_view(host));
    lodge_free(&host);
    lodge_free(&state);
    lodge_free(&fresh);
}

static void adopt_and_reopen(void) {
    static _Alignas(LODGE_BLOCK_ALIGNMENT) double block[16] = {1, 2};
    lodge_schema *schema;
    lodge_member *root, *mirror;
    lodge_memory memory;
    insist(lodge_schema_declare(&schema, lodge_declaration(Reals)));
    insist(lodge_store_adopt(&root, schema, &(lodge_placement){0, 2},
                             (lodge_foreign_block){.address = block, .bytes = sizeof block}, true));
    insist(lodge_memory_allocate(&memory, sizeof block, true, stream));
    insist(lodge_store_adopt_mirror(
        &mirror, root, (lodge_foreign_block){.address = memory.address, .bytes = memory.bytes},
        stream));
    assert_ok(lodge_store_free(mirror));
    lodge_memory_release(memory, stream);
    insist(lodge_store_reopen(root));
    cr_assert_eq(((double *)root->extent.data)[1], 2);
    assert_ok(lodge_store_free(root));
    lodge_schema_release(schema);
}

/* Reserving makes the value large without touching its pages. */
static void grow_in_mappings(void) {
    Tables_host_value building = build();
    Tables_sealed tables;
    insist(lodge_reserve(building.reals, 5000000));
    insist(lodge_reserve(building.reals, 5000001));
    insist(lodge_seal(&tables, &building));
    assert_built(lodge_view(tables));
    lodge_free(&tables);
}

LODGE_COLLECTION(Picks, Reals_id);
#define EITHER(X) X(Reals, real) X(Bytes, byte)
LODGE_TAGGED_ID(Either, EITHER);
#define USER(X) X(Picks, picks) X(LODGE_SCALAR(Either), either)
LODGE_GROUP(User, USER);

static void join_modules(void) {
    Tables_host_value building = build(), copy;
    Tables_sealed tables;
    User_device_value state;
    User_host_value user;
    insist(lodge_seal(&tables, &building));
    insist(lodge_create(Tables, &copy, NULL));
    insist(lodge_assign(copy, tables));
    assert_built(lodge_view(copy));
    insist(lodge_create_state(User, &state, stream, (User_sizes){.every = 2}));
    insist(lodge_add_reader(state, reader));
    insist(lodge_start_with_null_ids(state));
    insist(lodge_resize(state, 5));
    insist(lodge_download(&user, state, NULL));
    cr_assert(lodge_is_null(lodge_back(lodge_all(user.picks))) && lodge_is_null(*user.either));
    insist(lodge_check_against(user, tables));
    assert_ok(lodge_check_all_ids(user));
    lodge_free(&user);
    lodge_free(&state);
    lodge_free(&copy);
    lodge_free(&tables);
}

static void stage_a_large_transfer(void) {
    static char bytes[LODGE_STAGING_THRESHOLD];
    lodge_memory memory;
    insist(lodge_memory_allocate(&memory, sizeof bytes, false, stream));
    const char mark = ++bytes[sizeof bytes - 1];
    stream.thread_count = 2;
    insist(lodge_memory_upload(memory.address, bytes, sizeof bytes, stream));
    bytes[sizeof bytes - 1] = 0;
    insist(lodge_memory_download(bytes, memory.address, sizeof bytes, stream));
    cr_assert_eq(bytes[sizeof bytes - 1], mark);
    lodge_memory_release(memory, stream);
}

static void number_items(const void *arguments, size_t thread) {
    int *items = *(int *const *)arguments;
    items[thread] = (int)thread;
}

static lodge_status take_scratch(int **items, lodge_arena *arena, size_t count) {
    *items = lodge_arena_new(arena, int, count);
    return *items ? lodge_ok() : arena->status;
}

/* Under ASan: guards that could not be recorded must be left out, and never cover live items. */
static void launch_on_scratch(void) {
    lodge_backend *device;
    insist(lodge_simulated_open(&device, NULL));
    const lodge_stream own = lodge_default_stream(device);
    lodge_arena arena = lodge_arena_create(&(lodge_arena_options){.stream = own});
    int *kept, *scratch, lasts[3];
    insist(take_scratch(&kept, &arena, 1));
    const lodge_arena_mark mark = lodge_arena_save(&arena);
    const size_t counts[] = {10, COUNT, 20}; /* the second needs another chunk */
    for (size_t round = 0; round < 3; ++round) {
        insist(take_scratch(&scratch, &arena, counts[round]));
        insist(lodge_simulated_launch(own, number_items, counts[round], &scratch, sizeof scratch));
        insist(lodge_memory_copy(&lasts[round], scratch + counts[round] - 1, sizeof(int), own));
        lodge_arena_rewind(&arena, mark);
    }
    insist(lodge_simulated_launch(own, number_items, 1, &kept, sizeof kept));
    lodge_arena_destroy(&arena);
    insist(lodge_stream_wait(own));
    cr_assert(lasts[0] == 9 && lasts[1] == COUNT - 1 && lasts[2] == 19);
    lodge_backend_close(device);
}

Test(faults, sealing_mirroring_and_syncing) { fail_each_operation_of(seal_mirror_and_sync); }
Test(faults, uploading_resizing_and_downloading) {
    fail_each_operation_of(upload_resize_and_download);
}
Test(faults, adopting_and_reopening) { fail_each_operation_of(adopt_and_reopen); }
Test(faults, growing_in_mappings) { fail_each_operation_of(grow_in_mappings); }
Test(faults, joining_modules) { fail_each_operation_of(join_modules); }
Test(faults, staging_on_threads) { fail_each_operation_of(stage_a_large_transfer); }
Test(faults, launching_on_scratch) { fail_each_operation_of(launch_on_scratch); }
