/* What turns a 2-D real FFT into the transform of a plane to the operator's modes, and back. */
#ifndef POISSON_CELLS_SPECTRUM_H
#define POISSON_CELLS_SPECTRUM_H

#include "direct_kernels.h"

#include <grid/cells.h>

typedef struct {
    int64_t index, mirror; /* in the signal */
    real sign;
} signal_place;

ELEMENTAL signal_place place_of(const basis *axis, int64_t cell) {
    int64_t i = axis->is_reversed ? axis->length - 1 - cell : cell;
    int64_t index = axis->periodic ? i : i & 1 ? axis->period - 1 - (i >> 1) : i >> 1;
    signal_place made = {index, index + (index < axis->length ? axis->length : -axis->length),
                         (real)(axis->alternates & i & 1 ? -1 : 1)};
    return made;
}

/* From CELLS to SIGNAL. */
ELEMENTAL tally gather(const frame *tiles, const plane_basis *given, spot at) {
    signal_place y = place_of(&given->y, at.y), x = place_of(&given->x, at.x);
    real value = y.sign * x.sign * READ_ONLY(cell_of(&tiles->at[CELLS], at));
    real *row = row_of(&tiles->at[SIGNAL], at.z, y.index);
    row[x.index] = value;
    if (given->x.is_mirrored)
        row[x.mirror] = -value;
    if (given->y.is_mirrored) {
        row = row_of(&tiles->at[SIGNAL], at.z, y.mirror);
        row[x.index] = -value;
        if (given->x.is_mirrored)
            row[x.mirror] = value;
    }
    return no_tally();
}

ELEMENTAL tally scatter(const frame *tiles, const plane_basis *given, spot at) {
    signal_place y = place_of(&given->y, at.y), x = place_of(&given->x, at.x);
    *cell_of(&tiles->at[CELLS], at) =
        y.sign * x.sign * READ_ONLY(row_of(&tiles->at[SIGNAL], at.z, y.index) + x.index);
    return no_tally();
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

/* A frequency holds two modes: itself, and the period less itself. */
typedef struct {
    phasor twiddle;
    int64_t mode, partner, opposite; /* the last is the negative frequency's row */
    bool is_used, has_partner;
    real partner_weight; /* where it has none, the partner is 0 or the mode again */
} frequency;

ELEMENTAL frequency frequency_of(const frame *tiles, const basis *axis, int64_t index) {
    const double *twiddle =
        (const double *)((const char *)tiles->at[MODE_TABLES].data + axis->twiddles) + 2 * index;
    int64_t opposite = index > 0 ? axis->period - index : 0;
    frequency made = {phasor_of((real)READ_ONLY(twiddle), (real)READ_ONLY(twiddle + 1)),
                      index >> axis->is_mirrored,
                      opposite >> axis->is_mirrored,
                      opposite,
                      !axis->is_mirrored || index & 1,
                      opposite != index,
                      (real)(opposite != index || (index > 0 && !axis->periodic))};
    return made;
}

ELEMENTAL phasor *phasor_at(const frame *tiles, spot at, int64_t row) {
    return (phasor *)row_of(&tiles->at[FREQUENCIES], at.z, row) + at.x;
}

ELEMENTAL void store_modes(real *row, frequency x, phasor along_y) {
    phasor both = times(x.twiddle, along_y);
    row[x.mode] = both.re;
    if (x.has_partner)
        row[x.partner] = -both.im;
}

/* From FREQUENCIES to SPECTRUM, on the frequencies up to half of each period. */
ELEMENTAL tally separate(const frame *tiles, const plane_basis *given, spot at) {
    frequency y = frequency_of(tiles, &given->y, at.y), x = frequency_of(tiles, &given->x, at.x);
    if (!y.is_used || !x.is_used)
        return no_tally();
    phasor a = times(y.twiddle, *phasor_at(tiles, at, at.y));
    phasor b = times(conjugated(y.twiddle), *phasor_at(tiles, at, y.opposite));
    const view *modes = &tiles->at[SPECTRUM];
    store_modes(row_of(modes, at.z, y.mode), x, phasor_of((a.re + b.re) / 2, (a.im + b.im) / 2));
    if (y.has_partner)
        store_modes(row_of(modes, at.z, y.partner), x,
                    phasor_of((b.im - a.im) / 2, (a.re - b.re) / 2));
    return no_tally();
}

ELEMENTAL phasor load_modes(const real *row, frequency x, real weight) {
    return times(conjugated(x.twiddle),
                 phasor_of(weight * READ_ONLY(row + x.mode),
                           -weight * x.partner_weight * READ_ONLY(row + x.partner)));
}

ELEMENTAL tally combine(const frame *tiles, const plane_basis *given, spot at) {
    frequency y = frequency_of(tiles, &given->y, at.y), x = frequency_of(tiles, &given->x, at.x);
    const view *modes = &tiles->at[SPECTRUM];
    real used = (real)(y.is_used && x.is_used);
    phasor c = load_modes(row_of(modes, at.z, y.mode), x, used);
    phasor s = load_modes(row_of(modes, at.z, y.partner), x, used * y.partner_weight);
    *phasor_at(tiles, at, at.y) = times(conjugated(y.twiddle), phasor_of(c.re + s.im, c.im - s.re));
    if (y.has_partner)
        *phasor_at(tiles, at, y.opposite) = times(y.twiddle, phasor_of(c.re - s.im, c.im + s.re));
    return no_tally();
}

CELL_KERNEL(gather, plane_basis, ANY_ORDER);
CELL_KERNEL(scatter, plane_basis, ANY_ORDER);
CELL_KERNEL(separate, plane_basis, ANY_ORDER);
CELL_KERNEL(combine, plane_basis, ANY_ORDER);

#endif
