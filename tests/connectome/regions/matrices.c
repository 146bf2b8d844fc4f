/* The matrix of a whole series, and those of its windows. */
#include "rig.h"

static const struct {
    sluice_measure measure;
    sluice_region_options options;
} kinds[] = {{SLUICE_PEARSON, {0}},
             {SLUICE_PEARSON, {.fisher_z = true}},
             {SLUICE_SPEARMAN, {0}},
             {SLUICE_COVARIANCE, {0}},
             {SLUICE_PEARSON, {.partial = true, .shrinkage = 0.3}},
             {SLUICE_SPEARMAN, {.fisher_z = true, .partial = true}},
             {SLUICE_PEARSON, {.partial = true, .shrinkage = 1}}};
enum { KIND_COUNT = sizeof kinds / sizeof *kinds };

static sluice_status try_matrix(sluice_context *context, dense x, sluice_measure measure,
                                sluice_region_options options, dense matrix, double *shrinkage) {
    sluice_series *series = series_of(context, x, measure, true);
    sluice_array *out = dense_wrap(context, matrix);
    sluice_status status = sluice_region_matrix(series, &options, out, shrinkage);
    sluice_array_destroy(out);
    sluice_series_destroy(series);
    return status;
}

static void check_symmetric_and_near(dense matrix, dense wanted, double tolerance) {
    bool is_right = true;
    FOR_ELEMENTS (i, j, matrix)
        is_right &= dense_get(matrix, i, j) == dense_get(matrix, j, i) &&
                    cabs(dense_get(matrix, i, j) - AT(wanted, i, j)) <= tolerance &&
                    (AT(wanted, i, i) != 0 || i != j || dense_get(matrix, i, i) == 0);
    CU_ASSERT(is_right);
}

void matrices_of_every_measure(void) {
    uint64_t seed = 2;
    for (int i = 0; i < KIND_COUNT * (SETTING_COUNT + 1); i++) {
        int kind = i % KIND_COUNT;
        int64_t size = i < KIND_COUNT ? 2 : 150;
        sluice_context *context = open_setting(i / KIND_COUNT % SETTING_COUNT);
        dense x = related_rows(size, 190, i);
        if (size > 2)
            kill_rows(x, 3, 77);
        for (int64_t t = 0; size > 2 && !kinds[kind].options.partial && t < x.columns; t++)
            AT(x, 9, t) = -AT(x, 8, t);
        dense matrix = dense_random(SLUICE_F64, size, size, i % 2, 1, &seed);
        dense wanted = reference_matrix(x, NULL, kinds[kind].measure, kinds[kind].options);
        ASSERT_OK(try_matrix(context, x, kinds[kind].measure, kinds[kind].options, matrix, NULL));
        check_symmetric_and_near(matrix, wanted, 1e-11);
        ASSERT_OK(sluice_context_destroy(context));
        free(x.data);
        free(matrix.data);
        free(wanted.data);
    }
}

/* As Ledoit and Wolf define it: how far each frame's own products lie from r. */
static double reference_shrinkage(dense x) {
    dense r = reference_matrix(x, NULL, SLUICE_PEARSON, (sluice_region_options){0});
    dense z = dense_clone(x);
    double frames = (double)x.columns, error = 0, distance = 0;
    for (int64_t i = 0; i < x.rows; i++) {
        double mean = 0, variance = 0;
        for (int64_t t = 0; t < x.columns; t++)
            mean += AT(x, i, t) / frames;
        for (int64_t t = 0; t < x.columns; t++)
            variance += pow(AT(x, i, t) - mean, 2) / frames;
        for (int64_t t = 0; t < x.columns; t++)
            AT(z, i, t) = AT(r, i, i) > 0 ? (AT(x, i, t) - mean) / sqrt(variance) : 0;
    }
    FOR_ELEMENTS (i, j, r) {
        distance += i == j ? 0 : pow(AT(r, i, j), 2);
        for (int64_t t = 0; t < x.columns; t++)
            error += pow((AT(z, i, t) * AT(z, j, t) - AT(r, i, j)) / frames, 2);
    }
    free(r.data);
    free(z.data);
    return fmin(1, error / distance);
}

