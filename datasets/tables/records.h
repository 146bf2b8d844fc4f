/* A text file cut into records of cells, before anything is made of them. */
#ifndef DATASETS_TABLES_RECORDS_H
#define DATASETS_TABLES_RECORDS_H

#include <sluice/tables.h>

typedef struct {
    int32_t first, count; /* of its cells */
    int32_t width;        /* without the empty cells at its end */
    int32_t line;
} record;

/* Records whose cells are all empty are left out. */
typedef struct {
    char separator; /* a space stands for any run of spaces and tabs */
    char *text;     /* of all the cells */
    const char **cells;
    record *list;
    int64_t count;
} records;

/* Free `found` whatever the result. */
sluice_status records_read(const char *path, records *found);
void records_free(records *found);

#endif
