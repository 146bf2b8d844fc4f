/* Chemicals and series as people spell them: TNF-a, IL-1β, TGF-beta1. */
#ifndef APPS_HEAL_NAMES_H
#define APPS_HEAL_NAMES_H

#include <sluice/tissue.h>
#include <stddef.h>

typedef struct {
    char text[64];
} bare_name;

/* In lower case, without spaces and punctuation, and with a for alpha and b for beta. */
bare_name bare_name_of(const char *name, size_t length);

/* `words` ends with NULL. */
bool is_among(const bare_name *name, const char *const *words);

/* Its column among the first `count` series, of which the chemicals come first; or -1. */
int series_named(const bare_name *name, int count);

/* Refuses `text`, which has the bare `name`, with the nearest of those series. */
sluice_status refuse_series(const char *text, const bare_name *name, int count);

#endif
