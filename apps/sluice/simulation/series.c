#include "series.h"

#include "program.h"
#include "room.h"
#include "stored_list.h"

#include <sluice/tables.h>

#define GROUP "/series"

/* The columns that come before the model's. */
enum { TICK = -2, TIME = -1 };

static const char *name_of(const series_form *form, int column) {
    return column == TICK ? "tick" : column == TIME ? form->time_name : form->name(column);
}

static short_text dataset_of(const series_form *form, const char *group, int column) {
    short_text path;
    snprintf(path.text, sizeof path.text, "%s/%s", group, name_of(form, column));
    return path;
}

static bool is_kept(const series_form *form, int column) {
    if (column < 0)
        return column == TICK || form->time_name;
    return !form->is_absent || !form->is_absent[column];
}

int series_width(const series_form *form) {
    int width = 0;
    for (int column = TICK; column < form->columns; column++)
        width += is_kept(form, column);
    return width;
}

static bool is_whole(const series_form *form, int column) {
    return column == TICK || (column != TIME && form->is_count(column));
}

static double value_at(const time_series *series, int64_t tick, int column) {
    if (column < 0)
        return (double)tick * (column == TIME ? series->form->tick_time : 1);
    return series_row(series, tick)[column];
}

double series_time(const time_series *series, int64_t tick) {
    return value_at(series, tick, series->form->time_name ? TIME : 0);
}

sluice_status series_create(job *run, const series_form *form, int64_t last_tick,
                            time_series *series) {
    *series = (time_series){.form = form};
    SLUICE_TRY(take_room(
        run, form->time_name ? "the series, with a row for each of --ticks" : "the series",
        (last_tick + 1) * (form->columns + 1), &series->rows));
    series->column = series_row(series, last_tick + 1);
    return SLUICE_OK;
}

int64_t series_bytes(const series_form *form, int64_t last_tick) {
    return (last_tick + 1) * series_width(form) * (int64_t)sizeof(double);
}

static void gather_column(const time_series *series, int column, sluice_type type, int64_t rows) {
    for (int64_t row = 0; row < rows; row++)
        if (type == SLUICE_I64)
            ((int64_t *)series->column)[row] = (int64_t)value_at(series, row, column);
        else
            ((double *)series->column)[row] = value_at(series, row, column);
}

static sluice_status save_column(const time_series *series, int column, int64_t rows,
                                 sluice_output *output) {
    sluice_type type = is_whole(series->form, column) ? SLUICE_I64 : SLUICE_F64;
    gather_column(series, column, type, rows);
    const short_text dataset = dataset_of(series->form, GROUP, column);
    SLUICE_TRY(sluice_output_write_list(output, dataset.text, type, rows, series->column));
    return column < 0
               ? SLUICE_OK
               : sluice_output_set_text(output, dataset.text, "unit", series->form->unit(column));
}

static sluice_status save_up_to(const time_series *series, int end_column, int64_t last_tick,
                                sluice_output *output) {
    for (int column = TICK; column < end_column; column++)
        if (is_kept(series->form, column))
            SLUICE_TRY(save_column(series, column, last_tick + 1, output));
    return SLUICE_OK;
}

sluice_status series_save(const time_series *series, int64_t last_tick, sluice_output *output) {
    return save_up_to(series, series->form->columns, last_tick, output);
}

sluice_status series_save_times(const time_series *series, int64_t last_tick,
                                sluice_output *output) {
    return save_up_to(series, 0, last_tick, output);
}

static sluice_status copy_rows(sluice_context *context, const void *values, sluice_portion own,
                               sluice_array *matrix) {
    if (own.count == 0)
        return SLUICE_OK;
    const sluice_box box = {{own.first, 0},
                            {own.first + own.count, sluice_array_extent(matrix)->shape[1]}};
    sluice_array *from = NULL, *to = NULL;
    SLUICE_TRY(sluice_array_view(matrix, &box, NULL, &to));
    sluice_status status =
        sluice_array_wrap(context, sluice_array_extent(to), values, NULL, SLUICE_READ, &from);
    if (status == SLUICE_OK)
        status = destroy_after(sluice_dataset_copy(context, from, to), from);
    return destroy_after(status, to);
}

static sluice_status write_rows(job *run, const char *dataset, const sluice_extent *extent,
                                sluice_portion own, const void *values) {
    /* A short array has an unshared output opened afresh for each later dataset. */
    if (sluice_ranks_count(job_ranks(run)) == 1)
        return sluice_output_write(job_output(run), dataset, extent, values);
    sluice_array *matrix = NULL;
    SLUICE_TRY(sluice_output_add(job_output(run), job_context(run), dataset, extent, &matrix));
    return destroy_after(copy_rows(job_context(run), values, own, matrix), matrix);
}

sluice_status series_save_runs(job *run, const time_series *series, const char *group,
                               const int64_t *shape, sluice_portion own, bool keeps_counts) {
    const series_form *form = series->form;
    for (int column = 0; column < form->columns; column++) {
        bool whole = keeps_counts && is_whole(form, column);
        const sluice_extent extent = {whole ? SLUICE_I64 : SLUICE_F64, 2, {shape[0], shape[1]}};
        const short_text dataset = dataset_of(form, group, column);
        gather_column(series, column, extent.type, own.count * shape[1]);
        SLUICE_TRY(write_rows(run, dataset.text, &extent, own, series->column));
        SLUICE_TRY(
            sluice_output_set_text(job_output(run), dataset.text, "unit", form->unit(column)));
    }
    return SLUICE_OK;
}

sluice_status series_load(const time_series *series, int64_t last_tick, sluice_input *input) {
    for (int column = 0; column < series->form->columns; column++) {
        if (!is_kept(series->form, column))
            continue;
        const short_text dataset = dataset_of(series->form, GROUP, column);
        SLUICE_TRY(load_list(input, dataset.text, SLUICE_F64, last_tick + 1, series->column));
        for (int64_t tick = 0; tick <= last_tick; tick++)
            series_row(series, tick)[column] = ((const double *)series->column)[tick];
    }
    return SLUICE_OK;
}

sluice_status series_write_table(const time_series *series, int64_t last_tick,
                                 sluice_new_file *file, const char *path) {
    const series_form *form = series->form;
    sluice_table_writer *table = NULL;
    SLUICE_TRY(sluice_table_writer_create(file, path, &table));
    for (int column = TICK; column < form->columns; column++)
        if (is_kept(form, column))
            sluice_table_put_text(table, name_of(form, column));
    for (int64_t tick = 0; sluice_table_end_row(table) == SLUICE_OK && tick <= last_tick; tick++)
        for (int column = TICK; column < form->columns; column++)
            if (!is_kept(form, column))
                continue;
            else if (is_whole(form, column))
                sluice_table_put_integer(table, (int64_t)value_at(series, tick, column));
            else
                sluice_table_put_f64(table, value_at(series, tick, column));
    return sluice_table_writer_finish(table);
}
