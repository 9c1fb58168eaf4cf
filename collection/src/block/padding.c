/* Zeroing the padding of records. */
#include "contents.h"
#include "strip.h"

static void zero_gap(struct strip strip, size_t begin, size_t end) {
    for (size_t item = 0; begin < end && item < strip.count; ++item)
        memset(strip.first + item * strip.item_size + begin, 0, end - begin);
}

static void zero_padding_in(const lodge_schema *schema, const lodge_field *field,
                            struct strip strip) {
    for (size_t value = 0; plan_of(schema, field)->has_padding && value < values_in(field);
         ++value) {
        const struct strip record = strip_shifted(strip, value * field->size);
        size_t end = 0;
        for (const lodge_field *inner = field->fields; inner < field->fields + field->field_count;
             ++inner) {
            zero_gap(record, end, inner->offset);
            zero_padding_in(schema, inner, strip_shifted(record, inner->offset));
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
    if (!schema->has_padding)
        return;
    FOR_EACH_MEMBER (member, root)
        if (contents_have_padding(schema, member->entry))
            contents_zero_padding(schema, (struct contents_part){member, {0, member->extent.size}});
}
