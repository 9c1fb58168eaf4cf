/* The group in version-2.lodge, with every type that version 1 could not name. That file is never
 * written again, so nothing here may change. */
#ifndef LODGE_TESTS_RICH_H
#define LODGE_TESTS_RICH_H

#include <lodge/lodge.h>
#include <lodge/soa/soa.h>

LODGE_TEXT(Words);
#define STATES(X) \
    X(STATE_SOLID, 0, "SOLID") X(STATE_GAS, 7, "GAS") X(STATE_UNKNOWN, -1, "not known")
LODGE_ENUM(State, int8_t, STATES);
#define ATOM_FIELDS(X)        \
    X(char, symbol, [3])      \
    X(State, state)           \
    X(Words_range, name)      \
    X(lodge_float16, radius)  \
    X(lodge_bfloat16, weight) \
    X(lodge_complex64, form)  \
    X(uint8_t, shells, [2][3][2])
LODGE_RECORD(Atom, ATOM_FIELDS);
LODGE_COLLECTION(Atoms, Atom);
LODGE_COLLECTION(Notes, Words_range);
#define VOXEL_FIELDS(X) X(State, state) X(short, moments, [2][1][3])
LODGE_RECORD(Voxel, VOXEL_FIELDS);
LODGE_SOA(Voxels, Voxel, VOXEL_FIELDS);

#define RICH(X)                         \
    X(Words, words)                     \
    X(LODGE_SCALAR(Words_range), title) \
    X(Atoms, atoms)                     \
    X(Notes, notes)                     \
    X(Voxels, voxels)
LODGE_GROUP(Rich, RICH);

/* The radii are 1.25 and 0.5, and the weights 56 and 4. */
static inline void fill_rich(Rich_host_value rich) {
    const Atom iron = {"Fe",
                       STATE_SOLID,
                       lodge_append_text(rich.words, "iron"),
                       {0x3D00},
                       {0x4260},
                       {26, -0.5F},
                       {{{1, 2}, {3, 4}, {5, 6}}, {{7, 8}, {9, 10}, {11, 12}}}};
    const Atom helium = {"He",     STATE_GAS, lodge_append_text(rich.words, "h\xC3\xA9lium"),
                         {0x3800}, {0x4080},  {2, 0},
                         {{{2}}}};
    const Voxel voxel = {STATE_UNKNOWN, {{{1, 2, 3}}, {{4, 5, 6}}}};
    lodge_push(rich.atoms, iron);
    lodge_push(rich.atoms, helium);
    *rich.title = lodge_append_text(rich.words, "Two \"atoms\", no more");
    lodge_push(rich.notes, lodge_append_text(rich.words, ""));
    lodge_push(rich.notes, lodge_append_text(rich.words, "=1+1"));
    lodge_for_each_id (id, lodge_extend(rich.voxels, 1))
        lodge_soa_set(Voxels, rich.voxels, id, voxel);
}

static inline lodge_status make_rich(Rich_sealed *sealed) {
    Rich_host_value building;
    LODGE_TRY(lodge_create(Rich, &building, NULL));
    fill_rich(building);
    lodge_status status = lodge_set_attribute(building, NULL, "version", "3");
    lodge_keep_first_failure(&status, lodge_set_attribute(building, NULL, "source", "a test"));
    lodge_keep_first_failure(&status, lodge_set_attribute(building, "atoms", "checked", ""));
    if (status.code == LODGE_OK)
        status = lodge_seal(sealed, &building);
    lodge_free(&building);
    return status;
}

#endif
