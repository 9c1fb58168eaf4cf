#define LODGE_SIMULATE_DEVICE 1 /* hello.cu in plain C, for a machine with no GPU */
#include <lodge/lodge.h>

LODGE_COLLECTION(Reals, double);
#define MATERIAL(X) X(double, density) X(Reals_range, fractions)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Reals, reals) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);

static void report(const void *arguments, size_t thread) {
    const Tables_device_const_reference *tables = arguments;
    const Material material = lodge_at(tables->materials, lodge_id(Materials, thread));
    lodge_for_each (fraction, lodge_slice(tables->reals, material.fractions))
        printf("%g g/cm3\n", lodge_get(fraction) * material.density);
}

static lodge_status hello(lodge_stream stream) {
    Tables_host_value building = {0}; /* a zeroed owner is safe to free */
    Tables_sealed tables = {0};
    Tables_mirror mirror = {0};
    lodge_status status;
    LODGE_TRY_OR_GOTO(status, done, lodge_create(Tables, &building, NULL));
    const double fractions[] = {0.75, 0.25};
    lodge_push(building.materials, (Material){8, lodge_append(building.reals, fractions, 2)});
    LODGE_TRY_OR_GOTO(status, done, lodge_seal(&tables, &building));
    LODGE_TRY_OR_GOTO(status, done, lodge_mirror(&mirror, tables, stream));
    const Tables_device_const_reference view = lodge_view(mirror);
    LODGE_TRY_OR_GOTO(status, done, lodge_simulated_launch(stream, report, 1, &view, sizeof view));
    status = lodge_stream_wait(stream);
done:
    (void)lodge_free(&mirror);
    (void)lodge_free(&tables);
    (void)lodge_free(&building);
    return status;
}

int main(void) {
    lodge_backend *device;
    lodge_status status = lodge_simulated_open(&device, NULL);
    status = status.code == LODGE_OK ? hello(lodge_default_stream(device)) : status;
    lodge_backend_close(device);
    return status.code != LODGE_OK && fprintf(stderr, "%s\n", status.message);
}
