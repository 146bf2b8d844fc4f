/* Spreading, interpolation and the cells' inside, against what they must conserve or reproduce. */
#include "harness.h"

#include <exact_sums.h>
#include <flow/immersed/kernels.h>
#include <math.h>
#include <string.h>

enum { NZ = 7, NY = 9, NX = 70, CELLS = NZ * NY * NX, POINTS = 300, WALL_PATTERNS = 8 };

static const double spacing = 0.5;
static double grid[GRID_AXES * CELLS], other_grid[GRID_AXES * CELLS];
static double positions[POINTS][GRID_AXES], forces[POINTS][GRID_AXES];
static double gathered[POINTS * NEARNESS_COUNT];
static uint64_t seed = 1;

static double uniform(double low, double high) {
    return low + (high - low) * (double)random_below(&seed, 1 << 30) / (1 << 30);
}

static flow_box box_with(int walls) {
    return (flow_box){{NZ, NY, NX}, {walls & 1, walls & 2, walls & 4}, spacing};
}

/* `margin` is in cells, and may be negative. */
static void scatter_points(const flow_box *box, double margin) {
    for (int i = 0; i < POINTS; i++)
        for (int d = 0; d < GRID_AXES; d++) {
            positions[i][d] = spacing * uniform(margin, (double)box->shape[d] - margin);
            forces[i][d] = uniform(-1, 1);
        }
}

static view slab_of(double *values, int64_t components, int64_t from, int64_t to) {
    int64_t plane = components * NY * NX;
    return (view){values + from * plane, {to - from, components * NY, NX}, {plane, NX, 1}, {from}};
}

/* Of an element of a vector; returns its component. */
static int locate(int index, double place[GRID_AXES]) {
    int row = index / NX, component = row / NY % GRID_AXES;
    const int cell[] = {row / NY / GRID_AXES, row % NY, index % NX};
    for (int d = 0; d < GRID_AXES; d++)
        place[d] = spacing * (cell[d] + 0.5 * (d != component));
    return component;
}

static void spread(const flow_box *box, double *values, int64_t bands) {
    memset(values, 0, sizeof grid);
    spreading given = {
        *box, {POINTS, POINTS, bands}, slab_of(values, GRID_AXES, 0, NZ), *positions, *forces,
        1,    rounding_for(16)};
    spread_forces_kernel.on_host(&given, 0, bands);
}

/* In slabs of two planes. */
static void gather(const team_kernel *units, gathering given, double *values, int components) {
    given.work = (division){POINTS, POINTS, 1};
    given.positions = *positions;
    given.values = gathered;
    for (int from = 0; from < NZ; from += 2) {
        given.field = slab_of(values, components, from, from + 2 < NZ ? from + 2 : NZ);
        given.is_first = from == 0;
        units->on_host(&given, 0, 1);
    }
}

static void spreading_keeps_force_and_torque(void) {
    flow_box box = box_with(0);
    scatter_points(&box, 2);
    spread(&box, grid, 1);
    double force[GRID_AXES] = {0}, moments[GRID_AXES][GRID_AXES] = {{0}}, place[GRID_AXES];
    for (int i = 0; i < GRID_AXES * CELLS; i++) {
        int c = locate(i, place);
        force[c] += grid[i];
        for (int d = 0; d < GRID_AXES; d++)
            moments[c][d] += grid[i] * place[d];
    }
    for (int c = 0; c < GRID_AXES; c++) {
        for (int i = 0; i < POINTS; i++) {
            force[c] -= forces[i][c];
            for (int d = 0; d < GRID_AXES; d++)
                moments[c][d] -= forces[i][c] * positions[i][d];
        }
        CU_ASSERT_DOUBLE_EQUAL(force[c], 0, 1e-11);
        for (int d = 0; d < GRID_AXES; d++)
            CU_ASSERT_DOUBLE_EQUAL(moments[c][d], 0, 1e-10);
    }
}

