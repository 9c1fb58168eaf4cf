#include "sizes.h"

size_t *sizes_resolve_all(const struct sizes_request *request, size_t otherwise) {
    size_t *sizes = malloc(request->schema->entry_count * sizeof *sizes);
    for (size_t number = 0; sizes && number < request->schema->entry_count; ++number)
        sizes[number] = sizes_resolve(request, number, otherwise);
    return sizes;
}

/* ---- Sizes and budgets, before anything is made ---- */

static lodge_status measure(size_t *bytes, const struct sizes_request *request, size_t every) {
    const lodge_schema *schema = request->schema;
    size_t *capacities = sizes_resolve_all(request, every);
    if (!capacities)
        return lodge_out_of_host_memory(schema->entries[0].path);
    const lodge_status status = block_measure(bytes, schema, capacities);
    free(capacities);
    return status;
}

lodge_status lodge_bytes_for_sizes_(size_t *bytes, lodge_describer declaration,
                                    const size_t *sizes) {
    lodge_schema *schema;
    LODGE_TRY(lodge_schema_declare(&schema, declaration));
    const lodge_status status = measure(bytes, &(struct sizes_request){schema, 0, sizes, false}, 0);
    lodge_schema_release(schema);
    return status;
}

static lodge_status search_items(size_t *items, const struct sizes_request *request,
                                 size_t budget) {
    const char *name = request->schema->entries[0].path;
    if (request->sizes[0] != 0)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: leave `every` at 0: it is the answer", name);
    size_t bytes;
    LODGE_TRY(measure(&bytes, request, 0));
    if (bytes > budget)
        return lodge_fail(LODGE_ERROR_LIMIT,
                          "%s: it needs %zu bytes with no items; the budget is %zu", name, bytes,
                          budget);
    *items = 0;
    for (size_t step = LODGE_MAX_BYTES; step > 0; step /= 2) {
        const lodge_status status = measure(&bytes, request, *items + step);
        if (status.code == LODGE_ERROR_OUT_OF_MEMORY)
            return status;
        if (status.code == LODGE_OK && bytes <= budget)
            *items += step;
    }
    return lodge_ok();
}

lodge_status lodge_items_within_budget_(size_t *items, lodge_describer declaration,
                                        const size_t *sizes, size_t budget) {
    lodge_schema *schema;
    LODGE_TRY(lodge_schema_declare(&schema, declaration));
    const lodge_status status =
        search_items(items, &(struct sizes_request){schema, 0, sizes, false}, budget);
    lodge_schema_release(schema);
    return status;
}
