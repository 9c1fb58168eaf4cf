/* Lets ranks compare declarations and layouts by sending one number: FNV-1a (Fowler, Noll, Vo). */
#include "internal.h"

#define FNV_OFFSET_BASIS 0xCBF29CE484222325U
#define FNV_PRIME 0x100000001B3U

static uint64_t mix(uint64_t hash, const void *bytes, size_t size) {
    for (size_t index = 0; index < size; ++index)
        hash = (hash ^ ((const unsigned char *)bytes)[index]) * FNV_PRIME;
    return hash;
}

static uint64_t mix_text(uint64_t hash, const char *text) {
    return mix(hash, text, strlen(text) + 1);
}

static uint64_t mix_field(uint64_t hash, const lodge_field *field) {
    const size_t numbers[] = {field->kind, field->offset,  field->size,
                              field->rows, field->columns, field->field_count};
    hash = mix_text(mix_text(mix(hash, numbers, sizeof numbers), field->name), field->label);
    for (size_t index = 0; index < field->field_count; ++index)
        hash = mix_field(hash, &field->fields[index]);
    return hash;
}

uint64_t fingerprint_bytes(const void *bytes, size_t size) {
    return mix(FNV_OFFSET_BASIS, bytes, size);
}

uint64_t fingerprint_schema(const lodge_schema *schema) {
    return mix_field(FNV_OFFSET_BASIS, lodge_schema_entry(schema, 0)->field);
}

uint64_t fingerprint_layout(const lodge_member *sealed) {
    const lodge_store_facts facts = lodge_store_describe(sealed);
    uint64_t hash = fingerprint_bytes(&facts.block_bytes, sizeof facts.block_bytes);
    for (size_t number = 0; number < lodge_schema_count(facts.schema); ++number) {
        const lodge_member *member = &facts.root[number];
        const size_t numbers[] = {(uintptr_t)member->extent.data - (uintptr_t)facts.block,
                                  member->extent.size, member->entry->item_size,
                                  member->entry->planes};
        if (member->entry->is_collection)
            hash = mix_text(mix(hash, numbers, sizeof numbers), member->entry->path);
    }
    return hash;
}
