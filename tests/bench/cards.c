/* The ceiling and the peer, on a mock card. */
#include "blas/rows.h"
#include "gemm/ceiling.h"
#include "gemm/int8_ceiling.h"
#include "gemm/memory_rows.h"
#include "harness.h"
#include "mock_card.h"
#include "peer.h"
#include "results.h"

#include <string.h>

static gemm_options options;
static benchmark bench;
static gemm_state state;

/* The set's rows run on the CPU, and the benchmark believes that it has a card. */
static void set_up(unsigned memories) {
    static const plot_metric metric = {"tflops", "TFLOP/s"};
    mock_card = (mock_card_state){0};
    options = (gemm_options){
        .common = {.sweep = {.device_sets = {"cpu"}, .device_set_count = 1, .no_sweep = true},
                   .repeat = 1},
        .memories = memories};
    bench = benchmark_with_mock_card(&options.common, &metric, 1 << 30);
    state = (gemm_state){.bench = &bench,
                         .options = &options,
                         .card_ceilings = json_array(),
                         .int8_ceilings = json_array()};
}

static void assert_nothing_is_held(void) {
    CU_ASSERT(mock_card.pinned == 0 && mock_card.allocated == 0 && mock_card.handles == 0);
    pool_release(&state.pool);
    json_decref(state.card_ceilings);
    json_decref(state.int8_ceilings);
    json_decref(bench.document);
}

static void assert_ratio(const json_t *row, const char *key, const json_t *reference) {
    double expected = get_figure(row, "tflops") / get_figure(reference, "tflops");
    CU_ASSERT(fabs(get_figure(row, key) / expected - 1) < 1e-12);
}

static void rows_are_compared_with_the_ceiling_and_the_tuned_peer(void) {
    set_up(1U << IN_MALLOC | 1U << IN_PINNED | 1U << IN_CARD);
    options.common.sweep.maths = 1U << SLUICE_MATH_NATIVE;
    ASSERT_OK(ceiling_measure_cards(&state));
    ASSERT_OK(measure_in_memory(&state, &(gemm_shape){4100, 30, 21, {true, false}}, UNIFORM_DATA));
    const json_t *ceiling = item_of(bench.problem, "references", 0);
    const json_t *pinned = item_of(bench.problem, "references", 1);
    const json_t *pageable = item_of(bench.problem, "references", 2);
    CU_ASSERT_DOUBLE_EQUAL(get_figure(ceiling, "tflops"),
                           2e-12 * pow(2048, 3) / MOCK_RESIDENT_SECONDS, 1e-12);
    CU_ASSERT_EQUAL(get_figure(pinned, "block"), MOCK_BEST_BLOCK);
    CU_ASSERT_EQUAL(get_figure(pinned, "seconds"), 1);
    CU_ASSERT_EQUAL(get_figure(pageable, "seconds"), 1 + get_figure(pageable, "pinning_seconds"));
    CU_ASSERT_EQUAL(count_of(bench.problem, "rows"), 3);
    for (int memory = IN_MALLOC; memory <= IN_CARD; memory++) {
        const json_t *row = item_of(bench.problem, "rows", memory);
        CU_ASSERT_STRING_EQUAL(get_text(row, "memory"), memory_names[memory]);
        assert_ratio(row, "ceiling_share", ceiling);
        assert_ratio(row, "pinned_peer_ratio", pinned);
        assert_ratio(row, "malloc_peer_ratio", pageable);
    }
    assert_nothing_is_held();
}

static void a_wrong_peer_fails_the_run(void) {
    set_up(1U << IN_MALLOC);
    options.compared.peer_block = 100;
    mock_card.xt_skips_a_term = true;
    ASSERT_FAILS(measure_in_memory(&state, &(gemm_shape){.m = 50, .n = 60, .k = 70}, WIDE_DATA),
                 SLUICE_ERROR_DEVICE, "cuBLASXt with blocks of 100: the product is wrong");
    assert_nothing_is_held();
}

static void the_int8_ceiling_is_the_best_algorithm_over_the_products(void) {
    set_up(1U << IN_MALLOC);
    options.compared.no_peers = true;
    mock_card.free_bytes = 1 << 20;
    ASSERT_OK(ceiling_measure_cards(&state));
    ASSERT_OK(measure_in_memory(&state, &(gemm_shape){.m = 50, .n = 60, .k = 70}, NORMAL_DATA));
    const json_t *ceiling = item_of(bench.problem, "references", 1);
    double tops = 2e-12 * 256 * 256 * 512 / MOCK_RESIDENT_SECONDS;
    CU_ASSERT_DOUBLE_EQUAL(get_figure(ceiling, "int8_tops"), tops, 1e-12 * tops);
    CU_ASSERT_DOUBLE_EQUAL(get_figure(ceiling, "tflops"), tops / 14, 1e-12 * tops);
    json_t *row = item_of(bench.problem, "rows", 0);
    CU_ASSERT_PTR_NULL(json_object_get(row, "int8_ceiling_share"));
    set_figure(row, "int8_share", 1);
    comparison_set_ratios(&state.rates, &bench.machine, 0, row);
    assert_ratio(row, "int8_ceiling_share", ceiling);
    mock_card.int8_skips_a_term = true;
    ASSERT_FAILS(int8_ceiling_measure(0, row), SLUICE_ERROR_DEVICE, "the product is wrong");
    assert_nothing_is_held();
}

