#include "nulls.h"

#include "../schema/schema_internal.h"

/* Repeats the first of `count` values over the rest, doubling what is done with each copy. */
static lodge_status repeat_first(char *values, size_t value_size, size_t count,
                                 lodge_stream stream) {
    for (size_t done = 1; done < count; done *= 2)
        LODGE_TRY(lodge_memory_copy(values + done * value_size, values,
                                    lodge_smaller(done, count - done) * value_size, stream));
    return lodge_ok();
}

/* `count` values of the field's type lie side by side. The first is zero, unless it is an id. */
static lodge_status set_ids(const lodge_schema *schema, const lodge_field *field, char *values,
                            size_t count, lodge_stream stream) {
    if (field->kind == LODGE_KIND_ID)
        return lodge_memory_fill(values, 0xFF, count * field->size, stream);
    for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
         ++inner)
        if (plan_of(schema, inner)->has_ids)
            LODGE_TRY(set_ids(schema, inner, values + inner->offset, values_in(inner), stream));
    return repeat_first(values, field->size, count, stream);
}

lodge_status nulls_reset_items(const lodge_schema *schema, const lodge_member *member, size_t first,
                               lodge_stream stream) {
    const lodge_field *element = member->entry->element;
    if (!element || first >= member->extent.size || !plan_of(schema, element)->has_ids)
        return lodge_ok();
    const size_t count = (member->extent.size - first) * values_in(element);
    for (size_t plane = 0; plane < member->entry->planes; ++plane) {
        char *values = columns_item(member, plane, first);
        LODGE_TRY(lodge_memory_fill(values, 0, element->size, stream));
        LODGE_TRY(set_ids(schema, element, values, count, stream));
    }
    return lodge_ok();
}
