/* Checking stored ids, ranges, tags, bools and text, and then running the groups' own rules. */
#include "contents.h"
#include "strip.h"
#include "targets.h"
#include "utf8.h"

#include <lodge/arena/parallel.h>

enum {
    BYTES_PER_THREAD = 16 << 20
};

/* One thread's check of one owner. */
struct checker {
    struct contents owner;
    struct known_target *cache; /* see targets_find */
};

static struct target target_of(struct checker *checker, const field_plan *plan) {
    return targets_find(&checker->cache, checker->owner, plan);
}

static bool needs_check(struct contents owner, const lodge_field *field) {
    const field_plan *plan = plan_of(owner.schema, field);
    return plan->needs_check || (owner.outside && plan->has_loose_ids);
}

bool contents_need_check(struct contents owner, const lodge_entry *entry) {
    return entry->element && needs_check(owner, entry->element);
}

/* ---- Values ---- */

/* The first fault found. Its path is built from the inside out, as the walk unwinds. */
struct fault {
    size_t item;
    char path[192], cause[256];
};

static void prefix_path(struct fault *fault, const lodge_field *field, size_t value,
                        bool is_named) {
    char subscript[48] = "";
    if (field->columns > 1)
        (void)snprintf(subscript, sizeof subscript, "[%zu][%zu]", value / field->columns,
                       value % field->columns);
    else if (field->rows > 1)
        (void)snprintf(subscript, sizeof subscript, "[%zu]", value);
    char path[sizeof fault->path];
    if (snprintf(path, sizeof path, "%s%s%s%s", is_named ? "." : "", is_named ? field->name : "",
                 subscript, fault->path) > 0)
        memcpy(fault->path, path, sizeof path);
}

static size_t read_index(const char *address, size_t width) {
    uint32_t narrow;
    uint64_t wide;
    if (width == sizeof narrow)
        return memcpy(&narrow, address, sizeof narrow), narrow;
    return memcpy(&wide, address, sizeof wide), wide;
}

static bool check_ids(struct fault *fault, struct target target, size_t width, struct strip strip) {
    const size_t null = width == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
    for (size_t item = 0; item < strip.count; ++item) {
        const size_t index = read_index(strip.first + item * strip.item_size, width);
        if (index < target.size || index == null)
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause, "id %zu exceeds %.160s (%zu)", index,
                       target.path, target.size);
        return false;
    }
    return true;
}

/* Most ranges have 32-bit ids, whose sum cannot wrap, so they can pass with no branch for each. */
static uint64_t furthest_end(struct strip strip) {
    uint64_t furthest = 0;
    for (size_t item = 0; item < strip.count; ++item) {
        uint32_t range[2];
        memcpy(range, strip.first + item * strip.item_size, sizeof range);
        furthest = lodge_larger(furthest, (uint64_t)range[0] + range[1]);
    }
    return furthest;
}

static bool check_ranges(struct fault *fault, struct target target, size_t width,
                         struct strip strip) {
    const size_t size = target.size;
    if (width == sizeof(uint32_t) && furthest_end(strip) <= size)
        return true;
    for (size_t item = 0; item < strip.count; ++item) {
        const char *range = strip.first + item * strip.item_size;
        const size_t first = read_index(range, width), count = read_index(range + width, width);
        if (first <= size && count <= size - first)
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause, "range %zu..%zu exceeds %.160s (%zu)",
                       first, first + count, target.path, size);
        return false;
    }
    return true;
}

/* The ranges are known to lie in `text`. */
static bool check_strings(struct fault *fault, const lodge_member *text, size_t width,
                          struct strip strip) {
    for (size_t item = 0; item < strip.count; ++item) {
        const char *range = strip.first + item * strip.item_size;
        const size_t first = read_index(range, width),
                     end = first + read_index(range + width, width);
        if (first == end || !(utf8_splits(text->extent.data, text->extent.size, first) ||
                              utf8_splits(text->extent.data, text->extent.size, end)))
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause,
                       "range %zu..%zu splits a character of %.160s", first, end,
                       text->entry->path);
        return false;
    }
    return true;
}

