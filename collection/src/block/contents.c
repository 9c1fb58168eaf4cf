/* Items are walked field by field. Each field is taken across a strip of many items at once, so
 * that the inner loops are tight. */
#include "contents.h"

#include "../schema/schema_internal.h"

#include <lodge/arena/parallel.h>

enum {
    BYTES_PER_THREAD = 16 << 20,
    FEW_TARGETS = 8,          /* so few that searching them again is quicker than remembering */
    BYTES_PER_PASS = 64 << 10 /* the items stay in cache from one field to the next */
};

/* One field of `count` items. */
struct strip {
    char *first;
    size_t count, item_size;
};

static struct strip shifted(struct strip strip, size_t bytes) {
    strip.first += bytes;
    return strip;
}

/* The items from `first` that one pass takes, short of `end`. */
static struct strip strip_of(char *items, size_t item_size, size_t first, size_t end) {
    return (struct strip){items + first * item_size,
                          lodge_smaller(end - first, BYTES_PER_PASS / item_size + 1), item_size};
}

static void zero_gap(struct strip strip, size_t begin, size_t end) {
    for (size_t item = 0; begin < end && item < strip.count; ++item)
        memset(strip.first + item * strip.item_size + begin, 0, end - begin);
}

static void zero_padding_in(const lodge_schema *schema, const lodge_field *field,
                            struct strip strip) {
    for (size_t value = 0; plan_of(schema, field)->has_padding && value < values_in(field);
         ++value) {
        const struct strip record = shifted(strip, value * field->size);
        size_t end = 0;
        for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
             ++inner) {
            zero_gap(record, end, inner->offset);
            zero_padding_in(schema, inner, shifted(record, inner->offset));
            end = inner->offset + inner->size * values_in(inner);
        }
        zero_gap(record, end, field->size);
    }
}

bool contents_have_padding(const lodge_schema *schema, const lodge_entry *entry) {
    return entry->element && plan_of(schema, entry->element)->has_padding;
}

void contents_zero_padding_of(const lodge_schema *schema, const lodge_entry *entry, void *items,
                              size_t count) {
    for (size_t first = 0; contents_have_padding(schema, entry) && first < count;) {
        const struct strip strip = strip_of(items, entry->item_size, first, count);
        zero_padding_in(schema, entry->element, strip);
        first += strip.count;
    }
}

void contents_zero_padding(const lodge_schema *schema, struct contents_part part) {
    for (size_t plane = 0; plane < part.member->entry->planes; ++plane)
        contents_zero_padding_of(schema, part.member->entry,
                                 columns_item(part.member, plane, part.bounds.first),
                                 part.bounds.count);
}

void contents_zero_all_padding(const lodge_schema *schema, const lodge_member *root) {
    FOR_EACH_MEMBER (member, root)
        if (contents_have_padding(schema, member->entry))
            contents_zero_padding(schema, (struct contents_part){member, {0, member->extent.size}});
}

/* ---- Checking ---- */

/* One thread's check of one owner. */
struct checker {
    const lodge_schema *schema;
    const lodge_member *root;
    /* By `first_target`; made when first needed. Without it, a thousand collections that share a
     * key would each search all thousand. */
    struct known_target {
        size_t end_target;
        const lodge_member *target;
    } * known_targets;
};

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

/* An id must suit every collection that it can index, so the smallest decides. An empty one beside
 * others is taken to be an optional table that is not in use: taking 1 off ranks it last. */
static const lodge_member *find_target(const struct checker *checker, const field_plan *plan) {
    const lodge_member *target = NULL;
    for (size_t position = plan->first_target; position < plan->end_target; ++position) {
        const lodge_member *candidate =
            &checker->root[checker->schema->by_key[position] - checker->schema->entries];
        if (!target || candidate->extent.size - 1 < target->extent.size - 1)
            target = candidate;
    }
    return target;
}

static const lodge_member *target_of(struct checker *checker, const field_plan *plan) {
    const bool has_many = plan->end_target - plan->first_target > FEW_TARGETS;
    if (has_many && !checker->known_targets)
        checker->known_targets =
            calloc(checker->schema->collection_count, sizeof(struct known_target));
    if (!has_many || !checker->known_targets)
        return find_target(checker, plan);
    struct known_target *known = &checker->known_targets[plan->first_target];
    if (known->end_target != plan->end_target)
        *known = (struct known_target){plan->end_target, find_target(checker, plan)};
    return known->target;
}

