/* How the values of pairs are spread, from the matrix of evenly spaced rows. */
#include "selection.h"

#include <out_of_memory.h>
#include <sizes.h>
#include <stdlib.h>

enum { MOST_SAMPLE_ROWS = 1536, LEAST_SAMPLE_ROWS = 256 };

int64_t pairs_of_live_rows(const sluice_series *series) {
    int64_t live = live_rows(series);
    return live * (live - 1) / 2;
}

static sluice_status bin_pairs(const sluice_pairs *pairs, bool absolute, float *values,
                               pair_sample *sample) {
    const sluice_series *series = pairs->rows;
    int64_t rows = series->info.rows;
    sluice_array *matrix = NULL;
    SLUICE_TRY(sluice_array_wrap(series->context, &(sluice_extent){SLUICE_F32, 2, {rows, rows}},
                                 values, NULL, SLUICE_WRITE, &matrix));
    sluice_status status = sluice_correlate_dense(pairs, matrix);
    sluice_array_destroy(matrix);
    SLUICE_TRY(status);
    for (int64_t i = 0; i < rows; i++)
        for (int64_t j = i + 1; series->spreads[i] > 0 && j < rows; j++)
            sample->bins[key_of(values[i * rows + j], absolute) >> SAMPLE_KEY_SHIFT] +=
                series->spreads[j] > 0;
    sample->count = pairs_of_live_rows(series);
    return SLUICE_OK;
}

sluice_status sample_pairs(const sluice_pairs *pairs, bool absolute, pair_sample *sample) {
    int64_t rows = least(MOST_SAMPLE_ROWS, most(LEAST_SAMPLE_ROWS, pairs->rows->info.rows / 8));
    *sample = (pair_sample){calloc(SAMPLE_BINS, sizeof *sample->bins), 0};
    float *values = calloc(rows * rows, sizeof *values);
    sluice_pairs few = {.fisher_z = pairs->fisher_z && pairs->variability,
                        .variability = pairs->variability};
    sluice_status status =
        sample->bins && values
            ? series_sample(pairs->rows, rows, series_type(pairs->rows), &few.rows)
            : out_of_memory();
    if (status == SLUICE_OK)
        status = bin_pairs(&few, absolute, values, sample);
    sluice_series_destroy(few.rows);
    free(values);
    return status;
}
