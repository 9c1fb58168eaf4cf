#include "cases.h"
#include "support/stops.h"

LODGE_COLLECTION(Colours, float4);

static lodge_stream on_host(void) { return lodge_default_stream(lodge_host_backend()); }

Test(fill, every_fill_works_on_the_host) {
    Canvas_host_value canvas;
    assert_ok(lodge_create(Canvas, &canvas, NULL));
    assert_ok(lodge_resize_each(canvas, canvas_sizes()));
    PAINT(canvas, on_host());
    assert_painted(lodge_view(canvas));
    lodge_free(&canvas);
}

Test(fill, every_fill_is_queued_on_a_device_with_its_own_copy_of_the_value) {
    const lodge_stream stream = open_simulated();
    Canvas_device_value canvas;
    assert_ok(lodge_create_state(Canvas, &canvas, stream, canvas_sizes()));
    PAINT(canvas, stream);
    assert_state_painted(canvas);
    lodge_free(&canvas);
    close_device(stream);
}

Test(fill, a_span_of_any_length_is_filled_and_nothing_beside_it) {
    static int numbers[1500];
    Integers_host_reference view;
    assert_ok(lodge_adopt(&view, numbers, 1500));
    uint64_t seed = 1;
    for (unsigned trial = 0; trial < 40; ++trial) {
        const size_t first = random_below(&seed, 200),
                     count = trial ? random_below(&seed, 1300) : 0;
        memset(numbers, 0, sizeof numbers);
        assert_ok(lodge_fill(lodge_subspan(lodge_all(view), first, count), on_host(), 513));
        size_t wrong = 0;
        for (size_t index = 0; index < 1500; ++index)
            wrong += numbers[index] != (index - first < count ? 513 : 0);
        cr_assert_eq(wrong, 0);
    }
}

Test(fill, stripes_follow_the_rule_for_any_shape) {
    static int numbers[2 * 96 * 5];
    Integers_host_reference view;
    for (unsigned width = 1; width <= 32; width *= 2) {
        for (unsigned items = 1; items <= 5; ++items) {
            assert_ok(lodge_adopt(&view, numbers, 2 * 96 * items));
            assert_ok(lodge_fill_striped(view, on_host(), (lodge_stripes){width, items, 96}));
            size_t wrong = 0;
            for (unsigned warp = 0; warp < 2 * 96 / width; ++warp)
                for (unsigned lane = 0; lane < width; ++lane)
                    for (unsigned item = 0; item < items; ++item)
                        wrong += numbers[(warp * width + lane) * items + item] !=
                                 (int)(warp * width * items + lane + item * width);
            cr_assert_eq(wrong, 0, "W = %u, K = %u", width, items);
        }
    }
}

Test(fill, a_sequence_is_broadcast_to_every_component) {
    cr_assert(_Generic((LODGE_COMPONENT(short3))0, short : true, default : false));
    cr_assert(LODGE_COMPONENT_COUNT(short3) == 3 && LODGE_COMPONENT_COUNT(double) == 1);
    Colours_host_value colours;
    assert_ok(lodge_create(Colours, &colours, NULL));
    lodge_extend(colours, 5);
    assert_ok(lodge_fill_sequence(colours, on_host(), 1, 0.5F));
    const float4 last = lodge_back(lodge_all(colours));
    cr_assert(last.x == 3 && last.y == 3 && last.z == 3 && last.w == 3);
    lodge_free(&colours);
}

