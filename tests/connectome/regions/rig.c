#include "rig.h"

sluice_context *open_setting(int setting) {
    if (setting == 2 && !strstr(devices, "cuda"))
        return open_context(devices, "device-memory", "1M", "host-memory", "2M", NULL);
    return setting == 0 ? open_context(devices, NULL)
                        : open_context(devices, "tile", setting == 1 ? "37" : "64", NULL);
}

double noise(uint64_t *seed) {
    return (double)random_below(seed, INT64_C(1) << 40) * 0x1p-39 - 1;
}

dense related_rows(int64_t rows, int64_t frames, uint64_t seed) {
    dense x = dense_random(SLUICE_F64, rows, frames, true, 0, &seed);
    dense signals = dense_random(SLUICE_F64, 3, frames, true, 0, &seed);
    for (int64_t i = 0; i < rows; i++) {
        double loading = 2 * noise(&seed), mean = 100 * noise(&seed), spread = 2 + noise(&seed);
        for (int64_t t = 0; t < frames; t++)
            AT(x, i, t) = mean + spread * (noise(&seed) + loading * AT(signals, i % 3, t));
    }
    free(signals.data);
    return x;
}

void kill_rows(dense x, int64_t constant, int64_t not_finite) {
    for (int64_t t = 0; t < x.columns; t++)
        dense_set(x, constant, t, 0.1);
    dense_set(x, not_finite, 0, NAN);
}

static sluice_status serve(const stored *file, const sluice_store_request *request, bool writes) {
    sluice_extent part = file->extent;
    int64_t strides[SLUICE_MAX_RANK], stride = 1, first = 0;
    for (int d = part.rank - 1; d >= 0; stride *= file->extent.shape[d--]) {
        strides[d] = stride;
        first += request->box.lo[d] * stride;
        part.shape[d] = request->box.hi[d] - request->box.lo[d];
    }
    char *place = (char *)file->data + first * sluice_type_size(part.type);
    if (writes)
        sluice_copy_strided(&part, place, strides, request->data, request->strides);
    else
        sluice_copy_strided(&part, request->data, request->strides, place, strides);
    return SLUICE_OK;
}

static sluice_status read_box(void *file, const sluice_store_request *request) {
    return serve(file, request, false);
}

static sluice_status write_box(void *file, const sluice_store_request *request) {
    return serve(file, request, true);
}

sluice_array *stored_array(sluice_context *context, stored *file) {
    sluice_array *array = NULL;
    sluice_store store = {.self = file, .read = read_box, .write = write_box, .granule = {1, 1, 1}};
    ASSERT_OK(sluice_array_from_store(context, &file->extent, &store, &array));
    return array;
}

sluice_status try_series(sluice_context *context, dense x, sluice_cleaning cleaning,
                         sluice_series_source source, sluice_series **series) {
    sluice_run run = {dense_wrap(context, x), cleaning};
    source.runs = &run;
    source.run_count = 1;
    sluice_status status = sluice_series_create(context, &source, series);
    sluice_array_destroy(run.bold);
    return status;
}

sluice_series *series_of(sluice_context *context, dense x, sluice_measure measure, bool in_double) {
    sluice_series *series = NULL;
    ASSERT_OK(try_series(context, x, (sluice_cleaning){0},
                         (sluice_series_source){.measure = measure, .in_double = in_double},
                         &series));
    return series;
}

static double rank_of(dense x, const double *weights, int64_t row, int64_t frame) {
    double rank = 0;
    for (int64_t t = 0; t < x.columns; t++)
        if (weights[t] > 0)
            rank += AT(x, row, t) < AT(x, row, frame)    ? 1
                    : AT(x, row, t) == AT(x, row, frame) ? 0.5
                                                         : 0;
    return rank;
}

