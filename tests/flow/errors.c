/* Bad setups, bad calls, and flows that go unstable. */
#include "rig.h"

#include <string.h>

static sluice_context *context;

static const scenario sound = {
    {.shape = {8, 6, 7}, .spacing = 0.5, .viscosity = 1, .start = SLUICE_TAYLOR_GREEN}};

/* `change` is an expression on `plot`, which starts as the sound one. */
#define ASSERT_REFUSED(change, words)                                                              \
    do {                                                                                           \
        scenario plot = sound;                                                                     \
        change;                                                                                    \
        check_refused(&plot, words);                                                               \
    } while (0)

static void check_refused(const scenario *plot, const char *words) {
    sluice_flow *flow;
    ASSERT_FAILS(open_flow(context, plot, NULL, &flow), SLUICE_ERROR_INPUT, words);
    CU_ASSERT(flow == NULL);
    sluice_flow_destroy(flow);
}

static void bad_numbers_are_refused_by_name(void) {
    ASSERT_REFUSED(plot.setup.shape[Y] = 0, "0 cells along y");
    ASSERT_REFUSED(plot.setup.shape[Z] = INT64_MAX, "cells along z");
    ASSERT_REFUSED(plot.setup.spacing = 0, "the spacing is 0");
    ASSERT_REFUSED(plot.setup.density = -1, "the density is -1");
    ASSERT_REFUSED(plot.setup.viscosity = NAN, "the viscosity is");
    ASSERT_REFUSED(plot.setup.time_step = -1, "the time step is -1");
    ASSERT_REFUSED(plot.duration = INFINITY, "the duration is inf");
    ASSERT_REFUSED(plot.setup.drop[X] = INFINITY, "gradient along x");
    ASSERT_REFUSED(plot.setup.pulse[Z] = 1, "the pulse along z needs a period");
    ASSERT_REFUSED(plot.setup.scheme = 7, "the scheme");
}

static void bad_walls_are_refused_by_name(void) {
    ASSERT_REFUSED(plot.setup.walls[Z].velocity[0][X] = 1, "that axis is periodic");
    ASSERT_REFUSED((plot.setup.walls[Y] = (sluice_walls){true, {{0}, {[Y] = 1}}}),
                   "the high wall of y");
    ASSERT_REFUSED((plot.setup.walls[X].present = true, plot.setup.drop[X] = 1),
                   "walls close that axis");
    ASSERT_REFUSED((plot.setup.walls[X].present = true, plot.setup.shape[X] = 1),
                   "2 between walls");
}

static double everywhere(const double place[AXES]) {
    return place[Z];
}

static double nowhere(const double place[AXES]) {
    return -place[Z];
}

static double slab(const double place[AXES]) {
    return 1 - fabs(place[Z] - 2);
}

static double spoilt(const double place[AXES]) {
    return place[Z] == 2.25 && place[Y] == 0.75 && place[X] < 0.5 ? NAN : slab(place);
}

static void bad_vessels_are_refused_by_name(void) {
    ASSERT_REFUSED((plot.wall_distance = nowhere, plot.as_mask = true), "mask has no fluid");
    ASSERT_REFUSED(plot.wall_distance = nowhere, "wall distance has no fluid");
    ASSERT_REFUSED((plot.wall_distance = everywhere, plot.as_mask = true), "mask has no solid");
    ASSERT_REFUSED((plot.wall_distance = spoilt, plot.as_mask = true),
                   "mask is not finite at (z, y, x) = (4, 1, 0)");
    ASSERT_REFUSED(plot.wall_distance = spoilt, "wall distance is not finite");
    ASSERT_REFUSED((plot.wall_distance = slab, plot.setup.pulse[Z] = plot.setup.period = 1),
                   "no path through it along z");
}

