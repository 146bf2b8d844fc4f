/* Measures, runs, cleaning and windows, seen through dense matrices. */
#include "verdicts.h"

#include <math.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_RUNS = 3, MOST_FRAMES = 80, CONFOUNDS = 2 };

static const char *devices;

typedef struct {
    sluice_context *context;
    sluice_measure measure;
    sluice_series *series;
    int64_t run_count;
    table bold[MOST_RUNS], confounds[MOST_RUNS];
    bool censored[MOST_RUNS][MOST_FRAMES];
    bool is_cleaned;
    table joined; /* as the series should be, up to each row's scale */
    int64_t run_of[MOST_RUNS * MOST_FRAMES], time_of[MOST_RUNS * MOST_FRAMES];
} study;

static void remove_part_along(double *x, const double *direction, int64_t count) {
    double along = 0, squares = 0;
    for (int64_t t = 0; t < count; t++) {
        along += x[t] * direction[t];
        squares += direction[t] * direction[t];
    }
    for (int64_t t = 0; t < count; t++)
        x[t] -= along / squares * direction[t];
}

/* The mean, a line and the confounds, by Gram-Schmidt twice over. */
static void clean(table values, const int64_t *times, table confounds) {
    table design = table_of(2 + CONFOUNDS, values.columns);
    for (int64_t t = 0; t < values.columns; t++)
        for (int k = 0; k < design.rows; k++)
            row_in(design, k)[t] =
                k < 2 ? pow((double)times[t], k) : row_in(confounds, times[t])[k - 2];
    for (int64_t k = 0; k < design.rows + values.rows; k++) {
        double *x = k < design.rows ? row_in(design, k) : row_in(values, k - design.rows), sum = 0;
        for (int pass = 0; pass < 2; pass++)
            for (int64_t earlier = 0; earlier < k && earlier < design.rows; earlier++)
                remove_part_along(x, row_in(design, earlier), values.columns);
        for (int64_t t = 0; t < values.columns; t++)
            sum += fabs(x[t]);
        if (sum < 1e-7)
            memset(x, 0, values.columns * sizeof *x);
    }
    free(design.at);
}

static void standardise(table values, bool scales) {
    for (int64_t row = 0; row < values.rows; row++) {
        double *x = row_in(values, row), first = x[0], mean = 0, squares = 0;
        for (int64_t t = 0; t < values.columns; t++)
            mean += (x[t] -= first) / (double)values.columns;
        for (int64_t t = 0; t < values.columns; t++)
            squares += pow(x[t] -= mean, 2);
        for (int64_t t = 0; scales && squares > 0 && t < values.columns; t++)
            x[t] /= sqrt(squares / (double)values.columns);
    }
}

static table columns_of(table values, const int64_t *picks, int64_t count) {
    table part = table_of(values.rows, count);
    for (int64_t row = 0; row < values.rows; row++)
        for (int64_t t = 0; t < count; t++)
            row_in(part, row)[t] = row_in(values, row)[picks[t]];
    return part;
}

static void join_by_hand(study *made) {
    int64_t frames = 0, rows = made->bold->rows;
    for (int64_t run = 0; run < made->run_count; run++) {
        for (int64_t t = 0; t < made->bold[run].columns; t++) {
            made->run_of[frames] = run;
            made->time_of[frames] = t;
            frames += !made->censored[run][t];
        }
    }
    made->joined = table_of(rows, frames);
    for (int64_t first = 0, end = 0; first < frames; first = end) {
        int64_t run = made->run_of[first];
        while (end < frames && made->run_of[end] == run)
            end++;
        table part = columns_of(made->bold[run], made->time_of + first, end - first);
        if (made->is_cleaned)
            clean(part, made->time_of + first, made->confounds[run]);
        if (made->measure == SLUICE_SPEARMAN)
            rank_rows(part);
        standardise(part, made->measure != SLUICE_COVARIANCE);
        for (int64_t row = 0; row < rows; row++)
            memcpy(row_in(made->joined, row) + first, row_in(part, row), part.columns * 8);
        free(part.at);
    }
}

