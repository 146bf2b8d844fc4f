/* The chirp v(k) = exp(i pi k (k + c) / n), with n + c even, has the transform G conj v(-j), where
 * G is the sum of v. So the sum of v(k) X(k) is G times that of conj v(-j) x(j). A chirp is flat
 * along each axis in both spaces, so a mistake at any stage of a transform has the same weight. */
#include "signals.h"

#include "random.h"
#include "runner.h"

#include <complex.h>
#include <math.h>
#include <sizes.h>

/* Times the root of the number of stages. */
static const double allowed_epsilons = 16;

static int64_t mirror(int64_t index, int64_t edge) {
    return index ? edge - index : 0;
}

void fill_noise(const field *target, const sluice_extent *grid) {
    const sluice_extent *extent = &target->extent;
    int64_t parts = is_complex(extent->type) ? 2 : 1, runs = extent_run_count(extent);
    int64_t slow = extent_edge(grid, SLOW), middle = extent_edge(grid, MIDDLE);
#pragma omp parallel for schedule(static)
    for (int64_t index = 0; index < runs; index++) {
        const grid_run run = extent_run(extent, index);
        double values[2 * RUN];
        for (int64_t i = 0; i < parts * run.cells; i++)
            values[i] = random_real(parts * run.first + i + 1);
        /* Columns that are their own mirror images are made real and even. */
        int64_t row = least(run.at[SLOW] * middle + run.at[MIDDLE],
                            mirror(run.at[SLOW], slow) * middle + mirror(run.at[MIDDLE], middle));
        for (int64_t i = 0; !is_complex(grid->type) && parts == 2 && i < run.cells; i++) {
            int64_t column = run.at[FAST] + i;
            if (column == mirror(column, extent_edge(grid, FAST))) {
                values[2 * i] = random_real(random_start(row) + column);
                values[2 * i + 1] = 0;
            }
        }
        field_write(target, run.first, run.cells, values);
    }
}

/* c, which differs between the axes so that they cannot be exchanged. */
static int64_t chirp_shift(int64_t edge, int axis) {
    return edge % 2 + INT64_C(2) * (axis + 1);
}

/* v(k), or conj v(-k). */
static double complex chirp(const sluice_extent *grid, int axis, int64_t index, bool reflected) {
    int64_t edge = extent_edge(grid, axis), k = reflected ? mirror(index, edge) : index;
    double angle =
        M_PI * (double)(k * (k + chirp_shift(edge, axis)) % (2 * edge) - edge) / (double)edge;
    return -cos(angle) + I * (reflected ? sin(angle) : -sin(angle));
}

/* G, by the reciprocity of Gauss sums. */
static double complex chirp_gain(const sluice_extent *grid) {
    double complex gain = sqrt((double)extent_cells(grid));
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        int64_t edge = extent_edge(grid, axis), shift = chirp_shift(edge, axis);
        gain *= cexp(I * M_PI * (double)((edge - shift * shift) % (8 * edge)) / (double)(4 * edge));
    }
    return gain;
}

typedef struct {
    double complex weighted;
    double squares;
} field_sums;

/* Weights are the chirp in the columns from `from` up to `to`, and 0 in the others. */
static field_sums sum_field(const field *source, const sluice_extent *grid, bool reflected,
                            int64_t from, int64_t to) {
    const sluice_extent *extent = &source->extent;
    int64_t runs = extent_run_count(extent),
            rows = extent_cells(extent) / extent_edge(extent, FAST);
    int64_t parts = is_complex(extent->type) ? 2 : 1;
    long double total_re = 0, total_im = 0, total_squares = 0;
#pragma omp parallel reduction(+ : total_re, total_im, total_squares)
    {
        double complex weights[RUN];
        int64_t weighted_column = -1;
#pragma omp for schedule(static)
        for (int64_t index = 0; index < runs; index++) {
            /* Down the rows first, which share their weights. */
            const grid_run run = extent_run(extent, index % rows * (runs / rows) + index / rows);
            for (int64_t i = 0, k = run.at[FAST]; weighted_column != run.at[FAST] && i < run.cells;
                 i++, k++)
                weights[i] = k >= from && k < to ? chirp(grid, FAST, k, reflected) : 0;
            weighted_column = run.at[FAST];
            double spare[2 * RUN], re = 0, im = 0, squares = 0;
            const double *values = field_read(source, run.first, run.cells, spare);
            for (int64_t i = 0; i < run.cells; i++) {
                double a = values[parts * i], b = parts == 2 ? values[2 * i + 1] : 0;
                re += creal(weights[i]) * a - cimag(weights[i]) * b;
                im += creal(weights[i]) * b + cimag(weights[i]) * a;
                squares += a * a + b * b;
            }
            double complex sum = (re + I * im) * chirp(grid, SLOW, run.at[SLOW], reflected) *
                                 chirp(grid, MIDDLE, run.at[MIDDLE], reflected);
            total_re += creal(sum);
            total_im += cimag(sum);
            total_squares += squares;
        }
    }
    return (field_sums){(double)total_re + I * (double)total_im, (double)total_squares};
}

sluice_status spectrum_check(const field *signal, const field *spectrum, double *error) {
    const sluice_extent *grid = &signal->extent;
    int64_t length = extent_edge(grid, FAST);
    const field_sums expected = sum_field(signal, grid, true, 0, length);
    double complex found = sum_field(spectrum, grid, false, 0, length).weighted;
    if (!is_complex(grid->type)) /* the half that is not stored */
        found += conj(sum_field(spectrum, grid, true, 1, (length + 1) / 2).weighted);
    double cells = (double)extent_cells(grid);
    double limit = allowed_epsilons * sqrt(1 + log2(cells)) * extent_epsilon(grid);
    *error = cabs(found - chirp_gain(grid) * expected.weighted) / sqrt(cells * expected.squares);
    if (*error <= limit && isfinite(expected.squares))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: the error is %.1e, and may be %.1e",
                       *error, limit);
}
