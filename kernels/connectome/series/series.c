#include "series.h"

#include "slabs.h"

#include <array_parts.h>
#include <math.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

sluice_status wrap_list(sluice_context *context, sluice_type type, const void *data, int64_t count,
                        sluice_access access, sluice_array **array) {
    return sluice_array_wrap(context, &(sluice_extent){type, 1, {count}}, data, NULL, access,
                             array);
}

sluice_status series_new(sluice_context *context, sluice_measure measure,
                         const sluice_extent *extent, int64_t run_count, sluice_series **series) {
    sluice_series *made = *series = calloc(1, sizeof *made);
    if (!made)
        return out_of_memory();
    made->context = context;
    made->measure = measure;
    made->spreads = calloc(extent->shape[0], sizeof *made->spreads);
    made->times = calloc(extent->shape[1], sizeof *made->times);
    made->runs = calloc(run_count, sizeof *made->runs);
    made->run_count = run_count;
    made->info = (sluice_series_info){
        .rows = extent->shape[0], .frames = extent->shape[1], .spreads = made->spreads};
    if (!made->spreads || !made->times || !made->runs)
        return out_of_memory();
    return sluice_array_scratch(context, extent, &made->values);
}

void sluice_series_destroy(sluice_series *series) {
    if (!series)
        return;
    sluice_array_destroy(series->values);
    sluice_array_destroy(series->stretch);
    sluice_series_destroy(series->single);
    free(series->spreads);
    free(series->runs);
    free(series->times);
    free(series);
}

sluice_status series_hand_over(sluice_series *made, sluice_status status, sluice_series **series) {
    *series = status == SLUICE_OK ? made : NULL;
    if (status != SLUICE_OK)
        sluice_series_destroy(made);
    return status;
}

const sluice_series_info *sluice_series_describe(const sluice_series *series) {
    return &series->info;
}

void series_count_dead_rows(sluice_series *series) {
    for (int64_t row = 0; row < series->info.rows; row++) {
        series->info.constant_rows += series->spreads[row] == 0;
        series->info.non_finite_rows += isnan(series->spreads[row]) != 0;
    }
}

static sluice_status copy_every(sluice_series *series, int64_t step, sluice_series *sample) {
    slab_pass pass;
    slab_demand demand = {.in = series->values, .row_bytes = 24 * series->info.frames};
    SLUICE_TRY(slab_pass_begin(series->context, &demand, &pass));
    while (slab_pass_next(&pass)) {
        int64_t first = divide_up(pass.first, step), end = divide_up(pass.end, step);
        if (first < end)
            submit_standardising(
                pass.sequence,
                &(standardising){.in =
                                     planes_of(series->values, first * step, pass.end, SLUICE_READ),
                                 .out = planes_of(sample->values, first, end, SLUICE_WRITE),
                                 .row_step = step,
                                 .scaling = UNIT_NORM});
    }
    return slab_pass_end(&pass);
}

sluice_status series_sample(sluice_series *series, int64_t rows, sluice_type type,
                            sluice_series **sample) {
    int64_t step = divide_up(series->info.rows, rows);
    const sluice_extent extent = {
        type, 2, {divide_up(series->info.rows, step), series->info.frames}};
    SLUICE_TRY(series_new(series->context, series->measure, &extent, series->run_count, sample));
    sluice_series *made = *sample;
    memcpy(made->runs, series->runs, made->run_count * sizeof *made->runs);
    memcpy(made->times, series->times, made->info.frames * sizeof *made->times);
    for (int64_t row = 0; row < made->info.rows; row++)
        made->spreads[row] = series->spreads[row * step];
    series_count_dead_rows(made);
    return copy_every(series, step, made);
}

sluice_status series_in_single(sluice_series *series, sluice_series **single) {
    if (series_type(series) == SLUICE_F64 && !series->single) {
        sluice_series *made = NULL;
        sluice_status status = series_sample(series, series->info.rows, SLUICE_F32, &made);
        SLUICE_TRY(series_hand_over(made, status, &series->single));
    }
    *single = series->single ? series->single : series;
    return SLUICE_OK;
}
