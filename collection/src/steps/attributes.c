/* Setting and reading attributes. */
#include "../block/array.h"
#include "../block/attribute_list.h"
#include "../block/utf8.h"
#include "../store.h"

/* The number of the member at `path` below `member`, or SIZE_MAX. */
static size_t number_at(const lodge_member *member, const char *path) {
    const size_t own = store_number_of(member);
    if (!path || !path[0])
        return own;
    char whole[LODGE_MAX_PATH + 1];
    const size_t length = (size_t)snprintf(whole, sizeof whole, "%s%s%s",
                                           own ? member->entry->path : "", own ? "." : "", path);
    return length < sizeof whole ? lodge_schema_find(member->store->schema, whole) : SIZE_MAX;
}

/* Sets `*place` to where `key` is, or else would go. */
static bool find_key(size_t *place, const struct attribute_list *list, const char *key) {
    size_t low = 0, high = list->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strcmp(list->pairs[middle].key, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    *place = low;
    return low < list->count && strcmp(list->pairs[low].key, key) == 0;
}

static lodge_status check_text(const char *what, const char *text, size_t limit) {
    const size_t length = strnlen(text, limit + 1);
    if (length > limit)
        return lodge_fail(LODGE_ERROR_LIMIT, "an attribute's %s is past the limit of %zu bytes",
                          what, limit);
    if (utf8_find_fault(text, length, 0, length) != SIZE_MAX)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "an attribute's %s is not UTF-8", what);
    return lodge_ok();
}

static void remove_pair(struct attribute_list *list, const char *key) {
    size_t place;
    if (!list->pairs || !find_key(&place, list, key))
        return;
    free((void *)list->pairs[place].key);
    --list->count;
    memmove(&list->pairs[place], &list->pairs[place + 1],
            (list->count - place) * sizeof *list->pairs);
}

static lodge_status put_pair(struct attribute_list *list, const char *key, const char *value) {
    LODGE_TRY(check_text("value", value, LODGE_MAX_ATTRIBUTE_BYTES));
    size_t place;
    if (!find_key(&place, list, key) && list->count == LODGE_MAX_ATTRIBUTES)
        return lodge_fail(LODGE_ERROR_LIMIT, "its attributes are past the limit of %d",
                          LODGE_MAX_ATTRIBUTES);
    /* The texts may be those of the pair that they replace, so they are copied first. */
    const size_t key_bytes = strlen(key) + 1, value_bytes = strlen(value) + 1;
    char *copy = malloc(key_bytes + value_bytes);
    if (!copy ||
        !array_make_room(&list->pairs, &list->capacity, list->count, sizeof *list->pairs)) {
        free(copy);
        return lodge_out_of_host_memory("an attribute");
    }
    const lodge_attribute_pair pair = {memcpy(copy, key, key_bytes),
                                       memcpy(copy + key_bytes, value, value_bytes)};
    remove_pair(list, copy);
    memmove(&list->pairs[place + 1], &list->pairs[place], (list->count++ - place) * sizeof pair);
    list->pairs[place] = pair;
    return lodge_ok();
}

static lodge_status set_attribute(struct lodge_store *store, size_t number, const char *key,
                                  const char *value) {
    if (!key || !key[0])
        return lodge_fail(LODGE_ERROR_ARGUMENT, "an attribute needs a key");
    LODGE_TRY(check_text("key", key, LODGE_MAX_NAME));
    if (!store->attributes)
        store->attributes = calloc(store->schema->entry_count, sizeof *store->attributes);
    if (!store->attributes)
        return lodge_out_of_host_memory("an attribute");
    if (value)
        return put_pair(&store->attributes[number], key, value);
    remove_pair(&store->attributes[number], key);
    return lodge_ok();
}

lodge_status lodge_member_set_attribute(lodge_member *member, const char *path, const char *key,
                                        const char *value) {
    LODGE_TRY(lodge_member_check(member, STORE_ANY_ON_HOST, "set an attribute"));
    const size_t number = number_at(member, path);
    if (number == SIZE_MAX)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: it has no member %s", member->entry->path,
                          path);
    return lodge_blame(member->store->members[number].entry->path,
                       set_attribute(member->store, number, key, value));
}

const char *lodge_member_attribute(const lodge_member *member, const char *path, const char *key) {
    const size_t number = member && member->store->attributes ? number_at(member, path) : SIZE_MAX;
    size_t place;
    if (number == SIZE_MAX || !key || !find_key(&place, &member->store->attributes[number], key))
        return NULL;
    return member->store->attributes[number].pairs[place].value;
}

const lodge_attribute_pair *lodge_member_attributes(size_t *count, const lodge_member *member) {
    const struct attribute_list list = member && member->store->attributes
                                           ? member->store->attributes[store_number_of(member)]
                                           : (struct attribute_list){0};
    *count = list.count;
    return list.pairs;
}
