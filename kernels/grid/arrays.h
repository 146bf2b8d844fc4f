/* Sizes and slabs of arrays whose first axis is the slowest. */
#ifndef GRID_ARRAYS_H
#define GRID_ARRAYS_H

#include <sluice/task.h>

/* 0 for NULL. */
static inline int64_t array_bytes(const sluice_array *array) {
    if (!array)
        return 0;
    const sluice_extent *extent = sluice_array_extent(array);
    int64_t bytes = sluice_type_size(extent->type);
    for (int d = 0; d < extent->rank; d++)
        bytes *= extent->shape[d];
    return bytes;
}

/* The operand has no array if `array` is NULL or there are no planes. */
static inline sluice_operand planes_of(sluice_array *array, int64_t from, int64_t to,
                                       sluice_access access) {
    sluice_operand part = {.array = from < to ? array : NULL, .access = access};
    for (int d = 1; array && d < sluice_array_extent(array)->rank; d++)
        part.box.hi[d] = sluice_array_extent(array)->shape[d];
    part.box.lo[0] = from;
    part.box.hi[0] = to;
    return part;
}

static inline sluice_operand all_of(sluice_array *array, sluice_access access) {
    return planes_of(array, 0, array ? sluice_array_extent(array)->shape[0] : 0, access);
}

#endif
