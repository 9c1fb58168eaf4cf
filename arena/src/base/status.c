/* Failure messages, and the symbols that say which library this is. */
#include <lodge/arena/status.h>

#include <stdarg.h>
#include <stdio.h>

const char LODGE_MODE_SYMBOL_ = 0;

const char *lodge_version(void) { return LODGE_VERSION_TEXT; }

static void mask_control_characters(unsigned char *text) {
    for (; *text; ++text) {
        /* Terminals also obey U+0080 to U+009F, which UTF-8 writes as C2 80 to C2 9F. */
        if (text[0] == 0xC2 && text[1] >= 0x80 && text[1] <= 0x9F)
            text[0] = text[1] = '?';
        else if (*text < ' ' || *text == 0x7F)
            *text = '?';
    }
}

lodge_status(lodge_fail)(lodge_code code, const char *format, ...) {
    lodge_status status = {.code = code};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(status.message, sizeof status.message, format, arguments);
    va_end(arguments);
    mask_control_characters((unsigned char *)status.message);
    return status;
}

lodge_status(lodge_blame)(const char *subject, lodge_status status) {
    return lodge_blame_inline_(subject, status);
}
