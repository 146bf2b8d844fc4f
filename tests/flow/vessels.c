/* The wall of a vessel against exact solutions. Every box here is 1 wide. */
#include "manual_example.h"
#include "rig.h"

#include <complex.h>

static sluice_context *context;

static const double radius = 0.4, viscosity = 0.5, density = 4;

static int along;

/* The axis is off the grid's lines of symmetry. */
static double from_axis(const double place[AXES]) {
    return hypot(place[(along + 1) % AXES] - 0.507, place[(along + 2) % AXES] - 0.488);
}

static double in_tube(const double place[AXES]) {
    return radius - from_axis(place);
}

static double paraboloid(const double place[AXES]) {
    return 1 - pow(from_axis(place) / radius, 2);
}

static double step_of(const scenario *plot, double diffusion_number) {
    return diffusion_number * pow(plot->setup.spacing, 2) / viscosity;
}

/* Its steady flow has a speed of 1 on the axis. */
static scenario tube(int axis, int64_t side) {
    along = axis;
    scenario plot = {{.shape = {side, side, side},
                      .spacing = 1 / (double)side,
                      .density = density,
                      .viscosity = density * viscosity,
                      .scheme = SLUICE_VISCOSITY_IMPLICIT},
                     in_tube};
    plot.setup.shape[axis] = 1;
    plot.setup.drop[axis] = 4 * density * viscosity / (radius * radius);
    plot.setup.time_step = step_of(&plot, 8);
    return plot;
}

typedef struct {
    double velocity, flow_rate, stress, volume;
} tube_errors;

static tube_errors steady_errors(const scenario *plot, int64_t steps, double until) {
    snapshot end = run_flow(context, plot, NULL, steps, until);
    double area = M_PI * radius * radius;
    tube_errors errors = {velocity_error(&end, along, paraboloid, in_tube),
                          end.measures.mean_velocity[along] / (area / 2) - 1,
                          end.measures.wall_shear_stress / (2 * density * viscosity / radius) - 1,
                          end.measures.fluid_share / area - 1};
    snapshot_free(&end);
    return errors;
}

static tube_errors tube_with(int axis, int64_t side, bool as_mask) {
    scenario plot = tube(axis, side);
    plot.as_mask = as_mask;
    return steady_errors(&plot, 100 + side * side / 16, INFINITY);
}

static void a_distance_places_the_wall_to_second_order(void) {
    tube_errors coarse = tube_with(Z, 12, false), fine = tube_with(Z, 48, false);
    ASSERT_SMALL(fine.velocity, 1e-3);
    ASSERT_SMALL(fine.flow_rate, 1e-3);
    ASSERT_SMALL(fine.stress, 5e-3);
    ASSERT_SMALL(fine.volume, 1e-3);
    ASSERT_WITHIN(log2(coarse.velocity / fine.velocity) / 2, 1.8, 2.3);
    for (int axis = Y; axis <= X; axis++) {
        tube_errors turned = tube_with(axis, 12, false);
        ASSERT_SMALL(turned.velocity - coarse.velocity, 1e-10);
        ASSERT_SMALL(turned.stress - coarse.stress, 1e-10);
    }
}

static void a_mask_places_it_to_first_order(void) {
    tube_errors coarse = tube_with(X, 12, true), fine = tube_with(X, 48, true);
    ASSERT_SMALL(fine.velocity, 0.05);
    ASSERT_SMALL(fine.flow_rate, 0.02);
    ASSERT_SMALL(fine.stress, 0.03);
    ASSERT_SMALL(fine.volume, 5e-3);
    ASSERT_WITHIN(log2(coarse.velocity / fine.velocity) / 2, 0.7, 1.5);
}

static void the_steady_flow_does_not_depend_on_the_step(void) {
    tube_errors usual = tube_with(Z, 12, false);
    scenario plot = tube(Z, 12);
    plot.setup.time_step = step_of(&plot, 300);
    ASSERT_SMALL(steady_errors(&plot, 400, INFINITY).flow_rate - usual.flow_rate, 1e-5);
    plot.setup.time_step = 0;
    plot.duration = 0.5;
    for (int scheme = SLUICE_VISCOSITY_AUTO; scheme <= SLUICE_VISCOSITY_EXPLICIT; scheme++) {
        plot.setup.scheme = scheme;
        ASSERT_SMALL(steady_errors(&plot, INT64_MAX, plot.duration).flow_rate - usual.flow_rate,
                     1e-3);
    }
}

static void long_first_steps_do_not_throw_the_fluid_forward(void) {
    scenario plot = tube(Z, 12);
    plot.setup.time_step = step_of(&plot, 300);
    for (int steps = 1; steps < 30; steps *= 3)
        ASSERT_SMALL(steady_errors(&plot, steps, INFINITY).velocity, 1);
}

static const double period = 0.1;

static double complex bessel_j0(double complex argument) {
    double complex term = 1, sum = 1;
    for (int k = 1; k < 40; k++)
        sum += term *= -argument * argument / (4.0 * k * k);
    return sum;
}

/* At a whole number of periods of an acceleration of 100 sin(2 pi t / period). */
static double womersley(const double place[AXES]) {
    double omega = 2 * M_PI / period;
    double complex scale = csqrt(-I * omega / viscosity);
    return cimag(100 / (I * omega) *
                 (1 - bessel_j0(scale * from_axis(place)) / bessel_j0(scale * radius)));
}

static double womersley_inside(const double place[AXES]) {
    return in_tube(place) > 0 ? womersley(place) : 0;
}

