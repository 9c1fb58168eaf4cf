#include "names.h"

#include <inttypes.h>
#include <search.h>
#include <stdio.h>

static int compare_names(const void *left, const void *right) { return strcmp(left, right); }
static void keep_name(void *name) { (void)name; }

bool name_set_has(const name_set *set, const char *name) {
    return tfind(name, &set->tree, compare_names) != NULL;
}

bool name_set_add(name_set *set, const char *name) {
    if (name_set_has(set, name))
        return false;
    set->has_failed |= !tsearch(name, &set->tree, compare_names);
    return true;
}

void name_set_add_tree(name_set *set, const lodge_field *root) {
    if (root->name)
        name_set_add(set, root->name);
    if (has_key(root) && root->label)
        name_set_add(set, root->label);
    for (size_t index = 0; index < root->field_count; ++index)
        name_set_add_tree(set, &root->fields[index]);
}

lodge_status name_set_discard(name_set *set) {
    tdestroy(set->tree, keep_name);
    return set->has_failed ? lodge_out_of_host_memory("its names") : lodge_ok();
}

/* ---- One name ---- */

enum {
    LONGEST_IDENTIFIER = 200 /* leaves room for a suffix */
};

/* Keywords of C, C++ and CUDA, macros of the usual headers, and what Lodge's macros declare. */
static const char reserved_words[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl complex concept const const_cast consteval constexpr constinit"
    " continue decltype default delete do double dynamic_cast else enum errno every explicit export"
    " extern false float for friend goto i386 if imaginary inline int linux long mutable namespace"
    " new noexcept noreturn not not_eq nullptr offsetof operator or or_eq private protected public"
    " register reinterpret_cast requires restrict return short signed sizeof static static_assert"
    " static_cast stderr stdin stdout struct switch template this thread_local throw true try"
    " typedef typeid typename typeof typeof_unqual union unix unsigned using virtual void volatile"
    " while xor xor_eq BIG_ENDIAN BUFSIZ BYTE_ORDER CHAR_BIT EDOM EILSEQ EINVAL EIO ENOMEM EOF"
    " ERANGE HUGE_VAL I INFINITY LITTLE_ENDIAN NAN NDEBUG NULL X ";

static bool is_reserved(const char *name) {
    static const char *const starts[] = {"lodge_", "LODGE_", "M_",   "FLT_",  "DBL_", "FP_",
                                         "SEEK_",  "EXIT_",  "CUDA", "CLOCK", "PRI",  "SCN"};
    static const char *const ends[] = {"_t", "_MAX", "_MIN", "_WIDTH"};
    const size_t length = strlen(name);
    for (size_t index = 0; index < sizeof starts / sizeof *starts; ++index)
        if (strncmp(name, starts[index], strlen(starts[index])) == 0)
            return true;
    for (size_t index = 0; index < sizeof ends / sizeof *ends; ++index)
        if (length >= strlen(ends[index]) &&
            !strcmp(name + length - strlen(ends[index]), ends[index]))
            return true;
    char word[LONGEST_IDENTIFIER + 8];
    (void)snprintf(word, sizeof word, " %.*s ", LONGEST_IDENTIFIER + 2, name);
    return strstr(reserved_words, word) != NULL;
}

/* Whatever the locale. */
static bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }
static bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }

typedef struct identifier {
    char text[LODGE_MAX_NAME + 1];
} identifier;

/* Keeps the runs of letters and digits, with one underscore between them: "mass (kg)" is mass_kg.
 */
static identifier simplify(const char *name, size_t length) {
    identifier words = {""}, result;
    size_t kept = 0;
    for (size_t index = 0; index < length && kept < LONGEST_IDENTIFIER; ++index)
        if (is_letter(name[index]) || is_digit(name[index]))
            words.text[kept++] = name[index];
        else if (kept && words.text[kept - 1] != '_')
            words.text[kept++] = '_';
    if (kept && words.text[kept - 1] == '_')
        words.text[kept - 1] = '\0';
    const bool is_taken = is_reserved(words.text);
    (void)snprintf(result.text, sizeof result.text, "%s%.*s%s",
                   is_taken || !is_letter(words.text[0]) ? "n" : "", LONGEST_IDENTIFIER, words.text,
                   is_taken ? "0" : "");
    return result;
}

bool names_is_identifier(const char *name) {
    return strcmp(simplify(name, strlen(name)).text, name) == 0;
}

/* ---- The names of one scope: a record's fields, a group's members, or all keys ---- */

struct scope {
    const name_set *wanted;
    lodge_arena *scratch;
    name_set originals, simple, contested, given;
};

