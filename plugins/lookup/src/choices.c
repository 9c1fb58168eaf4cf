/* Making alias tables, by Vose's method (1991). It works in whole numbers, so that no rounding is
 * left over to give a chance to a weight of 0. */
#include "pools.h"

#define WHOLE_BUCKET ((uint64_t)1 << 32)

/* ---- The rule ---- */

static lodge_status check_choice(size_t *claimed, const lodge_member *group,
                                 lodge_lookup_run choice) {
    if (choice.count == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "it has no weights");
    LODGE_TRY(pool_claim(claimed, &group[BUCKETS], choice.first, choice.count));
    const lodge_lookup_alias *buckets =
        (const lodge_lookup_alias *)group[BUCKETS].extent.data + choice.first;
    for (uint32_t each = 0; each < choice.count; ++each)
        if (buckets[each].alias >= choice.count)
            return lodge_fail(LODGE_ERROR_CONTENTS, "bucket %u names outcome %u of %u", each,
                              buckets[each].alias, choice.count);
    return lodge_ok();
}

lodge_status lodge_lookup_check_choices_(const lodge_member *group) {
    const lodge_lookup_run *choices = group[TABLES].extent.data;
    size_t claimed = 0;
    for (size_t each = 0; each < group[TABLES].extent.size; ++each)
        LODGE_TRY(table_blame(group, each, check_choice(&claimed, group, choices[each])));
    return lodge_ok();
}

/* ---- From weights to buckets ---- */

/* Shares `count` whole buckets among the weights. Rounding the running sum, rather than each share,
 * makes them add up exactly. */
static lodge_status apportion(uint64_t *shares, numbers weights, size_t count) {
    LODGE_TRY(numbers_check_weights(weights, count));
    long double total = 0, sum = 0;
    for (size_t each = 0; each < count; ++each)
        total += number_at(weights, each);
    if (total == 0)
        return lodge_fail(LODGE_ERROR_CONTENTS, "its weights add up to 0");
    uint64_t given = 0;
    for (size_t each = 0; each < count; ++each) {
        sum += number_at(weights, each);
        shares[each] = (uint64_t)(sum / total * (long double)(count * WHOLE_BUCKET)) - given;
        given += shares[each];
    }
    return lodge_ok();
}

/* Fills a bucket that its own outcome leaves short, from an outcome that has at least a whole one.
 */
static void top_up(lodge_lookup_alias *buckets, uint64_t *shares, size_t short_one, size_t donor) {
    buckets[short_one] = (lodge_lookup_alias){(uint32_t)shares[short_one], (uint32_t)donor};
    shares[donor] -= WHOLE_BUCKET - shares[short_one];
}

/* The shares of the buckets that are not yet filled always average one whole bucket, so while one
 * is short there is a donor. Those that are never short stay their own alias. */
static void fill_buckets(lodge_lookup_alias *buckets, uint64_t *shares, size_t count) {
    for (size_t each = 0; each < count; ++each)
        buckets[each] = (lodge_lookup_alias){0, (uint32_t)each};
    size_t donor = 0;
    for (size_t next = 0; next < count; ++next) {
        /* A donor that falls short is filled at once if `next` has passed it, or else in its turn.
         */
        for (size_t short_one = next; short_one <= next && shares[short_one] < WHOLE_BUCKET;
             short_one = donor) {
            while (shares[donor] < WHOLE_BUCKET)
                ++donor;
            top_up(buckets, shares, short_one, donor);
        }
    }
}

/* The caller frees `*buckets`, even after a failure. */
static lodge_status draft_buckets(lodge_lookup_alias **buckets, numbers weights, size_t count) {
    if (count == 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a choice needs at least one weight");
    uint64_t *shares = calloc(count, sizeof *shares);
    *buckets = calloc(count, sizeof **buckets);
    const lodge_status status = shares && *buckets ? apportion(shares, weights, count)
                                                   : lodge_out_of_host_memory("its buckets");
    if (status.code == LODGE_OK)
        fill_buckets(*buckets, shares, count);
    free(shares);
    return status;
}

/* ---- Adding and editing ---- */

static lodge_status add(lodge_lookup_alias **buckets, lodge_member *group, numbers weights,
                        size_t count) {
    LODGE_TRY(pool_check_limit(&group[BUCKETS], count));
    LODGE_TRY(draft_buckets(buckets, weights, count));
    LODGE_TRY(pool_make_room(&group[TABLES], 1));
    LODGE_TRY(pool_make_room(&group[BUCKETS], count));
    const lodge_bounds stored = lodge_member_append(&group[BUCKETS], *buckets, count);
    (void)lodge_member_append(&group[TABLES],
                              &(lodge_lookup_run){(uint32_t)stored.first, (uint32_t)count}, 1);
    return lodge_ok();
}

lodge_status lodge_add_choice_(uint32_t *choice, lodge_member *group, lodge_lookup_numbers_ weights,
                               size_t count) {
    LODGE_TRY(table_begin(choice, group));
    lodge_lookup_alias *buckets = NULL;
    const lodge_status status = add(&buckets, group, numbers_given(weights), count);
    free(buckets);
    return table_end(choice, group, status);
}

static lodge_status reweigh(lodge_lookup_alias **buckets, lodge_member *group,
                            lodge_lookup_run choice, numbers weights) {
    LODGE_TRY(draft_buckets(buckets, weights, choice.count));
    lodge_extent stored;
    LODGE_TRY(
        lodge_member_edit(&stored, &group[BUCKETS], (lodge_bounds){choice.first, choice.count}));
    memcpy(stored.data, *buckets, choice.count * sizeof **buckets);
    return lodge_ok();
}

lodge_status lodge_reweigh_choice_(lodge_member *group, uint32_t choice,
                                   lodge_lookup_numbers_ weights) {
    lodge_lookup_run record;
    LODGE_TRY(table_to_edit(&record, group, choice));
    lodge_lookup_alias *buckets = NULL;
    const lodge_status status = reweigh(&buckets, group, record, numbers_given(weights));
    free(buckets);
    return table_blame_call(group, choice, status);
}