void shrinkage_is_estimated(void) {
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        sluice_context *context = open_setting(setting);
        dense x = related_rows(80, 50, setting), matrix = related_rows(80, 80, 0);
        kill_rows(x, 0, 79);
        sluice_region_options options = {.partial = true, .shrinkage = SLUICE_LEDOIT_WOLF};
        ASSERT_OK(try_matrix(context, x, SLUICE_PEARSON, options, matrix, &options.shrinkage));
        CU_ASSERT(options.shrinkage > 0.01 && options.shrinkage < 0.9);
        CU_ASSERT_DOUBLE_EQUAL(options.shrinkage, reference_shrinkage(x), 1e-12);
        dense wanted = reference_matrix(x, NULL, SLUICE_PEARSON, options);
        check_symmetric_and_near(matrix, wanted, 1e-12);
        ASSERT_OK(sluice_context_destroy(context));
        free(x.data);
        free(matrix.data);
        free(wanted.data);
    }
}

void singular_matrices_are_refused(void) {
    const sluice_region_options exact = {.partial = true};
    sluice_context *context = open_context(devices, NULL);
    dense matrix = related_rows(12, 12, 0), brief = related_rows(12, 12, 1);
    ASSERT_FAILS(try_matrix(context, brief, SLUICE_PEARSON, exact, matrix, NULL),
                 SLUICE_ERROR_INPUT, "the frames leave 11: use shrinkage");
    for (uint64_t seed = 0; seed < 8; seed++) {
        dense x = related_rows(12, 60, seed);
        for (int64_t t = 0; t < x.columns; t++)
            AT(x, 5, t) = AT(x, 2, t) + (double)seed * AT(x, 11, t);
        ASSERT_FAILS(try_matrix(context, x, SLUICE_PEARSON, exact, matrix, NULL),
                     SLUICE_ERROR_INPUT, "a combination of others");
        sluice_series *series = series_of(context, x, SLUICE_PEARSON, true);
        sluice_window_matrices results = {.variability = dense_wrap(context, matrix)};
        ASSERT_FAILS(sluice_region_windows(series, &(sluice_windows){.length = 30, .step = 10},
                                           &exact, &results),
                     SLUICE_ERROR_INPUT, "singular in 4 of 4 windows");
        ASSERT_FAILS(sluice_region_windows(series, &(sluice_windows){.length = 10, .step = 10},
                                           &exact, &results),
                     SLUICE_ERROR_INPUT, "the frames leave 9");
        sluice_array_destroy(results.variability);
        sluice_series_destroy(series);
        free(x.data);
    }
    ASSERT_OK(sluice_context_destroy(context));
    free(matrix.data);
    free(brief.data);
}

enum { FRAMES = 150, LENGTH = 24, FLAT_ROW = 1, FLAT_FROM = 60, FLAT_TO = 90 };

typedef struct {
    int kind;
    dense x;
    bool censored[FRAMES];
    sluice_windows windows;
    sluice_window *list;
    stored matrices;
    dense variability;
    int64_t flat_count;
} window_trial;

