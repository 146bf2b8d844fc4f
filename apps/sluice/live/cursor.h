/* Steps along the first axis of an array of any size, and holds one batch of it at a time. */
#ifndef APPS_LIVE_CURSOR_H
#define APPS_LIVE_CURSOR_H

#include <sluice/array.h>

typedef struct {
    sluice_array *array; /* of one axis, or of two of which the second is inner */
    sluice_access access;
    int64_t batch_bytes;
    sluice_box box;
    sluice_tile tile;
    sluice_hold *hold;
} row_cursor;

/* `index` never falls, and with SLUICE_WRITE every row must be filled. `*values` lasts until the
 * next call. */
sluice_status row_cursor_move(row_cursor *cursor, int64_t index, void **values);

void row_cursor_release(row_cursor *cursor);

#endif
