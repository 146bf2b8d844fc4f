/* Flows in a plain box against exact solutions and published values. */
#include "rig.h"

static sluice_context *context;

static const sluice_viscosity_scheme schemes[] = {SLUICE_VISCOSITY_EXPLICIT,
                                                  SLUICE_VISCOSITY_IMPLICIT};

/* What the exact solutions depend on. */
typedef struct {
    double time, viscosity, stream[AXES];
    int across;
} moment;

static moment now;

static double decay(void) {
    return exp(-2 * now.viscosity * now.time);
}

static double carried(const double place[AXES], int axis) {
    return place[axis] - now.stream[axis] * now.time;
}

static double vortex_u(const double place[AXES]) {
    return now.stream[X] + decay() * sin(carried(place, X)) * cos(carried(place, Z));
}

static double vortex_w(const double place[AXES]) {
    return now.stream[Z] - decay() * cos(carried(place, X)) * sin(carried(place, Z));
}

static scenario vortex(int64_t side, sluice_viscosity_scheme scheme, double time_step) {
    return (scenario){{.shape = {side, 1, side},
                       .spacing = 2 * M_PI / (double)side,
                       .viscosity = now.viscosity,
                       .start = SLUICE_TAYLOR_GREEN_2D,
                       .scheme = scheme,
                       .time_step = time_step}};
}

static double pressure_error(const snapshot *taken) {
    double largest = 0, place[AXES];
    for (int64_t cell = 0; cell < taken->cells; cell++) {
        place_of(&taken->setup, cell, CENTRE, place);
        double exact = decay() * decay() * (cos(2 * place[X]) + cos(2 * place[Z])) / 4;
        largest = fmax(largest, fabs(taken->fields[SLUICE_PRESSURE][cell] - exact));
    }
    return largest;
}

static void a_vortex_decays_to_second_order_in_space(void) {
    for (int i = 0; i < 2; i++) {
        now = (moment){.time = 0.5, .viscosity = 0.1};
        double velocity[2], pressure[2];
        for (int fine = 0; fine < 2; fine++) {
            scenario plot = vortex(16 << fine, schemes[i], 0.02 / (1 + fine));
            snapshot end = run_flow(context, &plot, NULL, INT64_MAX, now.time);
            CU_ASSERT(end.clock.time == now.time && end.clock.implicit == i);
            ASSERT_SMALL(end.measures.energy / (decay() * decay() / 4) - 1, 3e-3);
            velocity[fine] = fmax(velocity_error(&end, X, vortex_u, NULL),
                                  velocity_error(&end, Z, vortex_w, NULL));
            pressure[fine] = pressure_error(&end);
            snapshot_free(&end);
        }
        ASSERT_SMALL(velocity[1], 4e-4);
        ASSERT_WITHIN(log2(velocity[0] / velocity[1]), 1.9, 2.1);
        ASSERT_WITHIN(log2(pressure[0] / pressure[1]), 1.8, 2.2);
    }
}

/* A stream carries it, or its advection would be a mere gradient. */
static void a_carried_vortex_is_of_second_order_in_time(void) {
    for (int i = 0; i < 2; i++) {
        now = (moment){.viscosity = 0.1, .stream = {0.5, 0, 1}};
        snapshot ends[3];
        for (int level = 0; level < 3; level++) {
            scenario plot = vortex(24, schemes[i], 0.03125 / (1 << level));
            plot.velocity[Z] = vortex_w;
            plot.velocity[X] = vortex_u;
            ends[level] = run_flow(context, &plot, NULL, INT64_MAX, 0.5);
        }
        ASSERT_WITHIN(
            log2(velocity_change(&ends[0], &ends[1]) / velocity_change(&ends[1], &ends[2])), 1.9,
            2.1);
        now.time = 0.5;
        ASSERT_SMALL(velocity_error(&ends[2], X, vortex_u, NULL), 0.01);
        for (int level = 0; level < 3; level++)
            snapshot_free(&ends[level]);
    }
}

