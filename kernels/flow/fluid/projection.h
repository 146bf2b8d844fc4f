/* The projection, on a spacing of 1. The velocity before it is the change, with the guess added if
 * viscosity is implicit: an explicit prediction has that in it already. */
#ifndef FLUID_PROJECTION_H
#define FLUID_PROJECTION_H

#include "neighbours.h"

ELEMENTAL int change_view(int axis) {
    return axis == Z ? CHANGE_Z : axis == Y ? CHANGE_Y : CHANGE_X;
}

ELEMENTAL double tentative(const cell *here, bool adds_guess, int axis, int side) {
    shift face = shift_by(axis, side);
    double value = value_of(here, change_view(axis), 0, face) +
                   (adds_guess ? *place_of(here, ADDED_GUESS, axis, face) : 0);
    return here->has_wall[axis][side] ? 0 : value;
}

ELEMENTAL tally diverge_any(const frame *tiles, const projection *given, spot at, bool adds_guess) {
    const cell here = cell_at(tiles, CHANGE_Z, &given->box, at);
    double sum = 0;
    UNROLLED
    for (int axis = 0; axis < GRID_AXES; axis++)
        sum += tentative(&here, adds_guess, axis, 1) - tentative(&here, adds_guess, axis, 0);
    *own_place(&here, DIVERGENCE, 0) = sum;
    return no_tally();
}

/* The pressure's change has its rotational part, without which it would lag in slow flow. All is
 * loaded before anything is stored, so that a card has many loads under way. */
ELEMENTAL tally project_any(const frame *tiles, const projection *given, spot at, bool adds_guess) {
    const cell here = cell_at(tiles, CHANGE_Z, &given->box, at);
    double potential = value_of(&here, POTENTIAL, 0, shift_by(Z, 0));
    double last_pressure = *own_place(&here, PRESSURE, 0);
    double pressure =
        (given->replaces_pressure ? 0 : last_pressure) + given->potential_factor * potential;
    if (adds_guess)
        pressure += given->divergence_factor * value_of(&here, DIVERGENCE, 0, shift_by(Z, 0));
    double velocity[GRID_AXES], earlier[GRID_AXES];
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double slope = potential - value_of(&here, POTENTIAL, 0, shift_by(c, -1));
        velocity[c] = tentative(&here, adds_guess, c, 0) - (here.has_wall[c][0] ? 0 : slope);
        earlier[c] = *own_place(&here, VELOCITY, c);
    }
    *own_place(&here, PRESSURE, 0) = pressure;
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        *own_place(&here, VELOCITY, c) = velocity[c];
        *own_place(&here, NEXT_GUESS, c) = velocity[c] + given->reach * (velocity[c] - earlier[c]);
    }
    return no_tally();
}

ELEMENTAL tally diverge(const frame *tiles, const projection *given, spot at) {
    return diverge_any(tiles, given, at, false);
}

ELEMENTAL tally diverge_with_guess(const frame *tiles, const projection *given, spot at) {
    return diverge_any(tiles, given, at, true);
}

ELEMENTAL tally project(const frame *tiles, const projection *given, spot at) {
    return project_any(tiles, given, at, false);
}

ELEMENTAL tally project_with_guess(const frame *tiles, const projection *given, spot at) {
    return project_any(tiles, given, at, true);
}

/* When the time step changes. */
ELEMENTAL tally reach_anew(const frame *tiles, const projection *given, spot at) {
    const cell here = cell_at(tiles, VELOCITY, &given->box, at);
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double velocity = *own_place(&here, VELOCITY, c), *guess = own_place(&here, NEXT_GUESS, c);
        *guess = velocity + given->reach * (*guess - velocity);
    }
    return no_tally();
}

CELL_KERNEL(diverge, projection, ANY_ORDER);
CELL_KERNEL(diverge_with_guess, projection, ANY_ORDER);
CELL_KERNEL(project, projection, ANY_ORDER);
CELL_KERNEL(project_with_guess, projection, ANY_ORDER);
CELL_KERNEL(reach_anew, projection, ANY_ORDER);

#endif
