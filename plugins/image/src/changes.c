/* Finds what a change's path names, and applies renames to a file's directory. */
#include "conversion.h"

/* What has the named parts of `field`: a collection's element, without its wrappers. */
static const lodge_field *inside(const lodge_field *field) {
    while (field->kind == LODGE_KIND_COLLECTION || is_wrapper(field))
        field = field->fields;
    return field;
}

/* Where the name of a field or an enumerator of `holder` is kept, or null. */
static const char **name_in(const lodge_field *holder, const char *name) {
    lodge_field *field = (lodge_field *)field_named(holder, name, 0);
    const lodge_details *details = lodge_field_details(holder);
    for (size_t index = 0; index < details->enumerator_count; ++index)
        if (strcmp(details->enumerators[index].name, name) == 0)
            return (const char **)&details->enumerators[index].name;
    return field ? &field->name : NULL;
}

/* Follows all of `*path` but its last name, which it leaves there. Gives what holds that, or null.
 * The path of a root that is a collection starts with `root_name`. */
static const lodge_field *follow(const lodge_field *root, const char *root_name,
                                 const char **path) {
    const lodge_field *holder = inside(root);
    const size_t root_length = strlen(root_name);
    if (root->kind == LODGE_KIND_COLLECTION) {
        if (strncmp(*path, root_name, root_length) != 0 || (*path)[root_length] != '.')
            return NULL;
        *path += root_length + 1;
    }
    for (const char *dot; holder && !name_in(holder, *path) && (dot = strchr(*path, '.'));
         *path = dot + 1) {
        char name[LODGE_MAX_NAME + 2];
        (void)snprintf(name, sizeof name, "%.*s", (int)(dot - *path), *path);
        const lodge_field *next = field_named(holder, name, 0);
        holder = next ? inside(next) : NULL;
    }
    return holder;
}

/* Gives whether any field has the key `old`. If `replacement` is not null, they all get that. */
static bool replace_key(const lodge_field *field, const char *old, const char *replacement) {
    bool is_found = has_key(field) && field->label && is_same_key(field->label, old);
    if (is_found && replacement)
        ((lodge_field *)field)->label = replacement;
    for (size_t index = 0; index < field->field_count; ++index)
        is_found |= replace_key(&field->fields[index], old, replacement);
    return is_found;
}

/* A misspelt path would otherwise leave a default of zero, with no word said. */
static lodge_status check_change(const lodge_entry *declared, const lodge_change *change) {
    if ((unsigned)change->kind > LODGE_REMOVED || !change->path ||
        (!change->text && change->kind != LODGE_REMOVED))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "a change needs a kind, a path and a text");
    const char *name = change->path;
    const lodge_field *holder = follow(declared->field, declared->path, &name);
    const bool is_declared = change->kind == LODGE_RENAMED_KEY
                                 ? replace_key(declared->field, change->path, NULL)
                                 : holder && name_in(holder, name);
    if (is_declared == (change->kind == LODGE_REMOVED))
        return lodge_fail(LODGE_ERROR_ARGUMENT, "%s: a change names it, but the program %s it",
                          change->path, is_declared ? "still declares" : "does not declare");
    return lodge_ok();
}

/* Gives whether anything changed. A file that has the new name needs no change. */
static bool rename_in(lodge_field *root, const char *root_name, const lodge_change *change) {
    if (change->kind == LODGE_RENAMED_KEY)
        return !replace_key(root, change->path, NULL) &&
               replace_key(root, change->text, change->path);
    const char *name = change->path;
    const lodge_field *holder =
        change->kind == LODGE_RENAMED ? follow(root, root_name, &name) : NULL;
    const char **old = holder && !name_in(holder, name) ? name_in(holder, change->text) : NULL;
    if (old)
        *old = name;
    return old != NULL;
}

lodge_status changes_rename(image_directory *directory, const lodge_schema *declared,
                            change_list changes) {
    const lodge_entry *root = lodge_schema_entry(declared, 0);
    if (changes.count && !changes.items)
        return lodge_fail(LODGE_ERROR_ARGUMENT, "the changes are null");
    for (size_t index = 0; index < changes.count; ++index)
        LODGE_TRY(check_change(root, &changes.items[index]));
    /* Each round reaches one level deeper, so the changes may come in any order. */
    bool has_changed = true;
    for (size_t round = 0; has_changed && round <= LODGE_MAX_DEPTH + 1; ++round) {
        has_changed = false;
        for (size_t index = 0; index < changes.count; ++index)
            has_changed |= rename_in(directory->root, root->path, &changes.items[index]);
    }
    return remake_schema(directory);
}

/* Whether the first `length` bytes of `path` spell `place`. */
static bool spells(const char *path, size_t length, const trail *place) {
    const size_t own = strlen(place->name);
    if (length < own || memcmp(path + length - own, place->name, own) != 0)
        return false;
    length -= own;
    return place->outer
               ? length && path[length - 1] == '.' && spells(path, length - 1, place->outer)
               : length == 0;
}

const lodge_change *changes_find(change_list changes, lodge_change_kind kind, const trail *place) {
    for (size_t index = 0; index < changes.count; ++index) {
        const lodge_change *change = &changes.items[index];
        if (change->kind == kind && spells(change->path, strlen(change->path), place))
            return change;
    }
    return NULL;
}
