/* Users' text stays text. File and dataset names are any bytes, so whatever is not UTF-8, and any
 * control character that could command a terminal, is shown as \xNN. */
#ifndef APPS_TEXT_H
#define APPS_TEXT_H

#include <jansson.h>
#include <stdio.h>

/* For a terminal or a log. Newlines and tabs are escaped too. */
void write_plain_text(FILE *stream, const char *text);

/* As write_plain_text(), but newlines stay: for messages of several lines. */
void write_plain_lines(FILE *stream, const char *text);

/* For the content or a quoted attribute of an HTML or SVG element. */
void write_markup_text(FILE *stream, const char *text);

/* json_string() for any bytes. Control characters stay, since JSON escapes them. */
json_t *json_text(const char *text);

#endif
