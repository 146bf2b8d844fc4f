/* What a cell's text means. */
#ifndef DATASETS_TABLES_CELLS_H
#define DATASETS_TABLES_CELLS_H

#include "records.h"

typedef enum {
    CELL_NUMBER,
    CELL_MISSING, /* empty, n/a, NaN, an infinity and the like */
    CELL_TEXT
} cell_kind;

/* A point or a comma may be the decimal mark. `value` is NaN unless it is a number. */
cell_kind cell_read(const char *cell, double *value);

struct sluice_table_source {
    char *path;
    records found;
    const record *rows;    /* for their lines */
    int64_t index_columns; /* left out before the first */
    /* For each mark, a number in which it can only be the decimal one, or NULL. */
    const char *with_point, *with_comma;
};

/* Sets those last two. */
void find_decimal_marks(const sluice_table *table);

#endif
