/* Vessels of any shape: their distances, their paths, and the stability of their walls. */
#include "insides.h"
#include "rig.h"

static const char *devices;
static sluice_context *context;

enum { DEPTH = 13, ROWS = 7, COLUMNS = 12, CELLS = DEPTH * ROWS * COLUMNS };

static const int64_t shape[AXES] = {DEPTH, ROWS, COLUMNS};
static double field[CELLS];

static double from_field(const double place[AXES]) {
    return field[((int)place[Z] * ROWS + (int)place[Y]) * COLUMNS + (int)place[X]];
}

static scenario in_field(bool as_mask) {
    return (scenario){
        {.shape = {DEPTH, ROWS, COLUMNS}, .spacing = 1, .viscosity = 1}, from_field, as_mask};
}

static void scatter(uint64_t seed, int fluid_in_1000) {
    for (int cell = 0; cell < CELLS; cell++)
        field[cell] = (fluid_in_1000 - 0.5 - (double)random_below(&seed, 1000)) / 1000;
}

/* To the nearest cube of the other kind. */
static double true_distance(const sluice_flow_setup *setup, int cell) {
    double nearest = 5.5, own[AXES], place[AXES];
    place_of(setup, cell, CENTRE, own);
    for (int other = 0; other < CELLS; other++) {
        if ((field[other] > 0) == (field[cell] > 0))
            continue;
        place_of(setup, other, CENTRE, place);
        double squares = 0;
        for (int axis = 0; axis < AXES; axis++) {
            double apart = own[axis] - place[axis];
            apart = setup->walls[axis].present ? apart : remainder(apart, (double)shape[axis]);
            squares += pow(fmax(0, fabs(apart) - 0.5), 2);
        }
        nearest = fmin(nearest, sqrt(squares));
    }
    return copysign(nearest, field[cell]);
}

static void a_mask_becomes_its_true_distance(void) {
    static const int fluid_in_1000[] = {997, 4, 500, 990};
    sluice_context *tiled = open_context(devices, "tile", "2", NULL);
    for (int trial = 0; trial < 4; trial++) {
        scatter(trial + 1, fluid_in_1000[trial]);
        scenario plot = in_field(true);
        if (trial < AXES)
            plot.setup.walls[trial].present = true;
        sluice_flow *flow;
        sluice_tile made;
        sluice_hold *hold;
        ASSERT_OK(open_flow(tiled, &plot, NULL, &flow));
        ASSERT_OK(sluice_array_acquire(distance_within(flow), NULL, SLUICE_READ, &made, &hold));
        int wrong = 0;
        for (int cell = 0; cell < CELLS; cell++) {
            int64_t offset = cell / (ROWS * COLUMNS) * made.strides[Z] +
                             cell / COLUMNS % ROWS * made.strides[Y] + cell % COLUMNS;
            wrong +=
                !(fabs(((double *)made.data)[offset] - true_distance(&plot.setup, cell)) < 1e-12);
        }
        CU_ASSERT(wrong == 0);
        sluice_array_release(hold);
        sluice_flow_destroy(flow);
    }
    ASSERT_OK(sluice_context_destroy(tiled));
}

/* Floods the fluid from a cell, noting where along `axis` it is in the unrolled box. */
static bool floods_around(int start, int axis, int unrolled[CELLS], bool seen[CELLS]) {
    static const int strides[] = {ROWS * COLUMNS, COLUMNS, 1};
    int pending[CELLS] = {start}, count = 1;
    bool winds = false;
    for (seen[start] = true; count > 0;) {
        int cell = pending[--count];
        for (int side = 0; side < 2 * AXES; side++) {
            int along = side / 2, by = side % 2 ? 1 : -1, length = (int)shape[along];
            int index = cell / strides[along] % length;
            int next = cell + ((index + by + length) % length - index) * strides[along];
            int place = unrolled[cell] + (along == axis ? by : 0);
            winds |= seen[next] && unrolled[next] != place;
            if (field[next] > 0 && !seen[next]) {
                seen[next] = true;
                unrolled[next] = place;
                pending[count++] = next;
            }
        }
    }
    return winds;
}

static bool check_path(int axis) {
    static const char *const words[] = {"no path through it along z", "no path through it along y",
                                        "no path through it along x"};
    int unrolled[CELLS] = {0};
    bool seen[CELLS] = {0}, winds = false;
    for (int cell = 0; cell < CELLS; cell++)
        winds |= field[cell] > 0 && !seen[cell] && floods_around(cell, axis, unrolled, seen);
    scenario plot = in_field(true);
    plot.setup.drop[axis] = 1;
    sluice_flow *flow;
    if (winds)
        ASSERT_OK(open_flow(context, &plot, NULL, &flow));
    else
        ASSERT_FAILS(open_flow(context, &plot, NULL, &flow), SLUICE_ERROR_INPUT, words[axis]);
    sluice_flow_destroy(flow);
    return winds;
}

/* Near the threshold of percolation, where paths are at their most tortuous. */
static void a_path_is_found_just_where_a_flood_finds_one(void) {
    int found = 0;
    for (int trial = 0; trial < 30; trial++) {
        scatter(trial, 330);
        found += check_path(trial % AXES);
    }
    ASSERT_WITHIN(found, 5, 25);
}