static void a_pulsing_tube_follows_womersley(void) {
    scenario plot = tube(Z, 24);
    plot.setup.drop[Z] = 0;
    plot.setup.pulse[Z] = 100 * density;
    plot.setup.period = period;
    plot.setup.time_step = period / 100;
    plot.velocity[Z] = womersley_inside;
    snapshot end = run_flow(context, &plot, NULL, INT64_MAX, 2 * period);
    ASSERT_SMALL(velocity_error(&end, Z, womersley, in_tube) / end.measures.speed, 0.015);
    snapshot_free(&end);
}

/* A channel along the diagonal of z and x, 0.5 wide. */
static double in_slant(const double place[AXES]) {
    return 0.25 - fabs(remainder(place[X] - place[Z] - 0.013, 1)) * M_SQRT1_2;
}

static double slant_component(const double place[AXES]) {
    return 16 * in_slant(place) * (0.5 - in_slant(place)) * M_SQRT1_2;
}

/* The pressure takes up the part of the drop that is across the channel. */
static void a_slanted_channel_gives_the_parabola(void) {
    scenario plot = tube(Y, 32);
    plot.wall_distance = in_slant;
    plot.setup.density = 1e-3; /* so that the flow is slow beside its viscosity */
    plot.setup.time_step *= 1e-3 / density;
    plot.setup.drop[Y] = 0;
    plot.setup.drop[Z] = 32 * plot.setup.viscosity * M_SQRT2;
    snapshot end = run_flow(context, &plot, NULL, 200, INFINITY);
    ASSERT_SMALL(velocity_error(&end, Z, slant_component, in_slant), 0.01);
    ASSERT_SMALL(velocity_error(&end, X, slant_component, in_slant), 0.01);
    ASSERT_SMALL(end.measures.wall_shear_stress / (8 * plot.setup.viscosity) - 1, 0.05);
    snapshot_free(&end);
}

static double in_narrowing(const double place[AXES]) {
    return in_tube(place) - 0.1 * (1 - cos(2 * M_PI * place[Z]));
}

static double in_solid(const double place[AXES]) {
    return -in_narrowing(place) - 0.02;
}

static double largest_hold(const snapshot *taken) {
    double largest = 0;
    for (int i = SLUICE_HOLD_Z; i <= SLUICE_HOLD_X; i++)
        for (int64_t cell = 0; cell < taken->cells; cell++)
            largest = fmax(largest, fabs(taken->fields[i][cell]));
    return largest;
}

static void a_narrowing_does_not_leak_and_its_hold_settles(void) {
    for (int as_mask = 0; as_mask < 2; as_mask++) {
        scenario plot = tube(Z, 12);
        plot.setup.shape[Z] = 12;
        plot.setup.drop[Z] *= 1e-3;
        plot.wall_distance = in_narrowing;
        plot.as_mask = as_mask;
        snapshot early = run_flow(context, &plot, NULL, 150, INFINITY);
        snapshot late = run_flow(context, &plot, &early, 150, INFINITY);
        for (int axis = 0; axis < AXES; axis++)
            ASSERT_SMALL(velocity_error(&late, axis, NULL, in_solid) / late.measures.speed, 2e-3);
        ASSERT_SMALL(largest_hold(&late) / largest_hold(&early) - 1, 0.02);
        snapshot_free(&early);
        snapshot_free(&late);
    }
}

static void stops_that_are_close_together_do_no_harm(void) {
    scenario plot = tube(Z, 8);
    plot.setup.shape[Z] = 8;
    plot.setup.time_step = step_of(&plot, 1);
    plot.wall_distance = in_narrowing;
    snapshot before = run_flow(context, &plot, NULL, 45, INFINITY);
    for (int i = 0; i < 2; i++) {
        double stop = before.clock.time + (i ? 1e-3 : 1e-12) * plot.setup.time_step;
        snapshot stopped = run_flow(context, &plot, &before, INT64_MAX, stop);
        snapshot after = run_flow(context, &plot, &stopped, 220, INFINITY);
        CU_ASSERT(stopped.clock.time == stop && after.clock.time_step == plot.setup.time_step);
        ASSERT_SMALL(velocity_change(&before, &after), 0.02);
        snapshot_free(&stopped);
        snapshot_free(&after);
    }
    snapshot_free(&before);
}

static void the_example_in_the_manual_gives_poiseuille(void) {
    sluice_flow_measures found = {0};
    ASSERT_OK(flow_in_a_tube(context, &found));
    ASSERT_SMALL(found.wall_shear_stress / 0.25 - 1, 0.02);
    ASSERT_SMALL(found.mean_velocity[Z] / found.fluid_share / (1e5 * 25e-12 / 8 / 1.2e-3) - 1,
                 0.02);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_distance_places_the_wall_to_second_order),
                                      TEST_CASE(a_mask_places_it_to_first_order),
                                      TEST_CASE(the_steady_flow_does_not_depend_on_the_step),
                                      TEST_CASE(long_first_steps_do_not_throw_the_fluid_forward),
                                      TEST_CASE(a_pulsing_tube_follows_womersley),
                                      TEST_CASE(a_slanted_channel_gives_the_parabola),
                                      TEST_CASE(stops_that_are_close_together_do_no_harm),
                                      TEST_CASE(the_example_in_the_manual_gives_poiseuille),
                                      TEST_CASE(a_narrowing_does_not_leak_and_its_hold_settles)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
