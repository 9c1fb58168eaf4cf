#include "details.h"

const lodge_details *lodge_field_details(const lodge_field *field) {
    static const lodge_details none;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): see lodge_field_set_details
    return has_details(field) ? (const lodge_details *)(field->fixed_size ^ HOLDS_DETAILS) : &none;
}

void lodge_field_set_details(lodge_field *field, const lodge_details *details) {
    field->fixed_size = details ? (uintptr_t)details | HOLDS_DETAILS : 0;
}

static bool unfolds(const lodge_details *details, const lodge_field *array) {
    size_t values = 1;
    for (size_t axis = 0; axis < details->rank; ++axis)
        if (__builtin_mul_overflow(values, details->shape[axis], &values))
            return false;
    return details->rank && details->shape[0] == array->rows && values == values_in(array);
}

size_t lodge_field_shape(size_t shape[LODGE_MAX_RANK], const lodge_field *field) {
    const bool is_column = field->kind == LODGE_KIND_COLLECTION && values_in(field) > 1;
    const lodge_details *details = lodge_field_details(is_column ? field->fields : field);
    if (unfolds(details, field) && !(is_column && values_in(field->fields) > 1)) {
        memcpy(shape, details->shape, details->rank * sizeof *shape);
        return details->rank;
    }
    shape[0] = field->rows;
    shape[1] = field->columns;
    return field->columns > 1 ? 2 : field->rows > 1;
}

/* ---- Describing ---- */

void details_from_spelling(lodge_field *number) {
    static const lodge_details character = {.meaning = LODGE_MEANS_CHAR},
                               text = {.meaning = LODGE_MEANS_TEXT},
                               bfloat = {.meaning = LODGE_MEANS_BFLOAT16},
                               complex = {.meaning = LODGE_MEANS_COMPLEX};
    /* Beside the names of spelling.h are those that only a spelling can tell. A half has a kind of
     * its own, and so needs no details. */
    static const struct {
        const char *spelling;
        size_t size;
        const lodge_details *details;
    } known[] = {{"char", 1, &character},
                 {"UTF-8", 1, &text},
                 {"lodge_float16", 2, NULL},
                 {"__half", 2, NULL},
                 {"_Float16", 2, NULL},
                 {"__fp16", 2, NULL},
                 {"lodge_bfloat16", 2, &bfloat},
                 {"__nv_bfloat16", 2, &bfloat},
                 {"__hip_bfloat16", 2, &bfloat},
                 {"__bf16", 2, &bfloat},
                 {"complex", 8, &complex},
                 {"complex", 16, &complex},
                 {"cuComplex", 8, &complex},
                 {"cuFloatComplex", 8, &complex},
                 {"cuDoubleComplex", 16, &complex}};
    if (number->size > 2 && number->kind != LODGE_KIND_OPAQUE)
        return;
    for (size_t index = 0; number->label && index < sizeof known / sizeof *known; ++index) {
        if (number->size != known[index].size || strcmp(number->label, known[index].spelling) != 0)
            continue;
        if (number->size > 1)
            number->kind = known[index].details ? LODGE_KIND_OPAQUE : LODGE_KIND_FLOAT;
        else if (number->kind != LODGE_KIND_SIGNED)
            number->kind = LODGE_KIND_UNSIGNED;
        lodge_field_set_details(number, known[index].details);
    }
}

void details_from_tails(lodge_arena *scratch, lodge_field *field, const lodge_part_ *part) {
    lodge_field *holder =
        field->kind == LODGE_KIND_COLLECTION ? (lodge_field *)field->fields : field;
    lodge_details *details = holder ? lodge_arena_new(scratch, lodge_details, 1) : NULL;
    if (!details)
        return;
    *details = *lodge_field_details(holder);
    details->shape[0] = part->rows;
    details->rank = 1;
    for (size_t left = part->columns; left > 1; ++details->rank) {
        const size_t tail = details->rank < LODGE_MAX_RANK - 1 ? part->tails[details->rank - 1] : 1;
        details->shape[details->rank] = left / tail;
        left = tail;
    }
    lodge_field_set_details(holder, details);
}

lodge_field details_describe_enum(lodge_arena *scratch, const lodge_outline_ *outline) {
    lodge_field type = {.label = outline->label,
                        .kind = outline->kind,
                        .size = outline->size,
                        .rows = 1,
                        .columns = 1};
    lodge_enumerator *enumerators = lodge_arena_new(scratch, lodge_enumerator, outline->part_count);
    lodge_details *details = enumerators ? lodge_arena_new(scratch, lodge_details, 1) : NULL;
    if (!details)
        return type;
    for (size_t index = 0; index < outline->part_count; ++index) {
        const lodge_part_ *part = &outline->parts[index];
        const char *colon = part->spelling ? NULL : strrchr(part->name, ':');
        enumerators[index] = (lodge_enumerator){
            colon ? colon + 1 + strspn(colon + 1, " ") : part->name, (int64_t)part->offset};
    }
    *details = (lodge_details){.meaning = LODGE_MEANS_ENUM,
                               .enumerators = enumerators,
                               .enumerator_count = outline->part_count};
    lodge_field_set_details(&type, details);
    return type;
}

