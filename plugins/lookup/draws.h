/** @file
 * Drawing from distributions, with the caller's random numbers: one for each draw, from 0 up to 1.
 * lookup.h has the rules that all look-ups share. Weights are floats or doubles, need not sum to 1,
 * and where they are 0 nothing is drawn. */
#ifndef LODGE_LOOKUP_DRAWS_H
#define LODGE_LOOKUP_DRAWS_H

#include "detail/choices.h"
#include "detail/reals.h"

/* ---- Discrete, by alias table ---- */

/** Declares `Name`, a group of discrete distributions, and `Name_id`, which names one. */
#define LODGE_CHOICES(Name) LODGE_LOOKUP_CHOICES_(Name)

/** Adds a choice among `count` weights, and sets `*choice` to its id. Weights that are negative,
 * not finite or all 0 are refused. */
#define lodge_add_choice(choice, owner, weights, count)                              \
    LODGE_GIVES_STATUS(lodge_add_choice_(LODGE_LOOKUP_ADDS_(choice, owner, choices), \
                                         LODGE_LOOKUP_NUMBERS_(weights), count))

/** The position of one of the weights, as a `uint32_t`. `random` should have a double's precision,
 * since its leading bits pick a column of the table and the rest pick within it. */
#define lodge_choose(view, choice, random) \
    lodge_choose_(LODGE_LOOKUP_TABLE_(view, choices, choice), random)

/* ---- Piecewise constant or linear, by inverse CDF ---- */

/** Declares `Name`, a group of continuous distributions of float or double, and `Name_id`, which
 * names one. */
#define LODGE_DISTRIBUTIONS(Name, Real) LODGE_LOOKUP_DISTRIBUTIONS_(Name, Real)

/** Adds a distribution, and sets `*distribution` to its id. `law` is `LODGE_LAW_HISTOGRAM`, with a
 * density for each bin, or `LODGE_LAW_LINEAR`, with one for each point. Densities are per unit of
 * the axis, and are refused as weights are. */
#define lodge_add_distribution(distribution, owner, axis, densities, law)                     \
    LODGE_GIVES_STATUS(                                                                       \
        lodge_add_distribution_(LODGE_LOOKUP_ADDS_(distribution, owner, distributions), axis, \
                                LODGE_LOOKUP_NUMBERS_(densities), law))

/** The `Real` below which the fraction `random` of the distribution lies. */
#define lodge_draw(view, distribution, random)                         \
    LODGE_LOOKUP_READ_(lodge_draw_, view, distributions, distribution, \
                       LODGE_LOOKUP_AS_REAL_(view, random))

/* ---- Editing ---- */

/** Gives a choice in a sealed group as many new weights as it had. It is an edit, to be synced, and
 * blocks as `lodge_edit` does. It refuses what adding would, and then changes nothing. */
#define lodge_reweigh_choice(sealed, choice, weights)                                      \
    LODGE_GIVES_STATUS(lodge_reweigh_choice_(LODGE_LOOKUP_EDITS_(sealed, choices, choice), \
                                             LODGE_LOOKUP_NUMBERS_(weights)))

/** `lodge_reweigh_choice` for a distribution's densities. */
#define lodge_reweigh_distribution(sealed, distribution, densities)                           \
    LODGE_GIVES_STATUS(                                                                       \
        lodge_reweigh_distribution_(LODGE_LOOKUP_EDITS_(sealed, distributions, distribution), \
                                    LODGE_LOOKUP_NUMBERS_(densities)))

LODGE_BEGIN_C

LODGE_API lodge_status lodge_add_choice_(uint32_t *choice, lodge_member *group,
                                         lodge_lookup_numbers_ weights, size_t count);
LODGE_API lodge_status lodge_add_distribution_(uint32_t *distribution, lodge_member *group,
                                               lodge_axis axis, lodge_lookup_numbers_ densities,
                                               lodge_law law);
LODGE_API lodge_status lodge_reweigh_choice_(lodge_member *group, uint32_t choice,
                                             lodge_lookup_numbers_ weights);
LODGE_API lodge_status lodge_reweigh_distribution_(lodge_member *group, uint32_t distribution,
                                                   lodge_lookup_numbers_ densities);

LODGE_END_C

#endif