static bool check_bools(struct fault *fault, struct strip strip) {
    for (size_t item = 0; item < strip.count; ++item) {
        const unsigned char value = (unsigned char)strip.first[item * strip.item_size];
        if (value <= 1)
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause, "%d is not a bool", value);
        return false;
    }
    return true;
}

/* A tagged id is two 32-bit numbers. `index` is the plan of the second. */
static bool check_tagged_ids(struct fault *fault, struct checker *checker, const field_plan *index,
                             struct strip strip) {
    struct target targets[LODGE_MAX_ALTERNATIVES];
    for (size_t tag = 0; tag < index->alternative_count; ++tag)
        targets[tag] =
            target_of(checker, &checker->owner.schema->plans[index->first_alternative + tag]);
    for (size_t item = 0; item < strip.count; ++item) {
        const struct strip one = {strip.first + item * strip.item_size, 1, strip.item_size};
        const size_t tag = read_index(one.first, sizeof(uint32_t));
        if (tag >= index->alternative_count)
            (void)snprintf(fault->cause, sizeof fault->cause,
                           "tag %zu exceeds its alternatives (%d)", tag, index->alternative_count);
        else if (!targets[tag].path || check_ids(fault, targets[tag], sizeof(uint32_t),
                                                 strip_shifted(one, sizeof(uint32_t))))
            continue;
        fault->item = item;
        return false;
    }
    return true;
}

static bool check_field(struct fault *fault, struct checker *checker, const lodge_field *field,
                        struct strip strip, bool is_named);

static bool check_value(struct fault *fault, struct checker *checker, const lodge_field *field,
                        struct target target, struct strip strip) {
    if (field->kind == LODGE_KIND_BOOL)
        return check_bools(fault, strip);
    if (target.path && field->kind == LODGE_KIND_ID)
        return check_ids(fault, target, field->size, strip);
    if (target.path) {
        const bool is_text = target.member && utf8_is_text(target.member->entry);
        return check_ranges(fault, target, field->size / 2, strip) &&
               (!is_text || check_strings(fault, target.member, field->size / 2, strip));
    }
    if (schema_is_tagged_id(field))
        return check_tagged_ids(fault, checker, plan_of(checker->owner.schema, &field->fields[1]),
                                strip);
    for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
         ++inner)
        if (!check_field(fault, checker, inner, strip_shifted(strip, inner->offset), true))
            return false;
    return true;
}

static bool check_field(struct fault *fault, struct checker *checker, const lodge_field *field,
                        struct strip strip, bool is_named) {
    if (!needs_check(checker->owner, field))
        return true;
    const struct target target = target_of(checker, plan_of(checker->owner.schema, field));
    for (size_t value = 0; value < values_in(field); ++value) {
        if (!check_value(fault, checker, field, target,
                         strip_shifted(strip, value * field->size))) {
            prefix_path(fault, field, value, is_named);
            return false;
        }
    }
    return true;
}

/* ---- Members ---- */

static lodge_status report(const lodge_member *member, struct fault *fault, size_t plane,
                           size_t item) {
    const lodge_entry *entry = member->entry;
    if (entry->is_scalar)
        return lodge_fail(LODGE_ERROR_CONTENTS, "%s%s: %s", entry->path, fault->path, fault->cause);
    prefix_path(fault, entry->field, columns_subscript_of_plane(entry, plane), false);
    return lodge_fail(LODGE_ERROR_CONTENTS, "%s[%zu]%s: %s", entry->path, item, fault->path,
                      fault->cause);
}

static lodge_status check_text(const lodge_member *text, lodge_bounds bounds) {
    const size_t fault = utf8_find_fault(text->extent.data, text->extent.size, bounds.first,
                                         bounds.first + bounds.count);
    return fault == SIZE_MAX ? lodge_ok()
                             : lodge_fail(LODGE_ERROR_CONTENTS, "%s[%zu]: it is not UTF-8",
                                          text->entry->path, fault);
}

static lodge_status check_part(struct checker *checker, struct contents_part part) {
    const lodge_member *member = part.member;
    if (utf8_is_text(member->entry))
        return check_text(member, part.bounds);
    struct fault fault = {0};
    const size_t end = part.bounds.first + part.bounds.count;
    for (size_t plane = 0; plane < member->entry->planes; ++plane) {
        for (size_t first = part.bounds.first; first < end;) {
            const struct strip strip =
                strip_of(columns_item(member, plane, 0), member->entry->item_size, first, end);
            if (!check_field(&fault, checker, member->entry->element, strip, false))
                return report(member, &fault, plane, first + fault.item);
            first += strip.count;
        }
    }
    return lodge_ok();
}

