#include "cursor.h"

#include "slabs.h"

#include <sizes.h>
#include <stddef.h>

enum { SLABS_IN_ROOM = 32 };

cursor cursor_on(sluice_context *context, sluice_array *array, sluice_access access) {
    sluice_type type = sluice_array_extent(array)->type;
    return (cursor){.array = array,
                    .access = access,
                    .type = type,
                    .slab_elements = slab_planes(context, SLABS_IN_ROOM, sluice_type_size(type))};
}

static int64_t row_length(const sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    return extent->rank > 1 ? extent->shape[1] : 1;
}

cursor cursor_on_rows(sluice_array *array, sluice_access access, int64_t slab_bytes) {
    sluice_type type = sluice_array_extent(array)->type;
    return (cursor){.array = array,
                    .access = access,
                    .type = type,
                    .slab_elements = most(row_length(array), slab_bytes / sluice_type_size(type))};
}

sluice_status cursor_row(cursor *at, int64_t row, void **values) {
    *values = cursor_element(at, row * row_length(at->array));
    return at->status;
}

sluice_status cursor_end(cursor *at, sluice_status status) {
    sluice_array_release(at->hold);
    at->hold = NULL;
    return status == SLUICE_OK ? at->status : status;
}

/* A slab is a stretch of one axis, with all of the later axes. */
static sluice_status hold_slab(cursor *at, int64_t index) {
    const sluice_extent *extent = sluice_array_extent(at->array);
    sluice_box box = {0};
    int axis = extent->rank - 1;
    int64_t inner = 1;
    for (; axis > 0 && inner * extent->shape[axis] <= at->slab_elements; axis--)
        inner *= box.hi[axis] = extent->shape[axis];
    at->slab_first = index / inner * inner;
    for (int64_t d = axis, rest = index / inner; d >= 0; rest /= extent->shape[d--]) {
        box.lo[d] = rest % extent->shape[d];
        box.hi[d] = box.lo[d] + 1;
    }
    box.hi[axis] = least(box.lo[axis] + at->slab_elements / inner, extent->shape[axis]);
    at->slab_end = at->slab_first + (box.hi[axis] - box.lo[axis]) * inner;
    SLUICE_TRY(cursor_end(at, SLUICE_OK));
    return sluice_array_acquire(at->array, &box, at->access, &at->slab, &at->hold);
}

void cursor_seek(cursor *at, int64_t index) {
    if (at->status == SLUICE_OK && (index < at->slab_first || index >= at->slab_end))
        at->status = hold_slab(at, index);
    if (at->status != SLUICE_OK) {
        at->first = at->stride = 0;
        at->end = INT64_MAX;
        at->line = (char *)&at->spare;
        return;
    }
    const sluice_tile *slab = &at->slab;
    int last = slab->rank - 1;
    int64_t line = (index - at->slab_first) / slab->shape[last], offset = 0;
    at->first = at->slab_first + line * slab->shape[last];
    at->end = at->first + slab->shape[last];
    for (int d = last - 1; d >= 0; line /= slab->shape[d--])
        offset += line % slab->shape[d] * slab->strides[d];
    at->stride = slab->strides[last] * sluice_type_size(at->type);
    at->line = (char *)slab->data + offset * sluice_type_size(at->type);
}