static void check_windows(const window_trial *trial) {
    int64_t count = trial->matrices.extent.shape[0], size = trial->x.rows, flat_count = 0;
    dense *wanted = calloc(count, sizeof *wanted);
    dense given = {trial->matrices.extent.type, true, size, size, size, 0, trial->matrices.data};
    for (int64_t w = 0; w < count; w++) {
        double weights[FRAMES] = {0};
        int64_t start = trial->list[w].start;
        for (int64_t t = 0; t < LENGTH; t++)
            if (!trial->censored[start + t])
                weights[start + t] = trial->windows.taper == SLUICE_TAPER_HAMMING
                                         ? 0.54 - 0.46 * cos(2 * M_PI * (double)t / (LENGTH - 1))
                                         : 1;
        wanted[w] = reference_matrix(trial->x, weights, kinds[trial->kind].measure,
                                     kinds[trial->kind].options);
        check_symmetric_and_near(given, wanted[w], given.type == SLUICE_F32 ? 2e-6 : 1e-10);
        given.data += size * size * sluice_type_size(given.type);
        flat_count += start >= FLAT_FROM && start + LENGTH <= FLAT_TO;
    }
    CU_ASSERT(flat_count > 0 && trial->flat_count == flat_count);
    dense deviations = related_rows(size, size, 0);
    FOR_ELEMENTS (i, j, deviations) {
        double mean = 0, variance = 0;
        for (int64_t w = 0; w < count; w++)
            mean += AT(wanted[w], i, j) / (double)count;
        for (int64_t w = 0; w < count; w++)
            variance += pow(AT(wanted[w], i, j) - mean, 2) / (double)count;
        AT(deviations, i, j) = sqrt(variance);
    }
    check_symmetric_and_near(trial->variability, deviations, 1e-10);
    for (int64_t w = 0; w < count; w++)
        free(wanted[w].data);
    free(wanted);
    free(deviations.data);
}

static void run_windows(sluice_context *context, window_trial *trial, sluice_type type) {
    sluice_series *series = NULL;
    sluice_series_source source = {.measure = kinds[trial->kind].measure, .in_double = true};
    ASSERT_OK(try_series(context, trial->x, (sluice_cleaning){.censored = trial->censored}, source,
                         &series));
    int64_t count = 0, size = trial->x.rows;
    ASSERT_OK(sluice_series_list_windows(series, &trial->windows, &trial->list, &count));
    trial->matrices = (stored){{type, 3, {count, size, size}}, calloc(count * size * size, 8)};
    sluice_window_matrices results = {stored_array(context, &trial->matrices),
                                      dense_wrap(context, trial->variability), 0};
    ASSERT_OK(
        sluice_region_windows(series, &trial->windows, &kinds[trial->kind].options, &results));
    trial->flat_count = results.flat_count;
    check_windows(trial);
    ASSERT_OK(sluice_array_destroy(results.matrices));
    ASSERT_OK(sluice_array_destroy(results.variability));
    sluice_series_destroy(series);
    free(trial->matrices.data);
    free(trial->list);
}

void windows_of_every_measure(void) {
    uint64_t seed = 3;
    for (int i = 0; i < KIND_COUNT * SETTING_COUNT; i++) {
        int setting = i / KIND_COUNT;
        window_trial trial = {.kind = i % KIND_COUNT,
                              .windows = {LENGTH, setting == 0 ? 11 : 2,
                                          i % 2 ? SLUICE_TAPER_HAMMING : SLUICE_TAPER_NONE}};
        sluice_region_options options = kinds[trial.kind].options;
        int64_t size = options.partial && options.shrinkage == 0 ? 7 : setting == 0 ? 110 : 40;
        trial.x = related_rows(size, FRAMES, i);
        kill_rows(trial.x, 2, 4);
        for (int64_t t = 0; t < FRAMES; t++) {
            trial.censored[t] = t == 30 || (t > 105 && t < 120);
            AT(trial.x, FLAT_ROW, t) = t >= FLAT_FROM && t < FLAT_TO ? 7 : AT(trial.x, FLAT_ROW, t);
        }
        trial.variability = dense_random(SLUICE_F64, size, size, i % 2, 1, &seed);
        sluice_context *context = open_setting(setting);
        run_windows(context, &trial, i % 3 == 1 ? SLUICE_F32 : SLUICE_F64);
        ASSERT_OK(sluice_context_destroy(context));
        free(trial.x.data);
        free(trial.variability.data);
    }
}
