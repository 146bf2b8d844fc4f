#include "cells.h"
#include "text.h"

#include <csv.h>
#include <errno.h>
#include <fcntl.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct sluice_table_writer {
    FILE *stream;
    char separator;
    bool has_cell; /* in this row */
    int error;     /* the first errno */
    char path[];
};

static sluice_status fail_to_write(const char *path, int error) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", path, strerror(error));
}

sluice_status sluice_table_writer_create(sluice_new_file *file, const char *path,
                                         sluice_table_writer **writer) {
    *writer = NULL;
    sluice_table_writer *made = calloc(1, sizeof *made + strlen(path) + 1);
    if (!made)
        return out_of_memory();
    memcpy(made->path, path, strlen(path) + 1);
    made->separator = has_ending(path, ".tsv") ? '\t' : ',';
    int descriptor = fcntl(sluice_new_file_descriptor(file), F_DUPFD_CLOEXEC, 0);
    made->stream = descriptor >= 0 ? fdopen(descriptor, "w") : NULL;
    if (!made->stream) {
        sluice_status status = fail_to_write(path, errno);
        if (descriptor >= 0)
            close(descriptor);
        free(made);
        return status;
    }
    *writer = made;
    return SLUICE_OK;
}

static FILE *start_cell(sluice_table_writer *writer) {
    if (writer->has_cell)
        fputc(writer->separator, writer->stream);
    writer->has_cell = true;
    return writer->stream;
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
        writer->error = ENOMEM;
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

static sluice_status check_stream(sluice_table_writer *writer) {
    if (!writer->error && ferror(writer->stream))
        writer->error = errno ? errno : EIO;
    return writer->error ? fail_to_write(writer->path, writer->error) : SLUICE_OK;
}

sluice_status sluice_table_end_row(sluice_table_writer *writer) {
    fputc('\n', writer->stream);
    writer->has_cell = false;
    return check_stream(writer);
}

sluice_status sluice_table_writer_finish(sluice_table_writer *writer) {
    if (!writer)
        return SLUICE_OK;
    fflush(writer->stream);
    sluice_status status = check_stream(writer);
    if (fclose(writer->stream) != 0 && status == SLUICE_OK)
        status = fail_to_write(writer->path, errno);
    free(writer);
    return status;
}
