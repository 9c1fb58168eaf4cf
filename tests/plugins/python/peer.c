/* The C side of test_c.py: `read FILE` prints an image from Python, `write FILE` and `write-one
 * FILE` save one for it, and `view` prints where C has the parts of a view. */
#include <lodge/image/image.h>
#include <lodge/lodge.h>
#include <lodge/soa/soa.h>

LODGE_QUANTITY(Density, double, "g/cm^3");
LODGE_ARRAY(Matrix, float, [2][3]);
LODGE_ARRAY(Cube, short, [2][3][4]);
LODGE_COLLECTION(Reals, double);
LODGE_COLLECTION(Matrices, Matrix);
LODGE_COLLECTION(Cubes, Cube);
LODGE_KEY(Materials);

#define MATERIAL_FIELDS(X)    \
    X(bool, is_fissile)       \
    X(Density, density)       \
    X(Reals_range, fractions) \
    X(Materials_id, parent)   \
    X(char, name, [3])
LODGE_RECORD(Material, MATERIAL_FIELDS);
LODGE_KEYED_COLLECTION(Materials, Material, Materials);

#define SHAPES(X) X(LODGE_SCALAR(signed char), level) X(Matrices, matrices) X(Cubes, cubes)
LODGE_GROUP(Shapes, SHAPES);

#define TABLES(X)                  \
    X(Reals, reals)                \
    X(LODGE_SCALAR(float), cutoff) \
    X(Materials, materials)        \
    X(Shapes, shapes)
LODGE_GROUP(Tables, TABLES);

#define TRACK_FIELDS(X) X(double, energy) X(float, covariance, [2][3])
LODGE_RECORD(Track, TRACK_FIELDS);
LODGE_SOA(Tracks, Track, TRACK_FIELDS);

#define EVENT(X) X(Tables, tables) X(Tracks, tracks)
LODGE_GROUP(Event, EVENT);

static lodge_status read_tables(const char *path) {
    Tables_sealed tables;
    LODGE_TRY(lodge_open(Tables, &tables, path, NULL));
    lodge_for_each_id (id, lodge_ids(tables.materials)) {
        const Material material = lodge_at(tables.materials, id);
        printf("%.3s %d %g %d", material.name, material.is_fissile, material.density.value,
               (int)material.parent.index);
        lodge_for_each (fraction, lodge_slice(tables.reals, material.fractions))
            printf(" %g", lodge_get(fraction));
        putchar('\n');
    }
    printf("%g %d %g %d\n", *tables.cutoff, *tables.shapes.level,
           lodge_at(tables.shapes.matrices, lodge_id(Matrices, 1)).values[0][2],
           lodge_at(tables.shapes.cubes, lodge_id(Cubes, 1)).values[1][0][3]);
    return lodge_free(&tables);
}

static void fill_tables(Tables_host_value tables) {
    const double fractions[] = {0.25, 0.75};
    const Reals_range range = lodge_append(tables.reals, fractions, 2);
    lodge_push(tables.materials, (Material){false, {7.87}, range, lodge_null(Materials), "Fe"});
    lodge_push(tables.materials, (Material){true, {19.1}, {{1}, 1}, {0}, "U"});
    lodge_push(tables.shapes.matrices, (Matrix){{{1, 2, 3}, {4, 5, 6}}});
    *tables.cutoff = 0.5F;
    *tables.shapes.level = -3;
}

/* Track t has energy t, and covariance 100 t + 10 row + column. */
static void fill_tracks(Tracks_host_value tracks) {
    for (int number = 0; number < 5; ++number) {
        Track track = {.energy = number};
        for (int row = 0; row < 2; ++row)
            for (int column = 0; column < 3; ++column)
                track.covariance[row][column] = (float)(100 * number + 10 * row + column);
        lodge_soa_push(Tracks, tracks, track);
    }
}

static lodge_status write_event(const char *path, bool is_whole) {
    Event_host_value building;
    Event_sealed event;
    LODGE_TRY(lodge_create(Event, &building, NULL));
    fill_tables(building.tables);
    fill_tracks(building.tracks);
    LODGE_TRY(lodge_seal(&event, &building));
    LODGE_TRY(is_whole ? lodge_save(path, event, NULL)
                       : lodge_save(path, event.tables.reals, NULL));
    return lodge_free(&event);
}

static lodge_status print_view(void) {
    typedef Event_device_const_reference View;
    printf("%zu %zu %zu %zu %zu\n", sizeof(View), offsetof(View, tables.cutoff),
           offsetof(View, tables.materials), offsetof(View, tables.shapes.level),
           offsetof(View, tracks.covariance));
    return lodge_ok();
}

int main(int argc, char **argv) {
    const lodge_status status = argc < 3 ? print_view()
                                : strcmp(argv[1], "read") == 0
                                    ? read_tables(argv[2])
                                    : write_event(argv[2], strcmp(argv[1], "write") == 0);
    (void)fputs(status.message, stderr);
    return status.code != LODGE_OK;
}