/* Row 0 is constant at the start of each run, and row 1 is a line. */
static void open_study(uint64_t seed, study *made) {
    uint64_t state = seed;
    *made = (study){.context = open_context(devices, "tile", seed % 5 ? "auto" : "33", NULL),
                    .measure = (sluice_measure)(seed % 3),
                    .run_count = 1 + random_below(&state, MOST_RUNS),
                    .is_cleaned = seed % 2};
    int64_t rows = 10 + random_below(&state, 120);
    sluice_run runs[MOST_RUNS] = {0};
    void *memory[MOST_RUNS] = {0};
    for (int64_t run = 0; run < made->run_count; run++) {
        int64_t frames = 30 + random_below(&state, MOST_FRAMES - 30);
        table bold = made->bold[run] = networks(&state, rows, frames);
        made->confounds[run] = networks(&state, frames, CONFOUNDS);
        spoil_rows(&state, bold);
        for (int64_t t = 0; t < frames; t++) {
            row_in(bold, 0)[t] = t < 15 ? 7 : (double)random_below(&state, 4);
            row_in(bold, 1)[t] = (double)t / 64;
            made->censored[run][t] = seed % 4 > 1 && random_below(&state, 5) == 0;
        }
        runs[run].bold = array_of(made->context, bold, (sluice_type)random_below(&state, 2),
                                  random_below(&state, 2), &memory[run]);
        if (made->is_cleaned)
            runs[run].cleaning = (sluice_cleaning){1, made->confounds[run].at, CONFOUNDS};
        runs[run].cleaning.censored = made->censored[run];
    }
    ASSERT_OK(sluice_series_create(
        made->context, &(sluice_series_source){runs, made->run_count, made->measure, true},
        &made->series));
    for (int64_t run = 0; run < made->run_count; run++) {
        ASSERT_OK(sluice_array_destroy(runs[run].bold));
        free(memory[run]);
    }
    join_by_hand(made);
}

static void close_study(study *done) {
    sluice_series_destroy(done->series);
    ASSERT_OK(sluice_context_destroy(done->context));
    for (int64_t run = 0; run < done->run_count; run++) {
        free(done->bold[run].at);
        free(done->confounds[run].at);
    }
    free(done->joined.at);
}

static int64_t dead_rows(table expected) {
    int64_t dead = 0;
    for (int64_t row = 0; row < expected.rows; row++)
        dead += isnan(row_in(expected, row)[row]) != 0;
    return dead;
}

static void runs_are_cleaned_and_joined(void) {
    for (uint64_t seed = 1; seed <= 24; seed++) {
        study made;
        open_study(seed, &made);
        table expected =
            reference_pairs(made.joined, made.joined, NULL, made.measure == SLUICE_COVARIANCE);
        check_dense(made.context, &(sluice_pairs){.rows = made.series}, expected);
        const sluice_series_info *info = sluice_series_describe(made.series);
        CU_ASSERT_EQUAL(info->frames, made.joined.columns);
        CU_ASSERT_EQUAL(info->regressors, made.run_count * (made.is_cleaned ? 2 + CONFOUNDS : 1));
        CU_ASSERT_EQUAL(info->constant_rows + info->non_finite_rows, dead_rows(expected));
        free(expected.at);
        close_study(&made);
    }
}

static double weight_at(const sluice_windows *windows, int64_t frame) {
    double t = (double)frame, last = (double)windows->length - 1;
    const double weights[] = {1, 0.08 + 0.92 * pow(sin(M_PI * t / last), 2),
                              pow(sin(M_PI * (t + 1) / (last + 2)), 2),
                              exp(-18 * pow((t - last / 2) / (last + 1), 2))};
    return weights[windows->taper];
}

