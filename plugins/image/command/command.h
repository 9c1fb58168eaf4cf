/* The parts of the `lodge` command. All print to standard output, which `main` checks at the end.
 */
#ifndef LODGE_COMMAND_H
#define LODGE_COMMAND_H

#include <lodge/image/image.h>

/* inspect.c */
void print_table(const lodge_member *root, size_t file_bytes);
void print_json(const lodge_member *root, size_t file_bytes);

/* dump.c. An `end` of SIZE_MAX is the collection's. */
lodge_status print_csv(const lodge_member *root, const char *path, size_t first, size_t end);

/* number.c. One number or opaque value, as text that reads back to the same bytes. */
void print_value(const void *value, lodge_kind kind, size_t size);

/* text.c. Each keeps a name from being taken for anything but text. */
void print_text(FILE *stream, const char *text);
size_t width_of_text(const char *text); /* in characters, as `print_text` shows it */
void print_csv_text(const char *text);
void print_json_text(const char *text);

#endif
