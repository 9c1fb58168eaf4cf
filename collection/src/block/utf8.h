/* The rules of UTF-8, from table 3-7 of the Unicode Standard. */
#ifndef LODGE_COLLECTION_BLOCK_UTF8_H
#define LODGE_COLLECTION_BLOCK_UTF8_H

#include <lodge/collection/schema.h>

static inline bool utf8_is_text(const lodge_entry *entry) {
    return entry->is_collection && lodge_field_details(entry->element)->meaning == LODGE_MEANS_TEXT;
}

/* Whether `offset` lies inside a character of a text of `size` bytes. */
static inline bool utf8_splits(const void *text, size_t size, size_t offset) {
    return offset < size && (((const unsigned char *)text)[offset] & 0xC0) == 0x80;
}

/* The bytes of the character at `offset`, or 0 if none starts there. */
static inline size_t utf8_length_at(const unsigned char *text, size_t size, size_t offset) {
    const unsigned lead = text[offset];
    if (lead < 0xC2 || lead > 0xF4)
        return lead < 0x80;
    const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (size_t index = 1; index < length; ++index)
        if (!utf8_splits(text, size, offset + index))
            return 0;
    const unsigned next = text[offset + 1];
    const bool is_overlong = (lead == 0xE0 && next < 0xA0) || (lead == 0xF0 && next < 0x90);
    const bool is_no_character = (lead == 0xED && next > 0x9F) || (lead == 0xF4 && next > 0x8F);
    return is_overlong || is_no_character ? 0 : length;
}

/* The first fault in the characters that bytes `first` to `end` touch or border, or SIZE_MAX. */
static inline size_t utf8_find_fault(const void *text, size_t size, size_t first, size_t end) {
    size_t offset = first ? first - 1 : 0;
    while (offset > 0 && first - offset < 4 && utf8_splits(text, size, offset))
        --offset;
    for (size_t length; offset < size && offset <= end; offset += length)
        if (!(length = utf8_length_at(text, size, offset)))
            return offset;
    return SIZE_MAX;
}

#endif
