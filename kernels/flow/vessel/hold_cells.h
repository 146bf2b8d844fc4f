/* The force of the wall. See vessel.h. */
#ifndef FLOW_VESSEL_HOLD_CELLS_H
#define FLOW_VESSEL_HOLD_CELLS_H

#include "nearby.h"

ELEMENTAL bool is_in_shell(double drag) {
    return drag > 0 || drag == (double)HELD_FACE;
}

ELEMENTAL tally mark_shell(const frame *tiles, const wall_tuning *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        *own_place(&here, WALL_CHANGE + c, 0) =
            is_in_shell(*own_place(&here, WALL_DRAG, c)) ? given->source : 0;
    return no_tally();
}

/* The change is the velocity that a unit force on the whole shell makes in a step. */
ELEMENTAL tally set_grip(const frame *tiles, const wall_tuning *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        *own_place(&here, WALL_GRIP, c) = is_in_shell(*own_place(&here, WALL_DRAG, c))
                                              ? given->gain / *own_place(&here, WALL_CHANGE + c, 0)
                                              : 0;
    return no_tally();
}

/* The input is the velocity. Away from the shell, only the drags are read. */
ELEMENTAL tally hold_fluid(const frame *tiles, const wall_forcing *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    const shift own = shift_by(Z, 0);
    double drags[GRID_AXES];
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        drags[c] = value_of(&here, WALL_DRAG, c, own);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double force = drags[c] >= 0 ? given->drive[c] : 0;
        if (is_in_shell(drags[c])) {
            double *hold = own_place(&here, WALL_HOLD, c),
                   grip = value_of(&here, WALL_GRIP, c, own);
            double slack = drags[c] > 0 ? grip / (grip + drags[c] * given->viscous_rate) : 0;
            double held = (1 - slack) * (*hold - grip * value_of(&here, WALL_INPUT, c, own));
            force += 2 * held - *hold;
            *hold = held;
        }
        *own_place(&here, WALL_RESULT, c) = force;
    }
    return no_tally();
}

/* A component of the direction of the flow around a cell. */
ELEMENTAL double heading_at(const cell *here, int component) {
    double along = 0, squares = 0;
    for (int c = 0; c < GRID_AXES; c++) {
        double sum = 0;
        for (int side = 0; side < SIDES; side++)
            sum += nearby(here, WALL_INPUT, c, shift_to(side));
        along = c == component ? sum : along;
        squares += sum * sum;
    }
    return squares > 0 ? along / sqrt(squares) : 0;
}

/* Adds up the acceleration that the fluid loses to the wall, in the direction that it flows. */
ELEMENTAL tally sum_shear(const frame *tiles, const wall_forcing *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    double sum = 0;
    for (int c = 0; c < GRID_AXES; c++) {
        double drag = *own_place(&here, WALL_DRAG, c);
        double lost = drag > 0 ? -*own_place(&here, WALL_HOLD, c) : 0;
        for (int side = 0; drag >= 0 && side < SIDES; side++)
            if (nearby(&here, WALL_DRAG, c, shift_to(side)) == (double)HELD_FACE)
                lost += given->viscous_rate * (*own_place(&here, WALL_INPUT, c) -
                                               nearby(&here, WALL_INPUT, c, shift_to(side)));
        if (lost != 0)
            sum += lost * heading_at(&here, c);
    }
    return tally_of(sum, 0, 0, 0);
}

CELL_KERNEL(mark_shell, wall_tuning, ANY_ORDER);
CELL_KERNEL(set_grip, wall_tuning, ANY_ORDER);
CELL_KERNEL(hold_fluid, wall_forcing, ANY_ORDER);
CELL_KERNEL(sum_shear, wall_forcing, WITH_SUMS);

#endif
