/* Users' text in messages, pages and JSON. */
#ifndef APPS_TEXT_H
#define APPS_TEXT_H

#include <escape.h>
#include <jansson.h>

/* json_string() for any bytes. */
json_t *json_text(const char *text);

#endif