/* ---- Validating ---- */

static bool meaning_suits(const lodge_details *details, const lodge_field *field,
                          const lodge_field *planes) {
    const bool is_integer = field->kind == LODGE_KIND_SIGNED || field->kind == LODGE_KIND_UNSIGNED;
    if (details->enumerator_count &&
        (details->meaning != LODGE_MEANS_ENUM || !details->enumerators))
        return false;
    switch (details->meaning) {
    case LODGE_MEANS_PLAIN:
        return true;
    case LODGE_MEANS_CHAR:
        return is_integer && field->size == 1;
    case LODGE_MEANS_TEXT:
        return is_integer && planes && field->size * values_in(field) * values_in(planes) == 1;
    case LODGE_MEANS_BFLOAT16:
        return field->kind == LODGE_KIND_OPAQUE && field->size == 2;
    case LODGE_MEANS_COMPLEX:
        return field->kind == LODGE_KIND_OPAQUE && (field->size == 8 || field->size == 16);
    case LODGE_MEANS_ENUM:
        return is_integer;
    }
    return false;
}

static bool value_fits(int64_t value, const lodge_field *field) {
    const size_t unused_bits = 64 - 8 * field->size;
    const uint64_t raised = (uint64_t)value << unused_bits;
    return value == (field->kind == LODGE_KIND_SIGNED ? (int64_t)raised >> unused_bits
                                                      : (int64_t)(raised >> unused_bits));
}

lodge_status details_validate(schema_tally *tally, const lodge_field *field,
                              const lodge_field *planes, const char *name) {
    const lodge_details *details = lodge_field_details(field);
    const lodge_field *array = planes && values_in(field) == 1 ? planes : field;
    if (!meaning_suits(details, field, planes))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its meaning does not suit its kind", name);
    if (details->rank > LODGE_MAX_RANK || (details->rank && !unfolds(details, array)))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: its shape is not its rows and columns", name);
    tally->enumerators += lodge_smaller(details->enumerator_count, LODGE_MAX_FIELDS + 1);
    if (details->enumerator_count > LODGE_MAX_ENUMERATORS || tally->enumerators > LODGE_MAX_FIELDS)
        return lodge_fail(LODGE_ERROR_LIMIT,
                          "%.64s: enumerators are past the limit of %d, or of %d in a group", name,
                          LODGE_MAX_ENUMERATORS, LODGE_MAX_FIELDS);

    tally->text_bytes += _Alignof(lodge_details) + sizeof *details;
    for (size_t index = 0; index < details->enumerator_count; ++index) {
        const lodge_enumerator each = details->enumerators[index];
        const size_t length = each.name ? strnlen(each.name, LODGE_MAX_NAME + 1) : SIZE_MAX;
        if (length > LODGE_MAX_NAME || !value_fits(each.value, field))
            return lodge_fail(LODGE_ERROR_ARGUMENT,
                              "%s: enumerator %zu needs a name of at most %d bytes, and a value "
                              "that its integer holds",
                              name, index, LODGE_MAX_NAME);
        tally->text_bytes += sizeof each + length + 1;
    }
    return lodge_ok();
}

/* ---- Keeping ---- */

static int compare_enumerators(const void *left, const void *right) {
    const lodge_enumerator *a = left, *b = right;
    return a->value == b->value ? strcmp(a->name, b->name) : a->value < b->value ? -1 : 1;
}

void details_keep(lodge_schema *schema, lodge_field *field) {
    const lodge_details *given = lodge_field_details(field);
    schema->free_text += (0 - (uintptr_t)schema->free_text) % _Alignof(lodge_details);
    lodge_details *kept = memcpy(schema->free_text, given, sizeof *kept);
    lodge_enumerator *enumerators = (lodge_enumerator *)(kept + 1);
    schema->free_text = (char *)(enumerators + given->enumerator_count);
    for (size_t index = 0; index < given->enumerator_count; ++index) {
        enumerators[index] = (lodge_enumerator){schema->free_text, given->enumerators[index].value};
        schema->free_text = stpcpy(schema->free_text, given->enumerators[index].name) + 1;
    }
    sort(enumerators, given->enumerator_count, sizeof *enumerators, compare_enumerators);
    kept->enumerators = enumerators;
    lodge_field_set_details(field, kept);
}
