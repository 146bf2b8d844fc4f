#include "free_layer.h"

#include "slabs.h"

#include <math.h>
#include <philox.h>
#include <sizes.h>
#include <string.h>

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
            acquire_slab(study->vessel, 0, first, first + planes + 1, SLUICE_READ, &tile, &hold));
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

/* The box around some vertices. */
typedef struct {
    double low[AXES], high[AXES];
    const double *vertices;
    int64_t count;
} patch;

enum { CUTS = 4, PATCHES = CUTS * CUTS * CUTS };

static patch patch_of(const double *vertices, int64_t count) {
    patch made = {
        {INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, vertices, count};
    for (const double *vertex = vertices; vertex < vertices + count * AXES; vertex += AXES)
        for (int axis = 0; axis < AXES; axis++) {
            made.low[axis] = vertex[axis] < made.low[axis] ? vertex[axis] : made.low[axis];
            made.high[axis] = vertex[axis] > made.high[axis] ? vertex[axis] : made.high[axis];
        }
    return made;
}

static int64_t part_of(const patch *whole, const double *vertex) {
    int64_t part = 0;
    for (int axis = 0; axis < AXES; axis++) {
        double share = (vertex[axis] - whole->low[axis]) / (whole->high[axis] - whole->low[axis]);
        part = part * CUTS + (share < 1 ? (int64_t)(share * CUTS) : CUTS - 1);
    }
    return part;
}

/* Sorts a copy of the vertices by the parts of their box, and counts those that have any. */
static int divide(const patch *whole, double *sorted, patch parts[PATCHES]) {
    int64_t ends[PATCHES + 1] = {0};
    for (int64_t i = 0; i < whole->count; i++)
        ends[1 + part_of(whole, whole->vertices + i * AXES)]++;
    for (int part = 0; part < PATCHES; part++)
        ends[part + 1] += ends[part];
    for (int64_t i = 0; i < whole->count; i++) {
        const double *vertex = whole->vertices + i * AXES;
        memcpy(sorted + AXES * ends[part_of(whole, vertex)]++, vertex, AXES * sizeof *vertex);
    }
    int count = 0;
    for (int64_t part = 0, first = 0; part < PATCHES; first = ends[part++])
        if (ends[part] > first)
            parts[count++] = patch_of(sorted + first * AXES, ends[part] - first);
    return count;
}

/* Squared, as are the distances below. */
static double gap_to(const patch *box, const double *point) {
    double sum = 0;
    for (int axis = 0; axis < AXES; axis++) {
        double below = box->low[axis] - point[axis], above = point[axis] - box->high[axis];
        double gap = below > above ? below : above;
        sum += gap > 0 ? gap * gap : 0;
    }
    return sum;
}

static void search(const patch *part, const double *point, double *nearest) {
    const double *vertex = part->vertices;
    for (int64_t i = 0; i < part->count; i++, vertex += AXES) {
        double z = vertex[0] - point[0], y = vertex[1] - point[1], x = vertex[2] - point[2];
        double squared = z * z + y * y + x * x;
        *nearest = squared < *nearest ? squared : *nearest;
    }
}

/* The nearest part comes first, so that most others are skipped. */
static void search_parts(const patch *parts, int count, const double *point, double *nearest) {
    double gaps[PATCHES] = {0};
    int first = 0;
    for (int i = 0; i < count; i++) {
        gaps[i] = gap_to(&parts[i], point);
        first = gaps[i] < gaps[first] ? i : first;
    }
    if (gaps[first] < *nearest)
        search(&parts[first], point, nearest);
    for (int i = 0; i < count; i++)
        if (i != first && gaps[i] < *nearest)
            search(&parts[i], point, nearest);
}

/* Moves a point by whole periods to where it is nearest the box's middle. */
static void approach(const flow_study *study, const patch *box, const double *from, double *to) {
    for (int axis = 0; axis < AXES; axis++) {
        double side = (double)study->setup.shape[axis] * study->setup.spacing;
        double apart = (box->low[axis] + box->high[axis]) / 2 - from[axis];
        bool moves = !study->setup.walls[axis].present && 2 * fabs(apart) > side;
        to[axis] = from[axis] + (moves ? side * rint(apart / side) : 0);
    }
}

static void search_cell(const flow_study *study, int64_t cell, const wall_sample *wall,
                        double *nearest) {
    int64_t vertices = study->cells.suspension.mesh.vertex_count;
    const patch whole = patch_of(study->cells.positions + cell * vertices * AXES, vertices);
    patch parts[PATCHES];
    int count = divide(&whole, study->cells.spare, parts);
    for (int64_t i = 0; i < least(wall->seen, WALL_POINTS); i++) {
        double point[AXES];
        approach(study, &whole, wall->points[i], point);
        if (gap_to(&whole, point) < nearest[i])
            search_parts(parts, count, point, &nearest[i]);
    }
}

double free_layer_of(const flow_study *study, const wall_sample *wall) {
    int64_t count = least(wall->seen, WALL_POINTS);
    double nearest[WALL_POINTS], sum = 0;
    for (int i = 0; i < WALL_POINTS; i++)
        nearest[i] = INFINITY;
    for (int64_t cell = 0; cell < study->cells.suspension.count; cell++)
        search_cell(study, cell, wall, nearest);
    for (int64_t i = 0; i < count; i++)
        sum += sqrt(nearest[i]);
    return sum / (double)most(count, 1);
}
