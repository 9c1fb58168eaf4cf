/* A file of elements, saved under one declaration and opened under a later one. */
#include <lodge/image/convert.h>
#include <lodge/lodge.h>

LODGE_TEXT(Words);
#define PHASES(X) X(SOLID) X(LIQUID) X(GAS)
LODGE_ENUM(Phase, uint8_t, PHASES);
#define ELEMENT_FIELDS(X) X(char, symbol, [2]) X(Words_range, name) X(Phase, phase) X(float, rho)
LODGE_RECORD(Element, ELEMENT_FIELDS);
LODGE_COLLECTION(Elements, Element);
#define TABLES(X) X(Words, words) X(Elements, elements)
LODGE_GROUP(Tables, TABLES);

static lodge_status build(Tables_sealed *tables, Tables_host_value *building) {
    LODGE_TRY(lodge_create(Tables, building, NULL));
    const Element iron = {{'F', 'e'}, lodge_append_text(building->words, "iron"), SOLID, 7.875F};
    lodge_push(building->elements, iron);
    LODGE_TRY(lodge_set_attribute(*building, NULL, "version", "1"));
    return lodge_seal(tables, building);
}

#define LATER_FIELDS(X) X(Words_range, name) X(Phase, phase) X(double, density) X(float, kelvin)
LODGE_RECORD(LaterElement, LATER_FIELDS);
LODGE_KEYED_COLLECTION(LaterElements, LaterElement, Elements);
#define LATER(X) X(Words, words) X(LaterElements, elements)
LODGE_GROUP(Later, LATER);

static lodge_status open_later(Later_sealed *later, const char *path) {
    static const lodge_change changes[] = {
        {LODGE_RENAMED, "elements.density", "rho"},
        {LODGE_ADDED, "elements.kelvin", "293.6"},
        {LODGE_REMOVED, "elements.symbol", NULL},
    };
    return lodge_open_converting(Later, later, path, changes, 3, NULL);
}

static void print_first(Later_sealed later) {
    const Later_host_const_reference view = lodge_view(later);
    const LaterElement first = lodge_at(view.elements, lodge_id(Elements, 0));
    printf("version %s: %.*s, %g g/cm3 at %g K\n", lodge_attribute(later, NULL, "version"),
           (int)first.name.count, lodge_text_data(view.words, first.name), first.density,
           (double)first.kelvin);
}

int main(int argc, char **argv) {
    const char *path = argc > 1 ? argv[1] : "elements.lodge";
    Tables_host_value building;
    Tables_sealed tables = {0};
    Later_sealed later = {0};
    lodge_status status = build(&tables, &building);
    if (status.code == LODGE_OK)
        status = lodge_save(path, tables, NULL);
    if (status.code == LODGE_OK)
        status = open_later(&later, path);
    if (status.code == LODGE_OK)
        print_first(later);
    else
        (void)fprintf(stderr, "%s\n", status.message);
    lodge_free(&later);
    lodge_free(&tables);
    lodge_free(&building);
    return status.code != LODGE_OK;
}