static void a_vortex_in_three_dimensions_loses_its_dissipation(void) {
    scenario plot = {{.shape = {16, 16, 16},
                      .spacing = M_PI / 8,
                      .density = 2,
                      .viscosity = 0.02,
                      .start = SLUICE_TAYLOR_GREEN,
                      .time_step = 0.025}};
    sluice_flow *flow;
    sluice_flow_measures at[3];
    ASSERT_OK(open_flow(context, &plot, NULL, &flow));
    ASSERT_OK(sluice_flow_measure(flow, at));
    ASSERT_SMALL(at->energy - 0.125, 1e-14);
    ASSERT_SMALL(at->dissipation / (0.75 * 0.01) - 1, 0.015);
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(sluice_flow_advance(flow, i == 0 ? 60 : 1, INFINITY));
        ASSERT_OK(sluice_flow_measure(flow, &at[i]));
    }
    ASSERT_SMALL((at[0].energy - at[2].energy) / 0.05 / at[1].dissipation - 1, 2e-3);
    ASSERT_SMALL(at[2].divergence, 1e-14);
    sluice_flow_destroy(flow);
}

/* It is 1 wide. */
static scenario channel(int across, int64_t cells) {
    now = (moment){.viscosity = 0.5, .across = across};
    scenario plot = {
        {.shape = {3, 2, 4}, .spacing = 1 / (double)cells, .density = 4, .viscosity = 2}};
    plot.setup.shape[across] = cells;
    plot.setup.walls[across].present = true;
    return plot;
}

static double parabola(const double place[AXES]) {
    return 4 * place[now.across] * (1 - place[now.across]);
}

static void a_channel_gives_the_parabola_on_every_axis(void) {
    for (int pair = 0; pair < 2 * AXES; pair++) {
        int across = pair / 2, along = (across + 1 + pair % 2) % AXES;
        double errors[2];
        for (int fine = 0; fine < 2; fine++) {
            scenario plot = channel(across, 8 << fine);
            plot.setup.drop[along] = 16;
            plot.setup.time_step = 0.2;
            plot.setup.scheme = SLUICE_VISCOSITY_IMPLICIT;
            snapshot end = run_flow(context, &plot, NULL, 30, INFINITY);
            errors[fine] = velocity_error(&end, along, parabola, NULL);
            ASSERT_SMALL(velocity_error(&end, across, NULL, NULL), 1e-12);
            ASSERT_SMALL(end.measures.wall_shear_stress - 8, 1e-6);
            ASSERT_SMALL(end.measures.mean_velocity[along] - 2.0 / 3, 0.025 / (1 + 3 * fine));
            snapshot_free(&end);
        }
        ASSERT_SMALL(errors[1], 0.004);
        ASSERT_WITHIN(log2(errors[0] / errors[1]), 1.9, 2.1);
    }
}

static double mode_rate(int n) {
    return now.viscosity * n * n * M_PI * M_PI;
}

/* From rest, under an acceleration of 10 sin(2 pi t). */
static double pulsing(const double place[AXES]) {
    double sum = 0, omega = 2 * M_PI;
    for (int n = 1; n < 400; n += 2) {
        double rate = mode_rate(n), phase = omega * now.time;
        sum += 40 / (n * M_PI) * sin(n * M_PI * place[now.across]) *
               (rate * sin(phase) - omega * (cos(phase) - exp(-rate * now.time))) /
               (rate * rate + omega * omega);
    }
    return sum;
}

/* From rest, with the high wall at a speed of 1. */
static double dragged(const double place[AXES]) {
    double sum = place[now.across];
    for (int n = 1; n < 40; n++)
        sum -= 2 / (n * M_PI) * sin(n * M_PI * (1 - place[now.across])) *
               exp(-mode_rate(n) * now.time);
    return sum;
}

