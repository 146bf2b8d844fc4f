/* Seeding, and the check of cells' places. */
#include "rig.h"

#include <stdlib.h>
#include <string.h>

enum { SIZE = 252, SIDE = 36, LENGTH = 40 };
static const double tube_radius = 8.5;

typedef struct {
    sluice_flow_setup setup;
    sluice_suspension cells;
    sluice_mesh_size size;
} bed;

static bed bed_of(int64_t z, int64_t y, int64_t x) {
    bed made = {.setup = {{z, y, x}, .spacing = 0.5}};
    ASSERT_OK(sluice_mesh_red_cell(red_cell_radius, SIZE, &made.cells.mesh));
    ASSERT_OK(sluice_mesh_check(&made.cells.mesh, &made.size));
    return made;
}

static void bed_free(bed *own) {
    sluice_mesh_free(&own->cells.mesh);
    free((void *)own->cells.positions);
    ASSERT_OK(sluice_array_destroy(own->setup.mask));
    ASSERT_OK(sluice_array_destroy(own->setup.wall_distance));
}

static sluice_status sow(bed *own, sluice_seeding seeding) {
    free((void *)own->cells.positions);
    double *positions;
    sluice_status status =
        sluice_seed_cells(&own->setup, &own->cells.mesh, &seeding, &own->cells.count, &positions);
    own->cells.positions = positions;
    own->setup.cells = &own->cells;
    return status;
}

static const vec3 *points_of(const bed *own) {
    return (const vec3 *)own->cells.positions;
}

/* The cells are copies of the mesh, at the haematocrit, with no two vertices nearly touching. */
static void check_bed(const bed *own, double haematocrit, double fluid) {
    const vec3 *points = points_of(own);
    CU_ASSERT_DOUBLE_EQUAL(own->cells.count, haematocrit * fluid / own->size.volume, 0.6);
    ASSERT_OK(sluice_check_places(&own->setup));
    sluice_mesh last = own->cells.mesh;
    sluice_mesh_size size;
    last.vertices = points[(own->cells.count - 1) * SIZE].at;
    ASSERT_OK(sluice_mesh_check(&last, &size));
    CU_ASSERT_DOUBLE_EQUAL(size.volume, own->size.volume, 1e-9);
    double nearest = INFINITY;
    for (int64_t v = 0; v < SIZE; v++)
        for (int64_t other = SIZE; other < own->cells.count * SIZE; other++) {
            vec3 apart = minus(points[v], points[other]);
            for (int d = 0; d < 3; d++) {
                double side = (double)own->setup.shape[d] * own->setup.spacing;
                apart.at[d] -= side * rint(apart.at[d] / side);
            }
            nearest = norm(apart) < nearest ? norm(apart) : nearest;
        }
    CU_ASSERT(nearest > own->size.mean_edge / 4);
}

/* The mean square of the cosine between the cells' axes and `axis`. */
static double alignment_of(const bed *own, int axis) {
    const vec3 *rest = (const vec3 *)own->cells.mesh.vertices;
    double sum = 0;
    for (int64_t cell = 0; cell < own->cells.count; cell++) {
        vec3 along = {{0}};
        for (int v = 0; v < SIZE; v++)
            along = plus_times(along, rest[v].at[Z], points_of(own)[cell * SIZE + v]);
        sum += pow(unit_along(along).at[axis], 2);
    }
    return sum / (double)own->cells.count;
}

static void a_periodic_box_is_filled_at_random_and_repeatably(void) {
    bed own = bed_of(72, 76, 80);
    ASSERT_OK(sow(&own, (sluice_seeding){0.42, .seed = 1}));
    check_bed(&own, 0.42, 36 * 38 * 40);
    for (int d = 0; d < 3; d++)
        CU_ASSERT_DOUBLE_EQUAL(alignment_of(&own, d), 1. / 3, 0.1);
    vec3 ends[3];
    for (int i = 0; i < 3; i++) {
        ASSERT_OK(sow(&own, (sluice_seeding){.count = 20, .seed = i / 2}));
        CU_ASSERT_FATAL(own.cells.count == 20);
        ends[i] = points_of(&own)[20 * SIZE - 1];
    }
    CU_ASSERT(norm(minus(ends[0], ends[1])) == 0 && norm(minus(ends[0], ends[2])) > 0);
    bed_free(&own);
}

