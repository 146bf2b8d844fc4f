/* With B as the values beside a column of ones, (1 + r) / 2 is B B' / 2. Lanczos's method finds the
 * leading eigenvector x of B'B, whose vectors are only as long as a series, and B x is the result.
 */
#include "holdings.h"
#include "kernels.h"
#include "passes.h"

#include <connectome/series/basis_reflections.h>
#include <math.h>
#include <sizes.h>
#include <sluice/regions.h>
#include <string.h>

/* The leading eigenvalue is at least half of the trace, so the k-th is at most 1 / (k - 1) of it,
 * and the residual falls about as 1 / steps!. */
enum { MOST_STEPS = 32, USUAL_PASSES = 8, FLOPS_AS_SLOW_AS_A_BYTE = 10 };
static const double tolerance = 1e-11;

static sluice_status centrality_pass(executor where) {
    const sluice_tile *values = where.call->tiles;
    centrality_parameters given = {.values = values->data,
                                   .spreads = values[1].data,
                                   .in = values[2].data,
                                   .rows = *(const int64_t *)where.call->arguments,
                                   .frames = values->shape[1],
                                   .pitch = values->strides[0],
                                   .scores = values[3].data,
                                   .out = values[4].data,
                                   .block_sums = where.call->workspace};
    int64_t blocks = divide_up(given.rows, BLOCK_ROWS);
    SLUICE_TRY(run_teams(where, &score_block_kernel, &given, blocks, BLOCK_ROWS * given.frames));
    return run_teams(where, &gather_column_kernel, &given, given.frames + 1, blocks);
}
OPERATION_OF(centrality_pass);

typedef struct {
    const sluice_series *series;
    slab_pass pass;
    sluice_array *spreads, *scores;
    bool is_backwards;
} two_products;

/* Adds B'B in to `out`, and leaves B in as the scores. Passes run to and fro, so that each starts
 * with the slabs that are still on the card. */
static sluice_status multiply(two_products *job, const double *in, double *out) {
    slab_pass *pass = &job->pass;
    int64_t frames = job->series->info.frames, slabs = divide_up(pass->rows, pass->slab_rows);
    holdings held = {.context = job->series->context};
    sluice_extent extent = vector_extent(SLUICE_F64, frames + 1);
    sluice_array *x = hold_wrap(&held, extent, in, SLUICE_READ);
    sluice_array *y = hold_wrap(&held, extent, out, SLUICE_READ_WRITE);
    for (int64_t i = 0; y && i < slabs; i++) {
        pass->end = (job->is_backwards ? slabs - 1 - i : i) * pass->slab_rows;
        slab_pass_next(pass);
        int64_t rows = pass->end - pass->first;
        task_size size = {4 * (double)(rows * frames), 4 * (double)(rows * frames),
                          DOUBLES(divide_up(rows, BLOCK_ROWS) * (frames + 1))};
        SUBMIT(pass->sequence, centrality_pass, &rows, size,
               slab_of(pass, job->series->values, SLUICE_READ),
               slab_of(pass, job->spreads, SLUICE_READ), all_of(x, SLUICE_READ),
               slab_of(pass, job->scores, SLUICE_WRITE), all_of(y, SLUICE_READ_WRITE));
    }
    job->is_backwards = !job->is_backwards;
    return release_holdings(&held, sluice_sequence_wait(pass->sequence));
}

typedef struct {
    double at[MOST_STEPS][MOST_STEPS];
} small_matrix;

/* Of a positive semi-definite matrix, by squaring it until only that direction is left. */
static void leading_vector(small_matrix power, int size, double *vector) {
    const int squarings = 56;
    int largest = 0;
    for (int round = 0; round < squarings; round++) {
        small_matrix square;
        double trace = 0;
        for (int i = 0; i < size; i++)
            trace += power.at[i][i];
        for (int i = 0; i < size; i++)
            for (int j = 0; j < size; j++)
                square.at[i][j] = vector_dot(power.at[i], power.at[j], size) / (trace * trace);
        power = square;
    }
    for (int i = 1; i < size; i++)
        largest = power.at[i][i] > power.at[largest][largest] ? i : largest;
    double norm = sqrt(vector_dot(power.at[largest], power.at[largest], size));
    for (int i = 0; i < size; i++)
        vector[i] = power.at[largest][i] / norm;
}