/* It has no rows if the window is left out. */
static table window_by_hand(const study *made, const sluice_windows *windows, int64_t run,
                            int64_t start) {
    int64_t picks[MOST_FRAMES], count = 0;
    double weights[MOST_FRAMES];
    for (int64_t t = 0; t < made->joined.columns; t++) {
        int64_t place = made->time_of[t] - start;
        if (made->run_of[t] == run && place >= 0 && place < windows->length) {
            weights[count] = weight_at(windows, place);
            picks[count++] = t;
        }
    }
    if (count < 3 || 2 * count < windows->length)
        return (table){0};
    table part = columns_of(made->joined, picks, count);
    if (made->measure == SLUICE_SPEARMAN)
        rank_rows(part);
    table pairs = reference_pairs(part, part, weights, made->measure == SLUICE_COVARIANCE);
    free(part.at);
    return pairs;
}

/* Also adds up each pair's values and their squares, and counts the rows that are flat. */
static int64_t check_each_window(const study *made, const sluice_windows *windows, table whole,
                                 table sums, int64_t *flat) {
    sluice_window *list = NULL;
    int64_t count = 0, seen = 0;
    ASSERT_OK(sluice_series_list_windows(made->series, windows, &list, &count));
    for (int64_t run = 0; run < made->run_count; run++) {
        for (int64_t start = 0; start + windows->length <= made->bold[run].columns;
             start += windows->step) {
            table expected = window_by_hand(made, windows, run, start);
            if (!expected.at)
                continue;
            for (int64_t i = 0; i < sums.columns; i++) {
                double *r = &expected.at[i];
                *r = isnan(whole.at[i]) ? NAN : *r;
                row_in(sums, 0)[i] += isnan(*r) ? 0 : *r;
                row_in(sums, 1)[i] += isnan(*r) ? 0 : *r * *r;
            }
            *flat += dead_rows(expected) - dead_rows(whole);
            CU_ASSERT_FATAL(seen < count && list[seen].run == run && list[seen].start == start);
            sluice_pairs pairs = {0};
            ASSERT_OK(sluice_series_window(made->series, windows, &list[seen++], &pairs.rows));
            check_dense(made->context, &pairs, expected);
            sluice_series_destroy(pairs.rows);
            free(expected.at);
        }
    }
    CU_ASSERT_EQUAL(seen, count);
    free(list);
    return count;
}

static void windows_and_their_variability_agree_with_f64(void) {
    int64_t all_flat = 0;
    for (uint64_t seed = 1; seed <= 12; seed++) {
        study made;
        open_study(seed, &made);
        const sluice_windows windows = {12 + (int64_t)seed % 3, 2 + (int64_t)seed, seed / 2 % 4};
        table whole = reference_pairs(made.joined, made.joined, NULL, false);
        table sums = table_of(2, whole.rows * whole.columns);
        int64_t flat = 0, counted = -1;
        double count = (double)check_each_window(&made, &windows, whole, sums, &flat);
        ASSERT_OK(sluice_series_count_flat_windows(made.series, &windows, &counted));
        CU_ASSERT_EQUAL(counted, flat);
        all_flat += flat;

        for (int64_t i = 0; i < sums.columns; i++)
            if (!isnan(whole.at[i]))
                whole.at[i] = i % (whole.rows + 1) == 0
                                  ? 0
                                  : sqrt(fmax(0, row_in(sums, 1)[i] / count -
                                                     pow(row_in(sums, 0)[i] / count, 2)));
        const sluice_pairs pairs = {.rows = made.series, .variability = &windows};
        if (made.measure != SLUICE_COVARIANCE) {
            check_dense(made.context, &pairs, whole);
            check_selection(&pairs, &(sluice_selection){SLUICE_DENSITY, .density = 0.1}, whole);
        }
        free(whole.at);
        free(sums.at);
        close_study(&made);
    }
    CU_ASSERT(all_flat > 0);
}

