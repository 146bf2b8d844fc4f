/* From a mask or a distance to what the wall does on each face. */
#ifndef FLOW_VESSEL_SHAPE_CELLS_H
#define FLOW_VESSEL_SHAPE_CELLS_H

#include "nearby.h"

/* Carries signed squared distances one cell further along an axis. */
ELEMENTAL tally spread_wall(const frame *tiles, const wall_spreading *given, spot at) {
    const cell here = cell_at(tiles, WALL_INPUT, &given->box, at);
    double own = *own_place(&here, WALL_INPUT, 0), sign = own > 0 ? 1 : -1, square = fabs(own);
    UNROLLED
    for (int side = 0; side < SIDES; side++) {
        if (side / 2 != given->axis)
            continue;
        double other = sign * nearby(&here, WALL_INPUT, 0, shift_to(side));
        double through = (other > 0 ? other : 0) + given->cost;
        square = through < square ? through : square;
    }
    *own_place(&here, WALL_RESULT, 0) =
        sign * (given->is_last ? sqrt(square) * given->box.spacing : square);
    return no_tally();
}

/* With the weights 1/4, 1/2 and 1/4 along an axis. */
ELEMENTAL tally blur_wall(const frame *tiles, const wall_spreading *given, spot at) {
    const cell here = cell_at(tiles, WALL_INPUT, &given->box, at);
    double sum = 2 * *own_place(&here, WALL_INPUT, 0);
    UNROLLED
    for (int side = 0; side < SIDES; side++)
        sum += side / 2 == given->axis ? nearby(&here, WALL_INPUT, 0, shift_to(side)) : 0;
    *own_place(&here, WALL_RESULT, 0) = sum / 4;
    return no_tally();
}

/* The distances of a cell's low faces. */
ELEMENTAL tally place_faces(const frame *tiles, const flow_box *box, spot at) {
    const cell here = cell_at(tiles, WALL_INPUT, box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        *own_place(&here, WALL_RESULT, c) = *own_place(&here, WALL_INPUT, 0) / 2 +
                                            nearby(&here, WALL_INPUT, 0, shift_by(c, -1)) / 2;
    return no_tally();
}

/* Whether viscosity or continuity in the fluid reads a face. */
ELEMENTAL bool adjoins_fluid(const cell *here, int component) {
    bool found = false;
    for (int side = 0; side < SIDES; side++) {
        int axis = side / 2;
        found |= nearby(here, WALL_INPUT, component, shift_to(side)) > 0 ||
                 nearby(here, WALL_INPUT, axis, shift_by(axis, side % 2)) > 0 ||
                 nearby(here, WALL_INPUT, axis, shift_by_both(axis, side % 2, component, -1)) > 0;
    }
    return found;
}

ELEMENTAL double drag_on(const cell *here, int component) {
    const double too_faint = 1e-12;
    double own = *own_place(here, WALL_INPUT, component), drag = 0;
    if (here->has_wall[component][0])
        return FREE_FACE;
    if (own <= 0)
        return adjoins_fluid(here, component) ? HELD_FACE : FREE_FACE;
    for (int side = 0; side < SIDES; side++) {
        double other = nearby(here, WALL_INPUT, component, shift_to(side));
        drag -= other < 0 ? other / own : 0;
    }
    return drag < too_faint ? 0 : drag;
}

/* From the faces' distances. It also clears the hold. */
ELEMENTAL tally find_drags(const frame *tiles, const flow_box *box, spot at) {
    const cell here = cell_at(tiles, WALL_INPUT, box, at);
    for (int c = 0; c < GRID_AXES; c++) {
        *own_place(&here, WALL_DRAG, c) = drag_on(&here, c);
        *own_place(&here, WALL_HOLD, c) = 0;
    }
    return no_tally();
}

/* The part along `axis` of the wall's unit normal, where it passes just before a cell. */
ELEMENTAL double normal_along(const cell *here, int axis) {
    double rise =
        *own_place(here, WALL_BLURRED, 0) - nearby(here, WALL_BLURRED, 0, shift_by(axis, -1));
    double squares = rise * rise;
    for (int turn = 1; turn < GRID_AXES; turn++) {
        int across = (axis + turn) % GRID_AXES;
        double slope = 0;
        for (int by = -1; by <= 1; by += 2)
            slope += by * (nearby(here, WALL_BLURRED, 0, shift_by(across, by)) +
                           nearby(here, WALL_BLURRED, 0, shift_by_both(across, by, axis, -1)));
        squares += slope * slope / 16;
    }
    return rise * rise > 0 ? fabs(rise) / sqrt(squares) : 1;
}

/* Adds up the fluid's volume and the wall's area, in cells. A unit of area is crossed by |n| of the
 * lines of cells along each axis, so those crossings, each weighed by |n|, add up to 1. */
ELEMENTAL tally size_wall(const frame *tiles, const flow_box *box, spot at) {
    const cell here = cell_at(tiles, WALL_INPUT, box, at);
    double own = *own_place(&here, WALL_INPUT, 0), share = 0.5 + own / box->spacing, area = 0;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        double before = nearby(&here, WALL_INPUT, 0, shift_by(axis, -1));
        if ((own > 0) != (before > 0))
            area += normal_along(&here, axis);
    }
    return tally_of(share < 0 ? 0 : share > 1 ? 1 : share, area, 0, 0);
}

CELL_KERNEL(spread_wall, wall_spreading, ANY_ORDER);
CELL_KERNEL(blur_wall, wall_spreading, ANY_ORDER);
CELL_KERNEL(place_faces, flow_box, ANY_ORDER);
CELL_KERNEL(find_drags, flow_box, ANY_ORDER);
CELL_KERNEL(size_wall, flow_box, WITH_SUMS);

#endif
