/* What all kinds of look-up share. A kind is a group whose first member has a record for each
 * table, and is named after the kind, so that no call or file takes one kind for another. The other
 * members are pools, which the records point into by position. */
#ifndef LODGE_LOOKUP_DETAIL_KINDS_H
#define LODGE_LOOKUP_DETAIL_KINDS_H

#include <lodge/collection/plugin.h>
#include <lodge/lodge.h>

/* Begins a function that must be inlined, so that its loops unroll for the caller's constants and
 * the parts of a result that the caller ignores are never loaded. */
#define LODGE_LOOKUP_INLINE_ LODGE_INLINE LODGE_ALWAYS_INLINE

LODGE_COLLECTION(lodge_lookup_words, uint32_t);
LODGE_LDG_SPAN(lodge_lookup_word_span, const uint32_t);

/* Some items of a pool. */
#define LODGE_LOOKUP_RUN_(FIELD) FIELD(uint32_t, first) FIELD(uint32_t, count)
LODGE_RECORD(lodge_lookup_run, LODGE_LOOKUP_RUN_);

/* `fraction`, taken as a number from 0 to 1, of `count`. */
LODGE_LOOKUP_INLINE_ uint32_t lodge_lookup_share_(uint32_t fraction, uint32_t count) {
#if LODGE_GPU_PASS
    return __umulhi(fraction, count);
#else
    return (uint32_t)((uint64_t)fraction * count >> 32);
#endif
}

/* ---- Declaring ---- */

LODGE_BEGIN_C
LODGE_API lodge_status lodge_lookup_check_grids_(const lodge_member *group);
LODGE_API lodge_status lodge_lookup_check_curves_(const lodge_member *group);
LODGE_API lodge_status lodge_lookup_check_fields_(const lodge_member *group);
LODGE_API lodge_status lodge_lookup_check_choices_(const lodge_member *group);
LODGE_API lodge_status lodge_lookup_check_distributions_(const lodge_member *group);
LODGE_API lodge_status lodge_lookup_check_maps_(const lodge_member *group);
LODGE_END_C

/* `LIST(X, Name)` names the members, and a LODGE_LOOKUP_POOL_ follows for each but the first. */
#define LODGE_LOOKUP_KIND_(Name, kind, Record, LIST, rule, ...)                \
    LODGE_KEY(Name);                                                           \
    LODGE_KEYED_COLLECTION(Name##_tables, Record, Name);                       \
    LODGE_DECLARE_GROUP(Name, LIST, Name,                                      \
                        LODGE_MEMBER_PART(Name, Name##_tables, kind, #kind, 0) \
                            __VA_ARGS__ LODGE_RULE_PART(lodge_lookup_check##rule))
#define LODGE_LOOKUP_POOL_(Name, Type, member) LODGE_MEMBER_PART(Name, Type, member, #member, 0)

/* ---- Adding ---- */

typedef enum lodge_lookup_spacing_ {
    LODGE_LOOKUP_LISTED_,
    LODGE_LOOKUP_UNIFORM_,
    LODGE_LOOKUP_LOG_
} lodge_lookup_spacing_;

/* An array of floats or of doubles. */
typedef struct lodge_lookup_numbers_ {
    const void *data;
    size_t item_size;
} lodge_lookup_numbers_;

static inline lodge_lookup_numbers_ lodge_lookup_array_(const void *data, size_t item_size) {
    const lodge_lookup_numbers_ numbers = {data, item_size};
    return numbers;
}

#define LODGE_LOOKUP_IS_REAL_(number) \
    (LODGE_SAME_TYPE(number, 0.0F) || LODGE_SAME_TYPE(number, 0.0))
#define LODGE_LOOKUP_NUMBERS_(array)                                                            \
    (LODGE_REQUIRE(LODGE_LOOKUP_IS_REAL_(*(array)),                                             \
                   "this needs a pointer to the first float or double, such as &values[0][0]"), \
     lodge_lookup_array_(array, sizeof *(array)))

/* The first two arguments of a function that adds a table. */
#define LODGE_LOOKUP_ADDS_(table, owner, kind)                          \
    (LODGE_REQUIRE_ID((owner).kind, *(table)), &(table)->index),        \
        (LODGE_REQUIRE(lodge_tags(owner) == (LODGE_HOST | LODGE_VALUE), \
                       "tables are added to a _host_value"),            \
         lodge_untyped(owner))

/* The owner and the index, for a function that edits a table. */
#define LODGE_LOOKUP_EDITS_(sealed, kind, table)                      \
    (LODGE_REQUIRE(lodge_tags(sealed) == (LODGE_HOST | LODGE_SEALED), \
                   "tables are edited in a _sealed"),                 \
     lodge_untyped(sealed)),                                          \
        (LODGE_REQUIRE_ID((sealed).kind, table), (table).index)

/* ---- Reading ---- */

/* A table, with the types forgotten. Every kind's view is a pointer and then its members' extents.
 */
typedef struct lodge_lookup_table_ {
    const void *view;
    uint32_t index;
    lodge_site site;
} lodge_lookup_table_;

/* Fills `*members`, a struct of spans, from the table's view. */
LODGE_LOOKUP_INLINE_ void lodge_lookup_open_(void *members, size_t size,
                                             lodge_lookup_table_ table) {
    const lodge_extent *extents = (const lodge_extent *)((const char *)table.view + sizeof(void *));
    lodge_extent_check_index(extents, table.index, table.site);
    memcpy(members, extents, size);
}

LODGE_LOOKUP_INLINE_ lodge_lookup_table_ lodge_lookup_name_(const void *view, uint32_t index,
                                                            lodge_site site) {
    const lodge_lookup_table_ table = {view, index, site};
    return table;
}

#define LODGE_LOOKUP_TABLE_(view, kind, table)                                \
    (LODGE_REQUIRE(lodge_has_tag(view, LODGE_CONST_REFERENCE),                \
                   "a look-up reads a const view: take one with lodge_view"), \
     LODGE_REQUIRE_ID((view).kind, table),                                    \
     lodge_lookup_name_(LODGE_LOOKUP_HOLD_(view), (table).index, LODGE_HERE))

/* The address of a view until the statement ends, if this code may read the view's memory. */
#ifdef __cplusplus
extern "C++" {
namespace lodge::detail {
template <class View> struct held_view {
    using access = typename decltype(View::buckets)::access;
    const View &view;
    LODGE_READER(const void *address(reader_site<access> = LODGE_CALLER), return &view;)
};
template <class View> LODGE_LOOKUP_INLINE_ held_view<View> hold_view(const View &view) {
    return {view};
}
} // namespace lodge::detail
}
#define LODGE_LOOKUP_HOLD_(view) ::lodge::detail::hold_view(view).address()
#else
#define LODGE_LOOKUP_HOLD_(view) \
    (LODGE_REQUIRE_READABLE((view).buckets), LODGE_TEMPORARY(__typeof__(view), view))
#endif

#endif
