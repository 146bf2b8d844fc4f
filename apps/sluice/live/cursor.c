#include "cursor.h"

#include <sizes.h>
#include <stddef.h>

void row_cursor_release(row_cursor *cursor) {
    if (cursor->hold)
        sluice_array_release(cursor->hold);
    cursor->hold = NULL;
}

sluice_status row_cursor_move(row_cursor *cursor, int64_t index, void **values) {
    const sluice_extent *extent = sluice_array_extent(cursor->array);
    int64_t size = sluice_type_size(extent->type);
    if (!cursor->hold || index >= cursor->box.hi[0]) {
        int64_t length = extent->rank > 1 ? extent->shape[1] : 1;
        int64_t batch = most(1, cursor->batch_bytes / (length * size));
        row_cursor_release(cursor);
        cursor->box = (sluice_box){{index}, {least(index + batch, extent->shape[0]), length}};
        SLUICE_TRY(sluice_array_acquire(cursor->array, &cursor->box, cursor->access, &cursor->tile,
                                        &cursor->hold));
    }
    *values =
        (char *)cursor->tile.data + (index - cursor->box.lo[0]) * cursor->tile.strides[0] * size;
    return SLUICE_OK;
}
