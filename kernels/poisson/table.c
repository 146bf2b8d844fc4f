#include "table.h"

#include "geometry.h"

#include <sizes.h>
#include <stdlib.h>

int64_t table_column(table *columns, int64_t count, int64_t element_bytes) {
    int64_t offset = columns->size;
    columns->size += round_up(count * element_bytes, sizeof(double));
    return offset;
}

sluice_status table_open(table *columns, sluice_context *context) {
    columns->bytes = calloc((size_t)columns->size, 1);
    if (!columns->bytes)
        return out_of_memory();
    return sluice_array_wrap(context, &(sluice_extent){SLUICE_U8, 1, {columns->size}},
                             columns->bytes, NULL, SLUICE_READ, &columns->array);
}

void table_close(table *columns) {
    sluice_array_destroy(columns->array);
    free(columns->bytes);
}
