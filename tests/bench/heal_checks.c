/* The verification of `sluice-bench heal` notices what is wrong, and its peers run. */
#include "harness.h"
#include "heal/state.h"
#include "mock_card.h"
#include "mock_cupy.h"
#include "results.h"

#include <string.h>

static const series_row right[2] = {
    {{[SLUICE_CELLS] = 9, [SLUICE_PLATELETS] = 4, [SLUICE_FIBROBLASTS] = 5}},
    {{[SLUICE_CELLS] = 8,
      [SLUICE_PLATELETS] = 1,
      [SLUICE_PLATELET_DEATHS] = 3,
      [SLUICE_NEUTROPHILS] = 1,
      [SLUICE_NEUTROPHIL_ARRIVALS] = 1,
      [SLUICE_FIBROBLASTS] = 6,
      [SLUICE_FIBROBLAST_BIRTHS] = 2,
      [SLUICE_FIBROBLAST_DEATHS] = 1}}};

static void any_count_that_is_off_is_noticed(void) {
    double least_cells = INFINITY;
    ASSERT_OK(check_balance(right, 2, &least_cells));
    CU_ASSERT_EQUAL(least_cells, 8);
    for (int column = 0; column < SLUICE_SERIES_COUNT; column++) {
        bool is_counted = column >= SLUICE_CELLS && column <= SLUICE_FIBROBLAST_DEATHS &&
                          column != SLUICE_ACTIVE_FIBROBLASTS;
        series_row wrong[2] = {right[0], right[1]};
        wrong[1].values[column] += is_counted ? 1 : NAN;
        CU_ASSERT_EQUAL(check_balance(wrong, 2, &least_cells), SLUICE_ERROR_DEVICE);
    }
}

static void one_other_bit_is_noticed(void) {
    series_record record = {0};
    series_row other[2] = {right[0], right[1]};
    other[1].values[SLUICE_NEW_HYALURONAN] = nextafter(0, 1);
    ASSERT_OK(check_same_bits(&record, right, 2));
    CU_ASSERT_EQUAL(check_same_bits(&record, other, 2), SLUICE_ERROR_DEVICE);
    ASSERT_OK(check_same_bits(&record, right, 2));
}

static void spread_is_that_of_half_an_hour(void) {
    sluice_parameters *parameters = NULL;
    double spreads[SLUICE_CHEMICAL_COUNT];
    ASSERT_OK(sluice_parameters_create(sluice_tissue_parameters(), &parameters));
    ASSERT_OK(sluice_parameters_set(parameters, "patch_size", 20));
    ASSERT_OK(sluice_parameters_set(parameters, "fgf.diffusion", 4));
    ASSERT_OK(spreads_of(parameters, spreads));
    CU_ASSERT_DOUBLE_EQUAL(spreads[SLUICE_FGF], 6, 1e-12);
    sluice_parameters_destroy(parameters);
}

static benchmark bench;
static heal_state state;

static const json_t *measure_peer(int card_count) {
    static const plot_metric metric = {"gpatches_per_second", "Gpatch/s"};
    static sluice_tissue_setup world = {.shape = {5, 20, 10}};
    json_decref(bench.document);
    state = (heal_state){
        .options.shared.common = {.sweep = {.device_sets = {"cpu"}, .device_set_count = 1},
                                  .repeat = 1},
        .model = {.bench = &bench, .cells = 1000},
        .worlds = &world};
    bench = benchmark_with_mock_card(&state.options.shared.common, &metric, 1 << 24);
    bench.machine.card_count = card_count;
    state.model.points.points->values[SWEEP_THREADS] = 2;
    benchmark_begin_problem(&bench, json_pack("{s:s}", "title", "diffusion"));
    add_diffusion_peer(&state, (double[]){0, 1, 2, 3, 4, 5, 6, 40});
    return item_of(bench.problem, "references", 0);
}

static void peer_is_cupy_with_a_card_and_scipy_without(void) {
    for (int cards = 0; cards < 2; cards++) {
        const json_t *peer = measure_peer(cards);
        CU_ASSERT_STRING_EQUAL(get_text(peer, "library"), cards ? "cupy" : "scipy");
        CU_ASSERT_DOUBLE_EQUAL(state.model.peer_rate * get_figure(peer, "seconds"), 1e-6, 1e-12);
    }
}

/* With the folder of a python3 that has SciPy as its argument, it tests the peers. */
int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(any_count_that_is_off_is_noticed),
        TEST_CASE(one_other_bit_is_noticed),
        TEST_CASE(spread_is_that_of_half_an_hour),
    };
    static const test_case peer_cases[] = {TEST_CASE(peer_is_cupy_with_a_card_and_scipy_without)};
    if (argc == 1)
        return RUN_TESTS(cases);
    use_mock_cupy(argv[1]);
    if (strstr(get_text(measure_peer(0), "note"), "python3"))
        skip_tests("there is no Python with SciPy");
    return RUN_TESTS(peer_cases);
}
