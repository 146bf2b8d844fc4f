/* A line as a matrix: a root of its own over the same memory, or over a store that asks the line's
 * store for each row. */
#include "array.h"

#include "../runtime.h"
#include "../window/window.h"

#include <stdlib.h>

typedef struct {
    sluice_array *line; /* a view, which keeps its store open */
    int64_t columns;
} folded_store;

static sluice_status serve(const folded_store *self, const sluice_store_request *request,
                           bool writing) {
    const root *line = self->line->root;
    const sluice_box *box = &request->box;
    int64_t width = box_length(box, 1);
    bool is_one_run = width == self->columns && request->strides[0] == width;
    int64_t rows_at_once = is_one_run ? box_length(box, 0) : 1;
    sluice_store_request run = {.box = line->home.box, .strides = {1}, .scratch = request->scratch};
    for (int64_t row = box->lo[0]; row < box->hi[0]; row += rows_at_once) {
        run.box.lo[0] = self->line->to_root.shift[0] + row * self->columns + box->lo[1];
        run.box.hi[0] = run.box.lo[0] + rows_at_once * width;
        run.data =
            (char *)request->data + (row - box->lo[0]) * request->strides[0] * line->element_bytes;
        SLUICE_TRY((writing ? line->store.write : line->store.read)(line->store.self, &run));
    }
    return SLUICE_OK;
}

static sluice_status read_rows(void *self, const sluice_store_request *request) {
    return serve(self, request, false);
}

static sluice_status write_rows(void *self, const sluice_store_request *request) {
    return serve(self, request, true);
}

static void close_line(void *self) {
    sluice_array_destroy(((folded_store *)self)->line);
    free(self);
}

/* Takes over the handle `part`. */
static root folded(sluice_array *part, int64_t columns) {
    const root *line = part->root;
    folded_store *self = record_new(sizeof *self);
    *self = (folded_store){part, columns};
    root matrix = {.writable = line->writable,
                   .home_changed = line->home_changed,
                   .store = {.self = self, .close = close_line},
                   .home = {.device = line->home.device, .pinned_pages = line->home.pinned_pages}};
    if (line->home.device) {
        int64_t stride = line->home.at.strides[0];
        matrix.home.at = (place){.data = line->home.at.data +
                                         part->to_root.shift[0] * stride * line->element_bytes,
                                 .strides = {columns * stride, stride}};
        return matrix;
    }
    matrix.store.read = read_rows;
    matrix.store.write = line->writable ? write_rows : NULL;
    matrix.store.granule[0] = line->store.granule[0] / columns;
    matrix.store.granule[1] = line->store.granule[0];
    matrix.store.scratch_bytes = line->store.scratch_bytes;
    return matrix;
}

sluice_status sluice_array_fold(sluice_array *line, int64_t first, int64_t row_count,
                                int64_t row_length, sluice_array **matrix) {
    *matrix = NULL;
    if (line->extent.rank != 1 || line->root->is_scratch)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "only a wrapped or stored array of one axis can be folded");
    int64_t length = line->extent.shape[0];
    if (first < 0 || row_count < 1 || row_length < 1 || row_count > (length - first) / row_length)
        return sluice_fail(
            SLUICE_ERROR_INPUT, "%lld rows of %lld from element %lld are not within a line of %lld",
            (long long)row_count, (long long)row_length, (long long)first, (long long)length);
    sluice_array *part = NULL;
    SLUICE_TRY(sluice_array_view(line, &(sluice_box){{first}, {first + row_count * row_length}},
                                 NULL, &part));
    sluice_context *context = line->root->context;
    context_lock(context);
    sluice_status status = window_vacate(part);
    if (status == SLUICE_OK) {
        mapping identity = mapping_identity();
        root particular = folded(part, row_length);
        *matrix =
            array_new(context, &(sluice_extent){line->extent.type, 2, {row_count, row_length}},
                      &identity, &particular);
    }
    context_unlock(context);
    if (status != SLUICE_OK)
        sluice_array_destroy(part);
    return status;
}