/* Zeros for a row that is constant where it counts, or not finite anywhere. */
static dense centred_rows(dense x, const double *weights, bool ranked) {
    dense centred = dense_clone(x);
    for (int64_t i = 0; i < x.rows; i++) {
        double sum = 0, total = 0, low = INFINITY, high = -INFINITY;
        for (int64_t t = 0; t < x.columns; t++) {
            AT(centred, i, t) = ranked ? rank_of(x, weights, i, t) : AT(x, i, t);
            sum += weights[t] * AT(centred, i, t) + 0 * AT(x, i, t);
            total += weights[t];
            low = weights[t] > 0 ? fmin(low, AT(x, i, t)) : low;
            high = weights[t] > 0 ? fmax(high, AT(x, i, t)) : high;
        }
        for (int64_t t = 0; t < x.columns; t++)
            AT(centred, i, t) = high > low && isfinite(sum) ? AT(centred, i, t) - sum / total : 0;
    }
    return centred;
}

/* Gauss-Jordan, in place. */
static void invert(dense a) {
    for (int64_t k = 0; k < a.rows; k++) {
        double pivot = AT(a, k, k);
        AT(a, k, k) = 1;
        for (int64_t j = 0; j < a.rows; j++)
            AT(a, k, j) /= pivot;
        for (int64_t i = 0; i < a.rows; i++) {
            double factor = i == k ? 0 : AT(a, i, k);
            AT(a, i, k) -= factor;
            for (int64_t j = 0; j < a.rows; j++)
                AT(a, i, j) -= factor * AT(a, k, j);
        }
    }
}

/* Divides by the roots of the diagonal. */
static void make_unit(dense a, double sign) {
    dense before = dense_clone(a);
    FOR_ELEMENTS (i, j, a) {
        double product = AT(before, i, i) * AT(before, j, j);
        AT(a, i, j) = i == j ? 1 : product > 0 ? sign * AT(before, i, j) / sqrt(product) : 0;
    }
    free(before.data);
}

static dense covariance_of(dense x, const double *given, bool ranked) {
    double *weights = calloc(x.columns, sizeof *weights), sum = 0, squares = 0;
    for (int64_t t = 0; t < x.columns; t++) {
        weights[t] = given ? given[t] : 1;
        sum += weights[t];
        squares += weights[t] * weights[t];
    }
    dense centred = centred_rows(x, weights, ranked), a = related_rows(x.rows, x.rows, 0);
    FOR_ELEMENTS (i, j, a) {
        double dot = 0;
        for (int64_t t = 0; t < x.columns; t++)
            dot += weights[t] * AT(centred, i, t) * AT(centred, j, t);
        AT(a, i, j) = dot / (sum - squares / sum);
    }
    free(centred.data);
    free(weights);
    return a;
}

dense reference_matrix(dense x, const double *weights, sluice_measure measure,
                       sluice_region_options options) {
    dense covariance = covariance_of(x, weights, measure == SLUICE_SPEARMAN);
    if (measure == SLUICE_COVARIANCE)
        return covariance;
    dense r = dense_clone(covariance);
    make_unit(r, 1);
    if (options.partial) {
        FOR_ELEMENTS (i, j, r)
            AT(r, i, j) *= i == j ? 1 : 1 - options.shrinkage;
        invert(r);
        make_unit(r, -1);
    }
    FOR_ELEMENTS (i, j, r)
        if (i == j)
            AT(r, i, i) = !options.fisher_z && AT(covariance, i, i) > 0;
        else if (options.fisher_z)
            AT(r, i, j) = copysign(fmin(8.4, atanh(fmin(1, fabs(AT(r, i, j))))), AT(r, i, j));
    free(covariance.data);
    return r;
}

double largest_error(const double *first, const double *second, int64_t count) {
    double largest = 0;
    for (int64_t i = 0; i < count; i++)
        largest = isnan(largest) || fabs(first[i] - second[i]) < largest
                      ? largest
                      : fabs(first[i] - second[i]);
    return largest;
}
