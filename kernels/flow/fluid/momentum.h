/* The right-hand side of a step, from the fluxes of momentum round each face. Central fluxes on a
 * staggered grid conserve momentum and energy. */
#ifndef FLUID_MOMENTUM_H
#define FLUID_MOMENTUM_H

#include "neighbours.h"

/* Along the component's own axis, at the centre of the cell before or after its face. */
ELEMENTAL double normal_flux(const cell *here, const prediction *given, bool varies, int axis,
                             int side) {
    shift centre = shift_by(axis, side - 1);
    double low = value_of(here, OF_GUESS, axis, centre);
    double high = side ? face_value(here, OF_GUESS, axis, 1)
                       : value_of(here, OF_GUESS, axis, shift_by(axis, 0));
    double viscosity = varies ? 2 * value_of(here, OF_VISCOSITY, 0, centre) : given->viscosity;
    return 0.25 * (low + high) * (low + high) - viscosity * given->per_spacing * (high - low);
}

ELEMENTAL double edge_viscosity(const cell *here, int component, int axis, int side) {
    double own = value_of(here, OF_VISCOSITY, 0, shift_by(component, 0)) +
                 value_of(here, OF_VISCOSITY, 0, shift_by(component, -1));
    double beside =
        value_of(here, OF_VISCOSITY, 0, shift_by(axis, 2 * side - 1)) +
        value_of(here, OF_VISCOSITY, 0, shift_by_both(axis, 2 * side - 1, component, -1));
    return 0.25 * (own + (here->has_wall[axis][side] ? own : beside));
}

/* Along another axis, at an edge. With one viscosity, the transposed gradient has no divergence. */
ELEMENTAL double shear_flux(const cell *here, const prediction *given, bool varies, int component,
                            int axis, int side) {
    double own = value_of(here, OF_GUESS, component, shift_by(axis, 0));
    double beside = value_beside(here, OF_GUESS, component, axis, side,
                                 given->wall_velocity[axis][side][component]);
    double stored = value_of(here, OF_GUESS, axis, shift_by_both(axis, side, component, -1));
    double carrier_before = here->has_wall[axis][side] ? 0 : stored;
    double carrier = face_value(here, OF_GUESS, axis, side);
    double strain = (side ? beside - own : own - beside) + (varies ? carrier - carrier_before : 0);
    double viscosity = varies ? edge_viscosity(here, component, axis, side) : given->viscosity;
    return 0.25 * (own + beside) * (carrier + carrier_before) -
           viscosity * given->per_spacing * strain;
}

/* Each has those before it too. */
typedef enum { FLUXES_ALONE, AND_PRESSURE, AND_FORCE, AND_VISCOSITY } terms;

/* The loads do not all fit in a card's registers at once, so they should not each wait for its
 * memory. */
ELEMENTAL void look_ahead(const cell *here, int field, int components, int planes) {
    UNROLLED
    for (int c = 0; c < components; c++)
        PREFETCH(own_place(here, field, c) + planes * here->tiles->at[field].strides[Z]);
}

ELEMENTAL tally predict_any(const frame *tiles, const prediction *given, spot at, terms present) {
    bool varies = present >= AND_VISCOSITY;
    const cell here = cell_at(tiles, OF_GUESS, &given->box, at);
    if (!varies) { /* which has no registers to spare for it */
        look_ahead(&here, OF_GUESS, GRID_AXES, 2);
        look_ahead(&here, OF_VELOCITY, GRID_AXES, 1);
        look_ahead(&here, OF_PRESSURE, present >= AND_PRESSURE, 1);
        look_ahead(&here, OF_FORCE, present >= AND_FORCE ? GRID_AXES : 0, 1);
    }
    double results[GRID_AXES];
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++) {
        double inflow = 0;
        UNROLLED
        for (int axis = 0; axis < GRID_AXES; axis++)
            inflow += axis == c ? normal_flux(&here, given, varies, c, 0) -
                                      normal_flux(&here, given, varies, c, 1)
                                : shear_flux(&here, given, varies, c, axis, 0) -
                                      shear_flux(&here, given, varies, c, axis, 1);
        shift own = shift_by(Z, 0);
        if (present >= AND_PRESSURE)
            inflow += value_of(&here, OF_PRESSURE, 0, shift_by(c, -1)) -
                      value_of(&here, OF_PRESSURE, 0, own);
        double guess = value_of(&here, OF_GUESS, c, own);
        double rate = inflow * given->per_spacing + given->drive[c] +
                      (present >= AND_FORCE ? value_of(&here, OF_FORCE, c, own) : 0) -
                      (guess - value_of(&here, OF_VELOCITY, c, own)) * given->per_time_step;
        double result = given->guess_factor * guess + given->rate_factor * rate;
        results[c] = here.has_wall[c][0] ? 0 : result;
    }
    UNROLLED
    for (int c = 0; c < GRID_AXES; c++)
        *own_place(&here, TO_CHANGE + c, 0) = results[c];
    return no_tally();
}

ELEMENTAL tally predict_freely(const frame *tiles, const prediction *given, spot at) {
    return predict_any(tiles, given, at, FLUXES_ALONE);
}

ELEMENTAL tally predict(const frame *tiles, const prediction *given, spot at) {
    return predict_any(tiles, given, at, AND_PRESSURE);
}

ELEMENTAL tally predict_forced(const frame *tiles, const prediction *given, spot at) {
    return predict_any(tiles, given, at, AND_FORCE);
}

ELEMENTAL tally predict_varying(const frame *tiles, const prediction *given, spot at) {
    return predict_any(tiles, given, at, AND_VISCOSITY);
}

CELL_KERNEL(predict_freely, prediction, ANY_ORDER);
CELL_KERNEL(predict, prediction, ANY_ORDER);
CELL_KERNEL(predict_forced, prediction, ANY_ORDER);
CELL_KERNEL(predict_varying, prediction, ANY_ORDER);

#endif
