#include "verify.h"

#include <inttypes.h>
#include <math.h>

/* Unlike fmax(), it does not pass over a NaN. */
static double worse(double error, double difference) {
    return isnan(difference) ? INFINITY : fmax(error, fabs(difference));
}

static sluice_status require_accuracy(const char *what, double found, double *error) {
    *error = fmax(*error, found);
    if (found > R_TOLERANCE)
        return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result: %s is off by %.1e", what, found);
    return SLUICE_OK;
}

static sluice_status verify_form(const csr_matrix *matrix, int64_t voxels, bool is_upper) {
    const int64_t *indptr = matrix->indptr;
    bool rises = indptr[0] == 0 && indptr[voxels] == matrix->entries->count;
    for (int64_t row = 0; row < voxels; row++)
        rises &= indptr[row] <= indptr[row + 1];
    if (!rises)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: indptr does not rise from 0 to the number of entries");
    int64_t first_wrong = voxels;
#pragma omp parallel for schedule(dynamic, 256) reduction(min : first_wrong)
    for (int64_t row = 0; row < voxels; row++) {
        int64_t previous = is_upper ? row : -1;
        for (int64_t i = indptr[row]; i < indptr[row + 1]; i++) {
            int64_t column = matrix->entries->indices[i];
            if ((column <= previous || column >= voxels || column == row) && row < first_wrong)
                first_wrong = row;
            previous = column;
        }
    }
    if (first_wrong < voxels)
        return sluice_fail(SLUICE_ERROR_DEVICE,
                           "wrong result: the indices of row %" PRId64
                           " are out of order or of range",
                           first_wrong);
    return SLUICE_OK;
}

/* An entry counts for its row, and in a triangle for its column too. No entry is repeated, so none
 * is missing if as many are clearly above a row's cut as in the sample. */
static sluice_status verify_entries(const row_sample *sample, const csr_matrix *matrix,
                                    bool is_upper, const double *cuts, double *error) {
    SLUICE_TRY(verify_form(matrix, sample->voxels, is_upper));
    int64_t clear[SAMPLED_ROWS] = {0}, extra[SAMPLED_ROWS] = {0};
    double found = 0;
#pragma omp parallel for schedule(dynamic, 256) reduction(+ : clear, extra) reduction(max : found)
    for (int64_t row = 0; row < sample->voxels; row++)
        for (int64_t i = matrix->indptr[row]; i < matrix->indptr[row + 1]; i++) {
            const int64_t ends[] = {row, matrix->entries->indices[i]};
            for (int end = 0; end <= is_upper; end++) {
                int32_t place = sample->place_of[ends[end]];
                if (place == NOT_SAMPLED)
                    continue;
                double r = sample_row(sample, place)[ends[1 - end]];
                clear[place] += r > cuts[place] + R_TOLERANCE;
                extra[place] += r < cuts[place] - R_TOLERANCE;
                found = worse(found, matrix->entries->data[i] - r);
            }
        }
    SLUICE_TRY(require_accuracy("an r", found, error));
    SLUICE_TRY(sluice_ranks_reduce(matrix->ranks, SLUICE_SUM, SLUICE_I64, clear, SAMPLED_ROWS));
    for (int64_t place = 0; place < sample->count; place++) {
        int64_t missing =
            count_above(sample_row(sample, place), sample->voxels, cuts[place] + R_TOLERANCE) -
            clear[place];
        if (missing || extra[place])
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "wrong result: voxel %" PRId64 " has %" PRId64
                               " edges missing and %" PRId64 " extra",
                               sample->rows[place], missing, extra[place]);
    }
    return SLUICE_OK;
}

sluice_status verify_upper(const row_sample *sample, const csr_matrix *matrix, double cut,
                           double *error) {
    double cuts[SAMPLED_ROWS];
    for (int place = 0; place < SAMPLED_ROWS; place++)
        cuts[place] = cut;
    return verify_entries(sample, matrix, true, cuts, error);
}

sluice_status verify_top_k(const row_sample *sample, const csr_matrix *matrix, int64_t k,
                           double *error) {
    for (int64_t row = 0; row < sample->voxels; row++)
        if (matrix->indptr[row + 1] - matrix->indptr[row] != k)
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "wrong result: row %" PRId64 " does not have %" PRId64 " edges", row,
                               k);
    double cuts[SAMPLED_ROWS] = {0};
#pragma omp parallel for
    for (int64_t place = 0; place < sample->count; place++)
        cuts[place] = cut_that_keeps(sample_row(sample, place), sample->voxels, k);
    return verify_entries(sample, matrix, false, cuts, error);
}

sluice_status verify_degree(const row_sample *sample, const sluice_edges *maps, double cut,
                            double *error) {
    double found = 0;
    for (int64_t place = 0; place < sample->count; place++) {
        const double *r = sample_row(sample, place);
        int64_t voxel = sample->rows[place], degree = maps->degree[voxel], clear = 0, close = 0;
        double sum = 0;
        for (int64_t column = 0; column < sample->voxels; column++)
            if (r[column] > cut + R_TOLERANCE) {
                clear++;
                sum += r[column];
            } else {
                close += r[column] >= cut - R_TOLERANCE;
            }
        if (degree < clear || degree > clear + close)
            return sluice_fail(SLUICE_ERROR_DEVICE,
                               "wrong result: voxel %" PRId64 " has a degree of %" PRId64
                               ", not %" PRId64,
                               voxel, degree, clear);
        sum += (double)(degree - clear) * cut;
        found = worse(found, (maps->strength[voxel] - sum) / fmax(1, (double)degree));
    }
    return require_accuracy("a strength", found, error);
}

/* Of a positive matrix, only the leading eigenvector is positive. */
sluice_status verify_centrality(const row_sample *sample, const double *centrality, double *error) {
    double squares = 0, gains[SAMPLED_ROWS] = {0}, eigenvalue = 0;
    for (int64_t voxel = 0; voxel < sample->voxels; voxel++)
        squares += centrality[voxel] > 0 ? centrality[voxel] * centrality[voxel] : NAN;
#pragma omp parallel for reduction(+ : eigenvalue)
    for (int64_t place = 0; place < sample->count; place++) {
        const double *r = sample_row(sample, place);
        int64_t voxel = sample->rows[place];
        double sum = 0;
        for (int64_t column = 0; column < sample->voxels; column++)
            sum += (column == voxel ? 1 : (1 + r[column]) / 2) * centrality[column];
        gains[place] = sum / centrality[voxel];
        eigenvalue += gains[place] / (double)sample->count;
    }
    double found = worse(0, sqrt(squares) - 1);
    for (int64_t place = 0; place < sample->count; place++)
        found = worse(found, gains[place] / eigenvalue - 1);
    return require_accuracy("a centrality", found, error);
}
