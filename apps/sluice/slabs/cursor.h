/* An array of any size and layout as its elements in C order, held a slab at a time. */
#ifndef APPS_SLABS_CURSOR_H
#define APPS_SLABS_CURSOR_H

#include <sluice/array.h>

/* Go forwards, and write every element that will be read. A failure stays until the end, and
 * meanwhile every index is the spare element. */
typedef struct {
    sluice_array *array;
    sluice_access access;
    sluice_type type;
    sluice_status status;
    int64_t slab_elements, slab_first, slab_end;
    sluice_tile slab;
    sluice_hold *hold;
    int64_t first, end, stride; /* of the current line along the last axis; in bytes */
    char *line;
    union {
        int64_t integer;
        double real;
    } spare;
} cursor;

cursor cursor_on(sluice_context *context, sluice_array *array, sluice_access access);

/* For an array of one axis, or of two of which the second is inner. Its slabs are whole rows, of
 * about `slab_bytes` together. */
cursor cursor_on_rows(sluice_array *array, sluice_access access, int64_t slab_bytes);

/* For such a cursor. `*values` lasts until the next call. */
sluice_status cursor_row(cursor *at, int64_t row, void **values);

/* Returns `status`, or else its own. */
sluice_status cursor_end(cursor *at, sluice_status status);

void cursor_seek(cursor *at, int64_t index);

static inline void *cursor_element(cursor *at, int64_t index) {
    if (index < at->first || index >= at->end)
        cursor_seek(at, index);
    return at->line + (index - at->first) * at->stride;
}

static inline int64_t *cursor_integer(cursor *at, int64_t index) {
    return cursor_element(at, index);
}

/* These two are for f32 and f64. */
static inline double cursor_get(cursor *at, int64_t index) {
    void *element = cursor_element(at, index);
    return at->type == SLUICE_F32 ? *(float *)element : *(double *)element;
}

static inline void cursor_put(cursor *at, int64_t index, double value) {
    void *element = cursor_element(at, index);
    if (at->type == SLUICE_F32)
        *(float *)element = (float)value;
    else
        *(double *)element = value;
}

#endif
