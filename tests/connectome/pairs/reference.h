/* Inputs, and their correlations worked out long-hand in f64. */
#ifndef TESTS_PAIR_REFERENCE_H
#define TESTS_PAIR_REFERENCE_H

#include <harness.h>
#include <sluice/correlate.h>

/* Row-major. In a matrix of pairs, those of a dead row are NaN. */
typedef struct {
    int64_t rows, columns;
    double *at;
} table;

table table_of(int64_t rows, int64_t columns);

static inline double *row_in(table values, int64_t row) {
    return values.at + row * values.columns;
}

/* Noise about a mean of 10,000, with signals that groups of rows share. f32 holds each value. */
table networks(uint64_t *state, int64_t rows, int64_t frames);

/* Makes a few rows constant, and one not finite. */
void spoil_rows(uint64_t *state, table values);

/* In place. Equal values share the mean of their ranks. */
void rank_rows(table values);

/* `weights` has one for each column, or is NULL. */
table reference_pairs(table rows, table columns, const double *weights, bool as_covariance);

/* An array over a copy that `memory` gets. */
sluice_array *array_of(sluice_context *context, table values, sluice_type type, bool by_frames,
                       void **memory);

/* Of one run with no cleaning. It is in f64 if its number of frames is a multiple of 4. */
sluice_series *series_of(sluice_context *context, table values, sluice_measure measure);
sluice_series *series_on_ranks(sluice_context *context, table values, sluice_measure measure,
                               sluice_ranks *ranks);

#endif
