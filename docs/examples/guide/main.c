/* The whole life of a group, on GPU 0 if there is one and otherwise on the simulated device. */
#include "tables.h"

static lodge_status build(Tables_sealed *tables) {
    Tables_host_value building;
    LODGE_TRY(lodge_create(Tables, &building, NULL));

    const double grid[] = {1, 10, 100};
    for (int layer = 1; layer <= 3; ++layer) {
        const Reals_range energies = lodge_append_unique(building.reals, grid, 3);
        lodge_push(building.materials, (Material){layer, energies, {1, 1, 1}});
        lodge_push(building.temperatures, 293.6F);
    }
    *building.cutoff = 5;

    const lodge_status status = lodge_seal(tables, &building);
    (void)lodge_free(&building); /* it is empty by now, unless the seal failed */
    return status;
}

static lodge_status send_to_device(Tables_mirror *mirror, lodge_backend **device,
                                   Tables_sealed tables) {
    if (lodge_cuda_open(device, 0, NULL).code != LODGE_OK)
        LODGE_TRY(lodge_simulated_open(device, NULL));
    return lodge_mirror(mirror, tables, lodge_default_stream(*device));
}

static lodge_status make_state(State_device_value *state, lodge_stream stream) {
    LODGE_TRY(lodge_create_state(State, state, stream, (State_sizes){.every = 1000}));
    const Materials_id places[] = {lodge_id(Materials, 2), lodge_id(Materials, 1)};
    return lodge_upload_items(state->places, lodge_range(Tracks, 0, 2), places);
}

static lodge_status step_once(Tables_mirror mirror, State_device_value state, lodge_stream stream) {
#if LODGE_HAS_CUDA
    if (lodge_is_cuda(stream.backend))
        return step_on_gpu(mirror, state, stream);
#endif
    return step_on_simulated(mirror, state, stream);
}

static lodge_status print_doses(State_device_value state) {
    double doses[3];
    LODGE_TRY(lodge_download_items(doses, state.doses, lodge_range(Tracks, 0, 3)));
    printf("doses %g %g %g\n", doses[0], doses[1], doses[2]);
    return lodge_ok();
}

static lodge_status compress(Tables_sealed tables, Tables_mirror mirror) {
    Materials_host_span changed;
    LODGE_TRY(lodge_edit(&changed, tables.materials, lodge_range(Materials, 2, 1)));
    lodge_front(changed).density *= 2;
    return lodge_sync(mirror, tables);
}

int main(void) {
    Tables_sealed tables = {0}; /* a zeroed owner is safe to free */
    Tables_mirror mirror = {0};
    State_device_value state = {0};
    lodge_backend *device = NULL;
    lodge_status status;

    LODGE_TRY_OR_GOTO(status, done, build(&tables));
    LODGE_TRY_OR_GOTO(status, done, send_to_device(&mirror, &device, tables));
    const lodge_stream stream = lodge_default_stream(device);
    LODGE_TRY_OR_GOTO(status, done, make_state(&state, stream));
    LODGE_TRY_OR_GOTO(status, done, step_once(mirror, state, stream));
    LODGE_TRY_OR_GOTO(status, done, compress(tables, mirror));
    LODGE_TRY_OR_GOTO(status, done, step_once(mirror, state, stream));
    status = print_doses(state);
done:
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "%s\n", status.message);
    (void)lodge_free(&state);
    (void)lodge_free(&mirror);
    (void)lodge_free(&tables);
    lodge_backend_close(device);
    return status.code != LODGE_OK;
}
