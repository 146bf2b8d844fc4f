#include "holdings.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdio.h>
#include <stdlib.h>

enum { MESSAGE_BYTES = 1024 };

void *hold_zeros(holdings *held, int64_t count, size_t size) {
    if (held->status != SLUICE_OK)
        return NULL;
    void *block = held->blocks[held->block_count++] = calloc(most(count, 1), size);
    if (!block)
        held->status = out_of_memory();
    return block;
}

static sluice_array *keep(holdings *held, sluice_array *array) {
    return held->status == SLUICE_OK ? held->arrays[held->array_count++] = array : NULL;
}

sluice_array *hold_scratch(holdings *held, sluice_extent extent) {
    sluice_array *array = NULL;
    if (held->status == SLUICE_OK)
        held->status = sluice_array_scratch(held->context, &extent, &array);
    return keep(held, array);
}

sluice_array *hold_wrap(holdings *held, sluice_extent extent, const void *data,
                        sluice_access access) {
    sluice_array *array = NULL;
    if (held->status == SLUICE_OK)
        held->status = sluice_array_wrap(held->context, &extent, data, NULL, access, &array);
    return keep(held, array);
}

sluice_array *hold_transpose(holdings *held, sluice_array *matrix) {
    sluice_array *array = NULL;
    if (held->status == SLUICE_OK)
        held->status = sluice_array_view(matrix, NULL, (const int[]){1, 0}, &array);
    return keep(held, array);
}

sluice_status release_holdings(holdings *held, sluice_status status) {
    status = status == SLUICE_OK ? held->status : status;
    char first_message[MESSAGE_BYTES];
    snprintf(first_message, sizeof first_message, "%s", sluice_last_error());
    sluice_status lost = SLUICE_OK;
    while (held->array_count > 0) {
        sluice_status destroyed = sluice_array_destroy(held->arrays[--held->array_count]);
        lost = lost == SLUICE_OK ? destroyed : lost;
    }
    while (held->block_count > 0)
        free(held->blocks[--held->block_count]);
    return status == SLUICE_OK ? lost : sluice_fail(status, "%s", first_message);
}

sluice_status check_result(const char *name, const sluice_array *array, sluice_extent wanted) {
    const sluice_extent *given = array ? sluice_array_extent(array) : NULL;
    bool fits = given && given->type == wanted.type && given->rank == wanted.rank &&
                sluice_array_is_writable(array);
    char shape[MESSAGE_BYTES] = "";
    for (int d = 0, used = 0; d < wanted.rank; d++) {
        fits = fits && given->shape[d] == wanted.shape[d];
        used += snprintf(shape + used, sizeof shape - used, "%s%lld", d > 0 ? " x " : "",
                         (long long)wanted.shape[d]);
    }
    return fits ? SLUICE_OK
                : sluice_fail(SLUICE_ERROR_INPUT, "%s must be a writable %s array of %s", name,
                              wanted.type == SLUICE_F32 ? "f32" : "f64", shape);
}
