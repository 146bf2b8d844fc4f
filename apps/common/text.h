/* Users' text in messages, pages and JSON. */
#ifndef APPS_TEXT_H
#define APPS_TEXT_H

#include <escape.h>
#include <jansson.h>
#include <sluice/status.h>

/* A tree quietly lacks whatever there was no memory for. After the first call, the second fails if
 * that has happened to any tree, so one check before a tree is used stands for all that built it.
 */
void watch_json_memory(void);
sluice_status check_json_memory(void);

/* json_string() for any bytes. NULL is text that there was no memory for. */
json_t *json_text(const char *text);

#endif
