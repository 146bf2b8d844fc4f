/* Wraps, sizes and slabs of arrays. A slab is cut along the first axis. */
#ifndef SLUICE_ARRAY_PARTS_H
#define SLUICE_ARRAY_PARTS_H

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

/* As sluice_array_wrap(), with `name` in front of a message. */
static inline sluice_status wrap_named(sluice_context *context, const char *name,
                                       const sluice_extent *extent, const void *data,
                                       const int64_t *strides, sluice_access access,
                                       sluice_array **array) {
    sluice_status status = sluice_array_wrap(context, extent, data, strides, access, array);
    return status == SLUICE_OK ? status : sluice_fail(status, "%s: %s", name, sluice_last_error());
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

/* Of `count` of the `units` on an axis of (z, y, x), from `first` in steps of `*step`, where 0
 * means 1: refuses any beyond `side`. */
static inline sluice_status settle_sample_axis(const char *units, int axis, int64_t side,
                                               int64_t count, int64_t first, int64_t *step) {
    *step += *step == 0;
    if (first < 0 || first >= side || *step < 0 || count - 1 > (side - 1 - first) / *step)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%lld %s from %c = %lld in steps of %lld are not all within the %lld that there are",
            (long long)count, units, "zyx"[axis], (long long)first, (long long)*step,
            (long long)side);
    *step = *step < side ? *step : side;
    return SLUICE_OK;
}

/* Copies the operands that have an array, and returns how many. */
static inline int keep_present(const sluice_operand *all, int count, sluice_operand *present) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (all[i].array)
            present[kept++] = all[i];
    return kept;
}

#endif
