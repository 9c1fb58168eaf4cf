#include "printer.h"

#include <stdarg.h>

char *text_of(struct printer *printer, const char *format, ...) {
    static char nothing[1];
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = lodge_arena_new(&printer->scratch, char, size);
    if (text)
        (void)vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text ? text : nothing;
}

static bool is_alphanumeric(char byte) {
    return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

const char *join_words(struct printer *printer, const char *outer, const char *name) {
    char words[64];
    size_t length = 0;
    for (const char *next = name; *next && length + 1 < sizeof words; ++next) {
        const bool starts_word = next == name || !is_alphanumeric(next[-1]);
        if (is_alphanumeric(*next))
            words[length++] = (char)(starts_word && *next >= 'a' ? *next - ('a' - 'A') : *next);
    }
    return text_of(printer, "%.140s%.*s", outer, (int)length, words);
}

const char *claim_name(struct printer *printer, const char *wish) {
    const char *name = wish;
    while (name[0] && !(names_is_identifier(name) && name_set_add(&printer->taken, name)))
        name = text_of(printer, "%s%.180sNo%zu", names_is_identifier(wish) ? "" : "n", wish,
                       ++printer->clash_count);
    return name;
}

void declare_key(struct printer *printer, const char *key, bool is_wide) {
    if (!name_set_add(&printer->keys, key))
        return;
    if (is_wide)
        name_set_add(&printer->wide_keys, key);
    const int bits = is_wide ? 64 : 32;
    PRINT(printer, "#ifndef LODGE_DECLARED_KEY%d_%s\n#define LODGE_DECLARED_KEY%d_%s\n", bits, key,
          bits, key);
    PRINT(printer, "LODGE_KEY%s(%s);\n#endif\n\n", is_wide ? "64" : "", key);
}
