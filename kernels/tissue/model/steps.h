/* Where a cell wishes to go, or to put its daughter. */
#ifndef TISSUE_STEPS_H
#define TISSUE_STEPS_H

#include "model.h"

/* Between 0 and 1, and symmetric about a half. */
ELEMENTAL float fraction_of(uint32_t sixteen_bits) {
    return ((float)sixteen_bits + 0.5F) * 0x1p-16F;
}

/* On each axis, a uniform share of its reach plus a bias up the gradient, rounded at random so that
 * the mean does not depend on the size of a patch. */
ELEMENTAL uint32_t wished_step(const habits *cell, const surroundings *around,
                               const uint32_t random[AXES]) {
    float slope[AXES] = {0, 0, 0}, level = 1;
    for (int a = 0; a < ATTRACTANTS; a++) {
        int chemical = cell->attractant[a];
        level += cell->attraction[a] * 0.5F *
                 (level_at(around->before[X], chemical) + level_at(around->after[X], chemical));
        for (int axis = 0; axis < AXES; axis++)
            slope[axis] += cell->attraction[a] * slope_of(around, chemical, axis);
    }
    float bias = cell->chemotaxis / level;
    uint32_t bits = 0;
    for (int axis = 0; axis < AXES; axis++) {
        float wander = 2 * fraction_of(random[axis] >> 16) - 1;
        float length = cell->reach * clamped(wander + bias * slope[axis], -1, 1);
        /* It is made positive, since a conversion rounds towards zero. */
        int step = (int)(length + fraction_of(random[axis] & 0xffffU) + LONGEST_STEP);
        bits |= step_bits(axis, step - LONGEST_STEP);
    }
    return bits;
}

/* To one of the six neighbours. */
ELEMENTAL uint32_t daughter_step(uint32_t random) {
    return step_bits((int)((random >> 16) * AXES >> 16), random & 1 ? 1 : -1);
}

#endif
