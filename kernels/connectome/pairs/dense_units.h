/* Kernels that keep every pair of a block. */
#include "values.h"

ELEMENTAL void store(const store_parameters *given, int64_t row) {
    const block *of = &given->of;
    float *out = given->out + row * given->row_stride;
    if (given->fisher_z || given->column_stride != 1) {
        FOR_SHARE (column, of->columns) {
            float value = value_in(of, row, column);
            out[column * given->column_stride] =
                isnan(value) ? 0 : reported(value, given->fisher_z);
        }
    } else {
        FOR_SHARE (column, of->columns) {
            float value = value_in(of, row, column);
            out[column] = isnan(value) ? 0 : value;
        }
    }
    int64_t diagonal = of->first_row + row - of->first_column;
    if (given->has_diagonal && diagonal >= 0 && diagonal < of->columns &&
        diagonal % LANES == lane()) {
        float variance = of->row_factors[row] * of->row_factors[row];
        bool is_zero = isnan(variance) || given->fisher_z || of->limit > 1;
        out[diagonal * given->column_stride] = is_zero ? 0 : variance;
    }
}
TEAM_KERNEL(store, store_parameters);

/* Welford's recurrence. */
ELEMENTAL void vary(const vary_parameters *given, int64_t row) {
    int64_t columns = given->of.columns, start = row * given->of.pitch;
    float *dots = given->of.dots + start;
    float *means = given->means + start, *squares = given->squares + start;
    float share = 1 / (float)(given->window + 1);
    if (given->fisher_z)
        FOR_SHARE (i, columns)
            dots[i] = reported(dots[i], true);
    if (given->window == 0) {
        FOR_SHARE (i, columns) {
            means[i] = dots[i];
            squares[i] = 0;
        }
    } else {
        FOR_SHARE (i, columns) {
            float change = dots[i] - means[i];
            means[i] += change * share;
            squares[i] += change * change * (1 - share);
        }
    }
    if (given->window == given->window_count - 1)
        FOR_SHARE (i, columns)
            dots[i] = sqrtf(squares[i] * share);
}
TEAM_KERNEL(vary, vary_parameters);
