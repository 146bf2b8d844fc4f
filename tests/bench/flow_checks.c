/* The verification of `sluice-bench flow` notices what is wrong, and its peers agree with us. */
#include "flow/state.h"
#include "harness.h"
#include "mock_card.h"
#include "mock_cupy.h"
#include "results.h"

#include <string.h>

static void wrong_fluid_is_noticed(void) {
    static const sluice_flow_measures right = {.energy = 0.1, .divergence = 1e-15},
                                      wrong[] = {{.energy = 0.1, .divergence = 1e-9},
                                                 {.energy = 0.1, .divergence = NAN},
                                                 {.energy = 0.1 + 1e-10},
                                                 {.energy = NAN}};
    json_t *row = json_object();
    for (int has_peer = 0; has_peer < 2; has_peer++)
        for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
            flow_state state = {.peer_energy = has_peer ? 0.1 : NAN, .first_energy = NAN};
            if (!has_peer)
                ASSERT_OK(check_fluid(&state, &right, row));
            CU_ASSERT_EQUAL(check_fluid(&state, &wrong[i], row), SLUICE_ERROR_DEVICE);
        }
    json_decref(row);
}

static void any_changed_cell_is_noticed(void) {
    const flow_state state = {.cells.count = 2, .at_rest = {.area = 100, .volume = 50}};
    sluice_cell_measures cells[2] = {{.area = 100.5, .volume = 50}, {.area = 100, .volume = 49.9}};
    json_t *row = json_object();
    ASSERT_OK(check_cells(&state, cells, row));
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "area_error"), 0.005, 1e-12);
    CU_ASSERT_DOUBLE_EQUAL(get_figure(row, "volume_error"), 0.002, 1e-12);
    cells[1].volume = 49;
    CU_ASSERT_EQUAL(check_cells(&state, cells, row), SLUICE_ERROR_DEVICE);
    cells[1] = (sluice_cell_measures){.area = 102, .volume = 50};
    CU_ASSERT_EQUAL(check_cells(&state, cells, row), SLUICE_ERROR_DEVICE);
    json_decref(row);
}

static benchmark bench;
static flow_state state;

static const json_t *measure_peer(int card_count) {
    static const plot_metric metric = {"gcell_steps_per_second", "Gcell-step/s"};
    json_decref(bench.document);
    state = (flow_state){
        .options = {.shared.common.sweep = {.device_sets = {"cpu"}, .device_set_count = 1},
                    .steps = 60},
        .model = {.bench = &bench, .cells = 1000},
        .setup.shape = {10, 10, 10}};
    bench = benchmark_with_mock_card(&state.options.shared.common, &metric, 1 << 24);
    bench.machine.card_count = card_count;
    pose_vortex(&state);
    add_vortex_peer(&state);
    return item_of(bench.problem, "references", 0);
}

static double our_energy(void) {
    sluice_context *context = NULL;
    sluice_flow *flow = NULL;
    sluice_flow_measures fluid = {0};
    ASSERT_OK(create_cpu_context(&context));
    ASSERT_OK(sluice_flow_create(context, &state.setup, 0, &flow));
    ASSERT_OK(sluice_flow_advance(flow, WARM_UP_STEPS + state.options.steps, INFINITY));
    ASSERT_OK(sluice_flow_measure(flow, &fluid));
    sluice_flow_destroy(flow);
    sluice_context_destroy(context);
    return fluid.energy;
}

static void cupy_and_numpy_end_with_our_energy(void) {
    for (int cards = 0; cards < 2; cards++) {
        const json_t *peer = measure_peer(cards);
        CU_ASSERT_STRING_EQUAL(get_text(peer, "library"), cards ? "cupy" : "numpy");
        CU_ASSERT_DOUBLE_EQUAL(state.model.peer_rate * get_figure(peer, "seconds"), 6e-5, 1e-12);
        CU_ASSERT_DOUBLE_EQUAL(state.peer_energy, our_energy(), 1e-14);
    }
}

/* With the folder of a python3 that has SciPy as its argument, it tests the peers. */
int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(wrong_fluid_is_noticed),
        TEST_CASE(any_changed_cell_is_noticed),
    };
    static const test_case peer_cases[] = {TEST_CASE(cupy_and_numpy_end_with_our_energy)};
    if (argc == 1)
        return RUN_TESTS(cases);
    use_mock_cupy(argv[1]);
    if (strstr(get_text(measure_peer(1), "note"), "python3"))
        skip_tests("there is no Python with SciPy");
    return RUN_TESTS(peer_cases);
}
