/* The share of each cell of the grid that is inside a membrane.
 *
 * A ray runs along y at each corner of the columns. Where it crosses a triangle, it leaves a step
 * up or down in the four columns round it, and a running sum then gives the shares. Coordinates and
 * steps are whole multiples of a grain, so no ray slips between triangles and no sum is rounded. */
#ifndef IMMERSED_INSIDE_H
#define IMMERSED_INSIDE_H

#include "shares.h"

/* A triangle that is wider or farther, in cells, has gone wild and is left out. */
enum { GRAINS = 1 << 16, WIDEST_TRIANGLE = 64, FARTHEST_TRIANGLE = 1 << 30 };

ELEMENTAL double in_grains(double place) {
    return rint(place * GRAINS) * (1.0 / GRAINS);
}

/* The periods between the box and a line of cells, and that line's place in the box. */
ELEMENTAL int32_t periods_before(int32_t index, int64_t length, int32_t *within) {
    int32_t periods = 0;
    if (index < 0 || index >= length)
        periods = (index < 0 ? index + 1 - (int32_t)length : index) / (int32_t)length;
    *within = index - periods * (int32_t)length;
    return periods;
}

/* Negative if it is beyond a wall. */
ELEMENTAL int32_t column_along(const flow_box *box, int axis, int32_t index) {
    int32_t within;
    return periods_before(index, box->shape[axis], &within) != 0 && box->has_walls[axis] ? -1
                                                                                         : within;
}

/* A step in another period of y also covers, or uncovers, the whole of the column. */
ELEMENTAL void add_step(const colouring *given, int32_t z, int32_t y, int32_t x, double step) {
    int32_t row, periods = periods_before(y, given->box.shape[Y], &row);
    add_in_band(row_at(&given->field, z, row) + x, step);
    if (periods != 0)
        add_in_band(row_at(&given->field, z, 0) + x, -periods * step);
}

ELEMENTAL void add_crossing(const colouring *given, interval planes, int32_t ray_z, int32_t ray_x,
                            double place, double step) {
    const flow_box *box = &given->box;
    place = in_grains(box->has_walls[Y] ? confined(place, 0, (double)box->shape[Y]) : place);
    double below = floor(place), late = (place - below) * step / 4;
    for (int corner = 0; corner < 4; corner++) {
        int32_t z = column_along(box, Z, ray_z - corner / 2);
        int32_t x = column_along(box, X, ray_x - corner % 2);
        if (x < 0 || !holds(planes, z))
            continue;
        add_step(given, z, (int32_t)below, x, step / 4 - late);
        add_step(given, z, (int32_t)below + 1, x, late);
    }
}

/* Twice the area that the ray makes with the edge. */
ELEMENTAL double side_of(const double *from, const double *to, double z, double x) {
    return (from[Z] - z) * (to[X] - x) - (from[X] - x) * (to[Z] - z);
}

/* A ray that meets the edge counts as moved by a hair along x, and by far less along z. */
ELEMENTAL bool is_left(double side, const double *from, const double *to) {
    return side != 0 ? side > 0 : to[Z] != from[Z] ? to[Z] > from[Z] : to[X] < from[X];
}

ELEMENTAL void cross_triangle(const colouring *given, interval planes, const double *a,
                              const double *b, const double *c, int32_t z, int32_t x) {
    double of_a = side_of(b, c, z, x), of_b = side_of(c, a, z, x), of_c = side_of(a, b, z, x);
    double area = of_a + of_b + of_c;
    bool enters = is_left(of_a, b, c);
    if (area != 0 && enters == is_left(of_b, c, a) && enters == is_left(of_c, a, b))
        add_crossing(given, planes, z, x, (of_a * a[Y] + of_b * b[Y] + of_c * c[Y]) / area,
                     enters ? 1 : -1);
}

/* Takes the corners' places along an axis, and the rays between them. False if they are wild. */
ELEMENTAL bool take_axis(const colouring *given, const double *cell, const int32_t *triangle,
                         int axis, double corners[3][GRID_AXES], interval *rays) {
    double low = INFINITY, high = -INFINITY, scale = 1 / given->box.spacing;
    bool is_tame = true;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        double place = corners[i][axis] = in_grains(scale * cell[triangle[i] * GRID_AXES + axis]);
        is_tame &= fabs(place) < FARTHEST_TRIANGLE;
        low = place < low ? place : low;
        high = place > high ? place : high;
    }
    if (!is_tame || high - low > WIDEST_TRIANGLE)
        return false;
    rays->from = (int64_t)ceil(low);
    rays->to = (int64_t)floor(high) + 1;
    return true;
}

ELEMENTAL void mark_crossings(const colouring *given, int64_t unit) {
    interval planes = band_of(&given->work, &given->field, unit);
    FOR_ITEMS(item, &given->work, unit) {
        int64_t index = item / given->triangle_count;
        const double *cell = given->positions + index * given->vertex_count * GRID_AXES;
        const int32_t *triangle = given->triangles + (item - index * given->triangle_count) * 3;
        double corners[3][GRID_AXES];
        interval rays[GRID_AXES];
        if (!take_axis(given, cell, triangle, Z, corners, &rays[Z]))
            continue;
        for (int32_t z = (int32_t)rays[Z].from; z < rays[Z].to; z++) {
            bool is_wanted = holds(planes, column_along(&given->box, Z, z)) ||
                             holds(planes, column_along(&given->box, Z, z - 1));
            if (!is_wanted || !take_axis(given, cell, triangle, Y, corners, &rays[Y]) ||
                !take_axis(given, cell, triangle, X, corners, &rays[X]))
                continue;
            for (int32_t x = (int32_t)rays[X].from; x < rays[X].to; x++)
                cross_triangle(given, planes, corners[0], corners[1], corners[2], z, x);
        }
    }
}

TEAM_KERNEL(mark_crossings, colouring);

/* Rows are loaded a few at a time, so that a card does not wait for each. */
ELEMENTAL void fill_columns(const colouring *given, int64_t unit) {
    enum { EACH = COLUMN_GROUP / LANES, ROWS = LANES > 1 ? 8 : 1 };
    const view *field = &given->field;
    int64_t groups = (field->shape[X] + COLUMN_GROUP - 1) / COLUMN_GROUP;
    int64_t z = field->origin[Z] + unit / groups, first = unit % groups * COLUMN_GROUP + lane();
    int64_t room = field->shape[X] - first;
    double shares[EACH] = {0}, steps[ROWS][EACH] = {{0}};
    for (int64_t y = 0; y < field->shape[Y]; y += ROWS) {
        UNROLLED_ON_CARD
        for (int j = 0; j < ROWS; j++) {
            UNROLLED_ON_CARD
            for (int64_t i = 0; i < EACH; i++)
                if (i * LANES < room && y + j < field->shape[Y])
                    steps[j][i] = row_at(field, z, y + j)[first + i * LANES];
        }
        UNROLLED_ON_CARD
        for (int j = 0; j < ROWS; j++) {
            UNROLLED_ON_CARD
            for (int64_t i = 0; i < EACH; i++) {
                shares[i] += steps[j][i];
                if (i * LANES < room && y + j < field->shape[Y])
                    row_at(field, z, y + j)[first + i * LANES] =
                        given->outside +
                        (given->inside - given->outside) * confined(shares[i], 0, 1);
            }
        }
    }
}

TEAM_KERNEL(fill_columns, colouring);

#endif
