/** @file
 * Element types that Lodge understands. It refuses pointers in them, zeroes their padding, checks
 * the ids and ranges they hold, and describes them in files.
 *
 *     #define MATERIAL_FIELDS(X) X(double, density) X(Reals_range, fractions) X(float, tint, [3])
 *     LODGE_RECORD(Material, MATERIAL_FIELDS);
 *
 * Another plain struct can be an element too, but as opaque bytes, with none of that. */
#ifndef LODGE_COLLECTION_RECORD_H
#define LODGE_COLLECTION_RECORD_H

#include "describe.h"
#include "detail/elements.h"

/** Declares the struct `Name` from a list of its fields. Each is `X(type, name)`, or for an array
 * `X(type, name, [rows][columns])` with one or more dimensions. */
#define LODGE_RECORD(Name, FIELDS)                                                \
    FIELDS(LODGE_ADMIT_FIELD_)                                                    \
    LODGE_STRUCT_(Name, LODGE_KIND_RECORD, #Name, (FIELDS(LODGE_DECLARE_FIELD_)), \
                  LODGE_EACH_FIELD_(FIELDS, LODGE_FIELD_PART_, Name))

/** Declares `Name`, a `struct { Type value; }` with a unit such as "MeV". Quantities do not mix,
 * and files keep the unit. */
#define LODGE_QUANTITY(Name, Type, unit) \
    LODGE_WRAPPER_(Name, LODGE_KIND_QUANTITY, unit, Type, value, )

/** Declares `Name`, a `struct { Type values dimensions; }`, as in
 * `LODGE_ARRAY(Position, float, [3])`. Unlike a bare array, it can be an element, and be assigned
 * and returned. */
#define LODGE_ARRAY(Name, Type, dimensions) \
    LODGE_WRAPPER_(Name, LODGE_KIND_RECORD, #Name, Type, values, dimensions)

/** Treats `Type` as the id, range, quantity or record `Declared`, whose bytes it shares. This is
 * for a wrapper class in C++, and for a typedef in C, which would otherwise be opaque. It does not
 * compile if their sizes differ. */
#define LODGE_DESCRIBE_AS(Type, Declared)                                                       \
    LODGE_BEGIN_DECLARATION_                                                                    \
    LODGE_REGISTER_(Type, Declared)                                                             \
    static_assert(sizeof(Type) == sizeof(Declared), #Type " and " #Declared " differ in size"); \
    LODGE_END_DECLARATION_

/** @name Low level
 * @{ */

/** As `LODGE_RECORD`, for a layout that another program chose. The struct has the given members:
 * one for each field, in the same order, and any others. Those others are padding, which sealing
 * zeroes.
 *
 *     LODGE_PADDED_RECORD(Hit, HIT_FIELDS, float energy; char gap[12];);
 *
 * `lodge header` uses it, under `#pragma pack`, for records that C would lay out in another way. */
#define LODGE_PADDED_RECORD(Name, FIELDS, ...)                   \
    FIELDS(LODGE_ADMIT_FIELD_)                                   \
    LODGE_STRUCT_(Name, LODGE_KIND_RECORD, #Name, (__VA_ARGS__), \
                  LODGE_EACH_FIELD_(FIELDS, LODGE_FIELD_PART_, Name))

/** @} */

#endif
