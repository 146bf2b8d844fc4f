#include "entries.h"

#include "job/tidying.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { ENTRIES_AT_ONCE = 1 << 15 };

static sluice_status prepare(sluice_context *context, entries *at) {
    if (at->of->image) {
        sluice_array *array = NULL;
        SLUICE_TRY(sluice_image_read(context, at->of->image, &array));
        at->dense = cursor_on(context, array, SLUICE_READ);
        return SLUICE_OK;
    }
    const int64_t *indptr = at->of->sparse.indptr;
    at->capacity = ENTRIES_AT_ONCE;
    for (int64_t row = 0; row < at->of->form.rows; row++)
        at->capacity = most(at->capacity, indptr[row + 1] - indptr[row]);
    at->indices = calloc(at->capacity, sizeof *at->indices);
    at->data = calloc(at->capacity, sizeof *at->data);
    return at->indices && at->data ? SLUICE_OK : out_of_memory();
}

void entries_begin(sluice_context *context, const scan *of, entries *at) {
    *at = (entries){.place = -1, .column = -1, .of = of, .entry = -1};
    at->status = prepare(context, at);
    entries_next(at);
}

static bool next_dense(entries *at) {
    if (++at->column == at->of->form.columns) {
        at->column = 0;
        at->row++;
    }
    if (at->row == at->of->form.rows)
        return false;
    at->value = cursor_get(&at->dense, ++at->place);
    return at->dense.status == SLUICE_OK;
}

static bool next_sparse(entries *at) {
    const sluice_csr *matrix = &at->of->sparse;
    const int64_t *indptr = matrix->indptr, rows = matrix->form.rows;
    if (++at->entry == indptr[rows])
        return false;
    while (indptr[at->row + 1] <= at->entry)
        at->row++;
    if (at->row >= at->end_row) {
        at->first = at->entry;
        for (at->end_row = at->row;
             at->end_row < rows && indptr[at->end_row + 1] - at->first <= at->capacity;)
            at->end_row++;
        at->status =
            sluice_csr_read(matrix, at->row, at->end_row, at->indices, SLUICE_F64, at->data);
    }
    at->column = at->indices[at->entry - at->first];
    at->value = at->data[at->entry - at->first];
    at->place = at->row * matrix->form.columns + at->column;
    return at->status == SLUICE_OK;
}

void entries_next(entries *at) {
    while (at->status == SLUICE_OK && (at->of->image ? next_dense(at) : next_sparse(at)))
        if (at->value != 0)
            return;
    at->place = PAST_ALL_PLACES;
}

sluice_status entries_end(entries *at, sluice_status status) {
    free(at->indices);
    free(at->data);
    status = cursor_end(&at->dense, status == SLUICE_OK ? at->status : status);
    return destroy_after(status, at->dense.array);
}
