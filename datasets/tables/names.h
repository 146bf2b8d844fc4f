/* Names of columns. Case, spaces and punctuation between words do not count, so WhiteMatter is
 * white_matter. */
#ifndef DATASETS_TABLES_NAMES_H
#define DATASETS_TABLES_NAMES_H

#include "cells.h"

/* What follows `start` in `name`, or NULL if it does not start so. */
const char *name_after(const char *name, const char *start);

bool names_match(const char *a, const char *b);

/* Sets `column` to the one with that name, or to -1. It is an error if several have it. */
sluice_status look_up_column(const sluice_table *table, const char *name, int64_t *column);

/* Suggests the nearest of the columns' names and of `others`, which have ", " between them. */
sluice_status fail_as_unknown(const sluice_table *table, const char *name, const char *others);

#endif