/* SYRK, TRSM, POTRF and GETRF, in that order. */
static void measure_routines(int64_t peer_block) {
    static blas_state routines;
    const blas_options chosen = {
        .common = options.common,
        .compared.peer_block = peer_block,
        .chosen = {1U << SLUICE_SYRK | 1U << SLUICE_TRSM | 1U << SLUICE_POTRF | 1U << SLUICE_GETRF,
                   1U << SLUICE_F64, 1, 1, 1, 1, 1}};
    routines = (blas_state){.bench = &bench, .options = &chosen};
    blas_options_expand(&chosen, (blas_size){128, 128}, SLUICE_F64, &routines.group);
    ASSERT_OK(sweep_expand(&options.common.sweep, &routines.points));
    ASSERT_OK(measure_group(&routines));
    pool_release(&routines.pool);
}

static const json_t *item_of_problem(size_t problem, const char *list, size_t index) {
    return item_of(item_of(bench.document, "problems", problem), list, index);
}

static void routines_share_a_pinning_and_have_their_own_references(void) {
    set_up(0);
    measure_routines(0);
    CU_ASSERT_EQUAL(mock_card.pinnings, 2); /* a short one is confirmed */
    for (size_t problem = 0; problem < 4; problem++) {
        const json_t *ceiling = item_of_problem(problem, "references", 0);
        CU_ASSERT_PTR_NOT_NULL(
            strstr(get_text(ceiling, "label"), problem < 2 ? "cuBLAS" : "cuSOLVER"));
        CU_ASSERT_EQUAL(get_figure(ceiling, "seconds"), MOCK_RESIDENT_SECONDS);
        assert_ratio(item_of_problem(problem, "rows", 0), "ceiling_share", ceiling);
    }
    assert_ratio(item_of_problem(1, "rows", 0), "pinned_peer_ratio",
                 item_of_problem(1, "references", 1));
    assert_ratio(item_of_problem(1, "rows", 0), "malloc_peer_ratio",
                 item_of_problem(1, "references", 2));
    CU_ASSERT_PTR_NULL(item_of_problem(2, "references", 1));
    CU_ASSERT_EQUAL(bench.failure_count, 0);
    assert_nothing_is_held();
}

static void a_wrong_peer_or_a_small_card_loses_nothing_else(void) {
    set_up(0);
    mock_card.xt_skips_a_term = true;
    mock_card.free_bytes = 200 << 10; /* one matrix, and no spare */
    measure_routines(100);
    CU_ASSERT_PTR_NOT_NULL(
        strstr(get_text(item_of_problem(0, "references", 0), "note"), "does not fit"));
    CU_ASSERT_PTR_NOT_NULL(
        strstr(get_text(item_of_problem(0, "references", 1), "note"), "is wrong"));
    CU_ASSERT_EQUAL(bench.failure_count, 1);
    CU_ASSERT(get_figure(item_of_problem(0, "rows", 0), "tflops") > 0);
    CU_ASSERT(get_figure(item_of_problem(1, "rows", 0), "malloc_peer_ratio") > 0);
    CU_ASSERT(get_figure(item_of_problem(3, "rows", 0), "ceiling_share") > 0);
    assert_nothing_is_held();
}

typedef struct {
    double best_block, best_seconds;
    char tried[128];
} landscape;

static sluice_status note_trial(void *self, int block, double *seconds) {
    landscape *land = self;
    size_t used = strlen(land->tried);
    snprintf(land->tried + used, sizeof land->tried - used, "%s%d", used ? " " : "", block);
    *seconds = land->best_seconds * (1 + fabs(log2(block / land->best_block)));
    return SLUICE_OK;
}

static void the_search_makes_few_long_runs_and_refines_short_ones(void) {
    static const struct {
        int64_t edge, largest;
        double best_block, best_seconds;
        const char *tried;
    } searches[] = {{65536, 30000, 16384, 11, "16384 8192"},
                    {65536, 30000, 8192, 11, "16384 8192 4096"},
                    {65536, 5000, 16384, 11, "4096 2048"},
                    {8192, 30000, 3072, 0.1, "4096 8192 2048 6144 3072"},
                    {100, 30000, 4096, 0.1, "512"}};
    for (size_t i = 0; i < sizeof searches / sizeof *searches; i++) {
        landscape land = {searches[i].best_block, searches[i].best_seconds, ""};
        ASSERT_OK(peer_search(searches[i].edge, searches[i].largest, note_trial, &land));
        CU_ASSERT_STRING_EQUAL(land.tried, searches[i].tried);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(rows_are_compared_with_the_ceiling_and_the_tuned_peer),
        TEST_CASE(a_wrong_peer_fails_the_run),
        TEST_CASE(the_int8_ceiling_is_the_best_algorithm_over_the_products),
        TEST_CASE(routines_share_a_pinning_and_have_their_own_references),
        TEST_CASE(a_wrong_peer_or_a_small_card_loses_nothing_else),
        TEST_CASE(the_search_makes_few_long_runs_and_refines_short_ones),
    };
    return RUN_TESTS(cases);
}
