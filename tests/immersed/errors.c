/* Cells that cannot start, and cells that go wrong. */
#include "scenes.h"

static const char *devices;

static const scene sound = {{.setup = {{12, 12, 12}, 1, PLASMA}},
                            {.membrane = RED_MEMBRANE, .inner_viscosity = 6, .count = 1},
                            162,
                            .centres = {{6, 6, 6}, {7, 8, 6}},
                            .pulled_share = 0.05};

static double in_tube(const double place[AXES]) {
    return 5 - hypot(place[Z] - 6, place[Y] - 6);
}

static void check_refused(const scene *plot, const char *words) {
    sluice_context *context = open_context(devices, NULL);
    sluice_flow *flow;
    ASSERT_FAILS(open_scene(context, plot, NULL, &flow), SLUICE_ERROR_INPUT, words);
    ASSERT_OK(sluice_context_destroy(context));
}

static void check_stopped(const scene *plot, const char *words) {
    sluice_context *context = open_context(devices, NULL);
    sluice_flow *flow;
    ASSERT_OK(open_scene(context, plot, NULL, &flow));
    ASSERT_FAILS(sluice_flow_advance(flow, 2000, INFINITY), SLUICE_ERROR_CONVERGENCE, words);
    sluice_flow_destroy(flow);
    ASSERT_OK(sluice_context_destroy(context));
}

static void bad_starts_are_refused_by_name(void) {
    scene plot = sound;
    plot.cells.count = 0;
    check_refused(&plot, "0 cells");
    plot.cells.count = 2;
    check_refused(&plot, "overlap");
    plot = sound;
    plot.fluid.wall_distance = in_tube;
    plot.centres[0][Y] = 9;
    check_refused(&plot, "cell 0");
    plot = sound;
    plot.fluid.setup.shape[X] = 7;
    check_refused(&plot, "cell 0 is too large for the box");
    plot.fluid.setup.shape[Y] = 3;
    check_refused(&plot, "more than 3 cells along y");
    plot = sound;
    plot.fluid.setup.spacing = 0.3;
    check_refused(&plot, "too coarse");
}

static void a_long_step_is_named(void) {
    scene plot = sound;
    plot.fluid.setup.time_step = 50;
    plot.fluid.wall_distance = in_tube;
    check_stopped(&plot, "cell 0 has vertices that are not finite");
}

static void a_torn_cell_is_named(void) {
    scene plot = sound;
    plot.cells.membrane = (sluice_membrane){SLUICE_NEO_HOOKEAN, 0.1, .keeps_volume = true};
    plot.pull = 100;
    plot.fluid.setup.shape[X] = 64;
    plot.fluid.setup.time_step = 0.02;
    check_stopped(&plot, "cell 0 is overstretched");
}

/* These start from a state that the checks of a new flow would refuse. */
static void check_resume_stopped(const scene *plot, double scale, double shift, const char *words) {
    outcome *saved = run_scene(open_context(devices, NULL), plot, NULL, 1, INFINITY);
    for (int64_t i = 0; i < saved->numbers; i++)
        saved->guess[i] = saved->positions[i] =
            6 + scale * (saved->positions[i] - 6) + shift * (i % AXES == Z);
    sluice_context *context = open_context(devices, NULL);
    sluice_flow *flow;
    ASSERT_OK(open_scene(context, plot, saved, &flow));
    ASSERT_FAILS(sluice_flow_advance(flow, 20, INFINITY), SLUICE_ERROR_CONVERGENCE, words);
    sluice_flow_destroy(flow);
    ASSERT_OK(sluice_context_destroy(context));
    outcome_free(saved);
}

static void lost_volume_and_escapes_are_named(void) {
    scene plot = sound;
    plot.fluid.setup.time_step = 1e-4;
    plot.shear_rate = 0.1;
    check_resume_stopped(&plot, 0.7, 0, "cell 0 has not kept its volume");
    check_resume_stopped(&plot, 1, 6.5, "cell 0 has gone through a wall");
    plot.shear_rate = 0;
    plot.fluid.wall_distance = in_tube;
    check_resume_stopped(&plot, 1, 4.5, "cell 0 has gone through a wall");
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(bad_starts_are_refused_by_name), TEST_CASE(a_long_step_is_named),
        TEST_CASE(a_torn_cell_is_named), TEST_CASE(lost_volume_and_escapes_are_named)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
