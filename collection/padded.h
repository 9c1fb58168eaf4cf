/* A record whose padding is spelled out, for a layout that another program chose. `lodge header`
 * uses it, under `#pragma pack`, for records that C would lay out in another way. */
#ifndef LODGE_COLLECTION_PADDED_H
#define LODGE_COLLECTION_PADDED_H

#include "record.h"

/* LODGE_RECORD, but the struct has the given members: one for each field, in the same order, and
 * any others. Those others are padding, which sealing zeroes.
 *
 *     LODGE_PADDED_RECORD(Hit, HIT_FIELDS, float energy; char gap[12];); */
#define LODGE_PADDED_RECORD(Name, FIELDS, ...)                   \
    FIELDS(LODGE_ADMIT_FIELD_)                                   \
    LODGE_STRUCT_(Name, LODGE_KIND_RECORD, #Name, (__VA_ARGS__), \
                  LODGE_EACH_FIELD_(FIELDS, LODGE_FIELD_PART_, Name))

#endif
