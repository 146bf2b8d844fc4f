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

static void store(void *values, sluice_type type, int64_t at, double value) {
    if (type == SLUICE_I64)
        ((int64_t *)values)[at] = (int64_t)value;
    else
        ((double *)values)[at] = value;
}

static sluice_status save_column(const time_series *series, int column, int64_t rows,
                                 sluice_output *output) {
    sluice_type type = is_whole(series->form, column) ? SLUICE_I64 : SLUICE_F64;
    for (int64_t row = 0; row < rows; row++)
        store(series->column, type, row, value_at(series, row, column));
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

static sluice_status write_own_runs(const series_runs *runs, int column, sluice_array *array) {
    const sluice_portion own = runs->own;
    if (own.count == 0)
        return SLUICE_OK;
    const sluice_box box = {{own.first, 0}, {own.first + own.count, runs->length}};
    sluice_tile tile;
    sluice_hold *hold = NULL;
    SLUICE_TRY(sluice_array_acquire(array, &box, SLUICE_WRITE, &tile, &hold));
    const double *value = runs->rows + column;
    for (int64_t i = 0; i < own.count; i++)
        for (int64_t row = 0; row < runs->length; row++, value += runs->form->columns)
            store(tile.data, tile.type, i * tile.strides[0] + row * tile.strides[1], *value);
    sluice_array_release(hold);
    return SLUICE_OK;
}

sluice_status series_save_runs(job *run, const char *group, const series_runs *runs) {
    sluice_output *output = job_output(run);
    for (int column = 0; column < runs->form->columns; column++) {
        bool whole = runs->keeps_counts && is_whole(runs->form, column);
        const sluice_extent extent = {
            whole ? SLUICE_I64 : SLUICE_F64, 2, {runs->count, runs->length}};
        const short_text dataset = dataset_of(runs->form, group, column);
        sluice_array *array = NULL;
        SLUICE_TRY(sluice_output_add(output, job_context(run), dataset.text, &extent, &array));
        SLUICE_TRY(destroy_after(write_own_runs(runs, column, array), array));
        SLUICE_TRY(sluice_output_set_text(output, dataset.text, "unit", runs->form->unit(column)));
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
