/* Names come from files, so none may drive a terminal, be a formula or break out of its quotes. */
#include "command.h"

enum {
    INVALID = 0x110000 /* past the last code point */
};

typedef struct character {
    uint32_t code;
    size_t bytes;
} character;

/* A byte that starts no valid UTF-8 is a character of its own. */
static character read_character(const char *text, size_t size) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    const character invalid = {INVALID, 1};
    if (bytes[0] < 0x80)
        return (character){bytes[0], 1};
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return invalid;
    const size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t code = bytes[0] & (0x7FU >> length);
    for (size_t index = 1; index < length; ++index) {
        if (index >= size || (bytes[index] & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | (bytes[index] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code < least[length] || code >= INVALID || is_surrogate ? invalid
                                                                   : (character){code, length};
}

/* Controls, and what breaks a line or reverses its direction. */
static bool is_unsafe(uint32_t code) {
    return code < ' ' || (code >= 0x7F && code <= 0x9F) || code == 0x200E || code == 0x200F ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069) ||
           code == INVALID;
}

/* Gives the width; with no stream it only measures. */
static size_t escape(FILE *stream, byte_run text, const char *also_unsafe) {
    size_t width = 0;
    while (text.size) {
        const character next = read_character(text.bytes, text.size);
        const bool is_plain = !is_unsafe(next.code) && !strchr(also_unsafe, *text.bytes);
        for (size_t index = 0; stream && index < next.bytes; ++index)
            (void)fprintf(stream, is_plain ? "%c" : "\\x%02x", (unsigned char)text.bytes[index]);
        width += is_plain ? 1 : 4 * next.bytes;
        text.bytes += next.bytes;
        text.size -= next.bytes;
    }
    return width;
}

static byte_run run_of(const char *text) { return (byte_run){text, strlen(text)}; }

void print_text(FILE *stream, const char *text) { escape(stream, run_of(text), "\\"); }

size_t width_of_text(const char *text) { return escape(NULL, run_of(text), "\\"); }

static bool is_fullwidth_sign(uint32_t code) { return code >= 0xFF00 && code <= 0xFF20; }

/* Separators are escaped rather than quoted, since a spreadsheet that splits at semicolons does not
 * honour the quotes. An apostrophe marks as text what might pass for a formula or a number. */
void print_csv_text(const char *text) {
    const uint32_t first = read_character(text, SIZE_MAX).code, letter = first | 0x20;
    if (first < 0x80 ? first != '_' && (letter < 'a' || letter > 'z') : is_fullwidth_sign(first))
        putchar('\'');
    escape(stdout, run_of(text), "\\\",;");
}

/* A value is prose more often than a heading is, so commas and quotes are kept, in the usual
 * quoting. An apostrophe goes before what might pass for a formula, or for such an apostrophe. */
void print_csv_string(byte_run string) {
    const uint32_t first = string.size ? read_character(string.bytes, string.size).code : 0;
    const bool is_quoted = !string.size || memchr(string.bytes, ',', string.size) ||
                           memchr(string.bytes, '"', string.size);
    printf("%s", is_quoted ? "\"" : "");
    if (is_fullwidth_sign(first) || (first && first < 0x80 && strchr("=+-@ '", (int)first)))
        putchar('\'');
    for (const char *quote; (quote = memchr(string.bytes, '"', string.size));) {
        const size_t through = (size_t)(quote + 1 - string.bytes);
        escape(stdout, (byte_run){string.bytes, through}, "\\;");
        putchar('"');
        string = (byte_run){quote + 1, string.size - through};
    }
    escape(stdout, string, "\\;");
    printf("%s", is_quoted ? "\"" : "");
}

void print_json_text(const char *text) {
    putchar('"');
    while (*text) {
        const character next = read_character(text, SIZE_MAX);
        if (is_unsafe(next.code) || *text == '"' || *text == '\\')
            printf("\\u%04x", next.code == INVALID ? 0xFFFD : next.code);
        else
            printf("%.*s", (int)next.bytes, text);
        text += next.bytes;
    }
    putchar('"');
}
