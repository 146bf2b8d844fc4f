/* Wrong calls, small budgets, and sinks and devices that fail. */
#include "verdicts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 300, FRAMES = 20 };

static const char *devices;
static int64_t indptr[ROWS + 1], degree[ROWS];
static double strength[ROWS];

static sluice_series *some_series(sluice_context *context, int64_t frames, sluice_measure measure) {
    uint64_t state = 1;
    table bold = networks(&state, ROWS, frames);
    sluice_series *series = series_of(context, bold, measure);
    free(bold.at);
    return series;
}

static void wrong_selections_are_named(void) {
    sluice_context *context = open_context(devices, NULL);
    sluice_pairs pairs = {.rows = some_series(context, FRAMES, SLUICE_PEARSON)};
    sluice_edges maps = {.degree = degree, .strength = strength};
    const struct {
        sluice_selection selection;
        const char *words;
    } cases[] = {{{SLUICE_THRESHOLD, .threshold = 30}, "from -1 to 1"},
                 {{SLUICE_THRESHOLD, .threshold = NAN}, "threshold"},
                 {{SLUICE_TOP_K, .k = 0}, "at least 1"},
                 {{SLUICE_TOP_K, .k = 3}, "maps of degree"},
                 {{SLUICE_DENSITY, .density = 5}, "at most 1"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_FAILS(sluice_correlate(&pairs, &cases[i].selection, &maps), SLUICE_ERROR_INPUT,
                     cases[i].words);
    ASSERT_FAILS(sluice_correlate(&pairs, &(sluice_selection){0}, &(sluice_edges){0}),
                 SLUICE_ERROR_INPUT, "give a sink");
    ASSERT_FAILS(sluice_correlate_dense(&pairs, NULL), SLUICE_ERROR_INPUT, "300 x 300");
    pairs.variability = &(sluice_windows){FRAMES + 1, 1, SLUICE_TAPER_NONE};
    ASSERT_FAILS(sluice_correlate(&pairs, &(sluice_selection){0}, &maps), SLUICE_ERROR_INPUT,
                 "longest run's 20");
    pairs = (sluice_pairs){pairs.rows, some_series(context, FRAMES + 1, SLUICE_PEARSON)};
    ASSERT_FAILS(sluice_correlate_dense(&pairs, NULL), SLUICE_ERROR_INPUT, "kept frames");
    sluice_series_destroy(pairs.rows);
    sluice_series_destroy(pairs.columns);
    ASSERT_OK(sluice_context_destroy(context));
}

static void what_f32_cannot_hold_is_refused(void) {
    sluice_context *context = open_context(devices, NULL);
    uint64_t state = 4;
    table bold = networks(&state, 5, 7);
    bold.at[9] = 1e25;
    sluice_pairs pairs = {.rows = series_of(context, bold, SLUICE_COVARIANCE)};
    ASSERT_FAILS(sluice_correlate_dense(&pairs, NULL), SLUICE_ERROR_INPUT, "change the units");
    int64_t count = 0;
    ASSERT_FAILS(sluice_series_count_flat_windows(pairs.rows, &(sluice_windows){3, 1}, &count),
                 SLUICE_ERROR_INPUT, "in_double");
    sluice_series_destroy(pairs.rows);
    free(bold.at);
    ASSERT_OK(sluice_context_destroy(context));
}

static void wrong_runs_are_named(void) {
    sluice_context *context = open_context(devices, NULL);
    uint64_t state = 2;
    table bold[] = {networks(&state, 5, 3), networks(&state, 6, 3)};
    void *memory[2];
    sluice_run runs[2] = {0};
    for (int i = 0; i < 2; i++)
        runs[i].bold = array_of(context, bold[i], SLUICE_F32, false, &memory[i]);
    sluice_series *series = NULL;
    sluice_series_source source = {.runs = runs, .run_count = 2};
    ASSERT_FAILS(sluice_series_create(context, &source, &series), SLUICE_ERROR_INPUT,
                 "run 2: it has 6 rows");
    runs->cleaning.censored = (const bool[]){true, false, true};
    ASSERT_FAILS(sluice_series_create(context, &source, &series), SLUICE_ERROR_INPUT,
                 "run 1: 1 of its 3 frames");
    CU_ASSERT_PTR_NULL(series);
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(sluice_array_destroy(runs[i].bold));
        free(memory[i]);
        free(bold[i].at);
    }
    ASSERT_OK(sluice_context_destroy(context));
}

static void the_least_budget_that_is_named_works(void) {
    uint64_t state = 3;
    table bold = networks(&state, 70, 2001), expected = reference_pairs(bold, bold, NULL, false);
    const sluice_selection selection = {SLUICE_THRESHOLD, .threshold = 0.1};
    sluice_sparse_entries entries = {0};
    sluice_sparse_sink sink = sluice_sparse_entries_sink(&entries);
    sluice_edges edges = {&sink, indptr, degree, strength};
    char budget[32] = "128K";
    for (int attempt = 0; attempt < 2; attempt++) {
        sluice_context *context = open_context("sim", "device-memory", budget, NULL);
        sluice_pairs pairs = {.rows = series_of(context, bold, SLUICE_PEARSON)};
        if (attempt == 0) {
            ASSERT_FAILS(sluice_correlate(&pairs, &selection, &edges), SLUICE_ERROR_INPUT,
                         "works is ");
            sscanf(strstr(sluice_last_error(), "works is "), "works is %31s", budget);
        } else {
            check_selection(&pairs, &selection, expected);
        }
        sluice_series_destroy(pairs.rows);
        ASSERT_OK(sluice_context_destroy(context));
    }
    free(bold.at);
    free(expected.at);
}

static sluice_status fill_up(void *self, sluice_context *context, int64_t count,
                             sluice_array **indices, sluice_array **data) {
    sluice_sparse_entries *entries = self;
    if (entries->count > 0)
        return sluice_fail(SLUICE_ERROR_IO, "the disk is full");
    return sluice_sparse_entries_sink(entries).extend(self, context, count, indices, data);
}

static void a_sink_that_fails_ends_the_call(void) {
    sluice_context *context = open_context(devices, "tile", "64", NULL);
    sluice_pairs pairs = {.rows = some_series(context, FRAMES, SLUICE_PEARSON)};
    for (int rule = SLUICE_THRESHOLD; rule <= SLUICE_DENSITY; rule++) {
        sluice_sparse_entries entries = {0};
        sluice_edges edges = {.sink = &(sluice_sparse_sink){&entries, fill_up}, .indptr = indptr};
        ASSERT_FAILS(sluice_correlate(&pairs, &(sluice_selection){rule, 0, 5, 0.5}, &edges),
                     SLUICE_ERROR_IO, "the disk is full");
        sluice_sparse_entries_free(&entries);
    }
    sluice_series_destroy(pairs.rows);
    ASSERT_OK(sluice_context_destroy(context));
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {
        TEST_CASE(wrong_selections_are_named), TEST_CASE(what_f32_cannot_hold_is_refused),
        TEST_CASE(wrong_runs_are_named), TEST_CASE(the_least_budget_that_is_named_works),
        TEST_CASE(a_sink_that_fails_ends_the_call)};
    return RUN_TESTS(cases);
}
