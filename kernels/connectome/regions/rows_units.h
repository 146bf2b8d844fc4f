#include "cells.h"

ELEMENTAL void scale_stretch(const row_scaling_parameters *given, int64_t unit) {
    stretch part = stretch_of(unit, given->columns, LONG_STRETCH);
    const row_set in = given->in, out = given->out;
    double factor = given->factors ? given->factors[part.row] : 1;
    if (!in.is_double && in.frame_stride == 1 && out.is_double && out.frame_stride == 1) {
        const float *__restrict__ narrow = (const float *)in.data + part.row * in.row_stride;
        double *__restrict__ wide = (double *)out.data + part.row * out.row_stride;
        FOR_RANGE (column, part.from, part.to)
            wide[column] = factor * narrow[column];
    } else {
        FOR_RANGE (column, part.from, part.to)
            set_cell(out, part.row, column, factor * cell_at(in, part.row, column));
    }
}
TEAM_KERNEL(scale_stretch, row_scaling_parameters);

ELEMENTAL void square_row(const row_squares_parameters *given, int64_t row) {
    double sum = 0;
    SUMMING(sum)
    FOR_SHARE (column, given->columns) {
        double value = cell_at(given->in, row, column);
        sum += value * value;
    }
    sum = team_sum(sum);
    if (lane() == 0)
        given->squares[row] = sum;
}
TEAM_KERNEL(square_row, row_squares_parameters);
