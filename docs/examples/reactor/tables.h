/* The cross-section lookup of Monte Carlo neutron transport, on the Hoogenboom-Martin reactor
 * model. The workload and its checksums are defined by XSBench (Tramm, Siegel, Islam and Schulz,
 * PHYSOR 2014, Argonne National Laboratory). This file declares its tables. */
#ifndef REACTOR_TABLES_H
#define REACTOR_TABLES_H

#include <lodge/lodge.h>

enum {
    CROSS_SECTIONS = 5,
    MATERIAL_COUNT = 12
};

/* How a lookup finds its place in a nuclide's grid. All three give the same answer. */
typedef enum Index {
    INDEX_BINS,  /* `starts` has a row for each equal bin of energy */
    INDEX_UNION, /* `starts` has a row for each of `energies`: those of every nuclide, sorted */
    INDEX_BISECT
} Index;

#define POINT(X) X(double, energy) X(double, cross_sections, [CROSS_SECTIONS])
LODGE_RECORD(Point, POINT);
LODGE_COLLECTION(Points, Point);
LODGE_COLLECTION(Nuclides, Points_range);
#define COMPONENT(X) X(double, concentration) X(Nuclides_id, nuclide)
LODGE_RECORD(Component, COMPONENT);
LODGE_COLLECTION(Components, Component);
LODGE_COLLECTION(Materials, Components_range);
LODGE_COLLECTION(Energies, double);
LODGE_COLLECTION(Starts, uint32_t);
/* clang-format off */
#define REACTOR(X) X(Points, points) X(Nuclides, nuclides) X(Components, components) \
    X(Materials, materials) X(Energies, energies) X(Starts, starts) X(LODGE_SCALAR(Index), index)
/* clang-format on */
LODGE_GROUP(Reactor, REACTOR);

#endif
