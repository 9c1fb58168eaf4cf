/* Look-ups that are prepared on the host and read anywhere: grids, curves and fields (tables.h),
 * distributions (draws.h) and keys (maps.h).
 *
 *     LODGE_CURVES(Curves, double);
 *
 *     Curves_id iron;
 *     LODGE_TRY(lodge_add_curve(&iron, building.curves, lodge_points(energies, 50), barns, NULL));
 *     ...
 *     const double cross_section = lodge_curve_value(tables.curves, iron, energy);
 *
 * Each declaration gives an ordinary group, which holds any number of tables, and a `Name_id` for
 * them. A `lodge_add_` call copies its input into a host value, invalidates that group's views and
 * returns a status. If it fails, the id is null and no table is added. Reading takes a const view.
 * Nothing blocks unless it says so, and every macro evaluates each argument once. */
#ifndef LODGE_LOOKUP_LOOKUP_H
#define LODGE_LOOKUP_LOOKUP_H

#include "draws.h"
#include "maps.h"
#include "tables.h"

#endif
