/* Cleaning against Gram-Schmidt on all of the regressors, in long double. */
#include "rig.h"

enum { MOST_FRAMES = 201, ROWS = 4 };

typedef struct {
    long double vectors[MOST_FRAMES][MOST_FRAMES];
    int64_t count, frames;
    const bool *censored;
} span;

/* Returns the norm that is left, or 0 if that is only rounding. */
static long double remove_span(const span *removed, long double *x) {
    long double before = 0, after = 0;
    for (int64_t t = 0; t < removed->frames; t++) {
        x[t] = removed->censored[t] ? 0 : x[t];
        before += x[t] * x[t];
    }
    for (int64_t i = 0; i < 2 * removed->count; i++) {
        const long double *vector = removed->vectors[i % removed->count];
        long double dot = 0;
        for (int64_t t = 0; t < removed->frames; t++)
            dot += vector[t] * x[t];
        for (int64_t t = 0; t < removed->frames; t++)
            x[t] -= dot * vector[t];
    }
    for (int64_t t = 0; t < removed->frames; t++)
        after += x[t] * x[t];
    return after > 1e-22L * before ? sqrtl(after) : 0;
}

/* Takes in the vector after the last. */
static void extend(span *removed) {
    long double *x = removed->vectors[removed->count], norm = remove_span(removed, x);
    for (int64_t t = 0; norm > 0 && t < removed->frames; t++)
        x[t] /= norm;
    removed->count += norm > 0;
}

static void span_regressors(const sluice_cleaning *cleaning, span *removed) {
    int64_t frames = removed->frames, confounds = cleaning->confound_count;
    for (int64_t i = 0; i <= cleaning->detrend + confounds; extend(removed), i++)
        for (int64_t t = 0; t < frames; t++)
            removed->vectors[removed->count][t] =
                i < confounds ? cleaning->confounds[t * confounds + i] : powl(t, i - confounds);
    for (int64_t wave = 2; wave <= frames && cleaning->repetition_time > 0; wave++) {
        int64_t cycles = wave / 2;
        double hertz = (double)cycles / ((double)frames * cleaning->repetition_time);
        if (hertz >= cleaning->high_pass &&
            (cleaning->low_pass == 0 || hertz <= cleaning->low_pass))
            continue;
        for (int64_t t = 0; t < frames; t++)
            removed->vectors[removed->count][t] =
                (wave % 2 ? sinl : cosl)(2 * M_PIl * cycles * t / frames);
        extend(removed);
    }
}

/* Of any size, and some constant, zero, repeated or far from zero. */
static dense awkward_confounds(int64_t frames, int64_t count, uint64_t *seed) {
    dense confounds = dense_random(SLUICE_F64, frames, count, true, 0, seed);
    FOR_ELEMENTS (t, j, confounds) {
        double special[] = {noise(seed), 3.3, 0, AT(confounds, t, 0), 100 + noise(seed)};
        AT(confounds, t, j) =
            (j < 5 ? special[j] : noise(seed)) * pow(10, (double)(j * 7 % 17 - 8));
    }
    return confounds;
}

static void check_cleaning(sluice_context *context, int64_t frames, sluice_cleaning cleaning,
                           int64_t censored_count) {
    uint64_t seed = frames;
    bool censored[MOST_FRAMES] = {0};
    dense x = related_rows(ROWS, frames, seed);
    dense confounds = awkward_confounds(frames, cleaning.confound_count, &seed);
    for (int64_t i = 0; i < censored_count; i++) {
        int64_t t = i < 3 ? i : random_below(&seed, frames);
        censored[t] = true;
        for (int64_t j = 0; j < confounds.columns; j++)
            AT(confounds, t, j) = NAN;
    }
    cleaning.confounds = (double *)confounds.data;
    cleaning.censored = censored;
    static span removed;
    removed = (span){.frames = frames, .censored = censored};
    span_regressors(&cleaning, &removed);

    sluice_series *series = NULL;
    sluice_series_source source = {.measure = SLUICE_COVARIANCE, .in_double = true};
    ASSERT_OK(try_series(context, x, cleaning, source, &series));
    CU_ASSERT_EQUAL(sluice_series_describe(series)->regressors, removed.count);
    dense cleaned =
        dense_random(SLUICE_F64, ROWS, sluice_series_describe(series)->frames, false, 1, &seed);
    sluice_array *out = dense_wrap(context, cleaned);
    ASSERT_OK(sluice_region_series(series, out));
    for (int64_t i = 0; i < ROWS; i++) {
        long double residual[MOST_FRAMES];
        for (int64_t t = 0; t < frames; t++)
            residual[t] = AT(x, i, t);
        remove_span(&removed, residual);
        for (int64_t t = 0, kept = 0; t < frames; t++)
            if (!censored[t])
                CU_ASSERT(fabsl(residual[t] - creal(dense_get(cleaned, i, kept++))) < 1e-9);
    }
    ASSERT_OK(sluice_array_destroy(out));
    sluice_series_destroy(series);
    free(x.data);
    free(confounds.data);
    free(cleaned.data);
}

void cleaning_is_least_squares(void) {
    static const sluice_cleaning cleanings[] = {
        {0},
        {.detrend = 3},
        {.detrend = 1, .confound_count = 12},
        {.confound_count = 130},
        {.detrend = 2,
         .confound_count = 8,
         .high_pass = 0.01,
         .low_pass = 0.1,
         .repetition_time = 2},
        {.confound_count = 8, .high_pass = 0.02, .repetition_time = 2},
        {.detrend = 1, .low_pass = 0.2, .repetition_time = 2},
        {.high_pass = 0.15, .low_pass = 0.25, .repetition_time = 2}};
    sluice_context *context = open_context(devices, NULL);
    for (size_t i = 0; i < 3 * sizeof cleanings / sizeof *cleanings; i++)
        check_cleaning(context, i % 3 == 2 ? 201 : 200, cleanings[i / 3], i % 3 ? 15 : 0);
    ASSERT_OK(sluice_context_destroy(context));
}

void wrong_cleanings_are_refused(void) {
    static const double with_nan[40] = {[7] = NAN};
    static const struct {
        sluice_cleaning cleaning;
        const char *words;
    } wrong[] = {
        {{.detrend = -1}, "degree -1"},
        {{.detrend = 2000000000}, "for 0 to 37"},
        {{.confound_count = 1}, "confound_count is 1"},
        {{.confounds = with_nan, .confound_count = 1}, "confound 0 is nan in frame 7"},
        {{.high_pass = 0.01}, "needs the repetition time"},
        {{.high_pass = NAN, .repetition_time = 2}, "positive frequency"},
        {{.low_pass = 0.3, .repetition_time = 2}, "Nyquist frequency, 0.25 Hz"},
        {{.high_pass = 0.1, .low_pass = 0.01, .repetition_time = 2}, "is empty"},
        {{.high_pass = 0.013, .low_pass = 0.02, .repetition_time = 2}, "0.0125 Hz apart"},
        {{.detrend = 3, .low_pass = 0.03, .repetition_time = 2}, "leaves 1 degrees of freedom"}};
    sluice_context *context = open_context(devices, NULL);
    dense x = related_rows(ROWS, 40, 1);
    sluice_series *series = NULL;
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++)
        ASSERT_FAILS(try_series(context, x, wrong[i].cleaning, (sluice_series_source){0}, &series),
                     SLUICE_ERROR_INPUT, wrong[i].words);
    free(x.data);
    ASSERT_OK(sluice_context_destroy(context));
}
