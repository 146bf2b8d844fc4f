/* The force of the wall. See vessel.h. */
#ifndef FLOW_VESSEL_HOLD_CELLS_H
#define FLOW_VESSEL_HOLD_CELLS_H

#include "nearby.h"

ELEMENTAL bool is_in_shell(double drag) {
    return drag > 0 || drag == (double)HELD_FACE;
}

/* 1 / K, on the shell. */
ELEMENTAL double give_of(double drag, double viscous_rate) {
    return drag > 0 ? 1 / (drag * viscous_rate) : 0;
}

ELEMENTAL tally set_sources(const frame *tiles, const wall_tuning *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double drag = *own_place(&here, WALL_DRAG, c);
        *own_place(&here, WALL_CHANGE + c, 0) =
            (is_in_shell(drag) ? given->on_shell : 0) + (drag >= 0 ? given->in_fluid[c] : 0);
    }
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

/* The change is the velocity that the drive makes in a step. */
ELEMENTAL tally start_hold(const frame *tiles, const wall_tuning *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double drag = *own_place(&here, WALL_DRAG, c);
        double grip = *own_place(&here, WALL_GRIP, c) / given->gain;
        double *hold = own_place(&here, WALL_HOLD, c), before = given->adds ? *hold : 0;
        *hold = is_in_shell(drag) ? before - grip * *own_place(&here, WALL_CHANGE + c, 0) /
                                                 (1 + grip * give_of(drag, given->viscous_rate))
                                  : 0;
    }
    return no_tally();
}

/* All three before anything depends on them, so that a card has them under way at once. */
ELEMENTAL void load_drags(const cell *here, double drags[GRID_AXES]) {
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        drags[c] = value_of(here, WALL_DRAG, c, shift_by(Z, 0));
}

ELEMENTAL double slip_of(const cell *here, int component, shift by, double give) {
    return value_of(here, WALL_INPUT, component, by) +
           give * value_of(here, WALL_HOLD, component, by);
}

/* Each term is in series with the give of its faces, so that a soft face is not overcorrected. */
ELEMENTAL double change_of_hold(const cell *here, const wall_forcing *given, int component,
                                double drag) {
    const double shares = 8; /* of a face's K, for at most six links */
    const shift own = shift_by(Z, 0);
    double give = give_of(drag, given->viscous_rate), slip = slip_of(here, component, own, give);
    double grip = value_of(here, WALL_GRIP, component, own), pull = grip * slip / (1 + grip * give);
    UNROLLED
    for (int side = 0; side < SIDES; side++) {
        double other_drag = value_of(here, WALL_DRAG, component, shift_to(side));
        if (here->has_wall[side / 2][side % 2] || !is_in_shell(other_drag))
            continue;
        double other_give = give_of(other_drag, given->viscous_rate);
        pull += given->link * (slip - slip_of(here, component, shift_to(side), other_give)) /
                (1 + given->link * shares * (give + other_give));
    }
    return -pull;
}

/* From the velocity. It writes the hold's change, on the shell alone. */
ELEMENTAL tally answer_slip(const frame *tiles, const wall_forcing *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    double drags[GRID_AXES];
    load_drags(&here, drags);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        if (is_in_shell(drags[c]))
            *own_place(&here, WALL_RESULT, c) = change_of_hold(&here, given, c, drags[c]);
    return no_tally();
}

/* Adds that change and the pulse's to the hold, and replaces it by the force. */
ELEMENTAL tally hold_fluid(const frame *tiles, const wall_forcing *given, spot at) {
    const cell here = cell_at(tiles, WALL_DRAG, &given->box, at);
    double drags[GRID_AXES];
    load_drags(&here, drags);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double force = drags[c] >= 0 ? given->drive[c] : 0;
        if (is_in_shell(drags[c])) {
            double *hold = own_place(&here, WALL_HOLD, c),
                   change = *own_place(&here, WALL_RESULT, c);
            *hold += change;
            if (given->swing != 0)
                *hold += given->swing * *own_place(&here, WALL_GRIP, c);
            force += *hold + given->lead * change;
        }
        *own_place(&here, WALL_RESULT, c) = force;
    }
    return no_tally();
}

/* A component of the direction of the flow around a cell. */
ELEMENTAL double heading_at(const cell *here, int component) {
    double along = 0, squares = 0;
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double sum = 0;
        UNROLLED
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
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double drag = *own_place(&here, WALL_DRAG, c);
        if (drag < 0)
            continue;
        double lost = drag > 0 ? -*own_place(&here, WALL_HOLD, c) : 0;
        UNROLLED
        for (int side = 0; side < SIDES; side++)
            if (nearby(&here, WALL_DRAG, c, shift_to(side)) == (double)HELD_FACE)
                lost += given->viscous_rate * (*own_place(&here, WALL_INPUT, c) -
                                               nearby(&here, WALL_INPUT, c, shift_to(side)));
        if (lost != 0)
            sum += lost * heading_at(&here, c);
    }
    return tally_of(sum, 0, 0, 0);
}

CELL_KERNEL(set_sources, wall_tuning, ANY_ORDER);
CELL_KERNEL(set_grip, wall_tuning, ANY_ORDER);
CELL_KERNEL(start_hold, wall_tuning, ANY_ORDER);
CELL_KERNEL(answer_slip, wall_forcing, ANY_ORDER);
CELL_KERNEL(hold_fluid, wall_forcing, ANY_ORDER);
CELL_KERNEL(sum_shear, wall_forcing, WITH_SUMS);

#endif
