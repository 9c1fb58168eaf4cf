/* Declares a file's look-ups with the look-up plugin's macros, so that its calls can read them.
 *
 * A file does not say that a group is a look-up, so one is known by its members. A group that the
 * macros could not declare as it is stored is left alone, and is declared member by member. */
#include "printer.h"

typedef enum lookup_arguments {
    TAKES_NOTHING,
    TAKES_REAL,
    TAKES_KEY,
    TAKES_INTEGER_AND_KEY
} lookup_arguments;

/* The first member has a record for each table. The second shows what the arguments were. */
static const struct lookup_kind {
    const char *macro; /* without its LODGE_ */
    lookup_arguments arguments;
    const char *members[6]; /* ends with a null */
} kinds[] = {
    {"GRIDS", TAKES_REAL, {"grids", "reals", "buckets", "digests", "shortcuts"}},
    {"CURVES", TAKES_REAL, {"curves", "reals", "buckets", "digests"}},
    {"FIELDS", TAKES_REAL, {"fields", "reals", "buckets", "digests"}},
    {"DISTRIBUTIONS", TAKES_REAL, {"distributions", "reals", "buckets", "digests"}},
    {"CHOICES", TAKES_NOTHING, {"choices", "buckets"}},
    /* Maps come last, since they may give the ids of the kinds above. */
    {"MAPS", TAKES_INTEGER_AND_KEY, {"maps", "buckets"}},
    {"TEXT_MAPS", TAKES_KEY, {"text_maps", "buckets", "bytes"}},
};

static bool is_of_kind(const lodge_field *group, const struct lookup_kind *kind) {
    size_t count = 0;
    for (; kind->members[count]; ++count)
        if (count == group->field_count || group->fields[count].kind != LODGE_KIND_COLLECTION ||
            strcmp(group->fields[count].name, kind->members[count]) != 0)
            return false;
    return count == group->field_count;
}

/* Gives the macro's arguments after the name, each after a comma, or null if the pool's items suit
 * none. Sets `*target` to the key of a map's ids. */
static const char *arguments_for(const char **target, struct printer *printer,
                                 const lodge_field *pool, lookup_arguments arguments,
                                 const char *type) {
    const lodge_field *item = pool->fields;
    if (arguments == TAKES_NOTHING)
        return field_named(item, "alias", 1) ? "" : NULL;
    /* The macros name this pool's key after the type. */
    if (pool->label[0] && strcmp(pool->label, text_of(printer, "%s_%s", type, pool->name)) != 0)
        return NULL;
    if (arguments == TAKES_REAL) {
        if (item->kind != LODGE_KIND_FLOAT || item->size < sizeof(float))
            return NULL;
        return item->size == sizeof(float) ? ", float" : ", double";
    }
    const lodge_field *keys = field_named(item, "keys", 0), *ids = field_named(item, "ids", 1);
    if (!keys || !ids)
        return NULL;
    const bool names_key = ids->kind == LODGE_KIND_ID && ids->label[0] && !lists_keys(ids->label);
    *target = names_key ? ids->label : claim_name(printer, join_words(printer, type, "target"));
    if (arguments == TAKES_KEY)
        return text_of(printer, ", %s", *target);
    return text_of(printer, ", %sint%zu_t, %s", keys->kind == LODGE_KIND_SIGNED ? "" : "u",
                   8 * keys->size, *target);
}

/* The macro declares a key of the type's name. Gives false if that key means something else. */
static bool declare_lookup(struct printer *printer, const lodge_field *group,
                           const struct lookup_kind *kind, const char *type) {
    const char *target = NULL;
    const char *arguments =
        arguments_for(&target, printer, &group->fields[1], kind->arguments, type);
    if (!arguments)
        return false;
    if (target)
        declare_key(printer, target, false);
    /* Two headers share a look-up only if they agree on all of it. */
    const char *guard = text_of(printer, "LODGE_DECLARED_%s_%s_%s", kind->macro, type,
                                join_words(printer, "Of", arguments));
    if (!name_set_add(&printer->keys, type))
        return name_set_has(&printer->lookups, guard);
    if (!printer->lookups.tree)
        PRINT(printer, "#include <lodge/lookup/lookup.h>\n\n");
    name_set_add(&printer->lookups, guard);
    PRINT(printer, "#ifndef %s\n#define %s\n#define LODGE_DECLARED_KEY32_%s\n", guard, guard, type);
    PRINT(printer, "LODGE_%s(%s%s);\n#endif\n\n", kind->macro, type, arguments);
    return true;
}

static void declare_kind(struct printer *printer, lodge_field *group, const lodge_field *root,
                         const struct lookup_kind *kind, const char *wish) {
    if (!is_of_kind(group, kind)) {
        lodge_field *members = (lodge_field *)group->fields;
        for (size_t index = 0; index < group->field_count; ++index)
            if (members[index].kind == LODGE_KIND_GROUP)
                declare_kind(printer, &members[index], root, kind,
                             join_words(printer, wish, members[index].name));
        return;
    }
    const char *key = group->fields->label;
    const char *type = key[0] ? key : group == root ? wish : claim_name(printer, wish);
    /* The root, and nothing else, must have the name that the user chose. */
    const bool has_fit_name =
        !lists_keys(type) && (strcmp(type, root->name) == 0) == (group == root);
    if (has_fit_name && declare_lookup(printer, group, kind, type)) {
        group->label = type;
        group->field_count = 0;
    }
}

void declare_lookups(struct printer *printer, lodge_field *root) {
    for (size_t index = 0; root->kind == LODGE_KIND_GROUP && index < sizeof kinds / sizeof *kinds;
         ++index)
        declare_kind(printer, root, root, &kinds[index], root->name);
}
