/* Users' text stays text. File and dataset names are any bytes, so whatever is not UTF-8, and any
 * control character that could command a terminal, is shown as \xNN. The programs use this too. */
#ifndef DATASETS_ESCAPE_H
#define DATASETS_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

/* Whether write_markup_text() keeps every character of it. */
bool is_printable_text(const char *text);

/* How many of its first bytes are UTF-8. */
size_t valid_text_length(const char *text);

/* For a terminal or a log. Newlines and tabs are escaped too. */
void write_plain_text(FILE *stream, const char *text);

/* As write_plain_text(), but newlines stay: for messages of several lines. */
void write_plain_lines(FILE *stream, const char *text);

/* For the content or a quoted attribute of an HTML, SVG or XML element. */
void write_markup_text(FILE *stream, const char *text);

/* Control characters stay, for a format that escapes them itself. */
void write_valid_text(FILE *stream, const char *text);

#endif
