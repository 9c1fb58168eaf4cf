#define LODGE_SIMULATE_DEVICE 1
#include "tables.h"

typedef struct arguments {
    Tables_device_const_reference tables;
    State_device_reference state;
} arguments;

static void kernel(const void *untyped, size_t thread) {
    const arguments *given = untyped;
    step(given->tables, given->state, lodge_id(Tracks, thread));
}

lodge_status step_on_simulated(Tables_mirror mirror, State_device_value state,
                               lodge_stream stream) {
    const arguments given = {lodge_view(mirror), lodge_reference(state)};
    return lodge_simulated_launch(stream, kernel, lodge_size(state.doses), &given, sizeof given);
}
