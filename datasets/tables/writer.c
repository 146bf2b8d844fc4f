#include "writer.h"

#include "cells.h"
#include "file_stream.h"
#include "text.h"

#include <csv.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

sluice_status sluice_table_writer_create(sluice_new_file *file, const char *path,
                                         sluice_table_writer **writer) {
    return table_writer_create(file, path, has_ending(path, ".tsv") ? '\t' : ',', writer);
}

static FILE *start_cell(sluice_table_writer *writer) {
    if (writer->has_cell)
        fputc(writer->separator, writer->to.stream);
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
    fputc('\n', writer->to.stream);
    writer->has_cell = false;
    return file_stream_check(&writer->to);
}

sluice_status sluice_table_writer_finish(sluice_table_writer *writer) {
    if (!writer)
        return SLUICE_OK;
    sluice_status status = file_stream_close(&writer->to);
    free(writer);
    return status;
}
