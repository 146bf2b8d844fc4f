/* An aligned table that is printed a row at a time. */
#ifndef BENCH_TABLE_H
#define BENCH_TABLE_H

#include <jansson.h>
#include <stdio.h>

typedef enum {
    CELL_NUMBER,
    CELL_COUNT,
    CELL_PERCENT,
    CELL_RATIO,
    CELL_ERROR,
    CELL_BYTES,
    CELL_DURATION,
    CELL_TEXT
} cell_kind;

typedef struct {
    const char *heading; /* NULL ends a list of columns */
    const char *key;     /* in a row */
    cell_kind kind;
} table_column;

/* A row's "label" comes first, then the columns, then its "note". */
typedef struct {
    FILE *stream;
    const table_column *columns;
    int label_width;
} table;

void table_print_heading(const table *layout);
void table_print_row(const table *layout, const json_t *row);

/* With three significant digits or more. */
int decimals_for(double value);

#endif
