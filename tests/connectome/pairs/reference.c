#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

table table_of(int64_t rows, int64_t columns) {
    table made = {rows, columns, calloc(rows * columns + 1, sizeof(double))};
    if (!made.at)
        abort();
    return made;
}

static double noise(uint64_t *state) {
    return (double)(random_below(state, 2001) + random_below(state, 2001) - 2000) / 1024;
}

table networks(uint64_t *state, int64_t rows, int64_t frames) {
    enum { GROUPS = 5 };
    table signals = table_of(GROUPS, frames), values = table_of(rows, frames);
    for (int64_t i = 0; i < GROUPS * frames; i++)
        signals.at[i] = noise(state);
    for (int64_t row = 0; row < rows; row++) {
        const double *signal = row_in(signals, row * GROUPS / rows);
        double loading = noise(state);
        for (int64_t t = 0; t < frames; t++)
            row_in(values, row)[t] = (float)(10000 + loading * signal[t] + noise(state));
    }
    free(signals.at);
    return values;
}

void spoil_rows(uint64_t *state, table values) {
    for (int i = 0; i < 3; i++) {
        double *row = row_in(values, random_below(state, values.rows));
        for (int64_t t = 0; t < values.columns; t++)
            row[t] = (float)i * 0.1f;
    }
    values.at[random_below(state, values.rows * values.columns)] =
        random_below(state, 2) ? NAN : INFINITY;
}

void rank_rows(table values) {
    table ranks = table_of(1, values.columns);
    for (int64_t row = 0; row < values.rows; row++) {
        double *x = row_in(values, row);
        for (int64_t t = 0; t < values.columns; t++) {
            ranks.at[t] = isfinite(x[t]) ? 0 : NAN;
            for (int64_t u = 0; u < values.columns; u++)
                ranks.at[t] += x[u] < x[t] ? 1 : x[u] == x[t] ? 0.5 : 0;
        }
        memcpy(x, ranks.at, values.columns * sizeof *x);
    }
    free(ranks.at);
}

static table deviations(table values, const double *weights, bool as_covariance) {
    table made = table_of(values.rows, values.columns);
    for (int64_t row = 0; row < values.rows; row++) {
        const double *x = row_in(values, row);
        double *out = row_in(made, row), sum = 0, total = 0, total_squares = 0, squares = 0;
        bool varies = false;
        for (int64_t t = 0; t < values.columns; t++) {
            double weight = weights ? weights[t] : 1;
            sum += weight * x[t];
            total += weight;
            total_squares += weight * weight;
            varies |= x[t] != x[0];
        }
        for (int64_t t = 0; t < values.columns; t++) {
            out[t] = (x[t] - sum / total) * sqrt(weights ? weights[t] : 1);
            squares += out[t] * out[t];
        }
        for (int64_t t = 0; t < values.columns; t++)
            out[t] /= !varies ? NAN : sqrt(as_covariance ? total - total_squares / total : squares);
    }
    return made;
}

table reference_pairs(table rows, table columns, const double *weights, bool as_covariance) {
    table a = deviations(rows, weights, as_covariance);
    table b = deviations(columns, weights, as_covariance);
    table pairs = table_of(a.rows, b.rows);
    for (int64_t i = 0; i < a.rows; i++) {
        for (int64_t j = 0; j < b.rows; j++) {
            double sum = 0;
            for (int64_t t = 0; t < a.columns; t++)
                sum += row_in(a, i)[t] * row_in(b, j)[t];
            row_in(pairs, i)[j] = sum;
        }
    }
    free(a.at);
    free(b.at);
    return pairs;
}

sluice_array *array_of(sluice_context *context, table values, sluice_type type, bool by_frames,
                       void **memory) {
    const int64_t strides[] = {by_frames ? 1 : values.columns + 1, by_frames ? values.rows : 1};
    *memory = table_of(values.rows, values.columns + 1).at;
    for (int64_t row = 0; row < values.rows; row++) {
        for (int64_t t = 0; t < values.columns; t++) {
            int64_t at = row * strides[0] + t * strides[1];
            if (type == SLUICE_F64)
                ((double *)*memory)[at] = row_in(values, row)[t];
            else
                ((float *)*memory)[at] = (float)row_in(values, row)[t];
        }
    }
    sluice_array *array = NULL;
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){type, 2, {values.rows, values.columns}},
                                *memory, strides, SLUICE_READ, &array));
    return array;
}

sluice_series *series_of(sluice_context *context, table values, sluice_measure measure) {
    return series_on_ranks(context, values, measure, NULL);
}

sluice_series *series_on_ranks(sluice_context *context, table values, sluice_measure measure,
                               sluice_ranks *ranks) {
    void *memory = NULL;
    sluice_run run = {.bold = array_of(context, values, SLUICE_F64, false, &memory)};
    sluice_series *series = NULL;
    ASSERT_OK(sluice_series_create(
        context, &(sluice_series_source){&run, 1, measure, values.columns % 4 == 0, ranks},
        &series));
    ASSERT_OK(sluice_array_destroy(run.bold));
    free(memory);
    return series;
}