static void aligned_cells_lie_between_walls(void) {
    bed own = bed_of(40, 48, 56);
    own.setup.walls[Z].present = true;
    for (int axis = 0; axis < 3; axis++) {
        ASSERT_OK(sow(&own, (sluice_seeding){0.33, .aligned = true, .axis = axis}));
        check_bed(&own, 0.33, 20 * 24 * 28);
        CU_ASSERT_DOUBLE_EQUAL(alignment_of(&own, axis), 1, 1e-9);
        double farthest = 0;
        for (int64_t v = 0; v < own.cells.count * SIZE; v++)
            farthest = fmax(farthest, fabs(points_of(&own)[v].at[Z] - 10));
        CU_ASSERT(farthest < 10 - own.size.mean_edge / 4);
    }
    bed_free(&own);
}

static double inside_tube(double z, double y) {
    return tube_radius - hypot(z - SIDE / 4., y - SIDE / 4.);
}

static void check_tube(bool is_mask) {
    static float distances[SIDE][SIDE][LENGTH];
    static uint8_t mask[SIDE][SIDE][LENGTH];
    for (int z = 0; z < SIDE; z++)
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < LENGTH; x++) {
                distances[z][y][x] = (float)inside_tube((z + 0.5) / 2, (y + 0.5) / 2);
                mask[z][y][x] = distances[z][y][x] > 0 ? 255 : 0;
            }
    bed own = bed_of(SIDE, SIDE, LENGTH);
    sluice_extent extent = {is_mask ? SLUICE_U8 : SLUICE_F32, 3, {SIDE, SIDE, LENGTH}};
    ASSERT_OK(sluice_array_wrap(context, &extent, is_mask ? (void *)mask : (void *)distances, NULL,
                                SLUICE_READ, is_mask ? &own.setup.mask : &own.setup.wall_distance));
    ASSERT_OK(sow(&own, (sluice_seeding){0.35, .seed = 4}));
    check_bed(&own, 0.35, M_PI * tube_radius * tube_radius * LENGTH / 2);
    vec3 *points = (vec3 *)own.cells.positions;
    double nearest = INFINITY;
    for (int64_t v = 0; v < own.cells.count * SIZE; v++)
        nearest = fmin(nearest, inside_tube(points[v].at[Z], points[v].at[Y]));
    CU_ASSERT(nearest > 0 && nearest < own.size.mean_edge);
    points[3 * SIZE + 5] = vec3_of(2, 2, 5);
    ASSERT_FAILS(sluice_check_places(&own.setup), SLUICE_ERROR_INPUT,
                 "cell 3 overlaps a wall: its vertex 5");
    own.setup.shape[X]++;
    ASSERT_FAILS(sow(&own, (sluice_seeding){.count = 1}), SLUICE_ERROR_INPUT, "the grid's shape");
    bed_free(&own);
}

static void a_tube_is_filled_from_its_distance_or_its_mask(void) {
    check_tube(false);
    check_tube(true);
}

