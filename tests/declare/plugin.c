/* A declaration macro of a user's own, on plugin.h alone. */
#include "support/support.h"

#include <lodge/collection/plugin.h>

LODGE_COLLECTION(Tally, int);
#define TALLIED_MEMBERS(X, Items) X(Items, items) X(Tally, tally)
#define TALLIED(Name, Items)                                            \
    LODGE_DECLARE_GROUP(Name, TALLIED_MEMBERS, Items,                   \
                        LODGE_MEMBER_PART(Name, Items, items, "all", 0) \
                            LODGE_MEMBER_PART(Name, Tally, tally, "tally", 1))

LODGE_COLLECTION(Reals, double);
TALLIED(TalliedReals, Reals);

Test(plugin, its_group_has_the_names_and_sizes_that_it_gave) {
    TalliedReals_host_value group;
    assert_ok(lodge_create(TalliedReals, &group, NULL));
    assert_ok(lodge_resize(group, 9));
    cr_assert(lodge_size(lodge_view(group).items) == 9 && lodge_size(lodge_view(group).tally) == 1);
    cr_assert_str_eq(lodge_untyped(group.items)->entry->path, "all");
    assert_ok(lodge_free(&group));
}