static void check_second_order(scenario plot, int along, profile *exact, double bound) {
    double errors[2];
    for (int fine = 0; fine < 2; fine++) {
        snapshot end = run_flow(context, &plot, NULL, INT64_MAX, now.time);
        errors[fine] = velocity_error(&end, along, exact, NULL);
        snapshot_free(&end);
        plot.setup.shape[now.across] *= 2;
        plot.setup.spacing /= 2;
        plot.setup.time_step /= 2;
    }
    ASSERT_SMALL(errors[1], bound);
    ASSERT_WITHIN(log2(errors[0] / errors[1]), 1.8, 2.3);
}

static void a_pulsing_channel_follows_the_exact_solution(void) {
    scenario plot = channel(Y, 12);
    plot.setup.pulse[Z] = 40;
    plot.setup.period = 1;
    plot.setup.time_step = 0.025;
    plot.setup.scheme = SLUICE_VISCOSITY_IMPLICIT;
    now.time = 0.8;
    check_second_order(plot, Z, pulsing, 0.01);
}

static void a_moving_wall_drags_the_fluid_along(void) {
    for (int across = 0; across < AXES; across++) {
        int along = (across + 1) % AXES;
        scenario plot = channel(across, 12);
        plot.setup.walls[across].velocity[1][along] = 1;
        plot.setup.time_step = 0.005;
        plot.setup.scheme = SLUICE_VISCOSITY_IMPLICIT;
        now.time = 0.1;
        check_second_order(plot, along, dragged, 0.002);

        now.time = INFINITY;
        plot.setup.start = SLUICE_IN_SHEAR;
        snapshot end = run_flow(context, &plot, NULL, 3, INFINITY);
        ASSERT_SMALL(velocity_error(&end, along, dragged, NULL), 1e-13);
        ASSERT_SMALL(end.measures.wall_shear_stress - 2, 1e-12);
        snapshot_free(&end);
    }
}

/* Of a component along the middle of the cavity, at right angles to it. */
static double on_midline(const snapshot *taken, int axis, double place) {
    int64_t side = taken->setup.shape[X], stride = axis == X ? side : 1;
    double index = place * (double)side - 0.5, part = index - floor(index);
    const double *low = taken->fields[SLUICE_VELOCITY_Z + axis] + side / stride * (side / 2) +
                        stride * (int64_t)index;
    return (1 - part) * low[0] + part * low[stride];
}

static void a_cavity_agrees_with_ghia(void) {
    static const struct {
        int axis;
        double place, value;
    } published[] = {{X, 0.1719, -0.10150}, {X, 0.4531, -0.21090}, {X, 0.6172, -0.13641},
                     {X, 0.8516, 0.23151},  {X, 0.9531, 0.68717},  {Z, 0.2344, 0.17527},
                     {Z, 0.8047, -0.24533}};
    scenario plot = {{.shape = {32, 1, 32},
                      .spacing = 1.0 / 32,
                      .viscosity = 0.01,
                      .walls = {[Z] = {true, {{0}, {[X] = 1}}}, [X] = {true}}},
                     .duration = 12};
    snapshot end = run_flow(context, &plot, NULL, INT64_MAX, plot.duration);
    for (size_t i = 0; i < sizeof published / sizeof *published; i++)
        ASSERT_SMALL(on_midline(&end, published[i].axis, published[i].place) - published[i].value,
                     0.01);
    snapshot_free(&end);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_vortex_decays_to_second_order_in_space),
                                      TEST_CASE(a_carried_vortex_is_of_second_order_in_time),
                                      TEST_CASE(a_vortex_in_three_dimensions_loses_its_dissipation),
                                      TEST_CASE(a_channel_gives_the_parabola_on_every_axis),
                                      TEST_CASE(a_pulsing_channel_follows_the_exact_solution),
                                      TEST_CASE(a_moving_wall_drags_the_fluid_along),
                                      TEST_CASE(a_cavity_agrees_with_ghia)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
