/* Series and their pairs on ranks, whose budgets and tiles differ. */
#include "verdicts.h"

#include <math.h>
#include <ranks_harness.h>
#include <stdlib.h>
#include <string.h>

static const char *devices;
static sluice_ranks *world;

static sluice_context *open_unlike_context(int turn) {
    static const char *const budgets[] = {"512K", "3M", "1G"}, *const tiles[] = {"37", "auto"};
    turn += sluice_ranks_index(world);
    bool has_card = strstr(devices, "cuda");
    return open_context(devices, "tile", tiles[turn % 2], "host-memory",
                        turn % 3 && !has_card ? "8M" : "1G", "device-memory",
                        has_card ? "8M" : budgets[turn % 3], NULL);
}

static void portions_follow_each_other_with_equal_work(void) {
    const int64_t sizes[] = {1, 4, 1000, 228453, INT32_MAX};
    const sluice_selection upper = {SLUICE_DENSITY};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        for (int parts = 1; parts <= 512; parts = 3 * parts - 1) {
            double rows = (double)sizes[i];
            int64_t next = 0;
            for (int index = 0; index < parts; index++) {
                sluice_portion part = sluice_correlate_portion(sizes[i], &upper, parts, index);
                double count = (double)part.count, width = rows - (double)part.first - count / 2;
                CU_ASSERT(part.first == next && part.count >= 0);
                CU_ASSERT(fabs(count * width - rows * rows / 2 / parts) <= rows);
                next += part.count;
            }
            CU_ASSERT_EQUAL(next, sizes[i]);
        }
    }
}

