/* The parts of the `lodge` command. All print to standard output, which `main` checks at the end.
 */
#ifndef LODGE_COMMAND_H
#define LODGE_COMMAND_H

#include "../src/type_name.h"

#include <lodge/collection/attributes.h>
#include <lodge/image/image.h>

/* An opened file, and what only its header says. */
typedef struct image_file {
    const char *path;
    lodge_member *root;
    size_t bytes;
    unsigned version;
} image_file;

/* inspect.c */
void print_table(const image_file *file);
void print_json(const image_file *file);

/* dump.c. An `end` of SIZE_MAX is the collection's. */
lodge_status print_csv(const lodge_member *root, const char *path, size_t first, size_t end);

/* diff.c. Gives whether there are any. */
bool print_differences(const image_file *left, const image_file *right);

/* number.c. One number or opaque value, as text that reads back to the same bytes. */
void print_value(const void *value, lodge_kind kind, size_t size);

/* The same for a field's value. An enumerator is its name, and a complex number is `1+2i`. */
void print_field_value(const lodge_field *field, const char *value);

/* Bytes from a file, which no zero ends. */
typedef struct byte_run {
    const char *bytes;
    size_t size;
} byte_run;

/* The text that a range field points into, or null if it is no string. */
const lodge_member *text_behind(const lodge_member *member, const lodge_field *field);

/* The string that a range names. One that leaves the text, as in a damaged file, is empty. */
byte_run string_in(const lodge_member *text, const lodge_field *range, const char *value);

/* The string in `size` characters, without the zeros that pad it. */
byte_run string_of_characters(const char *characters, size_t size);

/* text.c. Each keeps a name from being taken for anything but text. */
void print_text(FILE *stream, const char *text);
size_t width_of_text(const char *text); /* in characters, as `print_text` shows it */
void print_csv_text(const char *text);
void print_csv_string(byte_run string);
void print_json_text(const char *text);

#endif
