/* A flow's first velocities, its measures, and copies of its fields. */
#ifndef FLUID_FIELDS_H
#define FLUID_FIELDS_H

#include "projection.h"

#include <grid/any_real.h>

/* `where` is from 0 to 1 along each axis. */
ELEMENTAL double pattern_at(const fluid_box *given, int component, const double where[GRID_AXES]) {
    if (given->pattern == SLUICE_AT_REST)
        return 0;
    if (given->pattern == SLUICE_IN_SHEAR) {
        double sum = 0;
        for (int axis = 0; axis < GRID_AXES; axis++)
            sum += (1 - where[axis]) * given->wall_velocity[axis][0][component] +
                   where[axis] * given->wall_velocity[axis][1][component];
        return sum;
    }
    int across = given->pattern == SLUICE_TAYLOR_GREEN ? Y : Z;
    double value = component == X ? 1 : component == across ? -1 : 0;
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (axis != Y || across == Y)
            value *= axis == component ? sin(2 * M_PI * where[axis]) : cos(2 * M_PI * where[axis]);
    return value;
}

/* Leaves the pattern as a change that is yet to be projected. */
ELEMENTAL tally start(const frame *tiles, const fluid_box *given, spot at) {
    const cell here = cell_at(tiles, CHANGE_Z, &given->box, at);
    const int64_t index[GRID_AXES] = {tiles->at[CHANGE_Z].origin[Z] + at.z, at.y, at.x};
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double where[GRID_AXES];
        for (int axis = 0; axis < GRID_AXES; axis++)
            where[axis] =
                ((double)index[axis] + (axis == c ? 0 : 0.5)) / (double)given->box.shape[axis];
        *own_place(&here, change_view(c), 0) = pattern_at(given, c, where);
        *own_place(&here, VELOCITY, c) = 0;
    }
    *own_place(&here, PRESSURE, 0) = 0;
    return no_tally();
}

/* The rest take the velocity in the guess's view, with its radius. */

/* How much a component differs from the wall's, as a gradient on a spacing of 1; or 0. */
ELEMENTAL double wall_slope(const cell *here, const fluid_box *given, int component, int axis,
                            int side) {
    double slip =
        face_value(here, OF_GUESS, component, 0) - given->wall_velocity[axis][side][component];
    return here->has_wall[axis][side] && !here->has_wall[component][0] ? 2 * slip : 0;
}

/* The sums of |u|^2 and |grad u|^2, and the largest speed and divergence. */
ELEMENTAL tally survey(const frame *tiles, const fluid_box *given, spot at) {
    const cell here = cell_at(tiles, OF_GUESS, &given->box, at);
    double squares = 0, slopes = 0, speed = 0, divergence = 0;
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double own = face_value(&here, OF_GUESS, c, 0);
        double stretch = face_value(&here, OF_GUESS, c, 1) - own;
        squares += own * own;
        speed += fabs(own);
        divergence += stretch;
        slopes += stretch * stretch;
        UNROLLED
        for (int axis = 0; axis < GRID_AXES; axis++) {
            if (axis == c)
                continue;
            double inner = own - value_of(&here, OF_GUESS, c, shift_by(axis, -1));
            double low = wall_slope(&here, given, c, axis, 0),
                   high = wall_slope(&here, given, c, axis, 1);
            slopes +=
                (here.has_wall[axis][0] ? 0 : inner * inner) + 0.5 * (low * low + high * high);
        }
    }
    return tally_of(squares, slopes, speed, fabs(divergence));
}

/* The sums of the components, and of the size of the gradient on each face of a wall. */
ELEMENTAL tally means(const frame *tiles, const fluid_box *given, spot at) {
    const cell here = cell_at(tiles, OF_GUESS, &given->box, at);
    double shear = 0;
    UNROLLED
    for (int wall = 0; wall < 2 * GRID_AXES; wall++) {
        int axis = wall / 2, side = wall % 2;
        if (here.has_wall[axis][side])
            shear += hypot(wall_slope(&here, given, (axis + 1) % GRID_AXES, axis, side),
                           wall_slope(&here, given, (axis + 2) % GRID_AXES, axis, side));
    }
    return tally_of(face_value(&here, OF_GUESS, Z, 0), face_value(&here, OF_GUESS, Y, 0),
                    face_value(&here, OF_GUESS, X, 0), shear);
}

ELEMENTAL double any_cell(const view *tile, int64_t z, int64_t y, int64_t x) {
    return ((const double *)tile->data)[offset_in(tile, z, y, x)];
}

/* Both ends may lie in any order. Past a wall, the box wraps round to the first face, which is 0.
 */
ELEMENTAL tally sample(const frame *tiles, const sampling *given, spot at) {
    const view *field = &tiles->at[SAMPLED], *distance = &tiles->at[SAMPLED_DISTANCE],
               *to = &tiles->at[SAMPLE];
    int64_t z = given->first[Z] + at.z * given->step[Z],
            y = given->first[Y] + at.y * given->step[Y];
    int64_t x = given->first[X] + at.x * given->step[X];
    double value = any_cell(field, z, y, x);
    if (given->centred_along == Z)
        value += z + 1 < field->shape[Z] ? any_cell(field, z + 1, y, x)
                                         : any_cell(&tiles->at[SAMPLED_ABOVE], 0, y, x);
    else if (given->centred_along == Y)
        value += any_cell(field, z, y + 1 < given->box.shape[Y] ? y + 1 : 0, x);
    else if (given->centred_along == X)
        value += any_cell(field, z, y, x + 1 < given->box.shape[X] ? x + 1 : 0);
    value *= given->centred_along < 0 ? 1 : 0.5;
    if (distance->data && any_cell(distance, z, y, x) <= 0)
        value = 0;
    if (given->single)
        ((float *)to->data)[offset_in(to, at.z, at.y, at.x)] = (float)value;
    else
        ((double *)to->data)[offset_in(to, at.z, at.y, at.x)] = value;
    return no_tally();
}

/* From any layout. Counts the positive cells and the others, and finds 1 + the index of the last
 * that is not finite. */
ELEMENTAL tally take(const frame *tiles, const taking *given, spot at) {
    const view *input = &tiles->at[SAMPLED];
    double value = any_real(input->data, given->type, offset_in(input, at.z, at.y, at.x));
    double made = given->magnitude == 0 ? value : value != 0 ? given->magnitude : -given->magnitude;
    *cell_of(&tiles->at[SAMPLE], at) = made;
    int64_t index = ((input->origin[Z] + at.z) * tiles->shape[Y] + at.y) * tiles->shape[X] + at.x;
    return tally_of(made > 0, made <= 0, isfinite(value) ? 0 : (double)(index + 1), 0);
}

CELL_KERNEL(take, taking, WITH_PEAKS);
CELL_KERNEL(start, fluid_box, ANY_ORDER);
CELL_KERNEL(survey, fluid_box, WITH_PEAKS);
CELL_KERNEL(means, fluid_box, WITH_SUMS);
CELL_KERNEL(sample, sampling, ANY_ORDER);

#endif
