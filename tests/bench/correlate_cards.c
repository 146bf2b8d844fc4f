/* The floors of the correlation benchmark on a mock card, and its peers on the CPU. */
#include "correlate/floor.h"
#include "correlate/peers.h"
#include "harness.h"
#include "mock_card.h"
#include "pearson.h"
#include "results.h"

#include <string.h>

enum { VOXELS = 1300, FRAMES = 20, K = 5 };

static const correlate_options options = {
    .common = {.sweep = {.device_sets = {"cpu"}, .device_set_count = 1}, .repeat = 1},
    .results = 1U << RESULT_THRESHOLD | 1U << RESULT_TOP_K};
static benchmark bench;
static correlate_state state = {.options = &options,
                                .bench = &bench,
                                .bold = {.voxels = VOXELS, .frames = FRAMES},
                                .threshold = 0.6,
                                .k = K};
static correlate_peer library;

static void the_floor_is_the_longer_of_the_product_and_the_link(void) {
    ASSERT_OK(product_rates_measure(&state));
    CU_ASSERT(mock_card.pinned == 0 && mock_card.allocated == 0 && mock_card.handles == 0);
    CU_ASSERT_DOUBLE_EQUAL(state.card_flops * MOCK_RESIDENT_SECONDS, 2 * pow(1344, 3), 1);
    state.copies = (copy_rates){.up = VOXELS * FRAMES, .down = 50};
    json_t *row = json_pack("{s:f}", "seconds", 12.0);
    correlate_set_floor(&state, 1, state.card_flops, 100, row);
    CU_ASSERT_EQUAL(get_figure(row, "floor_ratio"), 2);
    CU_ASSERT_STRING_EQUAL(get_text(row, "floor_of"), "link");
    correlate_set_floor(&state, 2, 8 * state.card_flops, 100, row);
    CU_ASSERT_EQUAL(get_figure(row, "floor_ratio"), 3);
    CU_ASSERT_STRING_EQUAL(get_text(row, "floor_of"), "gemm");
    json_decref(row);
}

static int64_t pairs_above_the_threshold(void) {
    int64_t count = 0;
    for (int i = 0; i < VOXELS; i++)
        for (int j = 0; j < i; j++)
            count += pearson(&state.bold, i, j) > state.threshold;
    return count;
}

static void peers_find_the_same_edges_and_are_compared(void) {
    bool is_torch = library == PEER_TORCH;
    size_t count = count_of(bench.problem, "references");
    CU_ASSERT_EQUAL(bench.failure_count, 0);
    CU_ASSERT_EQUAL_FATAL(count, is_torch ? 4 : 2);
    const json_t *threshold = item_of(bench.problem, "references", 0);
    const json_t *top_k = item_of(bench.problem, "references", count / 2);
    CU_ASSERT_EQUAL(get_figure(threshold, "edges"), pairs_above_the_threshold());
    CU_ASSERT_EQUAL(get_figure(top_k, "edges"), K * VOXELS);
    CU_ASSERT(get_figure(threshold, "error") < 1e-6 && get_figure(top_k, "error") < 1e-6);
    const char *key = is_torch ? "fp32_ratio" : "numpy_ratio";
    json_t *row = json_pack("{s:s, s:f}", "result", "top-k", "seconds", 1.0);
    correlate_compare_with_peers(&state, !is_torch, row);
    CU_ASSERT_PTR_NULL(json_object_get(row, key));
    correlate_compare_with_peers(&state, is_torch, row);
    CU_ASSERT_EQUAL(get_figure(row, key), get_figure(top_k, "seconds"));
    json_decref(row);
}

/* With `numpy` or `torch` as its argument, it tests that peer. */
int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(the_floor_is_the_longer_of_the_product_and_the_link)};
    static const test_case peer_cases[] = {TEST_CASE(peers_find_the_same_edges_and_are_compared)};
    static const plot_metric metric = {"gpairs_per_second", "Gpair/s"};
    bench = benchmark_with_mock_card(&options.common, &metric, 1 << 24);
    benchmark_begin_problem(&bench, json_object());
    if (argc == 1)
        return RUN_TESTS(cases);
    if (sweep_expand(&options.common.sweep, &state.points) != SLUICE_OK ||
        bold_create(&state.bold) != SLUICE_OK)
        return 1;
    library = strcmp(argv[1], "torch") == 0 ? PEER_TORCH : PEER_NUMPY;
    correlate_add_peer(&state, library, "cpu");
    const char *note = get_text(item_of(bench.problem, "references", 0), "note");
    if (bench.failure_count == 0 && strstr(note, "python3"))
        skip_tests(note);
    return RUN_TESTS(peer_cases);
}