static void spreading_ignores_order_and_bands(void) {
    for (int walls = 0; walls < WALL_PATTERNS; walls++) {
        flow_box box = box_with(walls);
        scatter_points(&box, -10);
        spread(&box, grid, 1);
        for (int i = 0; i < POINTS / 2; i++)
            for (int d = 0; d < 2 * GRID_AXES; d++) {
                double(*list)[GRID_AXES] = d < GRID_AXES ? positions : forces;
                double early = list[i][d % GRID_AXES];
                list[i][d % GRID_AXES] = list[POINTS - 1 - i][d % GRID_AXES];
                list[POINTS - 1 - i][d % GRID_AXES] = early;
            }
        spread(&box, other_grid, NZ - walls % 4);
        int differences = 0;
        for (int i = 0; i < GRID_AXES * CELLS; i++)
            differences += grid[i] != other_grid[i];
        CU_ASSERT_EQUAL(differences, 0);
    }
}

static void interpolation_is_the_adjoint(void) {
    for (int walls = 0; walls < WALL_PATTERNS; walls++) {
        flow_box box = box_with(walls);
        scatter_points(&box, walls % 2 ? 0 : -10);
        spread(&box, grid, 1);
        double on_grid = 0, on_points = 0;
        for (int i = 0; i < GRID_AXES * CELLS; i++)
            on_grid += grid[i] * (other_grid[i] = uniform(-1, 1));
        gather(&gather_velocities_kernel, (gathering){.box = box}, other_grid, GRID_AXES);
        for (int i = 0; i < GRID_AXES * POINTS; i++)
            on_points += gathered[i] * forces[i / GRID_AXES][i % GRID_AXES];
        CU_ASSERT(fabs(on_grid) > 1e-3);
        CU_ASSERT_DOUBLE_EQUAL(on_grid, on_points, 1e-11);
    }
}

static double linear(int component, const double *place) {
    return component - 2 * place[Z] + (component + 1) * place[Y] + 0.3 * place[X];
}

static void linear_fields_are_exact(void) {
    flow_box box = box_with(0);
    scatter_points(&box, 2);
    double place[GRID_AXES];
    for (int i = 0; i < GRID_AXES * CELLS; i++) {
        int component = locate(i, place);
        grid[i] = linear(component, place);
    }
    gather(&gather_velocities_kernel, (gathering){.box = box}, grid, GRID_AXES);
    for (int i = 0; i < GRID_AXES * POINTS; i++)
        CU_ASSERT_DOUBLE_EQUAL(gathered[i], linear(i % GRID_AXES, positions[i / GRID_AXES]), 1e-12);

    for (int i = 0; i < CELLS; i++) {
        const int cell[] = {i / NX / NY, i / NX % NY, i % NX};
        for (int d = 0; d < GRID_AXES; d++)
            place[d] = spacing * (cell[d] + 0.5);
        grid[i] = linear(0, place);
    }
    gather(&gather_nearness_kernel, (gathering){.box = box}, grid, 1);
    for (int i = 0; i < POINTS; i++) {
        const double exact[] = {-2 * spacing, spacing, 0.3 * spacing, linear(0, positions[i])};
        for (int k = 0; k < NEARNESS_COUNT; k++)
            CU_ASSERT_DOUBLE_EQUAL(gathered[i * NEARNESS_COUNT + k], exact[k], 1e-12);
    }
}

static void shear_is_exact_up_to_moving_walls(void) {
    for (int axis = 0; axis < GRID_AXES; axis++) {
        gathering given = {.box = box_with(1 << axis)};
        int along = (axis + 1) % GRID_AXES;
        given.wall_velocity[axis][0][along] = -1;
        given.wall_velocity[axis][1][along] = spacing * (double)given.box.shape[axis] - 1;
        scatter_points(&given.box, 0);
        double place[GRID_AXES];
        for (int i = 0; i < GRID_AXES * CELLS; i++)
            grid[i] = locate(i, place) == along ? place[axis] - 1 : 0;
        gather(&gather_velocities_kernel, given, grid, GRID_AXES);
        for (int i = 0; i < GRID_AXES * POINTS; i++)
            CU_ASSERT_DOUBLE_EQUAL(gathered[i],
                                   i % GRID_AXES == along ? positions[i / GRID_AXES][axis] - 1 : 0,
                                   1e-12);
    }
}

