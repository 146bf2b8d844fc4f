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

/* Welford's recurrence. A window that is not there has the share 0. */
ELEMENTAL void vary(const vary_parameters *given, int64_t row) {
    int64_t columns = given->of.columns, start = row * given->of.pitch;
    float *means = given->means + start, *squares = given->squares + start;
    float *dots[WINDOWS_AT_ONCE], shares[WINDOWS_AT_ONCE], weights[WINDOWS_AT_ONCE];
    UNROLLED_ON_CARD
    for (int w = 0; w < WINDOWS_AT_ONCE; w++) {
        bool is_there = w < given->count;
        dots[w] = given->of.dots + start + (is_there ? w * given->stride : 0);
        shares[w] = is_there ? 1 / (float)(given->before + w + 1) : 0;
        weights[w] = is_there ? 1 - shares[w] : 0;
        if (is_there && given->fisher_z)
            FOR_SHARE (i, columns)
                dots[w][i] = reported(dots[w][i], true);
    }
    if (given->before == 0)
        FOR_SHARE (i, columns)
            means[i] = squares[i] = 0;
    INDEPENDENT
    FOR_SHARE (i, columns) {
        float mean = means[i], sum = squares[i];
        UNROLLED_ON_CARD
        for (int w = 0; w < WINDOWS_AT_ONCE; w++) {
            float change = dots[w][i] - mean;
            mean += change * shares[w];
            sum += change * change * weights[w];
        }
        means[i] = mean;
        squares[i] = sum;
    }
    if (given->before + given->count == given->window_count)
        FOR_SHARE (i, columns)
            dots[0][i] = sqrtf(squares[i] / (float)given->window_count);
}
TEAM_KERNEL(vary, vary_parameters);
