/* Chemicals and series as people spell them: TNF-a, IL-1β, "TGF-beta1 (pg/mL)". */
#ifndef APPS_HEAL_NAMES_H
#define APPS_HEAL_NAMES_H

#include <sluice/tissue.h>

typedef struct {
    char text[64];
} bare_name;

/* In lower case, without spaces and punctuation, and with a for alpha and b for beta. */
bare_name bare_name_of(const char *name);

/* Lists of `words` end with NULL. */
bool is_among(const bare_name *name, const char *const *words);

/* Takes the first of them that starts or ends the name away from it, if there is one. */
bool drop_word(bare_name *name, const char *const *words);

/* Its column among the first `count` series, of which the chemicals come first; or -1. */
int series_in(const char *text, int count);

/* Refuses `text` with the nearest of those series. The second adds the cure for a table. */
sluice_status refuse_series(const char *text, int count);
sluice_status refuse_heading(const char *text, int count);

/* Of a column such as "subject" or "notes", which is passed over. */
bool is_label_heading(const char *heading);

/* Whether it gives a unit that is not pg/mL, as "level (ng/mL)" does. */
bool names_other_unit(const char *heading);

#endif
