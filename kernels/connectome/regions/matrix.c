/* The matrix of a whole series, and the series itself. */
#include "matrix.h"

#include "passes.h"
#include "rows.h"

#include <math.h>
#include <sluice/matrix.h>

static const sluice_scalar zero = {0, 0}, one = {1, 0}, minus_one = {-1, 0};

static sluice_status check_series(const sluice_series *series) {
    if (series && sluice_array_extent(series->values)->type == SLUICE_F64)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "regions need a series that was created with in_double");
}

sluice_status check_region_options(const sluice_series *series,
                                   const sluice_region_options *options) {
    SLUICE_TRY(check_series(series));
    if (!options)
        return sluice_fail(SLUICE_ERROR_INPUT, "the options are NULL");
    double shrinkage = options->shrinkage;
    if (series->measure == SLUICE_COVARIANCE && (options->fisher_z || options->partial))
        return sluice_fail(SLUICE_ERROR_INPUT, "a covariance has no %s: use Pearson or Spearman",
                           options->partial ? "partial correlation" : "Fisher z");
    if (shrinkage != 0 && !options->partial)
        return sluice_fail(SLUICE_ERROR_INPUT, "only a partial correlation takes a shrinkage");
    if (shrinkage != SLUICE_LEDOIT_WOLF && !(shrinkage >= 0 && shrinkage <= 1))
        return sluice_fail(SLUICE_ERROR_INPUT, "the shrinkage is %g: give one from 0 to 1",
                           shrinkage);
    return SLUICE_OK;
}

sluice_status check_freedom_to_invert(const sluice_series *series,
                                      const sluice_region_options *options, int64_t freedom) {
    if (!options->partial || options->shrinkage != 0 || freedom >= live_rows(series))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "a partial correlation of %lld regions needs as many degrees of freedom, "
                       "and the frames leave %lld: use shrinkage, fewer regions or more frames",
                       (long long)live_rows(series), (long long)freedom);
}

sluice_array *hold_row_scales(holdings *held, const sluice_series *series, double gain) {
    double *scales = hold_zeros(held, series->info.rows, sizeof *scales);
    for (int64_t i = 0; scales && i < series->info.rows; i++)
        if (series->spreads[i] > 0)
            scales[i] = gain * (series->measure == SLUICE_COVARIANCE ? series->spreads[i] : 1);
    return hold_wrap(held, vector_extent(SLUICE_F64, series->info.rows), scales, SLUICE_READ);
}

/* For tasks that have `tiles` slabs like those of `array`, and a vector as long as a row. */
static sluice_status begin_rows(sluice_context *context, sluice_array *array, int tiles,
                                slab_pass *pass) {
    int64_t row_bytes = DOUBLES(sluice_array_extent(array)->shape[1] + 1);
    slab_demand demand = {.in = array, .row_bytes = tiles * row_bytes, .fixed_bytes = row_bytes};
    return chain_begin(context, demand, 0, pass);
}

sluice_status sluice_region_series(sluice_series *series, sluice_array *cleaned) {
    SLUICE_TRY(check_series(series));
    SLUICE_TRY(check_result("the cleaned series", cleaned, *sluice_array_extent(series->values)));
    slab_pass pass;
    SLUICE_TRY(begin_rows(series->context, series->values, 2, &pass));
    holdings held = {.context = series->context};
    sluice_array *factors = hold_row_scales(&held, series, sqrt((double)series->info.frames - 1));
    while (factors && slab_pass_next(&pass)) {
        submit_scaled_rows(pass.sequence, slab_of(&pass, series->values, SLUICE_READ),
                           slab_of(&pass, factors, SLUICE_READ),
                           slab_of(&pass, cleaned, SLUICE_WRITE));
        send_slab(&pass, cleaned);
    }
    return release_holdings(&held, slab_pass_end(&pass));
}

