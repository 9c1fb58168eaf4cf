/* Alias tables (Walker, 1974). A table has a bucket for each weight, and all buckets are equally
 * likely. A bucket is shared between its own outcome and one other. */
#ifndef LODGE_LOOKUP_DETAIL_CHOICES_H
#define LODGE_LOOKUP_DETAIL_CHOICES_H

#include "kinds.h"

/* The bucket's own outcome has `kept` parts of 2^32, and `alias` has the rest. */
#define LODGE_LOOKUP_ALIAS_(FIELD) FIELD(uint32_t, kept) FIELD(uint32_t, alias)
LODGE_RECORD(lodge_lookup_alias, LODGE_LOOKUP_ALIAS_);
LODGE_COLLECTION(lodge_lookup_aliases, lodge_lookup_alias);

#define LODGE_LOOKUP_OF_CHOICES_(EACH, Name) \
    EACH(Name##_tables, choices) EACH(lodge_lookup_aliases, buckets)
#define LODGE_LOOKUP_CHOICES_(Name)                                                          \
    LODGE_LOOKUP_KIND_(Name, choices, lodge_lookup_run, LODGE_LOOKUP_OF_CHOICES_, _choices_, \
                       LODGE_LOOKUP_POOL_(Name, lodge_lookup_aliases, buckets))

LODGE_LDG_SPAN(lodge_lookup_choice_span, const lodge_lookup_run);
LODGE_LDG_SPAN(lodge_lookup_alias_span, const lodge_lookup_alias);
typedef struct lodge_lookup_choices_ {
    lodge_lookup_choice_span tables;
    lodge_lookup_alias_span buckets;
} lodge_lookup_choices_;

LODGE_LOOKUP_INLINE_ uint32_t lodge_choose_(lodge_lookup_table_ table, double random) {
    lodge_lookup_choices_ pools;
    lodge_lookup_open_(&pools, sizeof pools, table);
    const lodge_lookup_run choice = lodge_nth(pools.tables, table.index);

    /* Between 1 and 2, a double's mantissa is its fraction. Whatever `random` is, NaN included, the
     * mantissa is some fraction, so nothing needs clamping. */
    const double shifted = random + 1;
    uint64_t fraction;
    memcpy(&fraction, &shifted, sizeof fraction);
    fraction <<= 12;
    const uint64_t scaled =
        (fraction >> 32) * choice.count + lodge_lookup_share_((uint32_t)fraction, choice.count);
    const uint32_t own = (uint32_t)(scaled >> 32);
    const lodge_lookup_alias bucket = lodge_nth(pools.buckets, choice.first + own);
    return (uint32_t)scaled < bucket.kept ? own : bucket.alias;
}

#endif