static const char *keep(lodge_arena *scratch, const char *text) {
    char *copy = lodge_arena_new(scratch, char, strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : "";
}

const char *names_next_key(const char **label, lodge_arena *scratch) {
    if (!*label || !**label)
        return NULL;
    const char *key = *label + lists_keys(*label);
    const size_t length = key == *label ? strlen(key) : strcspn(key, "|");
    *label = key + length;
    char *copy = lodge_arena_new(scratch, char, length + 1);
    if (copy)
        *(char *)mempcpy(copy, key, length) = '\0';
    return copy ? copy : "";
}

static identifier simplify_name(const char *name, bool is_key) {
    size_t length = strlen(name);
    const char *stem = is_key ? key_stem(&length, name) : name;
    return simplify(stem, length);
}

static void enter(struct scope *scope, const char *name, bool is_key) {
    if (!name_set_add(&scope->originals, name))
        return;
    const char *simple = keep(scope->scratch, simplify_name(name, is_key).text);
    if (!name_set_add(&scope->simple, simple))
        name_set_add(&scope->contested, simple);
}

/* Names that simplify alike are told apart by a hash of each, and not by their order. */
static void respell(struct scope *scope, const char **name, identifier chosen, bool needs_hash,
                    size_t repeat) {
    char *end = chosen.text + strlen(chosen.text);
    if (needs_hash ||
        (name_set_has(&scope->contested, chosen.text) && strcmp(chosen.text, *name) != 0))
        end += sprintf(end, "_%08" PRIx32, (uint32_t)checksum(*name, strlen(*name)));
    if (repeat)
        (void)sprintf(end, "_again%zu", repeat);
    if (strcmp(chosen.text, *name) != 0 &&
        (!scope->wanted || name_set_has(scope->wanted, chosen.text)))
        *name = keep(scope->scratch, chosen.text);
}

static lodge_status leave(struct scope *scope) {
    lodge_status status = scope->scratch->status;
    lodge_keep_first_failure(&status, name_set_discard(&scope->originals));
    lodge_keep_first_failure(&status, name_set_discard(&scope->simple));
    lodge_keep_first_failure(&status, name_set_discard(&scope->contested));
    lodge_keep_first_failure(&status, name_set_discard(&scope->given));
    return status;
}

/* Also enters every key in `keys`, and every simplified name in `keys->given`. */
static lodge_status spell_fields(lodge_field *parent, struct scope *keys) {
    lodge_field *fields = (lodge_field *)parent->fields;
    const char *label = has_key(parent) ? parent->label : NULL;
    for (const char *key; (key = names_next_key(&label, keys->scratch));)
        enter(keys, key, true);
    const size_t named = parent->kind == LODGE_KIND_COLLECTION ? 0 : parent->field_count;
    struct scope scope = {.wanted = keys->wanted, .scratch = keys->scratch};
    for (size_t index = 0; index < named; ++index)
        enter(&scope, fields[index].name, false);
    for (size_t index = 0; index < named; ++index) {
        const char **name = &fields[index].name;
        const identifier simple = simplify_name(*name, false);
        name_set_add(&keys->given, keep(keys->scratch, simple.text));
        respell(&scope, name, simple, false, name_set_add(&scope.given, *name) ? 0 : index);
    }
    LODGE_TRY(leave(&scope));
    for (size_t index = 0; index < parent->field_count; ++index)
        LODGE_TRY(spell_fields(&fields[index], keys));
    return lodge_ok();
}

/* C++ does not let a field take the name of a type that its struct uses, as `cell_id cell_id`. */
static bool is_hidden_by_a_field(const struct scope *keys, const char *key) {
    char id[sizeof(identifier) + 8], range[sizeof id];
    (void)snprintf(id, sizeof id, "%s_id", key);
    (void)snprintf(range, sizeof range, "%s_range", key);
    return name_set_has(&keys->given, id) || name_set_has(&keys->given, range);
}

static const char *spell_key(const char *key, struct scope *keys) {
    const identifier simple = simplify_name(key, true);
    respell(keys, &key, simple, is_hidden_by_a_field(keys, simple.text), 0);
    return key;
}

/* A list of keys is wanted, or not, as a whole. */
static const char *spell_list(const char *list, struct scope *keys) {
    size_t room = 1;
    for (const char *next = list; *next; ++next)
        room += *next == '|' ? sizeof(identifier) + 1 : 0;
    char *spelled = lodge_arena_new(keys->scratch, char, room), *end = spelled;
    struct scope every = *keys;
    every.wanted = NULL;
    for (const char *rest = list, *key; spelled && (key = names_next_key(&rest, keys->scratch));)
        end = stpcpy(stpcpy(end, "|"), spell_key(key, &every));
    return spelled && (!keys->wanted || name_set_has(keys->wanted, spelled)) ? spelled : list;
}

static void spell_keys(lodge_field *field, struct scope *keys) {
    if (has_key(field) && field->label && field->label[0])
        field->label = lists_keys(field->label) ? spell_list(field->label, keys)
                                                : spell_key(field->label, keys);
    for (size_t index = 0; index < field->field_count; ++index)
        spell_keys((lodge_field *)&field->fields[index], keys);
}

lodge_status names_spell_for_c(lodge_field *root, const name_set *wanted, lodge_arena *scratch) {
    struct scope keys = {.wanted = wanted, .scratch = scratch};
    lodge_status status = spell_fields(root, &keys);
    if (status.code == LODGE_OK)
        spell_keys(root, &keys);
    lodge_keep_first_failure(&status, leave(&keys));
    return status;
}