static void carve(int from_z, int to_z, int from_x, int to_x) {
    for (int z = from_z; z <= to_z; z++)
        for (int x = from_x; x <= to_x; x++)
            field[(z * ROWS + 3) * COLUMNS + x] = 1;
}

static void a_vessel_must_meet_itself(void) {
    scatter(0, 0);
    carve(0, 6, 2, 2);
    carve(6, 6, 2, 8);
    carve(6, DEPTH - 1, 8, 8);
    CU_ASSERT(!check_path(Z));
    carve(0, 1, 8, 8); /* it now crosses the side, but is blind */
    CU_ASSERT(!check_path(Z));
    carve(1, 1, 8, COLUMNS - 1);
    carve(1, 1, 0, 2);
    CU_ASSERT(check_path(Z) && check_path(X) && !check_path(Y));
}

static double stirred(const double place[AXES]) {
    return 1e-3 * (1 + sin(1e3 * place[Z] + 77 * place[Y] * place[X]));
}

/* Nothing drives it, so all that the wall may do is take energy away. */
static void a_ragged_wall_is_stable_at_any_step(void) {
    static const double diffusion_numbers[] = {0.1, 0.3, 5, 300};
    for (int trial = 0; trial < 4; trial++) {
        scatter(trial, trial % 2 ? 950 : 600);
        scenario plot = in_field(trial == 2);
        plot.velocity[Z] = plot.velocity[Y] = plot.velocity[X] = stirred;
        plot.setup.walls[Y].present = trial == 1;
        plot.setup.time_step = diffusion_numbers[trial];
        plot.setup.scheme = trial == 0 ? SLUICE_VISCOSITY_EXPLICIT : SLUICE_VISCOSITY_IMPLICIT;
        snapshot end = run_flow(context, &plot, NULL, 150, INFINITY);
        ASSERT_SMALL(end.measures.speed, 1e-5);
        snapshot_free(&end);
    }
}

static void a_mask_may_have_any_type_and_order(void) {
    static uint8_t bytes[CELLS];
    scatter(7, 800);
    for (int cell = 0; cell < CELLS; cell++)
        bytes[(cell % COLUMNS * ROWS + cell / COLUMNS % ROWS) * DEPTH + cell / COLUMNS / ROWS] =
            field[cell] > 0 ? 255 : 0;
    scenario plot = in_field(true);
    plot.setup.drop[X] = 1;
    snapshot plain = run_flow(context, &plot, NULL, 3, INFINITY);
    plot.wall_distance = NULL;
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_U8, AXES, {DEPTH, ROWS, COLUMNS}},
                                bytes, (int64_t[]){1, DEPTH, (int64_t)DEPTH * ROWS}, SLUICE_READ,
                                &plot.setup.mask));
    snapshot other = run_flow(context, &plot, NULL, 3, INFINITY);
    ASSERT_OK(sluice_array_destroy(plot.setup.mask));
    ASSERT_SMALL(velocity_change(&plain, &other), 1e-13);
    snapshot_free(&plain);
    snapshot_free(&other);
}

static void a_view_is_centred_and_blank_in_the_solid(void) {
    static float seen[4][ROWS][COLUMNS / 2];
    scatter(3, 800);
    scenario plot = in_field(true);
    plot.setup.drop[Z] = 1;
    sluice_flow *flow;
    sluice_array *arrays[SLUICE_FLOW_FIELD_COUNT] = {0};
    ASSERT_OK(open_flow(context, &plot, NULL, &flow));
    ASSERT_OK(sluice_flow_advance(flow, 2, INFINITY));
    snapshot whole = take_snapshot(context, &plot, flow);
    ASSERT_OK(sluice_array_wrap(context, &(sluice_extent){SLUICE_F32, AXES, {4, ROWS, COLUMNS / 2}},
                                seen, NULL, SLUICE_READ_WRITE, &arrays[SLUICE_VELOCITY_Z]));
    ASSERT_OK(sluice_flow_export(flow, &(sluice_flow_sample){{3, 0, 1}, {3, 0, 2}, true}, arrays));
    ASSERT_OK(sluice_array_destroy(arrays[SLUICE_VELOCITY_Z]));
    const double *faces = whole.fields[SLUICE_VELOCITY_Z];
    for (int i = 0; i < 4 * ROWS * COLUMNS / 2; i++) {
        int z = i / (ROWS * COLUMNS / 2), y = i / (COLUMNS / 2) % ROWS, x = i % (COLUMNS / 2);
        int cell = ((3 + 3 * z) * ROWS + y) * COLUMNS + 1 + 2 * x;
        double mean = (faces[cell] + faces[(cell + ROWS * COLUMNS) % CELLS]) / 2;
        CU_ASSERT(seen[z][y][x] == (field[cell] > 0 ? (float)mean : 0));
    }
    snapshot_free(&whole);
    sluice_flow_destroy(flow);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_mask_becomes_its_true_distance),
                                      TEST_CASE(a_path_is_found_just_where_a_flood_finds_one),
                                      TEST_CASE(a_vessel_must_meet_itself),
                                      TEST_CASE(a_ragged_wall_is_stable_at_any_step),
                                      TEST_CASE(a_mask_may_have_any_type_and_order),
                                      TEST_CASE(a_view_is_centred_and_blank_in_the_solid)};
    devices = devices_to_test(argc, argv);
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
