#include "cells.h"

#include <connectome/teams/fisher.h>

ELEMENTAL double off_diagonal(entry_form form, double scaled) {
    if (form.is_covariance)
        return scaled;
    /* Adding 0 turns the -0 of a dead row into 0. */
    double r = scaled > 1 ? 1 : scaled < -1 ? -1 : scaled + 0;
    return form.fisher_z ? fisher_z(r) : r;
}

ELEMENTAL double on_diagonal(entry_form form, double scale) {
    return form.is_covariance ? scale * scale : scale > 0 && !form.fisher_z ? 1 : 0;
}

ELEMENTAL void write_matrix_row(const matrix_parameters *given, int64_t row) {
    int64_t i = given->first + row;
    FOR_SHARE (j, given->size) {
        double raw = j < i ? cell_at(given->raw_columns, j, row) : cell_at(given->raw_rows, row, j);
        set_cell(given->out, row, j,
                 j == i ? on_diagonal(given->form, given->scales[i])
                        : off_diagonal(given->form, given->scales[i] * given->scales[j] * raw));
    }
}
TEAM_KERNEL(write_matrix_row, matrix_parameters);

ELEMENTAL void prepare_inverse_row(const matrix_parameters *given, int64_t row) {
    FOR_SHARE (j, given->size)
        set_cell(given->out, row, j, j == given->first + row);
    if (lane() == 0)
        set_cell(given->raw_rows, row, given->first + row, 1);
}
TEAM_KERNEL(prepare_inverse_row, matrix_parameters);

/* This kernel and the next are Goodnight's sweep: done for every pivot, it leaves minus the
 * inverse. The diagonal starts as ones, whatever the shrinkage and in dead rows too. */
ELEMENTAL void copy_pivot(const window_batch *given, int64_t window) {
    int64_t size = given->size, k = given->pivot;
    double *raw = given->raw + window * size * size;
    FOR_SHARE (j, size) {
        if (k == 0)
            raw[j * size + j] = 1;
        given->pivots[window * size + j] = j < k ? raw[j * size + k] : raw[k * size + j];
    }
}
TEAM_KERNEL(copy_pivot, window_batch);

ELEMENTAL void eliminate_row(const window_batch *given, int64_t unit) {
    int64_t size = given->size, k = given->pivot, i = unit % size;
    double *__restrict__ row = given->raw + unit * size;
    const double *__restrict__ pivot = given->pivots + (unit - i);
    double factor = (i == k ? -1 : pivot[i]) / pivot[k], kept = i == k ? 0 : 1;
    FOR_RANGE (j, i, size)
        row[j] = kept * row[j] - factor * pivot[j];
    if (i <= k && lane() == (k - i) % LANES)
        row[k] = factor;
}
TEAM_KERNEL(eliminate_row, window_batch);

ELEMENTAL void scale_window(const window_batch *given, int64_t window) {
    int64_t size = given->size;
    double *scales = given->scales + window * size;
    bool is_singular = false;
    FOR_SHARE (i, size) {
        double inflation = given->pivots ? -given->raw[(window * size + i) * size + i] : 1;
        is_singular |= !(inflation > 0 && inflation < LARGEST_INFLATION);
        if (scales[i] > 0)
            scales[i] = given->units ? scales[i] * given->units[i] : 1 / sqrt(inflation);
    }
    if (team_any(is_singular) && lane() == 0)
        add_shared(given->singular_count, 1);
}
TEAM_KERNEL(scale_window, window_batch);

/* The entries also replace the raw values, for the moments. */
ELEMENTAL void write_window_row(const window_batch *given, int64_t unit) {
    int64_t size = given->size, i = unit % size;
    double *row = given->raw + unit * size;
    const double *scales = given->scales + (unit - i), scale = scales[i];
    const entry_form form = given->form;
    FOR_RANGE (j, i, size)
        row[j] = j == i ? on_diagonal(form, scale) : off_diagonal(form, scale * scales[j] * row[j]);
    if (!given->out.data)
        return;
    const row_set out = moved_by(given->out, unit / size * given->window_stride);
    FOR_RANGE (j, i, size) {
        set_cell(out, i, j, row[j]);
        set_cell(out, j, i, row[j]);
    }
}
TEAM_KERNEL(write_window_row, window_batch);

/* Welford's update. */
ELEMENTAL void add_moments(const window_batch *given, int64_t i) {
    int64_t size = given->size, pitch = given->moments.row_stride;
    double *__restrict__ means = (double *)given->moments.data + i * pitch;
    double *__restrict__ squares = (double *)given->moments.data + (size + i) * pitch;
    FOR_RANGE (j, i, given->earlier == 0 ? size : 0)
        means[j] = squares[j] = 0;
    for (int64_t window = 0; window < given->count; window++) {
        const double *__restrict__ row = given->raw + (window * size + i) * size;
        double share = 1 / (double)(given->earlier + window + 1);
        FOR_RANGE (j, i, size) {
            double step = row[j] - means[j];
            means[j] += share * step;
            squares[j] += (1 - share) * step * step;
        }
    }
    FOR_RANGE (j, i, given->variability.data ? size : 0) {
        double deviation = sqrt(squares[j] / (double)(given->earlier + given->count));
        set_cell(given->variability, i, j, deviation);
        set_cell(given->variability, j, i, deviation);
    }
}
TEAM_KERNEL(add_moments, window_batch);