static sluice_status region_matrix(executor where) {
    const sluice_tile *out = where.call->tiles;
    matrix_parameters given = *(const matrix_parameters *)where.call->arguments;
    given.out = rows_of(out, 0, 0);
    given.raw_rows = rows_of(out + 1, 0, 0);
    if (where.call->tile_count == 2)
        return run_teams(where, &prepare_inverse_row_kernel, &given, out->shape[0], given.size);
    given.raw_columns = rows_of(out + 2, 0, 0);
    given.scales = out[3].data;
    return run_teams(where, &write_matrix_row_kernel, &given, out->shape[0], given.size);
}
OPERATION_OF(region_matrix);

/* Without `scales`, it prepares an inverse. */
static sluice_status write_matrix(sluice_context *context, sluice_array *raw, sluice_array *scales,
                                  entry_form form, sluice_array *out) {
    slab_pass pass;
    SLUICE_TRY(begin_rows(context, raw, 3, &pass));
    while (slab_pass_next(&pass)) {
        matrix_parameters given = {.first = pass.first, .size = pass.rows, .form = form};
        sluice_operand columns = {.array = scales ? raw : NULL,
                                  .box = {{0, pass.first}, {pass.end, pass.end}},
                                  .access = SLUICE_READ};
        task_size size = {.bytes = (double)DOUBLES(3 * (pass.end - pass.first) * pass.rows)};
        SUBMIT(pass.sequence, region_matrix, &given, size, slab_of(&pass, out, SLUICE_WRITE),
               slab_of(&pass, raw, scales ? SLUICE_READ : SLUICE_READ_WRITE), columns,
               all_of(scales, SLUICE_READ));
        send_slab(&pass, out);
    }
    return slab_pass_end(&pass);
}

/* The sum of squares of each column of `matrix`, in memory that `held` owns; or NULL. */
static double *hold_column_squares(holdings *held, sluice_array *matrix) {
    int64_t count = sluice_array_extent(matrix)->shape[1];
    double *squares = hold_zeros(held, count, sizeof *squares);
    holdings own = {.context = held->context, .status = held->status};
    sluice_array *columns = hold_transpose(&own, matrix);
    sluice_array *out =
        hold_wrap(&own, vector_extent(SLUICE_F64, count), squares, SLUICE_READ_WRITE);
    slab_pass pass;
    sluice_status status = out ? begin_rows(own.context, columns, 1, &pass) : own.status;
    if (status == SLUICE_OK) {
        while (slab_pass_next(&pass))
            submit_row_squares(pass.sequence, slab_of(&pass, columns, SLUICE_READ),
                               slab_of(&pass, out, SLUICE_WRITE));
        status = slab_pass_end(&pass);
    }
    held->status = release_holdings(&own, status);
    return held->status == SLUICE_OK ? squares : NULL;
}

static sluice_status multiply_rows(const sluice_series *series, double factor, sluice_array *raw) {
    sluice_sequence *sequence;
    SLUICE_TRY(sluice_sequence_create(series->context, &sequence));
    sluice_gemm_async(sequence, SLUICE_NO_TRANS, SLUICE_TRANS, (sluice_scalar){factor, 0},
                      series->values, series->values, zero, raw);
    return sluice_sequence_destroy(sequence);
}

/* Ledoit and Wolf (2004) for series of unit variance: the sampling error of r, over its distance
 * from the identity. */
static sluice_status estimate_shrinkage(holdings *held, const sluice_series *series,
                                        sluice_array *raw, double *shrinkage) {
    SLUICE_TRY(multiply_rows(series, 1, raw));
    const double *of_r = hold_column_squares(held, raw);
    const double *of_frames = hold_column_squares(held, series->values);
    SLUICE_TRY(held->status);
    double squares = 0, fourth_powers = 0;
    for (int64_t i = 0; i < series->info.rows; i++)
        squares += of_r[i];
    for (int64_t t = 0; t < series->info.frames; t++)
        fourth_powers += of_frames[t] * of_frames[t];
    double error = fourth_powers - squares / (double)series->info.frames;
    double distance = squares - (double)live_rows(series);
    *shrinkage = live_rows(series) > 1 && distance > 0 ? fmax(0, fmin(1, error / distance)) : 0;
    return SLUICE_OK;
}

