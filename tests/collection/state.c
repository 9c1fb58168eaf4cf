#include "support/support.h"
#include "support/tables.h"

LODGE_KEY(Tracks);
LODGE_KEYED_COLLECTION(Energies, double, Tracks);
LODGE_KEYED_COLLECTION(Steps, uint32_t, Tracks);
#define STATE(X) X(Energies, energies) X(Steps, steps) X(Reals, tallies) X(LODGE_SCALAR(int), seed)
LODGE_GROUP(State, STATE);

static lodge_stream stream;
static State_device_value state;

static void create(void) {
    stream = open_simulated();
    assert_ok(lodge_create_state(State, &state, stream, (State_sizes){.every = 10, .tallies = 1}));
}

static void destroy(void) {
    lodge_free(&state);
    close_device(stream);
}

TestSuite(state, .init = create, .fini = destroy);

static void step(const void *arguments, size_t thread) {
    const State_device_reference tracks = lodge_through(*(const State_state_handle *)arguments);
    lodge_at(tracks.energies, lodge_id(Tracks, thread)) += (double)thread + tracks.seed;
    ++lodge_at(tracks.steps, lodge_id(Tracks, thread));
}

static void step_all(lodge_stream on) {
    State_state_handle handle;
    assert_ok(lodge_handle(&handle, state));
    assert_ok(lodge_simulated_launch(on, step, lodge_size(state.steps), &handle, sizeof handle));
}

Test(state, starts_as_zeros_in_one_allocation_and_keeps_its_items_through_a_resize) {
    cr_assert_eq(lodge_backend_measure(stream.backend).allocations, 1);
    const lodge_stream reader = stream_on_new(stream.backend);
    assert_ok(lodge_add_reader(state, reader));
    *state.seed = 99;
    step_all(reader);
    *state.seed = 101;
    step_all(reader);
    *state.seed = 100;
    assert_ok(lodge_resize_each(state, (State_sizes){.energies = 12, .steps = 12}));
    step_all(reader);

    State_host_value host;
    assert_ok(lodge_download(&host, state, &(lodge_options){0}));
    cr_assert(lodge_size(host.tallies) == 1 && *host.seed == 100);
    lodge_for_each_id (id, lodge_ids(host.steps)) {
        const uint32_t steps = id.index < 10 ? 3 : 1;
        cr_assert(lodge_at(host.steps, id) == steps &&
                  lodge_at(host.energies, id) == steps * (id.index + 100));
    }
    lodge_free(&host);
    assert_ok(lodge_remove_reader(state, reader));
    lodge_stream_destroy(reader);
}

typedef struct tally_arguments {
    Energies_device_const_reference energies;
    Reals_device_reference tallies;
} tally_arguments;

static void tally(const void *untyped, size_t thread) {
    const tally_arguments *arguments = untyped;
    lodge_at(arguments->tallies, lodge_id(Reals, 0)) +=
        lodge_at(arguments->energies, lodge_id(Tracks, thread));
}

Test(state, a_frozen_view_sees_what_earlier_work_wrote) {
    const tally_arguments arguments = {lodge_frozen_view(state.energies),
                                       lodge_reference(state.tallies)};
    assert_ok(
        lodge_upload_items(state.energies, lodge_range(Tracks, 8, 2), ((double[]){100, 200})));
    step_all(stream);
    assert_ok(lodge_simulated_launch(stream, tally, 10, &arguments, sizeof arguments));
    double total;
    assert_ok(lodge_download_items(&total, state.tallies, lodge_ids(state.tallies)));
    cr_assert_eq(total, 345);
}

Test(state, bad_ranges_and_sizes_are_refused) {
    double items[2];
    assert_fails(LODGE_ERROR_ARGUMENT, "energies: range 9..11 exceeds its size (10)",
                 lodge_download_items(items, state.energies, lodge_range(Tracks, 9, 2)));
    assert_fails(LODGE_ERROR_ARGUMENT, "range 11..11",
                 lodge_upload_items(state.energies, lodge_range(Tracks, 11, 0), items));
    assert_fails(LODGE_ERROR_ARGUMENT, "items are null",
                 lodge_download_items((double *)NULL, state.energies, lodge_range(Tracks, 0, 1)));
    assert_fails(LODGE_ERROR_ARGUMENT, "State: not a collection",
                 lodge_member_download(items, lodge_untyped(state), (lodge_bounds){0}));
    assert_fails(LODGE_ERROR_ARGUMENT, "it is device state",
                 lodge_store_seal(lodge_untyped(state)));
    assert_fails(LODGE_ERROR_LIMIT, "energies:", lodge_resize(state, (size_t)1 << 32));
    cr_assert_eq(lodge_size(state.energies), 10);
}

Test(state, bytes_and_budgets_agree_with_what_is_allocated) {
    size_t bytes, items;
    assert_ok(lodge_bytes_for(State, &bytes, (State_sizes){.every = 10, .tallies = 1}));
    cr_assert_eq(bytes, lodge_backend_measure(stream.backend).bytes_in_use);
    for (size_t budget = 384; budget < 1 << 30; budget = budget * 5 + 1) {
        assert_ok(lodge_items_within(State, &items, budget, (State_sizes){.tallies = 1}));
        for (size_t more = 0; more < 2; ++more) {
            /* Each collection is followed by at least 32 bytes, up to a multiple of 128. */
            const size_t count = items + more;
            const size_t expected =
                (count * 8 + 159) / 128 * 128 + (count * 4 + 159) / 128 * 128 + 128;
            cr_assert_eq(expected <= budget, !more);
        }
    }
    assert_ok(lodge_items_within(Bytes, &items, SIZE_MAX, 0));
    cr_assert_eq(items, UINT32_MAX);
    assert_fails(LODGE_ERROR_LIMIT, "needs 384 bytes",
                 lodge_items_within(State, &items, 383, (State_sizes){0}));
    assert_fails(LODGE_ERROR_ARGUMENT, "leave `every` at 0",
                 lodge_items_within(State, &items, 999, (State_sizes){.every = 1}));
}
