#ifndef FLOW_VESSEL_NEARBY_H
#define FLOW_VESSEL_NEARBY_H

#include "../fluid/neighbours.h"
#include "kernels.h"

/* The low and the high side of each axis in turn. */
enum { SIDES = 2 * GRID_AXES };

ELEMENTAL shift shift_to(int side) {
    return shift_by(side / 2, side % 2 ? 1 : -1);
}

/* Beyond a wall of the box, the value is the last one before it. */
ELEMENTAL double nearby(const cell *here, int field, int component, shift by) {
    UNROLLED
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (here->has_wall[axis][by.along[axis] > 0])
            by.along[axis] = 0;
    return value_of(here, field, component, by);
}

#endif
