/* Small constant columns of mixed types, which a task takes as one operand. */
#ifndef POISSON_TABLE_H
#define POISSON_TABLE_H

#include <sluice/array.h>

typedef struct {
    char *bytes;
    int64_t size;
    sluice_array *array;
} table;

/* First lay out every column, which gives its offset; then open the table and fill them. */
int64_t table_column(table *columns, int64_t count, int64_t element_bytes);
sluice_status table_open(table *columns, sluice_context *context);

/* All zeros is fine. */
void table_close(table *columns);

static inline void *table_at(const table *columns, int64_t offset) {
    return columns->bytes + offset;
}

#endif
