/* The world before its first tick. */
#ifndef TISSUE_ANATOMY_H
#define TISSUE_ANATOMY_H

#include "model.h"

#include <math.h>
#include <philox.h>

ELEMENTAL void draw_at(const anatomy *given, const int64_t at[AXES], purpose why,
                       uint32_t random[PHILOX_WORDS]) {
    int64_t index = (at[Z] * given->sides[Y] + at[Y]) * given->sides[X] + at[X];
    philox_with(LEAST_PHILOX_ROUNDS, given->seed, (uint64_t)index, occasion_of(0, why), random);
}

/* The squares of the distances from the centre, in radii. */
ELEMENTAL void squares_from(const region *place, const int64_t at[AXES], float squares[AXES]) {
    for (int axis = 0; axis < AXES; axis++) {
        float radii = ((float)at[axis] + 0.5F - place->centre[axis]) * place->inverse_radius[axis];
        squares[axis] = radii * radii;
    }
}

/* Whether the patch holds one of the points that lie half a spacing, one and a half and so on from
 * the start of the axis. The spacing need not be whole. */
ELEMENTAL bool meets_capillaries(const anatomy *given, int64_t position) {
    uint32_t phase_at_end = (uint32_t)(position + 1) * given->capillary_rate + (1U << 31);
    return phase_at_end < given->capillary_rate;
}

ELEMENTAL sluice_ground ground_at(const anatomy *given, const int64_t at[AXES]) {
    if (at[Z] < given->epithelium)
        return SLUICE_EPITHELIUM;
    bool capillary =
        meets_capillaries(given, at[Z] - given->epithelium) && meets_capillaries(given, at[Y]);
    return capillary ? SLUICE_CAPILLARY : SLUICE_LAMINA;
}

ELEMENTAL patch healthy_patch(const anatomy *given, const int64_t at[AXES]) {
    patch made = {{0}, 0, (uint32_t)ground_at(given, at)};
    for (int c = 0; c < CHEMICALS; c++)
        made.level[c] = given->baseline[c];
    for (int m = 0; m < COMPONENTS; m++)
        made.level[SLUICE_COLLAGEN + m] = 1;

    float squares[AXES];
    squares_from(&given->stressed, at, squares);
    float bell = 1 / (1 + squares[Z] + squares[Y] + squares[X]);
    made.stress = bell * bell;

    uint32_t random[PHILOX_WORDS];
    draw_at(given, at, FOR_START, random);
    if (is_vacant(made.word) && uniform_of(random[0]) < given->fibroblasts)
        made.word |= cell_bits(SLUICE_FIBROBLAST, false, 0);
    return made;
}

ELEMENTAL bool is_in_wound(const anatomy *given, const int64_t at[AXES]) {
    float squares[AXES];
    squares_from(&given->wound, at, squares);
    if (given->shape == ELLIPSOID)
        return squares[Z] + squares[Y] + squares[X] <= 1;
    if (given->shape == CYLINDER)
        return squares[Z] <= 1 && squares[Y] + squares[X] <= 1;
    if (given->shape == WEDGE)
        return squares[Y] <= 1 && sqrtf(squares[Z]) + sqrtf(squares[X]) <= 1;
    return squares[Z] <= 1 && squares[Y] <= 1 && squares[X] <= 1;
}

/* How badly the parameters' injury hurts a patch, from 0 to 1. */
ELEMENTAL float harm_at(const anatomy *given, const int64_t at[AXES], const patch *here) {
    if (given->injury == PHONOTRAUMA)
        return clamped(given->severity * here->stress, 0, 1);
    return given->injury == SURGICAL && is_in_wound(given, at) ? given->severity : 0;
}

/* No harm changes nothing. Only the lamina is hurt, since no rule regrows the rest. */
ELEMENTAL void injure(const anatomy *given, const int64_t at[AXES], float harm, patch *here) {
    if (harm <= 0 || ground_of(here->word) != SLUICE_LAMINA)
        return;
    for (int m = 0; m < COMPONENTS; m++) {
        float destroyed = harm * here->level[SLUICE_COLLAGEN + m];
        here->level[SLUICE_COLLAGEN + m] -= destroyed;
        here->level[SLUICE_COLLAGEN_FRAGMENTS + m] += given->debris * destroyed;
    }
    uint32_t random[PHILOX_WORDS];
    draw_at(given, at, FOR_INJURY, random);
    if (uniform_of(random[0]) < harm * given->lethality)
        here->word &= STAYING_BITS;
    if (uniform_of(random[1]) < harm * given->bleeds)
        here->word |= BLEEDING;
}

#endif
