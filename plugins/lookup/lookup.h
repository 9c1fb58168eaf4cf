/** @file
 * Look-ups that are prepared on the host and read anywhere: grids, curves and fields (tables.h),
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
 * them. The group's members are private, and so are the types that it may declare for them:
 * `Name_tables`, `Name_reals`, `Name_bucket` and `Name_buckets`.
 *
 * A call that adds a table takes that group in a host value as its `owner`. It copies its input,
 * invalidates the group's views and returns a status. Bad contents give `LODGE_ERROR_CONTENTS`,
 * with the table and the position. After any failure the id is null, and no table is added.
 *
 * Reading takes a const view and an id that is not null, on the host or in a kernel. Nothing blocks
 * unless it says so, and every macro evaluates each argument once. */
#ifndef LODGE_LOOKUP_LOOKUP_H
#define LODGE_LOOKUP_LOOKUP_H

#include "draws.h"
#include "maps.h"
#include "tables.h"

#endif
