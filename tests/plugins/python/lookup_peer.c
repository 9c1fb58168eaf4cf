/* Opens look-ups that Python saved, prints an answer from each, and saves them again. */
#include <lodge/image/image.h>
#include <lodge/lookup/lookup.h>

LODGE_COLLECTION(Masses, double);
LODGE_CURVES(Barns, double);
LODGE_FIELDS(Teslas, float);
LODGE_MAPS(Codes, int32_t, Masses);
LODGE_TEXT_MAPS(Names, Masses);
#define TABLES(X) \
    X(Masses, masses) X(Barns, barns) X(Teslas, teslas) X(Codes, codes) X(Names, names)
LODGE_GROUP(Tables, TABLES);

static lodge_status run(Tables_sealed *sealed, const char *source, const char *target) {
    LODGE_TRY(lodge_open(Tables, sealed, source, NULL));
    const Tables_host_const_reference tables = lodge_view(*sealed);
    printf("%g %g %g %g\n", lodge_curve_value(tables.barns, lodge_id(Barns, 0), 10),
           lodge_field_value(tables.teslas, lodge_id(Teslas, 0), 0.5, 0.5),
           lodge_at(tables.masses, lodge_id_of(tables.codes, lodge_id(Codes, 0), -11)),
           lodge_at(tables.masses, lodge_id_of_text(tables.names, lodge_id(Names, 0), "muon", 4)));
    return lodge_save(target, *sealed, NULL);
}

int main(int argc, char **argv) {
    Tables_sealed sealed = {0};
    const lodge_status status =
        argc == 3 ? run(&sealed, argv[1], argv[2]) : lodge_fail(LODGE_ERROR_ARGUMENT, "two paths");
    (void)fputs(status.message, stderr);
    lodge_free(&sealed);
    return status.code != LODGE_OK;
}