static void check_window(sluice_context *context, sluice_series *series, table bold,
                         const sluice_windows *windows, int64_t start) {
    enum { SEEDS = 2 };
    int64_t picks[MOST_FRAMES];
    for (int64_t t = 0; t < windows->length; t++)
        picks[t] = start + t;
    table part = columns_of(bold, picks, windows->length), seeds = {SEEDS, part.columns, part.at};
    table expected = reference_pairs(part, seeds, NULL, false);
    sluice_pairs pairs = {.columns = series_of(context, seeds, SLUICE_PEARSON)};
    ASSERT_OK(sluice_series_window(series, windows, &(sluice_window){0, start, windows->length},
                                   &pairs.rows));
    check_dense(context, &pairs, expected);
    sluice_series_destroy(pairs.rows);
    sluice_series_destroy(pairs.columns);
    free(part.at);
    free(expected.at);
}

static void a_window_keeps_its_digits_after_a_jump(void) {
    uint64_t state = 6;
    sluice_context *context = open_context(devices, NULL);
    table bold = networks(&state, 30, 80);
    for (int64_t i = 0; i < bold.rows * bold.columns; i++)
        bold.at[i] += i % bold.columns < 40 ? 0 : 1e5 / 3;
    sluice_series *series = series_of(context, bold, SLUICE_PEARSON);
    for (int64_t start = 0; start <= 60; start += 30)
        check_window(context, series, bold, &(sluice_windows){20, 30, SLUICE_TAPER_NONE}, start);
    sluice_series_destroy(series);
    free(bold.at);
    ASSERT_OK(sluice_context_destroy(context));
}

static void a_series_past_the_budget_is_not_fetched_for_each_window(void) {
    enum { ROWS = 1000, FRAMES = 1000, WINDOWS = 40, BYTES = 8 * ROWS * FRAMES };
    uint64_t state = 5;
    sluice_context *context = open_context(
        devices, "host-memory", strstr(devices, "cuda") ? "1G" : "2M", "device-memory", "2M", NULL);
    table bold = networks(&state, ROWS, FRAMES);
    sluice_series *series = series_of(context, bold, SLUICE_PEARSON);
    const sluice_windows windows = {20, 1, SLUICE_TAPER_NONE};
    sluice_context_reset_counters(context);
    for (int64_t start = 0; start < WINDOWS; start++)
        check_window(context, series, bold, &windows, start);
    check_window(context, series, bold, &windows, FRAMES - windows.length);
    check_window(context, series, bold, &windows, FRAMES - windows.length - 1);
    sluice_totals totals = sluice_context_totals(context);
    CU_ASSERT(totals.bytes_read + totals.bytes_to_device < (int64_t)WINDOWS * BYTES / 4);
    sluice_series_destroy(series);
    free(bold.at);
    ASSERT_OK(sluice_context_destroy(context));
}

static void seeds_are_columns(void) {
    uint64_t state = 3;
    sluice_context *context = open_context(devices, NULL);
    for (int64_t count = 1; count < 70; count += 33) {
        table bold = networks(&state, 300, 41), seeds = networks(&state, count, 41);
        sluice_pairs pairs = {series_of(context, bold, SLUICE_PEARSON),
                              series_of(context, seeds, SLUICE_PEARSON), .fisher_z = count > 1};
        table expected = reference_pairs(bold, seeds, NULL, false);
        check_dense(context, &pairs, expected);
        sluice_series_destroy(pairs.rows);
        sluice_series_destroy(pairs.columns);
        free(bold.at);
        free(seeds.at);
        free(expected.at);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {TEST_CASE(runs_are_cleaned_and_joined),
                               TEST_CASE(windows_and_their_variability_agree_with_f64),
                               TEST_CASE(a_series_past_the_budget_is_not_fetched_for_each_window),
                               TEST_CASE(a_window_keeps_its_digits_after_a_jump),
                               TEST_CASE(seeds_are_columns)};
    return RUN_TESTS(cases);
}