lodge_status contents_check_parts(struct contents owner, const struct contents_part *parts,
                                  size_t count) {
    struct checker checker = {.owner = owner};
    lodge_status status = lodge_ok();
    for (size_t index = 0; index < count && status.code == LODGE_OK; ++index)
        if (contents_need_check(owner, parts[index].member->entry))
            status = check_part(&checker, parts[index]);
    free(checker.cache);
    return status;
}

struct shared_check {
    const struct checker *checker;
    const lodge_member *member;
    size_t items_per_worker;
};

static lodge_status check_share(void *context, unsigned worker) {
    const struct shared_check *check = context;
    const size_t size = check->member->extent.size;
    const size_t first = lodge_smaller(worker * check->items_per_worker, size);
    const struct contents_part share = {
        check->member, {first, lodge_smaller(check->items_per_worker, size - first)}};
    return contents_check_parts(check->checker->owner, &share, 1);
}

static lodge_status check_member(struct checker *checker, const lodge_member *member) {
    const size_t size = member->extent.size;
    const size_t useful_threads = columns_span(member, size) / BYTES_PER_THREAD;
    if (useful_threads < 2)
        return check_part(checker, (struct contents_part){member, {0, size}});
    const size_t threads = lodge_smaller(useful_threads, lodge_available_threads());
    struct shared_check check = {checker, member, size / threads + 1};
    return lodge_run_in_parallel((unsigned)threads, check_share, &check);
}

/* A group comes before its members, so going backwards runs the inner rules first. */
lodge_status contents_run_rules(struct contents owner, size_t first, size_t end) {
    for (size_t number = owner.schema->has_rules ? end : 0; number-- > 0;) {
        const lodge_entry *entry = &owner.schema->entries[number];
        const lodge_rule rule = entry->element ? NULL : plan_of(owner.schema, entry->field)->rule;
        if (rule && entry->end > first)
            LODGE_TRY(lodge_blame(entry->path, rule(&owner.root[number])));
    }
    return lodge_ok();
}

lodge_status contents_check_all(struct contents owner) {
    struct checker checker = {.owner = owner};
    lodge_status status = lodge_ok();
    if (owner.schema->needs_check || owner.outside)
        FOR_EACH_MEMBER (member, owner.root)
            if (status.code == LODGE_OK && contents_need_check(owner, member->entry))
                status = check_member(&checker, member);
    free(checker.cache);
    return status.code == LODGE_OK ? contents_run_rules(owner, 0, owner.schema->entry_count)
                                   : status;
}

/* ---- Ids that nothing checks ---- */

static bool is_unchecked(struct fault *fault, struct contents owner, const field_plan *plan) {
    if (!plan_is_loose(plan) ||
        (owner.outside && owner.outside->targets[plan - owner.schema->plans].path))
        return false;
    (void)snprintf(fault->cause, sizeof fault->cause,
                   "not checked, since no collection has the key \"%.*s\"",
                   (int)lodge_smaller(plan->key_length, 160), plan->key);
    return true;
}

static bool find_unchecked(struct fault *fault, struct contents owner, const lodge_field *field) {
    const field_plan *plan = plan_of(owner.schema, field);
    for (size_t tag = 0; tag < plan->alternative_count; ++tag)
        if (is_unchecked(fault, owner, &owner.schema->plans[plan->first_alternative + tag]))
            return true;
    for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
         ++inner) {
        if (find_unchecked(fault, owner, inner)) {
            prefix_path(fault, inner, 0, true);
            return true;
        }
    }
    return is_unchecked(fault, owner, plan);
}

lodge_status contents_refuse_loose_ids(struct contents owner) {
    struct fault fault = {0};
    FOR_EACH_MEMBER (member, owner.root)
        if (member->entry->element && find_unchecked(&fault, owner, member->entry->element))
            return lodge_fail(LODGE_ERROR_CONTENTS, "%s%s: %s", member->entry->path, fault.path,
                              fault.cause);
    return lodge_ok();
}
