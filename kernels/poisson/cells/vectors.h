/* Work on whole vectors, most of it for conjugate gradients. */
#ifndef POISSON_CELLS_VECTORS_H
#define POISSON_CELLS_VECTORS_H

#include "stencil.h"

/* RESULT += factor FIELD. */
ELEMENTAL tally advance(const frame *tiles, const stencil *given, spot at) {
    *cell_of(&tiles->at[RESULT], at) +=
        (real)given->factor * READ_ONLY(cell_of(&tiles->at[FIELD], at));
    return no_tally();
}

/* RESULT = FIELD + factor RESULT, which is not read if the factor is 0. */
ELEMENTAL tally turn(const frame *tiles, const stencil *given, spot at) {
    real *direction = cell_of(&tiles->at[RESULT], at);
    *direction = READ_ONLY(cell_of(&tiles->at[FIELD], at)) +
                 (given->factor != 0 ? (real)given->factor * *direction : 0);
    return no_tally();
}

/* Adds up FIELD times OTHER over the volume, and the squares of FIELD. */
ELEMENTAL tally project(const frame *tiles, const stencil *given, spot at) {
    double width = real_at(tiles, given->axes[Z].widths, tiles->at[FIELD].origin[Z] + at.z);
    double own = READ_ONLY(cell_of(&tiles->at[FIELD], at));
    double other = tiles->at[OTHER].data ? READ_ONLY(cell_of(&tiles->at[OTHER], at)) : 0;
    return tally_of(width * own * other, own * own, 0, 0);
}

/* RESULT = FIELD, in any layouts; 0 if there is no FIELD. */
ELEMENTAL tally copy(const frame *tiles, const stencil *given, spot at) {
    (void)given;
    const view *from = &tiles->at[FIELD], *to = &tiles->at[RESULT];
    ((real *)to->data)[offset_in(to, at.z, at.y, at.x)] =
        from->data ? ((const real *)from->data)[offset_in(from, at.z, at.y, at.x)] : 0;
    return no_tally();
}

CELL_KERNEL(advance, stencil, ANY_ORDER);
CELL_KERNEL(turn, stencil, ANY_ORDER);
CELL_KERNEL(project, stencil, WITH_SUMS);
CELL_KERNEL(copy, stencil, ANY_ORDER);

#endif
