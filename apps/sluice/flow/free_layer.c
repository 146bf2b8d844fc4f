#include "free_layer.h"

#include "slabs.h"

#include <math.h>
#include <philox.h>
#include <sizes.h>

/* Each point that is offered ends up in the sample with the same chance. `at` is in cells. */
static void offer(const flow_study *study, wall_sample *wall, const double *at) {
    uint32_t words[PHILOX_WORDS];
    philox(0, wall->seen, 0, words);
    uint64_t place = wall->seen < WALL_POINTS
                         ? (uint64_t)wall->seen
                         : ((uint64_t)words[0] << 32 | words[1]) % (uint64_t)(wall->seen + 1);
    wall->seen++;
    for (int axis = 0; axis < AXES && place < WALL_POINTS; axis++)
        wall->points[place][axis] = at[axis] * study->setup.spacing;
}

static void sample_box(const flow_study *study, wall_sample *wall) {
    const int64_t *shape = study->setup.shape;
    for (int axis = 0; axis < AXES; axis++) {
        int row = (axis + 1) % AXES, column = (axis + 2) % AXES;
        for (int64_t i = 0; study->setup.walls[axis].present && i < 2 * shape[row]; i++)
            for (int64_t j = 0; j < shape[column]; j++) {
                double at[AXES];
                at[axis] = i < shape[row] ? 0 : (double)shape[axis];
                at[row] = (double)(i % shape[row]) + 0.5;
                at[column] = (double)j + 0.5;
                offer(study, wall, at);
            }
    }
}

/* Where the wall passes between a cell's centre and the next along each axis. */
static void sample_cell(const flow_study *study, const sluice_tile *tile, const int64_t *cell,
                        wall_sample *wall) {
    const double *here = tile_value(tile, cell[AXIS_Z], cell[AXIS_Y], cell[AXIS_X]);
    bool is_mask = study->setup.mask;
    for (int axis = 0; axis < AXES; axis++) {
        double next = cell[axis] + 1 < tile->shape[axis] ? here[tile->strides[axis]] : *here;
        if (is_mask ? (*here == 0) == (next == 0) : (*here > 0) == (next > 0))
            continue;
        double at[AXES];
        for (int d = 0; d < AXES; d++)
            at[d] = (double)(tile->origin[d] + cell[d]) + 0.5;
        at[axis] += is_mask ? 0.5 : *here / (*here - next);
        offer(study, wall, at);
    }
}

sluice_status sample_wall(const flow_study *study, wall_sample *wall) {
    const int64_t *shape = study->setup.shape, planes = planes_a_slab(study->run, shape);
    for (int64_t first = 0; study->vessel && first < shape[AXIS_Z]; first += planes) {
        sluice_tile tile;
        sluice_hold *hold = NULL;
        SLUICE_TRY(
            acquire_planes(study->vessel, first, first + planes + 1, SLUICE_READ, &tile, &hold));
        for (int64_t k = 0; k < least(planes, tile.shape[AXIS_Z]); k++)
            for (int64_t j = 0; j < shape[AXIS_Y]; j++)
                for (int64_t i = 0; i < shape[AXIS_X]; i++)
                    sample_cell(study, &tile, (int64_t[]){k, j, i}, wall);
        sluice_array_release(hold);
    }
    if (wall->seen == 0)
        sample_box(study, wall);
    return SLUICE_OK;
}

/* Moves `point` by whole periods to where it is nearest the cell, and gives a distance squared that
 * no vertex is within. */
static double approach(const flow_study *study, const sluice_cell_measures *cell, double *point) {
    double bound = 0;
    for (int axis = 0; axis < AXES; axis++) {
        double side = (double)study->setup.shape[axis] * study->setup.spacing;
        if (!study->setup.walls[axis].present)
            point[axis] += side * rint((cell->centre[axis] - point[axis]) / side);
        double gap = fmax(0, fabs(point[axis] - cell->centre[axis]) - cell->extent[axis]);
        bound += gap * gap;
    }
    return bound;
}

static double nearest_vertex(const study_cells *cells, int64_t cell, const double *point) {
    int64_t count = cells->suspension.mesh.vertex_count;
    const double *vertex = cells->positions + cell * count * AXES;
    double nearest = INFINITY;
    for (int64_t i = 0; i < count; i++, vertex += AXES) {
        double z = vertex[0] - point[0], y = vertex[1] - point[1], x = vertex[2] - point[2];
        double squared = z * z + y * y + x * x;
        nearest = squared < nearest ? squared : nearest;
    }
    return nearest;
}

/* The first pass takes only the cells that may touch the point, so that the second skips most. */
static double distance_to_cells(const flow_study *study, const double *from) {
    const study_cells *cells = &study->cells;
    double nearest = INFINITY;
    for (int pass = 0; pass < 2; pass++)
        for (int64_t cell = 0; cell < cells->suspension.count; cell++) {
            double point[] = {from[0], from[1], from[2]};
            double bound = approach(study, &cells->measures[cell], point);
            if (pass == 0 ? bound == 0 : bound > 0 && bound < nearest)
                nearest = fmin(nearest, nearest_vertex(cells, cell, point));
        }
    return sqrt(nearest);
}

double free_layer_of(const flow_study *study, const wall_sample *wall) {
    int64_t count = least(wall->seen, WALL_POINTS);
    double sum = 0;
    for (int64_t i = 0; i < count; i++)
        sum += distance_to_cells(study, wall->points[i]);
    return sum / (double)most(count, 1);
}
