#include "writer.h"

#include "cells.h"
#include "file_stream.h"
#include "fill.h"
#include "text.h"

#include <csv.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <sluice/task.h>
#include <stdlib.h>
#include <string.h>
#include <text_stream.h>

struct sluice_table_writer {
    file_stream to;
    char separator;
    bool has_cell; /* in this row */
};

sluice_status table_writer_create(sluice_new_file *file, const char *path, char separator,
                                  sluice_table_writer **writer) {
    if (!(*writer = calloc(1, sizeof **writer)))
        return out_of_memory();
    (*writer)->separator = separator;
    sluice_status status = file_stream_open(file, path, &(*writer)->to);
    if (status != SLUICE_OK) {
        free(*writer);
        *writer = NULL;
    }
    return status;
}

static char separator_for(const char *path) {
    return has_ending(path, ".tsv") ? '\t' : ',';
}

sluice_status sluice_table_writer_create(sluice_new_file *file, const char *path,
                                         sluice_table_writer **writer) {
    return table_writer_create(file, path, separator_for(path), writer);
}

static FILE *start_cell(sluice_table_writer *writer) {
    if (writer->has_cell)
        fputc_unlocked(writer->separator, writer->to.stream);
    writer->has_cell = true;
    return writer->to.stream;
}

static bool is_formula(const char *text) {
    double value;
    const char *start = text + strspn(text, " \t\r\n");
    return *start && strchr("=+-@", *start) && cell_read(text, &value) != CELL_NUMBER;
}

void sluice_table_put_text(sluice_table_writer *writer, const char *text) {
    FILE *stream = start_cell(writer);
    char *guarded = NULL;
    if (asprintf(&guarded, "%s%s", is_formula(text) ? "'" : "", text) < 0) {
        writer->to.error = ENOMEM;
        return;
    }
    if (!*guarded || strpbrk(guarded, "\",; \t\r\n"))
        csv_fwrite(stream, guarded, strlen(guarded));
    else
        fputs(guarded, stream);
    free(guarded);
}

void sluice_table_put_integer(sluice_table_writer *writer, int64_t value) {
    char digits[sizeof "4294967295"];
    if (value >= 0 && value <= UINT32_MAX)
        fwrite_unlocked(digits, 1, write_digits(digits, (uint32_t)value) - digits,
                        start_cell(writer));
    else
        fprintf(start_cell(writer), "%" PRId64, value);
}

static void put_real(sluice_table_writer *writer, double value, int digits) {
    locale_t callers = uselocale(plain_locale());
    if (isnan(value))
        fputs(writer->separator == '\t' ? "n/a" : "NaN", start_cell(writer));
    else
        fprintf(start_cell(writer), "%.*g", digits, value);
    uselocale(callers);
}

void sluice_table_put_f32(sluice_table_writer *writer, float value) {
    put_real(writer, value, FLT_DECIMAL_DIG);
}

void sluice_table_put_f64(sluice_table_writer *writer, double value) {
    put_real(writer, value, DBL_DECIMAL_DIG);
}

sluice_status sluice_table_end_row(sluice_table_writer *writer) {
    fputc_unlocked('\n', writer->to.stream);
    writer->has_cell = false;
    return file_stream_check(&writer->to);
}

typedef struct {
    sluice_table_writer *writer;
    sluice_table_rows *put;
    const void *data;
    int64_t count;
} row_batch;

/* The caller frees `*text` in any case. */
static sluice_status format_piece(const row_batch *rows, int64_t first, int64_t end, char **text) {
    sluice_table_writer own = {
        .to = {.stream = text_stream_open(text), .path = rows->writer->to.path},
        .separator = rows->writer->separator};
    if (!own.to.stream)
        return out_of_memory();
    sluice_status status = rows->put(&own, rows->data, first, end);
    return fclose(own.to.stream) != 0 && status == SLUICE_OK ? out_of_memory() : status;
}

/* Each thread formats a piece in memory while another writes its own. */
static sluice_status format_rows(const sluice_call *call) {
    enum { PIECES_A_THREAD = 4 };
    const row_batch *rows = call->arguments;
    file_stream *to = &rows->writer->to;
    int64_t piece = divide_up(rows->count, (int64_t)call->threads * PIECES_A_THREAD);
    sluice_status status = SLUICE_OK;
    char message[4 * KIB] = "";
#pragma omp parallel for ordered schedule(static, 1) num_threads(call->threads)
    for (int64_t first = 0; first < rows->count; first += piece) {
        char *text = NULL;
        sluice_status own = format_piece(rows, first, least(rows->count, first + piece), &text);
#pragma omp ordered
        if (status == SLUICE_OK) { /* errno and the message are this thread's */
            if (own == SLUICE_OK)
                fputs(text, to->stream);
            status = own == SLUICE_OK ? file_stream_check(to) : own;
            if (status != SLUICE_OK)
                APPEND(message, "%s", sluice_last_error());
        }
        free(text);
    }
    return status == SLUICE_OK ? status : sluice_fail(status, "%s", message);
}

sluice_status sluice_table_put_rows(sluice_table_writer *writer, sluice_context *context,
                                    int64_t count, sluice_table_rows *put, const void *data) {
    static const sluice_operation formatting = {.name = "format", .cpu = format_rows};
    const row_batch rows = {writer, put, data, count};
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_group_begin(sequence, 1U << CPU);
    if (count > 0)
        sluice_submit(sequence, &(sluice_task){.operation = &formatting,
                                               .arguments = &rows,
                                               .argument_bytes = sizeof rows});
    sluice_group_end(sequence);
    SLUICE_TRY(sluice_sequence_destroy(sequence));
    return file_stream_check(&writer->to);
}

sluice_status sluice_table_writer_finish(sluice_table_writer *writer) {
    if (!writer)
        return SLUICE_OK;
    sluice_status status = file_stream_close(&writer->to);
    free(writer);
    return status;
}

static sluice_status put_part(const file_stream *opened, sluice_table_part *put, const void *data) {
    sluice_table_writer writer = {.to = *opened, .separator = separator_for(opened->path)};
    char buffer[1 << 16]; /* a shared file may have no cache */
    setvbuf(writer.to.stream, buffer, _IOFBF, sizeof buffer);
    sluice_status status = put(&writer, data);
    writer.to.is_part &= status == SLUICE_OK; /* its length would hide the cause */
    sluice_status closed = file_stream_close(&writer.to);
    return status == SLUICE_OK ? closed : status;
}

static sluice_status measure_part(const char *path, sluice_table_part *put, const void *data,
                                  int64_t *bytes) {
    file_stream counter;
    SLUICE_TRY(file_stream_open_counter(path, bytes, &counter));
    return put_part(&counter, put, data);
}

sluice_status sluice_table_write_parts(sluice_new_file *file, const char *path, sluice_ranks *ranks,
                                       sluice_table_part *put, const void *data) {
    int64_t bytes = 0;
    if (sluice_ranks_count(ranks) > 1)
        SLUICE_TRY(sluice_ranks_agree(ranks, measure_part(path, put, data, &bytes)));
    file_stream part;
    SLUICE_TRY(file_stream_open_part(file, path, ranks, bytes, &part));
    return sluice_ranks_agree(ranks, put_part(&part, put, data));
}
