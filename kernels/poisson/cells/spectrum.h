/* What turns a 2-D real FFT into the transform of a plane to the operator's modes, and back. */
#ifndef POISSON_CELLS_SPECTRUM_H
#define POISSON_CELLS_SPECTRUM_H

#include "direct_kernels.h"

#include <grid/cells.h>

ELEMENTAL tally move(const frame *tiles, int to, int from, int64_t y_column, int64_t x_column,
                     spot at) {
    const signed_index *y = (const signed_index *)mode_column(tiles, y_column) + at.y;
    const signed_index *x = (const signed_index *)mode_column(tiles, x_column) + at.x;
    const real *row = row_of(&tiles->at[from], at.z, READ_ONLY(&y->index));
    *cell_of(&tiles->at[to], at) =
        READ_ONLY(&y->sign) * READ_ONLY(&x->sign) * READ_ONLY(row + READ_ONLY(&x->index));
    return no_tally();
}

/* On the cells of SIGNAL. */
ELEMENTAL tally gather(const frame *tiles, const plane_basis *given, spot at) {
    return move(tiles, SIGNAL, CELLS, given->y.cells_of_samples, given->x.cells_of_samples, at);
}

/* On those of CELLS. */
ELEMENTAL tally scatter(const frame *tiles, const plane_basis *given, spot at) {
    return move(tiles, CELLS, SIGNAL, given->y.samples_of_cells, given->x.samples_of_cells, at);
}

typedef struct __attribute__((aligned(2 * sizeof(real)))) {
    real re, im;
} phasor;

ELEMENTAL phasor phasor_of(real re, real im) {
    phasor made = {re, im};
    return made;
}

ELEMENTAL phasor times(phasor a, phasor b) {
    return phasor_of(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
}

ELEMENTAL phasor conjugated(phasor a) {
    return phasor_of(a.re, -a.im);
}

ELEMENTAL frequency frequency_of(const frame *tiles, const basis *axis, int64_t index) {
    const frequency *own = (const frequency *)mode_column(tiles, axis->frequencies) + index;
    frequency made = {READ_ONLY(&own->twiddle_re),    READ_ONLY(&own->twiddle_im),
                      READ_ONLY(&own->mode),          READ_ONLY(&own->partner),
                      READ_ONLY(&own->opposite),      READ_ONLY(&own->weight),
                      READ_ONLY(&own->partner_weight)};
    return made;
}

ELEMENTAL phasor twiddle_of(frequency own) {
    return phasor_of((real)own.twiddle_re, (real)own.twiddle_im);
}

ELEMENTAL phasor *phasor_at(const frame *tiles, spot at, int64_t row) {
    return (phasor *)row_of(&tiles->at[FREQUENCIES], at.z, row) + at.x;
}

/* Where there is no partner, its index is the mode's, which is written last. */
ELEMENTAL void store_modes(real *row, frequency x, phasor along_y) {
    phasor both = times(twiddle_of(x), along_y);
    row[x.partner] = -both.im;
    row[x.mode] = both.re;
}

/* From FREQUENCIES to SPECTRUM, on the frequencies up to half of each period. */
ELEMENTAL tally separate(const frame *tiles, const plane_basis *given, spot at) {
    frequency y = frequency_of(tiles, &given->y, at.y), x = frequency_of(tiles, &given->x, at.x);
    if (y.weight * x.weight == 0)
        return no_tally();
    phasor a = times(twiddle_of(y), *phasor_at(tiles, at, at.y));
    phasor b = times(conjugated(twiddle_of(y)), *phasor_at(tiles, at, y.opposite));
    const view *modes = &tiles->at[SPECTRUM];
    store_modes(row_of(modes, at.z, y.mode), x, phasor_of((a.re + b.re) / 2, (a.im + b.im) / 2));
    if (y.opposite != at.y)
        store_modes(row_of(modes, at.z, y.partner), x,
                    phasor_of((b.im - a.im) / 2, (a.re - b.re) / 2));
    return no_tally();
}

ELEMENTAL phasor load_modes(const real *row, frequency x, float weight) {
    return times(conjugated(twiddle_of(x)),
                 phasor_of(weight * x.weight * READ_ONLY(row + x.mode),
                           -weight * x.partner_weight * READ_ONLY(row + x.partner)));
}

ELEMENTAL tally combine(const frame *tiles, const plane_basis *given, spot at) {
    frequency y = frequency_of(tiles, &given->y, at.y), x = frequency_of(tiles, &given->x, at.x);
    const view *modes = &tiles->at[SPECTRUM];
    phasor c = load_modes(row_of(modes, at.z, y.mode), x, y.weight);
    phasor s = load_modes(row_of(modes, at.z, y.partner), x, y.partner_weight);
    *phasor_at(tiles, at, at.y) =
        times(conjugated(twiddle_of(y)), phasor_of(c.re + s.im, c.im - s.re));
    if (y.opposite != at.y)
        *phasor_at(tiles, at, y.opposite) =
            times(twiddle_of(y), phasor_of(c.re - s.im, c.im + s.re));
    return no_tally();
}

CELL_KERNEL(gather, plane_basis, ANY_ORDER);
CELL_KERNEL(scatter, plane_basis, ANY_ORDER);
CELL_KERNEL(separate, plane_basis, ANY_ORDER);
CELL_KERNEL(combine, plane_basis, ANY_ORDER);

#endif