Test(fill, stripes_that_do_not_fit_a_block_are_refused) {
    Integers_host_value integers;
    assert_ok(lodge_create(Integers, &integers, NULL));
    lodge_extend(integers, 48);
    assert_fails(LODGE_ERROR_ARGUMENT,
                 "Integers: cannot fill: a warp width of 32 does not divide 48 threads per block",
                 lodge_fill_striped(integers, on_host(), (lodge_stripes){32, 1, 48}));
    assert_fails(LODGE_ERROR_ARGUMENT, "at least 1",
                 lodge_fill_striped(integers, on_host(), (lodge_stripes){0, 1, 48}));
    assert_fails(LODGE_ERROR_ARGUMENT, "at least 1",
                 lodge_fill_striped(integers, on_host(), (lodge_stripes){16, 0, 48}));
    assert_fails(LODGE_ERROR_ARGUMENT, "at least 1",
                 lodge_fill_striped(integers, on_host(), (lodge_stripes){16, 1, 0}));
    cr_assert_eq(lodge_back(lodge_all(integers)), 0);
    lodge_free(&integers);
}

Test(fill, a_stream_in_the_wrong_place_is_refused) {
    const lodge_stream stream = open_simulated(), other = open_simulated();
    Integers_device_value state;
    Integers_host_value host;
    assert_ok(lodge_create_state(Integers, &state, stream, 4));
    assert_ok(lodge_create(Integers, &host, NULL));
    assert_fails(LODGE_ERROR_ARGUMENT, "host memory needs a host stream",
                 lodge_fill(host, stream, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "device memory needs a device's stream",
                 lodge_fill(lodge_reference(state), on_host(), 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "on another device", lodge_fill(state, other, 1));
    assert_fails(LODGE_ERROR_ARGUMENT, "no backend", lodge_fill(state, (lodge_stream){0}, 1));
    lodge_free(&host);
    lodge_free(&state);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_fill(state, stream, 1));
    close_device(other);
    close_device(stream);
}

Test(fill, a_users_own_device_gets_only_the_fills_that_need_no_kernel) {
    const lodge_stream inner = open_simulated(), stream = open_users_device(inner, NULL);
    Integers_device_value state;
    int last;
    assert_ok(lodge_create_state(Integers, &state, stream, 4));
    assert_ok(lodge_fill(state, stream, -1));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for abacus", lodge_fill(state, stream, 1));
    assert_fails(LODGE_ERROR_UNAVAILABLE, "no kernels for abacus",
                 lodge_fill_sequence(state, stream, 0, 1));
    assert_ok(lodge_download_items(&last, state, lodge_range(Integers, 3, 1)));
    cr_assert_eq(last, -1);
    assert_ok(lodge_resize(state, 0));
    assert_ok(lodge_fill_sequence(state, stream, 0, 1));
    lodge_free(&state);
    assert_fails(LODGE_ERROR_ARGUMENT, "empty or freed", lodge_fill_sequence(state, stream, 0, 1));
    close_device(stream);
    close_device(inner);
}

#if LODGE_CHECKED
Test(fill, a_checked_build_stops_at_the_line_that_fills_a_freed_view) {
    Integers_host_value numbers;
    assert_ok(lodge_create(Integers, &numbers, NULL));
    assert_ok(lodge_resize(numbers, 3));
    const Integers_host_reference view = lodge_reference(numbers);
    lodge_free(&numbers);
    assert_stops(lodge_fill(view, on_host(), 1), "Integers: view used after its owner was freed");
}
#endif

LODGE_KEY(Slots);
LODGE_COLLECTION(SlotIds, Slots_id);

Test(ids, that_would_reach_the_null_id_are_refused) {
    const lodge_stream host = lodge_default_stream(lodge_host_backend());
    const Slots_id fits = {UINT32_MAX - 3}, too_late = {UINT32_MAX - 2};
    SlotIds_host_value ids;
    assert_ok(lodge_create(SlotIds, &ids, NULL));
    assert_ok(lodge_resize(ids, 3));
    assert_ok(lodge_fill_ids(ids, host, fits));
    const lodge_status refused = lodge_fill_ids(ids, host, too_late);
    assert_fails(LODGE_ERROR_LIMIT, "3 ids from 4294967293 do not fit in 32 bits", refused);
    cr_assert_eq(lodge_data(ids)[2].index, UINT32_MAX - 1);
    lodge_free(&ids);
}