static void bad_arrays_are_refused_by_name(void) {
    static double values[8 * 6 * 7] = {[40] = NAN};
    sluice_array *turned, *single, *not_finite;
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F64, 3, {7, 6, 8}}, &turned));
    ASSERT_OK(sluice_array_scratch(context, &(sluice_extent){SLUICE_F32, 3, {8, 6, 7}}, &single));
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F64, 3, {8, 6, 7}}, values, NULL,
                                SLUICE_READ, &not_finite));
    ASSERT_REFUSED(plot.setup.mask = turned, "the mask is 7 x 6 x 8, but must be 8 x 6 x 7");
    ASSERT_REFUSED(plot.setup.mask = plot.setup.wall_distance = single, "not both");
    ASSERT_REFUSED(plot.setup.fields[SLUICE_VELOCITY_Y] = single, "velocity_y must be f64");
    ASSERT_REFUSED(plot.setup.fields[SLUICE_GUESS_X] = not_finite, "cannot use guess_x");
    ASSERT_REFUSED(plot.setup.fields[SLUICE_VELOCITY_X] = not_finite, "not finite");
    ASSERT_REFUSED(plot.setup.fields[SLUICE_PRESSURE] = not_finite, "pressure is not finite");
    ASSERT_REFUSED((plot.setup.resumes = (sluice_flow_clock){5, 1, 0.2, false}),
                   "needs velocity_z");

    sluice_flow *flow;
    ASSERT_OK(open_flow(context, &sound, NULL, &flow));
    sluice_array *fields[SLUICE_FLOW_FIELD_COUNT] = {[SLUICE_PRESSURE] = not_finite};
    ASSERT_FAILS(sluice_flow_export(flow, NULL, fields), SLUICE_ERROR_INPUT, "writable");
    fields[SLUICE_PRESSURE] = turned;
    ASSERT_FAILS(sluice_flow_export(flow, NULL, fields), SLUICE_ERROR_INPUT, "cells");
    fields[SLUICE_PRESSURE] = fields[SLUICE_HOLD_X] = single;
    ASSERT_FAILS(sluice_flow_export(flow, NULL, fields), SLUICE_ERROR_INPUT, "no vessel");
    ASSERT_FAILS(sluice_flow_advance(flow, -1, 1), SLUICE_ERROR_INPUT, "not negative");
    ASSERT_OK(sluice_flow_advance(flow, 1, INFINITY));
    sluice_flow_destroy(flow);
    sluice_array_destroy(turned);
    sluice_array_destroy(single);
    sluice_array_destroy(not_finite);
}

static void check_unstable(const scenario *plot, const char *cause) {
    sluice_flow *flow;
    ASSERT_OK(open_flow(context, plot, NULL, &flow));
    ASSERT_FAILS(sluice_flow_advance(flow, 1000, INFINITY), SLUICE_ERROR_CONVERGENCE, cause);
    CU_ASSERT(strstr(sluice_last_error(), "unstable by step") != NULL);
    CU_ASSERT(sluice_flow_now(flow).step < 200);
    ASSERT_FAILS(sluice_flow_advance(flow, 1, INFINITY), SLUICE_ERROR_CONVERGENCE, cause);
    sluice_flow_destroy(flow);
}

static void too_long_a_step_stops_with_its_cause(void) {
    scenario plot = sound;
    plot.setup.scheme = SLUICE_VISCOSITY_EXPLICIT;
    plot.setup.time_step = 0.05;
    check_unstable(&plot, "explicit viscosity allows only");
    plot.setup.scheme = SLUICE_VISCOSITY_IMPLICIT;
    plot.setup.viscosity = 1e-4;
    plot.setup.time_step = 2;
    check_unstable(&plot, "advection allows only");
}

static void a_chosen_step_survives_little_viscosity(void) {
    scenario plot = sound;
    plot.setup.viscosity = 1e-4;
    snapshot start = run_flow(context, &plot, NULL, 0, INFINITY);
    snapshot end = run_flow(context, &plot, NULL, 400, INFINITY);
    ASSERT_WITHIN(end.measures.energy / start.measures.energy, 0.8, 1.01);
    snapshot_free(&start);
    snapshot_free(&end);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(bad_numbers_are_refused_by_name),
                                      TEST_CASE(bad_walls_are_refused_by_name),
                                      TEST_CASE(bad_vessels_are_refused_by_name),
                                      TEST_CASE(bad_arrays_are_refused_by_name),
                                      TEST_CASE(too_long_a_step_stops_with_its_cause),
                                      TEST_CASE(a_chosen_step_survives_little_viscosity)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
