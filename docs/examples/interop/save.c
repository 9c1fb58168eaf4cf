/* Saves the tables that fortran/densities.f90 reads. */
#include <lodge/image/image.h>
#include <lodge/lodge.h>

LODGE_QUANTITY(Density, double, "g/cm^3");
LODGE_COLLECTION(Reals, double);
#define MATERIAL(X) X(Density, density) X(Reals_range, fractions)
LODGE_RECORD(Material, MATERIAL);
LODGE_COLLECTION(Materials, Material);
#define TABLES(X) X(Reals, reals) X(Materials, materials)
LODGE_GROUP(Tables, TABLES);

static lodge_status save(Tables_host_value *building, Tables_sealed *tables) {
    const double water[] = {0.125, 0.875}, steel[] = {0.75, 0.125, 0.125};
    LODGE_TRY(lodge_create(Tables, building, NULL));
    lodge_push(building->materials, (Material){{1}, lodge_append(building->reals, water, 2)});
    lodge_push(building->materials, (Material){{8}, lodge_append(building->reals, steel, 3)});
    LODGE_TRY(lodge_seal(tables, building));
    return lodge_save("materials.lodge", *tables, NULL);
}

int main(void) {
    Tables_host_value building = {0};
    Tables_sealed tables = {0};
    const lodge_status status = save(&building, &tables);
    (void)lodge_free(&tables);
    (void)lodge_free(&building);
    return status.code != LODGE_OK && fprintf(stderr, "%s\n", status.message);
}
