/* Builds a table on the first run, and starts from its image on every later one. */
#include <lodge/image/image.h>
#include <lodge/lodge.h>

#include <stdio.h>
#include <unistd.h>

LODGE_COLLECTION(Squares, double);
#define TABLES(X) X(Squares, squares)
LODGE_GROUP(Tables, TABLES);

static lodge_status build(Tables_sealed *tables) {
    Tables_host_value building;
    LODGE_TRY(lodge_create(Tables, &building, NULL));
    for (int number = 0; number < 1000; ++number)
        lodge_push(building.squares, (double)number * number);
    const lodge_status status = lodge_seal(tables, &building);
    lodge_free(&building);
    return status;
}

static lodge_status open_or_build(Tables_sealed *tables, const char *path) {
    if (access(path, F_OK) == 0)
        return lodge_open(Tables, tables, path, NULL);
    LODGE_TRY(build(tables));
    return lodge_save(path, *tables, NULL);
}

int main(int argc, char **argv) {
    Tables_sealed tables = {0};
    const lodge_status status = open_or_build(&tables, argc > 1 ? argv[1] : "squares.lodge");
    if (status.code == LODGE_OK)
        printf("the last square is %g\n", lodge_back(lodge_all(lodge_view(tables.squares))));
    else
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&tables);
    return status.code != LODGE_OK;
}