static void an_impossible_haematocrit_names_one_that_works(void) {
    const char *lead = "the most that fits is ";
    bed own = bed_of(32, 32, 32);
    ASSERT_FAILS(sow(&own, (sluice_seeding){.haematocrit = 0.8}), SLUICE_ERROR_INPUT, lead);
    double most = strtod(strstr(sluice_last_error(), lead) + strlen(lead), NULL) / 100;
    CU_ASSERT(most > 0.4);
    ASSERT_OK(sow(&own, (sluice_seeding){.haematocrit = most}));
    check_bed(&own, most, 16 * 16 * 16);
    ASSERT_FAILS(sow(&own, (sluice_seeding){.haematocrit = 45}), SLUICE_ERROR_INPUT, "a share");
    ASSERT_FAILS(sow(&own, (sluice_seeding){.haematocrit = 1e-3}), SLUICE_ERROR_INPUT,
                 "less than one cell");
    own.setup.shape[Z] = 100000;
    ASSERT_FAILS(sow(&own, (sluice_seeding){.haematocrit = 0.7}), SLUICE_ERROR_INPUT, "is about 4");
    own.setup.shape[Z] = 4;
    own.setup.walls[Z].present = true;
    ASSERT_FAILS(sow(&own, (sluice_seeding){.count = 1}), SLUICE_ERROR_INPUT, "not one cell");
    own.setup.spacing = 0.5e-6;
    ASSERT_FAILS(sow(&own, (sluice_seeding){.count = 1}), SLUICE_ERROR_INPUT, "the same unit");
    bed_free(&own);
}

/* Of two unit spheres, the second scaled, in a box of 10 with walls across z. */
static sluice_status check_spheres(vec3 first, vec3 second, double scale) {
    rig own = rig_of(false, 1, SIZE, 2);
    for (int v = SIZE; v < 2 * SIZE; v++)
        own.points[v] = times(scale, own.points[v]);
    move_cell(&own, 0, first);
    move_cell(&own, 1, second);
    sluice_status status = sluice_check_places(
        &(sluice_flow_setup){{10, 10, 10}, 1, .walls[Z].present = true, .cells = &own.cells});
    rig_free(&own);
    return status;
}

static void spheres_overlap_when_nearer_than_their_diameter(void) {
    uint64_t state = 9;
    for (int i = 0; i < 60; i++) {
        vec3 first = plus(vec3_of(5, 0, 0), random_vector(&state));
        vec3 second = plus_times(first, i % 2 ? 2.001 : 1.96, unit_along(random_vector(&state)));
        second.at[Y] += 10 * (double)random_below(&state, 3);
        second.at[X] -= 70 * (double)random_below(&state, 2);
        if (i % 2)
            ASSERT_OK(check_spheres(first, second, 1));
        else
            ASSERT_FAILS(check_spheres(first, second, 1), SLUICE_ERROR_INPUT,
                         "cells 0 and 1 overlap");
    }
}

static void each_kind_of_overlap_is_named(void) {
    vec3 middle = vec3_of(5, 5, 5);
    const struct {
        vec3 second;
        double scale;
        const char *words;
    } faults[] = {{middle, 1, "cells 0 and 1 overlap"},
                  {middle, 0.5, "one inside the other"},
                  {middle, 2, "one inside the other"},
                  {vec3_of(5, 5, 16), 1, "across a periodic side"},
                  {vec3_of(9.1, 5, 5), 1, "cell 1 overlaps a wall"},
                  {vec3_of(5, 5, 1e300), 1, "cell 1 is far from the box"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        ASSERT_FAILS(check_spheres(middle, faults[i].second, faults[i].scale), SLUICE_ERROR_INPUT,
                     faults[i].words);
    rig own = rig_of(true, red_cell_radius, SIZE, 1);
    ASSERT_FAILS(sluice_check_places(&(sluice_flow_setup){{9, 9, 7}, 1, .cells = &own.cells}),
                 SLUICE_ERROR_INPUT, "cell 0 overlaps itself");
    rig_free(&own);
}

int main(int argc, char **argv) {
    static const test_case cases[] = {TEST_CASE(a_periodic_box_is_filled_at_random_and_repeatably),
                                      TEST_CASE(aligned_cells_lie_between_walls),
                                      TEST_CASE(a_tube_is_filled_from_its_distance_or_its_mask),
                                      TEST_CASE(an_impossible_haematocrit_names_one_that_works),
                                      TEST_CASE(spheres_overlap_when_nearer_than_their_diameter),
                                      TEST_CASE(each_kind_of_overlap_is_named)};
    return run_in_context(argc, argv, &context, cases, sizeof cases / sizeof *cases);
}