static size_t read_index(const char *address, size_t width) {
    uint32_t narrow;
    uint64_t wide;
    if (width == sizeof narrow)
        return memcpy(&narrow, address, sizeof narrow), narrow;
    return memcpy(&wide, address, sizeof wide), wide;
}

static bool check_ids(struct fault *fault, const lodge_member *target, size_t width,
                      struct strip strip) {
    const size_t null = width == sizeof(uint32_t) ? UINT32_MAX : UINT64_MAX;
    for (size_t item = 0; item < strip.count; ++item) {
        const size_t index = read_index(strip.first + item * strip.item_size, width);
        if (index < target->extent.size || index == null)
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause, "id %zu exceeds %.160s (%zu)", index,
                       target->entry->path, target->extent.size);
        return false;
    }
    return true;
}

static bool check_ranges(struct fault *fault, const lodge_member *target, size_t width,
                         struct strip strip) {
    const size_t size = target->extent.size;
    for (size_t item = 0; item < strip.count; ++item) {
        const char *range = strip.first + item * strip.item_size;
        const size_t first = read_index(range, width), count = read_index(range + width, width);
        if (first <= size && count <= size - first)
            continue;
        fault->item = item;
        (void)snprintf(fault->cause, sizeof fault->cause, "range %zu..%zu exceeds %.160s (%zu)",
                       first, first + count, target->entry->path, size);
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

static bool check_field(struct fault *fault, struct checker *checker, const lodge_field *field,
                        struct strip strip, bool is_named);

static bool check_value(struct fault *fault, struct checker *checker, const lodge_field *field,
                        const lodge_member *target, struct strip strip) {
    if (field->kind == LODGE_KIND_BOOL)
        return check_bools(fault, strip);
    if (target)
        return field->kind == LODGE_KIND_ID ? check_ids(fault, target, field->size, strip)
                                            : check_ranges(fault, target, field->size / 2, strip);
    for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
         ++inner)
        if (!check_field(fault, checker, inner, shifted(strip, inner->offset), true))
            return false;
    return true;
}

static bool check_field(struct fault *fault, struct checker *checker, const lodge_field *field,
                        struct strip strip, bool is_named) {
    const field_plan *plan = plan_of(checker->schema, field);
    const lodge_member *target = target_of(checker, plan);
    for (size_t value = 0; plan->needs_check && value < values_in(field); ++value) {
        if (!check_value(fault, checker, field, target, shifted(strip, value * field->size))) {
            prefix_path(fault, field, value, is_named);
            return false;
        }
    }
    return true;
}

static lodge_status report(const lodge_member *member, struct fault *fault, size_t plane,
                           size_t item) {
    const lodge_entry *entry = member->entry;
    if (entry->is_scalar)
        return lodge_fail(LODGE_ERROR_CONTENTS, "%s%s: %s", entry->path, fault->path, fault->cause);
    prefix_path(fault, entry->field, columns_subscript_of_plane(entry, plane), false);
    return lodge_fail(LODGE_ERROR_CONTENTS, "%s[%zu]%s: %s", entry->path, item, fault->path,
                      fault->cause);
}

bool contents_need_check(const lodge_schema *schema, const lodge_entry *entry) {
    return entry->element && plan_of(schema, entry->element)->needs_check;
}

static lodge_status check_part(struct checker *checker, struct contents_part part) {
    const lodge_member *member = part.member;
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

lodge_status contents_check_parts(const lodge_schema *schema, const lodge_member *root,
                                  const struct contents_part *parts, size_t count) {
    struct checker checker = {.schema = schema, .root = root};
    lodge_status status = lodge_ok();
    for (size_t index = 0; index < count && status.code == LODGE_OK; ++index)
        if (contents_need_check(schema, parts[index].member->entry))
            status = check_part(&checker, parts[index]);
    free(checker.known_targets);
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
    return contents_check_parts(check->checker->schema, check->checker->root, &share, 1);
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

lodge_status contents_check_all(const lodge_schema *schema, const lodge_member *root) {
    struct checker checker = {.schema = schema, .root = root};
    lodge_status status = lodge_ok();
    FOR_EACH_MEMBER (member, root)
        if (status.code == LODGE_OK && contents_need_check(schema, member->entry))
            status = check_member(&checker, member);
    free(checker.known_targets);
    return status;
}
