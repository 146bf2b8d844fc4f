/* Cells against published figures and theory, on coarse grids. */
#include "scenes.h"

static const char *devices;

static outcome *run_until(const scene *plot, double until) {
    scene timed = *plot;
    timed.fluid.duration = until;
    return run_scene(open_context(devices, NULL), &timed, NULL, INT64_MAX, until);
}

/* Of radius 4 in a cube of 32, at a Reynolds number of 0.01. */
static scene capsule_in_shear(int64_t side, double capillary) {
    const double rate = 0.75, radius = 4, viscosity = 1.2;
    return (scene){{.setup = {{side, side, side}, 32.0 / (double)side, PLASMA}},
                   {.membrane = {SLUICE_NEO_HOOKEAN, viscosity * rate * radius / (3 * capillary),
                                 .keeps_volume = true},
                    .count = 1},
                   642,
                   radius,
                   {{16, 16, 16}},
                   .shear_rate = rate};
}

/* Ramanujan and Pozrikidis. Four spacings to a radius overstate the two smaller deformations. */
static void a_capsule_deforms_as_published(void) {
    const struct {
        double capillary, deformation, tolerance;
    } cases[] = {{0.025, 0.150, 0.17}, {0.05, 0.261, 0.12}, {0.1, 0.384, 0.1}, {0.2, 0.501, 0.1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scene plot = capsule_in_shear(32, cases[i].capillary);
        outcome *end = run_until(&plot, 2 + 30 * cases[i].capillary);
        ASSERT_SMALL(end->cells->deformation / cases[i].deformation - 1, cases[i].tolerance);
        ASSERT_WITHIN(end->cells->inclination, 0.2, M_PI / 4);
        ASSERT_SMALL(end->volume_drift, 0.01);
        outcome_free(end);
    }
}

/* With no tension, a drop is strained at 5 / (2 contrast + 3) of the rate far away (Taylor). */
static void a_viscous_drop_yields_as_in_theory(void) {
    const double contrasts[] = {0.2, 1, 5}, time = 0.1;
    for (size_t i = 0; i < sizeof contrasts / sizeof *contrasts; i++) {
        scene plot = capsule_in_shear(32, 1e6);
        plot.sphere_radius = 6;
        plot.fluid.setup.density *= 1e-3;
        plot.fluid.setup.time_step = time / 60;
        plot.cells.inner_viscosity = contrasts[i] * plot.fluid.setup.viscosity;
        outcome *end = run_until(&plot, time);
        double exact = 5 / (2 * contrasts[i] + 3) * plot.shear_rate * time / 2;
        ASSERT_SMALL(end->cells->deformation / exact - 1, 0.15);
        outcome_free(end);
    }
}

static void tweezers_stretch_a_red_cell_as_measured(void) {
    const struct {
        double force, axial[2], transverse[2];
    } cases[] = {{31, {9.6, 11.4}, {5.1, 6.3}},
                 {68, {11.9, 13.9}, {3.9, 5.4}},
                 {109, {12.9, 15.8}, {4.0, 5.2}},
                 {193, {14.5, 18.0}, {3.8, 4.9}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const scene plot = {{.setup = {{10, 14, 28}, 0.75, PLASMA}},
                            {.membrane = {SLUICE_SKALAK, 2.55, 600, 0.2, true, true}, .count = 1},
                            642,
                            .centres = {{3.75, 5.25, 10.5}},
                            .pull = cases[i].force,
                            .pulled_share = 0.055};
        outcome *end = run_until(&plot, 30);
        ASSERT_WITHIN(end->cells->extent[X], cases[i].axial[0], cases[i].axial[1]);
        ASSERT_WITHIN(end->cells->extent[Y], cases[i].transverse[0], cases[i].transverse[1]);
        ASSERT_SMALL(end->area_drift, 0.01);
        ASSERT_SMALL(end->volume_drift, 0.01);
        outcome_free(end);
    }
}

static void a_red_cell_keeps_its_size_in_shear(void) {
    const scene plot = {{.setup = {{16, 14, 16}, 0.8, PLASMA}},
                        {.membrane = RED_MEMBRANE, .inner_viscosity = 6, .count = 1},
                        362,
                        .centres = {{6.4, 5.6, 6.4}},
                        .shear_rate = 0.5};
    outcome *end = run_until(&plot, 30);
    ASSERT_WITHIN(end->cells->stretch, 1.1, 2);
    ASSERT_SMALL(end->area_drift, 0.01);
    ASSERT_SMALL(end->volume_drift, 0.01);
    outcome_free(end);
}

static double in_tube(const double place[AXES]) {
    return 5.5 - hypot(place[Z] - 6.4, place[Y] - 6.4);
}

/* The cell starts within the range of the wall's push. */
static void a_red_cell_rides_a_vessel(void) {
    const double drop = 0.3, time = 20, plasma_peak = drop * 5.5 * 5.5 / (4 * 1.2);
    const scene plot = {{.setup = {{16, 16, 14}, 0.8, PLASMA, .drop = {[X] = drop}}, in_tube},
                        {.membrane = RED_MEMBRANE, .inner_viscosity = 6, .count = 1},
                        362,
                        .centres = {{6.4, 7.7, 5}}};
    outcome *end = run_until(&plot, time);
    ASSERT_WITHIN((end->cells->centre[X] - 5) / time / plasma_peak, 0.5, 0.9);
    double gap = INFINITY;
    for (int64_t i = 0; i < end->numbers; i += AXES)
        gap = fmin(gap, in_tube(&end->positions[i]));
    ASSERT_WITHIN(gap, 0.5, 3);
    ASSERT_SMALL(end->area_drift, 0.01);
    ASSERT_SMALL(end->volume_drift, 0.01);
    outcome_free(end);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {
        TEST_CASE(a_capsule_deforms_as_published), TEST_CASE(a_viscous_drop_yields_as_in_theory),
        TEST_CASE(tweezers_stretch_a_red_cell_as_measured),
        TEST_CASE(a_red_cell_keeps_its_size_in_shear), TEST_CASE(a_red_cell_rides_a_vessel)};
    devices = devices_to_test(argc, argv);
    return RUN_TESTS(cases);
}
