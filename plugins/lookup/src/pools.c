#include "pools.h"

lodge_status pool_claim(size_t *claimed, const lodge_member *pool, size_t first, size_t count) {
    const char *name = pool->entry->field->name;
    if (!pool_holds(pool, first, count))
        return lodge_fail(LODGE_ERROR_CONTENTS, "%zu items from %zu exceed %s (%zu)", count, first,
                          name, pool->extent.size);
    *claimed += count;
    if (*claimed > pool->extent.size)
        return lodge_fail(LODGE_ERROR_CONTENTS, "its %s overlap another table's", name);
    return lodge_ok();
}

lodge_status pool_check_limit(const lodge_member *pool, size_t count) {
    if (count > pool->entry->max_size - pool->extent.size)
        return lodge_fail(LODGE_ERROR_LIMIT, "a group holds at most %zu %s", pool->entry->max_size,
                          pool->entry->field->name);
    return lodge_ok();
}

lodge_status pool_make_room(lodge_member *pool, size_t count) {
    LODGE_TRY(pool_check_limit(pool, count));
    const size_t size = pool->extent.size + count;
    return lodge_member_reserve(pool, &size, true);
}

lodge_status numbers_convert(void *target, size_t item_size, numbers source, size_t count,
                             const char *noun) {
    if (!source.data)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the %ss are null", noun);
    for (size_t position = 0; position < count; ++position) {
        const double number = number_at(source, position);
        if (isfinite(number) && fabs(number) > number_limit(item_size))
            return lodge_fail(LODGE_ERROR_CONTENTS, "%s %zu (%g) is too large for a float", noun,
                              position, number);
        number_set(target, item_size, position, number);
    }
    return lodge_ok();
}

lodge_status numbers_check_weights(numbers weights, size_t count) {
    if (!weights.data)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the weights are null");
    for (size_t position = 0; position < count; ++position) {
        const double weight = number_at(weights, position);
        if (!isfinite(weight) || weight < 0)
            return lodge_fail(LODGE_ERROR_CONTENTS, "weight %zu (%g) is %s", position, weight,
                              weight < 0 ? "negative" : "not finite");
    }
    return lodge_ok();
}

lodge_status table_blame(const lodge_member *group, size_t table, lodge_status status) {
    if (status.code == LODGE_OK)
        return status;
    return lodge_fail(status.code, "%s[%zu]: %s", group[TABLES].entry->field->name, table,
                      status.message);
}

lodge_status table_blame_call(const lodge_member *group, size_t table, lodge_status status) {
    return lodge_blame(group->entry->path, table_blame(group, table, status));
}

lodge_status table_begin(uint32_t *table, const lodge_member *group) {
    *table = UINT32_MAX;
    return lodge_member_check(group, LODGE_HOST | LODGE_VALUE, "add a table");
}

lodge_status table_end(uint32_t *table, const lodge_member *group, lodge_status status) {
    if (status.code == LODGE_OK)
        *table = (uint32_t)group[TABLES].extent.size - 1;
    return table_blame_call(group, group[TABLES].extent.size, status);
}

lodge_status table_to_edit(void *record, const lodge_member *group, uint32_t table) {
    LODGE_TRY(lodge_member_check(group, LODGE_HOST | LODGE_SEALED, "edit a table"));
    const lodge_member *tables = &group[TABLES];
    if (table >= tables->extent.size)
        return table_blame_call(group, table,
                                lodge_fail(LODGE_ERROR_ARGUMENT, "there is no such table"));
    const size_t size = tables->entry->item_size;
    memcpy(record, (const char *)tables->extent.data + table * size, size);
    return lodge_ok();
}