/* An octahedron: vertex 2 d + s lies on the low or high side of axis d. */
static void colour_octahedron(const flow_box *box, int64_t bands) {
    int32_t triangles[8][3];
    for (int face = 0; face < 8; face++) {
        bool is_even = __builtin_popcount(face) % 2 == 0;
        triangles[face][0] = face & 1;
        triangles[face][1 + is_even] = 2 + (face >> 1 & 1);
        triangles[face][2 - is_even] = 4 + (face >> 2);
    }
    memset(grid, 0, sizeof grid);
    colouring given = {
        *box, {8, 8, bands}, slab_of(grid, 1, 0, NZ), *positions, *triangles, 6, 8, 1, 5};
    mark_crossings_kernel.on_host(&given, 0, bands);
    fill_columns_kernel.on_host(&given, 0, (int64_t)NZ * ((NX + COLUMN_GROUP - 1) / COLUMN_GROUP));
}

/* The mean, over a cell's four edges along y, of their share in a periodic octahedron. */
static double share_inside(int index, const double centre[GRID_AXES], double radius) {
    double share = 0, y = remainder(index / NX % NY + 0.5 - centre[Y], NY);
    for (int edge = 0; edge < 4; edge++) {
        int z = index / NX / NY + edge / 2, x = index % NX + edge % 2;
        double half =
            radius - fabs(remainder(z - centre[Z], NZ)) - fabs(remainder(x - centre[X], NX));
        share += fmax(0, fmin(y + 0.5, half) - fmax(y - 0.5, -half)) / 4;
    }
    return share;
}

/* In even rounds, rays go through its vertices and edges. */
static void the_inside_is_found_across_periodic_sides(void) {
    flow_box box = box_with(0);
    for (int round = 0; round < 40; round++) {
        double centre[GRID_AXES], radius = 3, worst = 0;
        for (int d = 0; d < GRID_AXES; d++) {
            double periods = (double)(random_below(&seed, 7) - 3), place = uniform(-4, 4);
            centre[d] = periods * (double)box.shape[d] + (round % 2 ? place : rint(place));
            for (int v = 0; v < 6; v++)
                positions[v][d] = spacing * (centre[d] + (v / 2 == d) * (v % 2 ? radius : -radius));
        }
        colour_octahedron(&box, 1 + round % NZ);
        for (int i = 0; i < CELLS; i++) {
            double exact = 1 + 4 * share_inside(i, centre, radius);
            worst = fmax(worst, fabs(grid[i] - exact));
            if (exact == 1 && round % 2 == 0)
                CU_ASSERT_EQUAL_FATAL(grid[i], 1);
        }
        CU_ASSERT(worst < 2e-4);
    }
}

/* The sanitizers see any stray index. */
static void wild_positions_stay_in_bounds(void) {
    const double wild[] = {NAN, INFINITY, -INFINITY, 1e300, -1e18, 3e9, -5e8, -1e-300, 35, 1, 2.2};
    for (int round = 0; round < 200; round++) {
        flow_box box = box_with(round % WALL_PATTERNS);
        scatter_points(&box, 0);
        for (int i = 0; i < GRID_AXES * POINTS; i += 1 + round % 5)
            positions[i / GRID_AXES][i % GRID_AXES] =
                wild[random_below(&seed, sizeof wild / sizeof *wild)];
        spread(&box, grid, 1 + round % 3);
        gather(&gather_velocities_kernel, (gathering){.box = box}, grid, GRID_AXES);
        int bad = 0;
        for (int i = 0; i < GRID_AXES * POINTS; i++)
            bad += !isfinite(gathered[i]);
        gather(&gather_nearness_kernel, (gathering){.box = box}, grid, 1);
        colour_octahedron(&box, 1 + round % 3);
        for (int i = 0; i < CELLS; i++)
            bad += !(grid[i] >= 1 && grid[i] <= 5);
        CU_ASSERT_EQUAL(bad, 0);
    }
}

int main(void) {
    static const test_case cases[] = {TEST_CASE(spreading_keeps_force_and_torque),
                                      TEST_CASE(spreading_ignores_order_and_bands),
                                      TEST_CASE(interpolation_is_the_adjoint),
                                      TEST_CASE(linear_fields_are_exact),
                                      TEST_CASE(shear_is_exact_up_to_moving_walls),
                                      TEST_CASE(the_inside_is_found_across_periodic_sides),
                                      TEST_CASE(wild_positions_stay_in_bounds)};
    return RUN_TESTS(cases);
}
