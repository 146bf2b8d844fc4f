/* A sparse matrix as probtrackx2 writes one, but row by row. */
#include "boxes.h"
#include "file_stream.h"
#include "fill.h"
#include "images/values.h"
#include "text.h"

#include <float.h>
#include <inttypes.h>
#include <omp.h>
#include <sluice/diffusion.h>
#include <sluice/monitor.h>
#include <stdlib.h>

enum { MAX_LINE = 64, MAX_PIECE = 1 << 16, ENTRY_BYTES = sizeof(int32_t) + sizeof(double) };

/* A run of rows. Each thread formats a piece of its entries while another writes. */
typedef struct {
    const sluice_csr *matrix;
    int64_t first_row, end_row;
    double *values;
    int32_t *columns;
    char *texts;
    int64_t piece;
    int threads;
} batch;

/* With two spaces after it. */
static char *put_whole(char *text, uint32_t value) {
    char *end = write_digits(text, value);
    end[0] = end[1] = ' ';
    return end + 2;
}

static int64_t format_piece(const batch *rows, int64_t first, int64_t end, char *text) {
    const int64_t *indptr = rows->matrix->indptr;
    int64_t before = indptr[rows->first_row];
    int64_t row = rows_that_fit(indptr, rows->first_row, rows->end_row, first);
    int digits = rows->matrix->form.type == SLUICE_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    locale_t callers = uselocale(plain_locale());
    char *next = text;
    for (int64_t i = first; i < end; i++) {
        while (indptr[row + 1] <= before + i)
            row++;
        double value = rows->values[i];
        next = put_whole(put_whole(next, (uint32_t)row + 1), rows->columns[i] + 1);
        if (value >= 0 && value <= UINT32_MAX && value == (uint32_t)value)
            next = put_whole(next, (uint32_t)value) - 2;
        else
            next += snprintf(next, MAX_LINE / 2, "%.*g", digits, value);
        *next++ = '\n';
    }
    uselocale(callers);
    return next - text;
}

static sluice_status write_batch(const batch *rows, file_stream *to) {
    const int64_t *indptr = rows->matrix->indptr;
    int64_t count = indptr[rows->end_row] - indptr[rows->first_row];
    SLUICE_TRY(sluice_csr_read(rows->matrix, rows->first_row, rows->end_row, rows->columns,
                               SLUICE_F64, rows->values));
#pragma omp parallel for ordered schedule(static, 1) num_threads(rows->threads)
    for (int64_t first = 0; first < count; first += rows->piece) {
        char *text = rows->texts + omp_get_thread_num() * rows->piece * MAX_LINE;
        int64_t bytes = format_piece(rows, first, least(count, first + rows->piece), text);
#pragma omp ordered
        {
            fwrite(text, 1, bytes, to->stream);
            file_stream_check(to); /* while errno is this thread's */
        }
    }
    return file_stream_check(to);
}

static sluice_status write_entries(sluice_context *context, const sluice_csr *matrix,
                                   file_stream *to) {
    const sluice_csr_form *form = &matrix->form;
    int64_t share = least(batch_room(context, 1), BATCH_BYTES), capacity = share / ENTRY_BYTES;
    for (int64_t row = 0; row < form->rows; row++)
        capacity = most(capacity, matrix->indptr[row + 1] - matrix->indptr[row]);
    batch rows = {.matrix = matrix, .threads = sluice_device_describe(context, CPU).cores};
    rows.piece = most(1, least(MAX_PIECE, share / MAX_LINE / rows.threads));
    host_room room;
    sluice_status status = host_room_take(
        context, capacity * ENTRY_BYTES + rows.threads * rows.piece * MAX_LINE, &room);
    while (status == SLUICE_OK && rows.end_row < form->rows) {
        rows.values = (double *)room.data;
        rows.columns = (int32_t *)(rows.values + capacity);
        rows.texts = (char *)(rows.columns + capacity);
        rows.first_row = rows.end_row;
        rows.end_row = rows_that_fit(matrix->indptr, rows.first_row, form->rows, capacity);
        status = write_batch(&rows, to);
    }
    host_room_give_back(&room);
    fprintf(to->stream, "%" PRId64 "  %" PRId64 "  0\n", form->rows, form->columns);
    return status;
}

/* A seed also has the number of its mask, and its own. */
static void write_voxels(const sluice_space *space, bool are_seeds, FILE *stream) {
    for (int64_t row = 0; row < space->info.rows; row++) {
        const int32_t *voxel = space->voxels + 3 * row;
        fprintf(stream, "%d  %d  %d", voxel[0], voxel[1], voxel[2]);
        if (are_seeds)
            fprintf(stream, "  0  %" PRId64, row + 1);
        fputc('\n', stream);
    }
}

static sluice_status write_lookup(sluice_context *context, const sluice_space *targets,
                                  const sluice_dot_files *to) {
    const sluice_extent extent = {SLUICE_F64, 1, {targets->info.rows}};
    double *columns = malloc(stored_bytes(&extent));
    if (!columns)
        return out_of_memory();
    for (int64_t column = 0; column < targets->info.rows; column++)
        columns[column] = (double)(column + 1);
    sluice_array *values = NULL;
    sluice_status status = sluice_array_wrap(context, &extent, columns, NULL, SLUICE_READ, &values);
    if (status == SLUICE_OK)
        status = sluice_image_write(context, to->files[SLUICE_DOT_LOOKUP],
                                    &(sluice_image_layout){.format = SLUICE_NIFTI_GZIP,
                                                           .path = to->paths[SLUICE_DOT_LOOKUP],
                                                           .space = targets,
                                                           .title = "columns"},
                                    values);
    array_drop(values);
    free(columns);
    return status;
}

static bool lists_voxels(const sluice_space *space, int64_t count) {
    return space->info.kind == SLUICE_SPACE_GRID && space->voxels && space->info.rows == count;
}

sluice_status sluice_dot_write(sluice_context *context, const sluice_csr *matrix,
                               const sluice_space *seeds, const sluice_space *targets,
                               const sluice_dot_files *to) {
    const sluice_csr_form *form = &matrix->form;
    if (form->upper || !lists_voxels(seeds, form->rows) || !lists_voxels(targets, form->columns))
        return sluice_fail(
            SLUICE_ERROR_INPUT, "%s cannot hold a matrix %s; write a .csv or a .dconn.nii file",
            to->paths[SLUICE_DOT_ENTRIES],
            form->upper ? "that is one triangle" : "whose rows and columns are not all voxels");
    SLUICE_TRY(write_lookup(context, targets, to));
    for (int part = SLUICE_DOT_TARGETS; part >= 0; part--) {
        file_stream text;
        SLUICE_TRY(file_stream_open(to->files[part], to->paths[part], &text));
        sluice_status status = SLUICE_OK;
        if (part == SLUICE_DOT_ENTRIES)
            status = write_entries(context, matrix, &text);
        else
            write_voxels(part == SLUICE_DOT_SEEDS ? seeds : targets, part == SLUICE_DOT_SEEDS,
                         text.stream);
        SLUICE_TRY(file_stream_close(&text));
        SLUICE_TRY(status);
    }
    return SLUICE_OK;
}