static void add_multiple(double *sum, double factor, const double *term, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        sum[i] += factor * term[i];
}

/* `basis` and `leading` start as zeros. */
static sluice_status find_leading(two_products *job, const vector_set *basis, double *leading) {
    int64_t length = basis->length;
    small_matrix projected = {0};
    basis->values[length - 1] = 1;
    for (int step = 0; step < MOST_STEPS; step++) {
        double *next = vector_at(basis, step + 1), weights[MOST_STEPS];
        SLUICE_TRY(multiply(job, vector_at(basis, step), next));
        for (int i = 0; i <= step; i++)
            projected.at[i][step] = projected.at[step][i] =
                vector_dot(vector_at(basis, i), next, length);
        for (int i = 0; i < 2 * (step + 1); i++) {
            const double *earlier = vector_at(basis, i % (step + 1));
            add_multiple(next, -vector_dot(earlier, next, length), earlier, length);
        }
        double norm = sqrt(vector_dot(next, next, length));
        leading_vector(projected, step + 1, weights);
        if (norm * fabs(weights[step]) <= tolerance * projected.at[0][0]) {
            for (int i = 0; i <= step; i++)
                add_multiple(leading, weights[i], vector_at(basis, i), length);
            return SLUICE_OK;
        }
        for (int64_t i = 0; i < length; i++)
            next[i] /= norm;
    }
    return sluice_fail(SLUICE_ERROR_CONVERGENCE, "centrality did not converge in %d steps",
                       MOST_STEPS);
}

static sluice_status find_scores(holdings *held, const sluice_series *series, double *scores) {
    int64_t rows = series->info.rows, length = series->info.frames + 1;
    sluice_extent by_row = vector_extent(SLUICE_F64, rows);
    two_products job = {.series = series};
    job.spreads = hold_wrap(held, by_row, series->spreads, SLUICE_READ);
    job.scores = hold_wrap(held, by_row, scores, SLUICE_READ_WRITE);
    vector_set basis = {hold_zeros(held, (MOST_STEPS + 1) * length, sizeof(double)), MOST_STEPS + 1,
                        length};
    double *leading = hold_zeros(held, length, sizeof *leading);
    SLUICE_TRY(held->status);
    slab_demand demand = {.in = series->values,
                          .row_bytes =
                              DOUBLES(length) / 2 + DOUBLES(length) / BLOCK_ROWS + DOUBLES(3),
                          .fixed_bytes = DOUBLES(3 * length)};
    demand.row_flops = USUAL_PASSES * FLOPS_AS_SLOW_AS_A_BYTE * (double)demand.row_bytes;
    SLUICE_TRY(chain_begin(series->context, demand, 0, &job.pass));
    sluice_status status = find_leading(&job, &basis, leading);
    if (status == SLUICE_OK)
        status = multiply(&job, leading, basis.values);
    return chain_end(&job.pass, status);
}

sluice_status sluice_centrality(sluice_series *series, double *centrality) {
    if (!series || !centrality)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "centrality needs a series, and room for a value for each row");
    if (series->measure == SLUICE_COVARIANCE)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a covariance has no centrality: use Pearson or Spearman");
    const sluice_series_info *info = &series->info;
    if (info->constant_rows + info->non_finite_rows == info->rows) {
        memset(centrality, 0, info->rows * sizeof *centrality);
        return SLUICE_OK;
    }
    SLUICE_TRY(series_in_single(series, &series));
    holdings held = {.context = series->context};
    SLUICE_TRY(release_holdings(&held, find_scores(&held, series, centrality)));
    double norm = sqrt(vector_dot(centrality, centrality, info->rows));
    for (int64_t row = 0; row < info->rows; row++)
        centrality[row] = fabs(centrality[row]) / norm;
    return SLUICE_OK;
}
