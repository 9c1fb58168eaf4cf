#include "plugins/fill/graph.cuh"
#include "tracks.h"

constexpr unsigned block_rows = 128, track_count = 3 * block_rows;
LODGE_COLLECTION(Blocks, TrackBlock);

__global__ void copy_tracks(Tracks_device_reference to, Tracks_device_const_reference from) {
    copy_track(to, from, Tracks_id{blockIdx.x * block_rows + threadIdx.x});
}

// Rows go into shared memory, from there to a fixed block in global memory, and later back.
__global__ void to_blocks(Blocks_device_reference blocks, Tracks_device_const_reference from) {
    __shared__ TrackBlock staged;
    Tracks_device_reference shared, global;
    Tracks_device_const_reference read_only;
    if (lodge_fixed_view(TrackBlock, &read_only, static_cast<const TrackBlock *>(&staged)) !=
            LODGE_REFUSED_NOT_GLOBAL ||
        lodge_fixed_view(TrackBlock, &shared, &staged) != LODGE_ACCEPTED ||
        lodge_fixed_view(TrackBlock, &global, &blocks[Blocks_id{blockIdx.x}]) != LODGE_ACCEPTED)
        return;
    const Tracks_id own{threadIdx.x}, other{block_rows - 1 - threadIdx.x};
    lodge_soa_set(Tracks, shared, own,
                  lodge_soa_get(Tracks, from, Tracks_id{blockIdx.x * block_rows + threadIdx.x}));
    __syncthreads();
    lodge_soa_set(Tracks, global, other, lodge_soa_get(Tracks, shared, other));
}

__global__ void from_blocks(Tracks_device_reference to, Blocks_device_const_reference blocks) {
    Tracks_device_const_reference block;
    if (lodge_fixed_view(TrackBlock, &block, blocks.data() + blockIdx.x) == LODGE_ACCEPTED)
        lodge_soa_set(Tracks, to, Tracks_id{blockIdx.x * block_rows + threadIdx.x},
                      lodge_soa_get(Tracks, block, Tracks_id{threadIdx.x}));
}

// A graph copies the first 33 rows to the 33 after `track_count`, by way of records.
static void assert_conversions_are_captured(Event_device_value state, lodge_stream stream) {
    TrackRecords_device_value records;
    Event_host_value copy;
    assert_ok(lodge_create_state(TrackRecords, &records, stream, 33));
    const Tracks_range from{{0}, 33}, to{{track_count}, 33};
    const graph conversions(stream, [&] {
        assert_ok(lodge_soa_to_records(Tracks, records, state.tracks, from, stream));
        assert_ok(lodge_soa_from_records(Tracks, state.tracks, to, records, stream));
    });
    assert_state(state, lodge_size(state.tracks), track_count);
    conversions.launch();
    assert_ok(lodge_download(&copy, state, nullptr));
    for (const Tracks_id id : to)
        cr_assert(are_equal(lodge_soa_get(Tracks, copy.tracks, id),
                            track_number(id.index - track_count)));
    lodge_free(&copy);
    lodge_free(&records);
}

Test(soa_gpu, rows_are_copied_resized_converted_and_staged_in_fixed_blocks) {
    const lodge_stream stream = open_gpu();
    Event_sealed event = seal_event(track_count);
    Event_mirror mirror;
    Event_device_value state;
    Event_sizes sizes{};
    sizes.every = track_count;
    assert_ok(lodge_mirror(&mirror, event, stream));
    assert_ok(lodge_create_state(Event, &state, stream, sizes));
    copy_tracks<<<3, block_rows, 0, native(stream)>>>(lodge_reference(state).tracks,
                                                      lodge_view(mirror).tracks);
    assert_state(state, track_count, track_count);
    assert_converts_on_device(state, stream);

    Blocks_device_value blocks;
    assert_ok(lodge_create_state(Blocks, &blocks, stream, 3));
    to_blocks<<<3, block_rows, 0, native(stream)>>>(lodge_reference(blocks),
                                                    lodge_view(mirror.tracks));
    from_blocks<<<3, block_rows, 0, native(stream)>>>(lodge_reference(state.tracks),
                                                      lodge_frozen_view(blocks));
    assert_ok(lodge_resize(state.tracks, 1001));
    assert_state(state, 1001, track_count);
    assert_conversions_are_captured(state, stream);
    assert_ok(lodge_resize(state.tracks, 33));
    assert_state(state, 33, 33);

    lodge_free(&blocks);
    lodge_free(&state);
    lodge_free(&mirror);
    lodge_free(&event);
    close_device(stream);
}
