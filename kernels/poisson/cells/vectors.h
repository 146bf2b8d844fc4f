/* Work on whole vectors, most of it for conjugate gradients. */
#ifndef POISSON_CELLS_VECTORS_H
#define POISSON_CELLS_VECTORS_H

#include "stencil.h"

#include <grid/any_real.h>

/* The direction in OTHER becomes FIELD plus `factor` of itself, unread if that is 0. RESULT then
 * goes `next_factor` along it. Adds up the squares of the change. */
ELEMENTAL tally advance(const frame *tiles, const stencil *given, spot at) {
    real *direction = cell_of(&tiles->at[OTHER], at), *u = cell_of(&tiles->at[RESULT], at),
         before = *u;
    real along = READ_ONLY(cell_of(&tiles->at[FIELD], at)) +
                 (given->factor != 0 ? (real)given->factor * *direction : 0);
    *direction = along;
    double change = given->next_factor * along;
    *u = before + (real)change;
    return tally_of(change * change, 0, 0, 0);
}

ELEMENTAL tally square(const frame *tiles, const stencil *given, spot at) {
    (void)given;
    double own = READ_ONLY(cell_of(&tiles->at[FIELD], at));
    return tally_of(own * own, 0, 0, 0);
}

/* RESULT = FIELD, in any layouts; 0 if there is no FIELD. */
ELEMENTAL tally copy(const frame *tiles, const copying *given, spot at) {
    const view *from = &tiles->at[FIELD], *to = &tiles->at[RESULT];
    double value =
        from->data ? any_real(from->data, given->from, offset_in(from, at.z, at.y, at.x)) : 0;
    if (given->to == SLUICE_F32)
        ((float *)to->data)[offset_in(to, at.z, at.y, at.x)] = (float)value;
    else
        ((double *)to->data)[offset_in(to, at.z, at.y, at.x)] = value;
    return no_tally();
}

CELL_KERNEL(advance, stencil, WITH_SUMS);
CELL_KERNEL(square, stencil, WITH_SUMS);
CELL_KERNEL(copy, copying, ANY_ORDER);

#endif
