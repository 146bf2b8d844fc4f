/* Which columns of a confound table a list of names, patterns and presets means. */
#ifndef DATASETS_TABLES_CONFOUND_COLUMNS_H
#define DATASETS_TABLES_CONFOUND_COLUMNS_H

#include "names.h"

enum { AS_IT_IS, DERIVATIVE, SQUARE, DERIVATIVE_SQUARE, EXPANSIONS };

/* What fMRIPrep adds to a name for each of those. */
extern const char *const expansion_endings[EXPANSIONS];

typedef struct {
    int64_t column;
    int expansion; /* to work out from it; AS_IT_IS where the table has that column itself */
} regressor;

typedef struct {
    regressor *list; /* in the order of choosing, and each once */
    int64_t count;
} regressors;

/* The caller frees `chosen->list` whatever the result. */
sluice_status choose_regressors(const sluice_table *table, const char *names, regressors *chosen);

/* Whether a column's name is `start` and a number, as in cosine03. */
bool is_numbered(const char *name, const char *start);

#endif
