/* The whole life of a group, on GPU 0 if there is one and otherwise on the simulated device. */
#include "tables.h"

typedef struct program {
    lodge_stream stream;
    Tables_host_value building;
    Tables_sealed tables;
    Tables_mirror mirror;
    State_device_value state;
} program;

static lodge_status build(program *own) {
    LODGE_TRY(lodge_create(Tables, &own->building, NULL));
    const Tables_host_value tables = own->building; /* a copy names the same owner */
    const double grid[] = {1, 10, 100};
    Materials_id previous = lodge_null(Materials);
    for (int layer = 1; layer <= 3; ++layer) {
        const Reals_range energies = lodge_append_unique(tables.reals, grid, 3);
        previous = lodge_push(tables.materials, (Material){{layer}, energies, previous, {1, 1, 1}});
        lodge_push(tables.temperatures, 293.6F);
    }
    *tables.cutoff = 5;
    return lodge_seal(&own->tables, &own->building);
}

static lodge_status send_to_device(program *own) {
    lodge_backend *device;
    if (lodge_cuda_open(&device, 0, NULL).code != LODGE_OK)
        LODGE_TRY(lodge_simulated_open(&device, NULL));
    own->stream = lodge_default_stream(device);
    return lodge_mirror_async(&own->mirror, own->tables, own->stream);
}

static lodge_status make_state(program *own) {
    const Materials_id places[] = {{2}, {1}};
    LODGE_TRY(lodge_create_state(State, &own->state, own->stream, (State_sizes){.every = 1000}));
    return lodge_upload_items(own->state.places, lodge_range(Tracks, 0, 2), places);
}

static lodge_status step_once(program *own) {
#if LODGE_HAS_CUDA
    if (lodge_is_cuda(own->stream.backend))
        return step_on_gpu(lodge_view(own->mirror), lodge_reference(own->state), own->stream);
#endif
    return step_on_simulated(lodge_view(own->mirror), lodge_reference(own->state), own->stream);
}

static lodge_status compress(program *own) {
    Materials_host_span changed;
    LODGE_TRY(lodge_edit(&changed, own->tables.materials, lodge_range(Materials, 2, 1)));
    lodge_front(changed).density.value *= 2;
    return lodge_sync_async(own->mirror, own->tables);
}

static lodge_status run(program *own) {
    LODGE_TRY(build(own));
    LODGE_TRY(send_to_device(own));
    LODGE_TRY(make_state(own));
    LODGE_TRY(step_once(own));
    LODGE_TRY(compress(own));
    LODGE_TRY(step_once(own));
    double doses[3];
    LODGE_TRY(lodge_download_items(doses, own->state.doses, lodge_range(Tracks, 0, 3)));
    printf("%zu reals; doses %g %g %g\n", lodge_size(own->tables.reals), doses[0], doses[1],
           doses[2]);
    return lodge_ok();
}

int main(void) {
    program own = {0}; /* a zeroed owner is safe to free */
    const lodge_status status = run(&own);
    if (status.code != LODGE_OK)
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&own.state);
    lodge_free(&own.mirror);
    lodge_free(&own.tables);
    lodge_free(&own.building);
    lodge_backend_close(own.stream.backend);
    return status.code != LODGE_OK;
}
