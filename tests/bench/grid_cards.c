/* The floors, the peers and the card's copies of the grid workloads, on a mock card. */
#include "grid/peers.h"
#include "grid/state.h"
#include "harness.h"
#include "mock_card.h"
#include "mock_cupy.h"
#include "results.h"

#include <stdlib.h>
#include <string.h>

static grid_options options;
static benchmark bench;
static grid_state state;
static const sluice_extent grid = {SLUICE_F64, 3, {6, 5, 8}};
static int working_calls;

static sluice_status copy_input(void *self, sluice_context *context, void *const *data) {
    (void)self, (void)context;
    if (working_calls-- > 0)
        memcpy(data[OUTPUT], data[INPUT], extent_bytes(&grid));
    return SLUICE_OK;
}

static sluice_status verify_copy(void *self, json_t *row) {
    (void)self, (void)row;
    if (memcmp(state.fields[OUTPUT].data, state.fields[INPUT].data, extent_bytes(&grid)) != 0)
        return sluice_fail(SLUICE_ERROR_DEVICE, "wrong result");
    return SLUICE_OK;
}

/* The rows run on the CPU, and the benchmark believes that it has a card. */
static void measure_copies(int calls, unsigned peers, const char *peer_job) {
    static const plot_metric metric = {"gcells_per_second", "Gcell/s"};
    static const table_column columns[] = {{0}};
    static const grid_steps steps = {.call = copy_input, .verify = verify_copy, .columns = columns};
    json_decref(bench.document);
    working_calls = calls;
    options = (grid_options){
        .common = {.sweep = {.device_sets = {"cpu"}, .device_set_count = 1}, .repeat = 1},
        .memories = 1U << IN_MALLOC | 1U << IN_PINNED | 1U << IN_CARD,
        .peers = peers};
    bench = benchmark_with_mock_card(&options.common, &metric, 1 << 24);
    bench.outlives_failures = true;
    state = (grid_state){.options = &options, .bench = &bench};
    ASSERT_OK(sweep_expand(&options.common.sweep, &state.points));
    ASSERT_OK(copy_rates_measure(&bench, &state.rates));
    ASSERT_OK(grid_reserve(&state, (sluice_extent[]){[INPUT] = grid, [OUTPUT] = grid}));
    memset(state.fields[INPUT].data, 1, extent_bytes(&grid));
    ASSERT_OK(grid_measure(&state, &(grid_problem){grid, "copy", peer_job, &steps, NULL}));
    CU_ASSERT(mock_card.pinned == 0 && mock_card.allocated == 0);
    pool_release(&state.pool);
}

static void each_memory_has_a_row_with_its_floor(void) {
    measure_copies(INT32_MAX, 0, NULL);
    CU_ASSERT_EQUAL(bench.failure_count, 0);
    const json_t *on_card = item_of(bench.problem, "rows", IN_CARD);
    CU_ASSERT_STRING_EQUAL(get_text(item_of(bench.problem, "rows", IN_PINNED), "floor_of"), "host");
    CU_ASSERT_STRING_EQUAL(get_text(on_card, "floor_of"), "card");
    CU_ASSERT_DOUBLE_EQUAL(get_figure(on_card, "floor_seconds") * state.rates.card,
                           2 * extent_bytes(&grid), 1e-6);
}

static void an_earlier_result_does_not_pass_for_a_later_one(void) {
    measure_copies(5, 0, NULL); /* all but the timed call on the card */
    CU_ASSERT_EQUAL(bench.failure_count, 1);
    CU_ASSERT(get_flag(item_of(bench.problem, "rows", IN_CARD), "failed"));
}

static double link_floor(int64_t up, int64_t down) {
    json_t *row = json_pack("{s:I, s:I, s:i}", "bytes_to_device", (json_int_t)up,
                            "bytes_from_device", (json_int_t)down, "least_bytes", 200);
    floor_set_figures(&(copy_rates){.card = 1000, .up = 50, .down = 25}, 1, 100, 100, row);
    double seconds = get_figure(row, "floor_seconds");
    json_decref(row);
    return seconds;
}

static void only_further_trips_over_the_link_overlap(void) {
    CU_ASSERT_EQUAL(link_floor(100, 100), 6);
    CU_ASSERT_EQUAL(link_floor(200, 100), 6);
    CU_ASSERT_EQUAL(link_floor(1000, 100), 20);
}

static void peers_are_compared_with_rows_in_the_same_memory(void) {
    static const char *const jobs[] = {"pp", "nn", "dd", "fftn", "irfftn"};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++) {
        measure_copies(INT32_MAX, 1U << PEER_CUPY | 1U << PEER_SCIPY, jobs[i]);
        CU_ASSERT_EQUAL(bench.failure_count, 0);
        CU_ASSERT_EQUAL_FATAL(count_of(bench.problem, "references"), 4);
        for (int memory = IN_MALLOC; memory <= IN_CARD; memory++) {
            const json_t *row = item_of(bench.problem, "rows", memory);
            const json_t *cupy = item_of(bench.problem, "references", IN_CARD - memory);
            CU_ASSERT_EQUAL(get_figure(row, "cupy_ratio"),
                            get_figure(cupy, "seconds") / get_figure(row, "seconds"));
            CU_ASSERT_EQUAL(get_figure(row, "scipy_ratio") > 0, memory == IN_MALLOC);
        }
    }
}

static void running_out_of_memory_is_an_outcome(void) {
    setenv("MOCK_CUPY_IS_FULL", "1", 1);
    measure_copies(INT32_MAX, 1U << PEER_CUPY, "nn");
    unsetenv("MOCK_CUPY_IS_FULL");
    CU_ASSERT_EQUAL(bench.failure_count, 0);
    CU_ASSERT_PTR_NOT_NULL(
        strstr(get_text(item_of(bench.problem, "references", 0), "note"), "out of memory"));
}

static bool lacks_scipy(void) {
    json_t *references = json_array();
    const peer_request request = {PEER_SCIPY,           "fftn",     grid, .cores = 1,
                                  .host_room = 1 << 20, .repeat = 1};
    bool is_lacking = peer_run(&request, references) == SLUICE_OK &&
                      strstr(get_text(json_array_get(references, 0), "note"), "python3");
    json_decref(references);
    return is_lacking;
}

/* With the folder of a python3 that has SciPy as its argument, it tests the peers. */
int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(each_memory_has_a_row_with_its_floor),
        TEST_CASE(an_earlier_result_does_not_pass_for_a_later_one),
        TEST_CASE(only_further_trips_over_the_link_overlap),
    };
    static const test_case peer_cases[] = {
        TEST_CASE(peers_are_compared_with_rows_in_the_same_memory),
        TEST_CASE(running_out_of_memory_is_an_outcome),
    };
    if (argc == 1)
        return RUN_TESTS(cases);
    use_mock_cupy(argv[1]);
    if (lacks_scipy())
        skip_tests("there is no Python with SciPy");
    return RUN_TESTS(peer_cases);
}
