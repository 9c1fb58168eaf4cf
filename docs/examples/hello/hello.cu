#include <lodge/lodge.h>

LODGE_COLLECTION(Reals, double);
#define MATERIAL(X) X(double, density) X(Reals_range, fractions)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Reals, reals) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);

__global__ void report(Tables_device_const_reference tables, Materials_id id) {
    const Material material = tables.materials[id]; // one 16-byte read-only load
    for (double fraction : tables.reals[material.fractions])
        printf("%g g/cm3\n", fraction * material.density);
}

lodge_status hello(lodge_stream stream) {
    Tables_host_value building{}; // a zeroed owner is safe to free
    Tables_sealed tables{};
    Tables_mirror mirror{};
    const double fractions[] = {0.75, 0.25};
    Materials_id steel;
    lodge_status status;

    LODGE_TRY_OR_GOTO(status, done, lodge_create(Tables, &building, NULL));
    steel = lodge_push(building.materials, Material{8, lodge_append(building.reals, fractions, 2)});
    LODGE_TRY_OR_GOTO(status, done, lodge_seal(&tables, &building)); // checks every id and range
    LODGE_TRY_OR_GOTO(status, done, lodge_mirror(&mirror, tables, stream)); // in one copy
    report<<<1, 1>>>(lodge_view(mirror), steel);
    status = lodge_stream_wait(stream);
done:
    (void)lodge_free(&mirror);
    (void)lodge_free(&tables);
    (void)lodge_free(&building);
    return status;
}

int main() {
    lodge_backend *gpu;
    lodge_status status = lodge_cuda_open(&gpu, 0, NULL);
    if (status.code == LODGE_OK)
        status = hello(lodge_default_stream(gpu));
    lodge_backend_close(gpu);
    return status.code != LODGE_OK && fprintf(stderr, "%s\n", status.message);
}
