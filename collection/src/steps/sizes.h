/* Sizes as a user gives them: a count for a group stands for every collection in it that has none
 * of its own. */
#ifndef LODGE_COLLECTION_STEPS_SIZES_H
#define LODGE_COLLECTION_STEPS_SIZES_H

#include "../store.h"

/* See lodge_member_reserve. */
struct sizes_request {
    const lodge_schema *schema;
    size_t first; /* the number of the entry that `sizes[0]` is for */
    const size_t *sizes;
    bool every_only;
};

/* The nearest count given for entry `number` or a group around it, or else `otherwise`. */
static inline size_t sizes_resolve(const struct sizes_request *request, size_t number,
                                   size_t otherwise) {
    const lodge_entry *entries = request->schema->entries;
    const size_t fixed_size = schema_fixed_size(request->schema, &entries[number]);
    if (fixed_size)
        return fixed_size;
    if (request->every_only)
        return request->sizes[0];
    for (size_t scope = number;; scope = entries[scope].parent) {
        const size_t size = request->sizes[scope - request->first];
        if (size && !entries[scope].is_column)
            return size;
        if (scope == request->first)
            return otherwise;
    }
}

/* The same for every entry of a whole group. The caller frees them; null if memory is short. */
size_t *sizes_resolve_all(const struct sizes_request *request, size_t otherwise);

#endif