/* The first have fewer rows than there may be ranks. */
static void random_problems_agree_with_f64(void) {
    for (int seed = 1; seed <= 8; seed++) {
        uint64_t state = seed;
        sluice_context *context = open_unlike_context(seed);
        table bold = networks(&state, seed < 4 ? seed : 5 + random_below(&state, 400),
                              5 + random_below(&state, 60));
        if (seed > 4)
            spoil_rows(&state, bold);
        bool is_covariance = seed % 4 == 0;
        sluice_pairs pairs = {series_on_ranks(context, bold,
                                              is_covariance ? SLUICE_COVARIANCE : SLUICE_PEARSON,
                                              world),
                              .fisher_z = seed % 4 == 1, .ranks = world};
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
static void check_problem(sluice_context *context, table bold, const sluice_selection *selection) {
    sluice_pairs pairs = {series_on_ranks(context, bold, SLUICE_PEARSON, world), .ranks = world};
    table expected = reference_pairs(bold, bold, NULL, false);
    check_selection(&pairs, selection, expected);
    sluice_series_destroy(pairs.rows);
    ASSERT_OK(sluice_context_destroy(context));
    free(bold.at);
    free(expected.at);
}

static void a_series_beyond_the_budgets_is_shared_in_rounds(void) {
    uint64_t state = 1;
    const char *budget = strstr(devices, "cuda") ? "64M" : "2M";
    sluice_context *context =
        open_context(devices, "host-memory", budget, "device-memory", budget, NULL);
    check_problem(context, networks(&state, 203, 2000), &(sluice_selection){SLUICE_TOP_K, .k = 9});
}

/* The rows that are sampled are all alike, and the others are not. */
static void all_search_again_after_a_misleading_sample(void) {
    uint64_t state = 2;
    table bold = networks(&state, 1024, 20);
    for (int64_t row = 4; row < bold.rows; row += 4)
        memcpy(row_in(bold, row), bold.at, bold.columns * sizeof *bold.at);
    check_problem(open_context(devices, NULL), bold,
                  &(sluice_selection){SLUICE_DENSITY, .density = 0.2});
}

/* Rows of two 1s and two -1s, so that every r is exactly -1, 0 or 1. */
static table signs(int64_t rows) {
    uint64_t state = 3;
    table bold = table_of(rows, 4);
    for (int64_t row = 0; row < rows; row++) {
        int64_t partner = 1 + random_below(&state, 3);
        double sign = random_below(&state, 2) ? 1 : -1;
        for (int64_t t = 0; t < 4; t++)
            row_in(bold, row)[t] = t == 0 || t == partner ? sign : -sign;
    }
    return bold;
}

/* Returns the indptr. */
static int64_t *select_density(const sluice_pairs *pairs, const sluice_selection *selection,
                               sluice_sparse_entries *entries) {
    sluice_sparse_sink sink = sluice_sparse_entries_sink(entries);
    sluice_edges edges = {&sink,
                          (int64_t *)table_of(1, sluice_series_describe(pairs->rows)->rows).at};
    ASSERT_OK(sluice_correlate(pairs, selection, &edges));
    return edges.indptr;
}

static void check_ties(int64_t rows, const sluice_selection *selection) {
    sluice_context *context = open_context(devices, NULL);
    table bold = signs(rows);
    sluice_pairs pairs = {series_on_ranks(context, bold, SLUICE_PEARSON, world)};
    sluice_sparse_entries alone = {0}, spread = {0};
    int64_t *starts = select_density(&pairs, selection, &alone);
    pairs.ranks = world;
    int64_t *own_starts = select_density(&pairs, selection, &spread), wrong = 0;
    sluice_portion own = sluice_correlate_portion(rows, selection, sluice_ranks_count(world),
                                                  sluice_ranks_index(world));
    for (int64_t i = 0; i <= own.count; i++)
        wrong += own_starts[i] != starts[own.first + i] - starts[own.first];
    CU_ASSERT_EQUAL_FATAL(wrong, 0);
    for (int64_t i = 0; i < spread.count; i++)
        wrong += spread.indices[i] != alone.indices[starts[own.first] + i];
    CU_ASSERT(alone.count > 0 && wrong == 0);
    sluice_sparse_entries_free(&alone);
    sluice_sparse_entries_free(&spread);
    sluice_series_destroy(pairs.rows);
    ASSERT_OK(sluice_context_destroy(context));
    free(starts);
    free(own_starts);
    free(bold.at);
}

/* In the last there are so many that up to three ranks raise their floors. */
static void ties_at_a_density_are_those_of_one_machine(void) {
    for (int tenths = 1; tenths < 10; tenths += 2)
        check_ties(150, &(sluice_selection){SLUICE_DENSITY, .density = tenths / 10.0});
    check_ties(4600, &(sluice_selection){SLUICE_DENSITY, .density = 0.001, .absolute = true});
}

static sluice_status refuse_entries(void *self, sluice_context *context, int64_t count,
                                    sluice_array **indices, sluice_array **data) {
    (void)self, (void)context, (void)count, (void)indices, (void)data;
    return sluice_fail(SLUICE_ERROR_IO, "the sink is full");
}

static void a_failure_of_the_last_rank_reaches_all(void) {
    uint64_t state = 4;
    bool is_last = sluice_ranks_index(world) == sluice_ranks_count(world) - 1;
    sluice_context *context = open_context(devices, NULL);
    table bold = networks(&state, 100, 8), room = table_of(1, bold.rows);
    sluice_pairs pairs = {series_on_ranks(context, bold, SLUICE_PEARSON, world), .ranks = world};
    for (int rule = SLUICE_THRESHOLD; rule <= SLUICE_DENSITY; rule++) {
        const sluice_selection selection = {rule, .k = 3, .density = 0.5};
        sluice_sparse_entries entries = {0};
        sluice_sparse_sink sink = is_last ? (sluice_sparse_sink){NULL, refuse_entries}
                                          : sluice_sparse_entries_sink(&entries);
        sluice_edges edges = {&sink, (int64_t *)room.at};
        ASSERT_FAILS(sluice_correlate(&pairs, &selection, &edges), SLUICE_ERROR_IO, "is full");
        edges.sink = is_last ? NULL : &sink;
        ASSERT_FAILS(sluice_correlate(&pairs, &selection, &edges), SLUICE_ERROR_INPUT,
                     "give a sink");
        sluice_sparse_entries_free(&entries);
    }
    sluice_series_destroy(pairs.rows);

    void *memory = NULL;
    sluice_run run = {array_of(context, bold, SLUICE_F32, false, &memory)};
    const sluice_series_source source = {&run, is_last ? 0 : 1, .ranks = world};
    ASSERT_FAILS(sluice_series_create(context, &source, &pairs.rows), SLUICE_ERROR_INPUT,
                 "at least one run");
    ASSERT_OK(sluice_array_destroy(run.bold));
    ASSERT_OK(sluice_context_destroy(context));
    free(memory);
    free(bold.at);
    free(room.at);
}

int main(int argc, char **argv) {
    devices = devices_to_test(argc, argv);
    const test_case cases[] = {TEST_CASE(portions_follow_each_other_with_equal_work),
                               TEST_CASE(random_problems_agree_with_f64),
                               TEST_CASE(a_series_beyond_the_budgets_is_shared_in_rounds),
                               TEST_CASE(all_search_again_after_a_misleading_sample),
                               TEST_CASE(ties_at_a_density_are_those_of_one_machine),
                               TEST_CASE(a_failure_of_the_last_rank_reaches_all)};
    return run_on_ranks(&world, cases, sizeof cases / sizeof *cases);
}
