/* Element types that Lodge understands: it refuses pointers in them, zeroes their padding, checks
 * the ids and ranges they hold, and describes them in files.
 *
 *     #define MATERIAL_FIELDS(X) X(double, density) X(Reals_range, fractions) X(float, tint, [3])
 *     LODGE_RECORD(Material, MATERIAL_FIELDS);
 *
 * Any other plain struct can be an element too, as opaque bytes. */
#ifndef LODGE_COLLECTION_RECORD_H
#define LODGE_COLLECTION_RECORD_H

#include "describe.h"

/* Declares the struct `Name` from a list of `X(type, name)` and `X(type, name, [rows][columns])`.
 */
#define LODGE_RECORD(Name, FIELDS)   \
    FIELDS(LODGE_ADMIT_FIELD_)       \
    typedef struct Name {            \
        FIELDS(LODGE_DECLARE_FIELD_) \
    } Name;                          \
    LODGE_DESCRIBE_STRUCT_(Name, LODGE_KIND_RECORD, #Name, FIELDS(LODGE_DESCRIBE_FIELD_))

/* Declares `struct { Type value; }` with a unit, such as "MeV". Quantities do not mix. */
#define LODGE_QUANTITY(Name, Type, unit) \
    LODGE_WRAPPER_(Name, LODGE_KIND_QUANTITY, unit, Type, value, )

/* Declares `struct { Type values dimensions; }`, as in `LODGE_ARRAY(Position, float, [3])`. Unlike
 * a bare array, it can be assigned and returned. */
#define LODGE_ARRAY(Name, Type, dimensions) \
    LODGE_WRAPPER_(Name, LODGE_KIND_RECORD, #Name, Type, values, dimensions)

/* Treats `Type` as the id, range, quantity or record `Declared`, whose bytes it shares. This is
 * for a wrapper class in C++, and for a typedef in C, which would otherwise be opaque. */
#define LODGE_DESCRIBE_AS(Type, Declared)       \
    LODGE_REGISTER_(Type, Declared##_describe_) \
    static_assert(sizeof(Type) == sizeof(Declared), #Type " and " #Declared " differ in size")

#define LODGE_WRAPPER_(Name, kind, label, Type, field, dimensions) \
    LODGE_ADMIT_(Type, #Name)                                      \
    typedef struct Name {                                          \
        Type field dimensions;                                     \
    } Name;                                                        \
    LODGE_DESCRIBE_STRUCT_(Name, kind, label, LODGE_DESCRIBE_FIELD_(Type, field, dimensions))

/* A field list does not know its struct's name, so a local typedef lends it one for `offsetof`. */
#define LODGE_DESCRIBE_STRUCT_(Name, kind, label, ...)                                             \
    LODGE_DESCRIBER_(Name, typedef Name lodge_self_;                                               \
                     const lodge_field lodge_fields_[] = {__VA_ARGS__};                            \
                     return lodge_describe_type(scratch, kind, label, sizeof(Name), lodge_fields_, \
                                                sizeof lodge_fields_ / sizeof *lodge_fields_);)    \
    LODGE_WANTS_SEMICOLON_

/* The dimensions are optional. Empty arguments stand in for them, and for the `...` that ISO C
 * does not allow to be left out. */
#define LODGE_ADMIT_FIELD_(...) LODGE_ADMIT_FIELD_NOW_(__VA_ARGS__, )
#define LODGE_DECLARE_FIELD_(...) LODGE_DECLARE_FIELD_NOW_(__VA_ARGS__, , )
#define LODGE_DESCRIBE_FIELD_(...) LODGE_DESCRIBE_FIELD_NOW_(__VA_ARGS__, , )
#define LODGE_ADMIT_FIELD_NOW_(Type, name, ...) LODGE_ADMIT_NAME_(name) LODGE_ADMIT_(Type, #name)
#define LODGE_DECLARE_FIELD_NOW_(Type, name, dimensions, ...) Type name dimensions;
#define LODGE_DESCRIBE_FIELD_NOW_(Type, name, dimensions, ...)                              \
    lodge_describe_field(LODGE_DESCRIBE_ELEMENT_(Type), #name, offsetof(lodge_self_, name), \
                         LODGE_ROWS_OF_(dimensions), LODGE_COLUMNS_OF_(dimensions)),

/* `X(float, tint[3])` would declare an array but describe one item past its end, and sealing would
 * zero the array as padding. As a parameter, only a plain name leaves a `char` a `char`. */
#define LODGE_ADMIT_NAME_(name)                                                \
    static_assert(LODGE_SAME_TYPE_((void (*)(char name))0, (void (*)(char))0), \
                  #name " is not a plain name: an array field is X(type, name, [count])");

#endif
