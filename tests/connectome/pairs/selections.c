/* Thresholds, top-k, densities and maps, over sizes, tiles and budgets. */
#include "verdicts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;

static void random_problems_agree_with_f64(void) {
    static const char *const budgets[] = {"512K", "3M", "1G"}, *const tiles[] = {"37", "128",
                                                                                 "auto"};
    for (uint64_t seed = 1; seed <= 24; seed++) {
        uint64_t state = seed;
        const char *budget = budgets[seed % 3];
        bool is_host = strcmp(devices, "cpu") == 0;
        sluice_context *context = open_context(
            devices, "tile", tiles[seed / 3 % 3], is_host ? "host-memory" : "device-memory",
            is_host || strstr(devices, "cuda") ? (seed % 3 == 2 ? "1G" : "8M") : budget, NULL);
        table bold = networks(&state, 1 + random_below(&state, seed < 4 ? 9 : 500),
                              5 + random_below(&state, 60));
        if (random_below(&state, 2))
            spoil_rows(&state, bold);
        bool is_covariance = seed % 4 == 0;
        sluice_pairs pairs = {
            series_of(context, bold, is_covariance ? SLUICE_COVARIANCE : SLUICE_PEARSON),
            .fisher_z = seed % 4 == 1};
        table expected = reference_pairs(bold, bold, NULL, is_covariance);
        check_dense(context, &pairs, expected);
        check_every_rule(&state, &pairs, expected, !is_covariance);
        sluice_series_destroy(pairs.rows);
        ASSERT_OK(sluice_context_destroy(context));
        free(bold.at);
        free(expected.at);
    }
}

/* `bold` is freed. */
static void check_problem(table bold, const char *budget, const sluice_selection *selections,
                          int count) {
    sluice_context *context = open_context(
        devices, strcmp(devices, "cpu") == 0 ? "host-memory" : "device-memory", budget, NULL);
    sluice_pairs pairs = {.rows = series_of(context, bold, SLUICE_PEARSON)};
    table expected = reference_pairs(bold, bold, NULL, false);
    for (int i = 0; i < count; i++) {
        check_selection(&pairs, &selections[i], expected);
        if (selections[i].rule == SLUICE_THRESHOLD)
            check_maps(&pairs, &selections[i], expected);
    }
    sluice_series_destroy(pairs.rows);
    ASSERT_OK(sluice_context_destroy(context));
    free(bold.at);
    free(expected.at);
}

static void rows_longer_than_a_segment_stay_in_order(void) {
    uint64_t state = 7;
    const sluice_selection selections[] = {{SLUICE_THRESHOLD, .threshold = 0.7},
                                           {SLUICE_TOP_K, .k = 40, .absolute = true},
                                           {SLUICE_DENSITY, .density = 0.003}};
    check_problem(networks(&state, strstr(devices, "cuda") ? 9001 : 4300, 11), "1G", selections, 3);
}

/* The first rows have no edges, so the lists overflow where the dense part begins. */
static void a_panel_that_overflows_is_taken_again(void) {
    uint64_t state = 8;
    table bold = networks(&state, 2400, 9);
    memset(bold.at, 0, bold.columns * 700 * sizeof *bold.at);
    const sluice_selection selections[] = {{SLUICE_THRESHOLD, .threshold = -1},
                                           {SLUICE_DENSITY, .density = 1}};
    check_problem(bold, "8M", selections, 2);
}

/* With two frames, every r is 1 or -1. */
static void equal_values_are_cut_exactly(void) {
    uint64_t state = 9;
    const sluice_selection selections[] = {{SLUICE_DENSITY, .density = 0.001, .absolute = true},
                                           {SLUICE_TOP_K, .k = 7},
                                           {SLUICE_THRESHOLD, .threshold = 1}};
    check_problem(networks(&state, 2000, 2), "16M", selections, 3);
}

/* The rows that are sampled are all alike, and the others are not. */
static void a_misleading_sample_costs_only_time(void) {
    uint64_t state = 10;
    table bold = networks(&state, 2048, 20);
    for (int64_t row = 8; row < bold.rows; row += 8)
        memcpy(row_in(bold, row), bold.at, bold.columns * sizeof *bold.at);
    check_problem(bold, "1G", &(sluice_selection){SLUICE_DENSITY, .density = 0.2}, 1);
}

static void a_threshold_is_estimated_from_a_sample(void) {
    uint64_t state = 11;
    sluice_context *context = open_context(devices, NULL);
    table bold = networks(&state, 3000, 30), maps = table_of(2, bold.rows);
    sluice_pairs pairs = {.rows = series_of(context, bold, SLUICE_PEARSON)};
    const sluice_selection selection = {SLUICE_THRESHOLD, .threshold = 0.3};
    sluice_edges edges = {.degree = (int64_t *)maps.at, .strength = row_in(maps, 1)};
    int64_t estimate = 0;
    ASSERT_OK(sluice_correlate(&pairs, &selection, &edges));
    ASSERT_OK(sluice_correlate_estimate(&pairs, &selection, &estimate));
    CU_ASSERT(edges.count > 10000 && llabs(estimate - edges.count) < edges.count / 5);
    sluice_series_destroy(pairs.rows);
    ASSERT_OK(sluice_context_destroy(context));
    free(bold.at);
    free(maps.at);
}

int main(int argc, char **argv) {
    devices = argc > 1 ? argv[1] : "cpu";
    require_devices(devices);
    const test_case cases[] = {TEST_CASE(random_problems_agree_with_f64),
                               TEST_CASE(rows_longer_than_a_segment_stay_in_order),
                               TEST_CASE(a_panel_that_overflows_is_taken_again),
                               TEST_CASE(equal_values_are_cut_exactly),
                               TEST_CASE(a_misleading_sample_costs_only_time),
                               TEST_CASE(a_threshold_is_estimated_from_a_sample)};
    return RUN_TESTS(cases);
}