static sluice_status refuse_inverse(double shrinkage) {
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the correlation matrix is singular with a shrinkage of %g, since some "
                       "region's series is a combination of others: leave such regions out, or use "
                       "more shrinkage",
                       shrinkage);
}

/* From raw = L L', `root` goes from the identity to L's inverse, and raw becomes minus its own. */
static sluice_status invert(holdings *held, sluice_array *raw, sluice_array *root,
                            int64_t *failed_minor) {
    holdings own = {.context = held->context};
    sluice_array *info =
        hold_wrap(&own, vector_extent(SLUICE_I64, 1), failed_minor, SLUICE_READ_WRITE);
    sluice_sequence *sequence = NULL;
    sluice_status status = info ? sluice_sequence_create(own.context, &sequence) : own.status;
    if (status == SLUICE_OK) {
        sluice_potrf_async(sequence, SLUICE_LOWER, raw, info);
        sluice_trsm_async(sequence, SLUICE_LEFT, SLUICE_LOWER, SLUICE_NO_TRANS, SLUICE_NON_UNIT,
                          one, raw, root);
        sluice_syrk_async(sequence, SLUICE_UPPER, SLUICE_TRANS, minus_one, root, zero, raw);
        status = sluice_sequence_destroy(sequence);
    }
    return release_holdings(&own, status);
}

static sluice_status make_partial(holdings *held, const sluice_series *series, double shrinkage,
                                  sluice_array *raw, sluice_array **scales) {
    int64_t size = series->info.rows, failed_minor = 0;
    sluice_array *root = hold_scratch(held, *sluice_array_extent(raw));
    SLUICE_TRY(held->status);
    SLUICE_TRY(write_matrix(held->context, raw, NULL, (entry_form){0}, root));
    SLUICE_TRY(invert(held, raw, root, &failed_minor));
    if (failed_minor != 0)
        return refuse_inverse(shrinkage);
    double *diagonal = hold_column_squares(held, root);
    SLUICE_TRY(held->status);
    for (int64_t i = 0; i < size; i++) {
        if (!(diagonal[i] < LARGEST_INFLATION))
            return refuse_inverse(shrinkage);
        diagonal[i] = series->spreads[i] > 0 ? 1 / sqrt(diagonal[i]) : 0;
    }
    *scales = hold_wrap(held, vector_extent(SLUICE_F64, size), diagonal, SLUICE_READ);
    return held->status;
}

static sluice_status make_matrix(holdings *held, const sluice_series *series,
                                 sluice_region_options *options, sluice_array *matrix) {
    sluice_array *raw = hold_scratch(held, *sluice_array_extent(matrix));
    sluice_array *scales = options->partial ? NULL : hold_row_scales(held, series, 1);
    SLUICE_TRY(held->status);
    if (options->shrinkage == SLUICE_LEDOIT_WOLF)
        SLUICE_TRY(estimate_shrinkage(held, series, raw, &options->shrinkage));
    SLUICE_TRY(multiply_rows(series, 1 - options->shrinkage, raw));
    if (options->partial)
        SLUICE_TRY(make_partial(held, series, options->shrinkage, raw, &scales));
    entry_form form = {series->measure == SLUICE_COVARIANCE, options->fisher_z};
    return write_matrix(held->context, raw, scales, form, matrix);
}

sluice_status sluice_region_matrix(sluice_series *series, const sluice_region_options *options,
                                   sluice_array *matrix, double *shrinkage) {
    SLUICE_TRY(check_region_options(series, options));
    const sluice_series_info *info = &series->info;
    SLUICE_TRY(
        check_result("the matrix", matrix, matrix_extent(SLUICE_F64, info->rows, info->rows)));
    SLUICE_TRY(check_freedom_to_invert(series, options, info->frames - info->regressors));
    holdings held = {.context = series->context};
    sluice_region_options settled = *options;
    sluice_status status = make_matrix(&held, series, &settled, matrix);
    if (shrinkage)
        *shrinkage = settled.shrinkage;
    return release_holdings(&held, status);
}
