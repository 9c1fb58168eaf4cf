/* The story of look-ups: adding each kind, sealing and editing. */
#include "story.h"

#include <lodge/lookup/lookup.h>

LODGE_KEY(Things);
LODGE_GRIDS(Grids, float);
LODGE_CURVES(Curves, double);
LODGE_CHOICES(Choices);
LODGE_DISTRIBUTIONS(Spectra, double);
LODGE_TEXT_MAPS(Names, Things);
#define KINDS(X) \
    X(Grids, grids) X(Curves, curves) X(Choices, choices) X(Spectra, spectra) X(Names, names)
LODGE_GROUP(Kinds, KINDS);

/* A lack of memory may also stick to the value, as a failed append does. */
#define insist_on_table(...) insist(cleared(building, __VA_ARGS__))
static lodge_status cleared(Kinds_host_value building, lodge_status status) {
    (void)lodge_take_status(building);
    return status;
}

static void add_and_edit_tables(void) {
    const double ones[40] = {1, 1}, last[40] = {[38] = 1};
    const lodge_axis axis = lodge_uniform_points(0, 39, 40);
    const char *const symbols[] = {"H", "He"};
    Kinds_host_value building;
    Kinds_sealed sealed;
    Grids_id grid;
    Curves_id curve;
    Choices_id choice;
    Spectra_id spectrum;
    Names_id names;
    insist(lodge_create(Kinds, &building, NULL));
    insist_on_table(lodge_add_grid(&grid, building.grids, axis, NULL));
    insist_on_table(lodge_add_curve(&curve, building.curves, axis, ones, NULL));
    insist_on_table(lodge_add_choice(&choice, building.choices, ones, 40));
    insist_on_table(
        lodge_add_distribution(&spectrum, building.spectra, axis, ones, LODGE_LAW_HISTOGRAM));
    insist_on_table(lodge_add_text_map(&names, building.names, symbols, NULL, LODGE_POSITIONS, 2));
    insist(lodge_seal(&sealed, &building));
    insist(lodge_edit_curve(sealed.curves, curve, 0, last, 1));
    insist(lodge_reweigh_choice(sealed.choices, choice, last));
    insist(lodge_reweigh_distribution(sealed.spectra, spectrum, last));

    const Kinds_host_const_reference kinds = lodge_view(sealed);
    cr_assert(grid.index + curve.index + choice.index + spectrum.index + names.index == 0);
    const uint32_t bin = lodge_find(kinds.grids, grid, 7.5).bin,
                   chosen = lodge_choose(kinds.choices, choice, 0.1);
    const double value = lodge_curve_value(kinds.curves, curve, 0.25),
                 drawn = lodge_draw(kinds.spectra, spectrum, 0.5);
    const Things_id helium = lodge_id_of_text(kinds.names, names, "He", 2);
    cr_assert(bin == 7 && chosen == 38 && value == 0.25 && drawn == 38.5 && helium.index == 1);
    lodge_free(&sealed);
}

Test(faults, adding_and_editing_look_ups) {
    fail_rare_operations_too();
    fail_each_operation_of(add_and_edit_tables);
}
