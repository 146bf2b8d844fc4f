/* The arithmetic on the way into and out of a transform. */
#ifndef FFT_MOVES_H
#define FFT_MOVES_H

#include "move_parameters.h"

#include <grid/cells.h>

ELEMENTAL real *element_of(const view *tile, int64_t z, int64_t y, int64_t x) {
    return (real *)tile->data + offset_in(tile, z, y, x);
}

ELEMENTAL const real *source_of(const frame *tiles, spot at) {
    return element_of(&tiles->at[SOURCE], at.z, at.y, at.x);
}

ELEMENTAL tally put_complex(const frame *tiles, spot at, real re, real im) {
    real *to = element_of(&tiles->at[TARGET], at.z, at.y, at.x);
    to[0] = re;
    to[1] = im;
    return no_tally();
}

ELEMENTAL tally fft_move_complex(const frame *tiles, const move_parameters *given, spot at) {
    const real *from = source_of(tiles, at);
    return put_complex(tiles, at, (real)given->scale * from[0], (real)given->scale * from[1]);
}
CELL_KERNEL(fft_move_complex, move_parameters, ANY_ORDER);

ELEMENTAL tally fft_move_real_part(const frame *tiles, const move_parameters *given, spot at) {
    *element_of(&tiles->at[TARGET], at.z, at.y, at.x) = (real)given->scale * *source_of(tiles, at);
    return no_tally();
}
CELL_KERNEL(fft_move_real_part, move_parameters, ANY_ORDER);

ELEMENTAL tally fft_widen(const frame *tiles, const move_parameters *given, spot at) {
    return put_complex(tiles, at, (real)given->scale * *source_of(tiles, at), 0);
}
CELL_KERNEL(fft_widen, move_parameters, ANY_ORDER);

ELEMENTAL tally fft_clear(const frame *tiles, const move_parameters *given, spot at) {
    (void)given;
    return put_complex(tiles, at, 0, 0);
}
CELL_KERNEL(fft_clear, move_parameters, ANY_ORDER);

ELEMENTAL int64_t mirrored(int64_t index, int64_t period) {
    return period > 0 && index > 0 ? period - index : index;
}

/* The Hermitian part of a plane of frequencies. */
ELEMENTAL tally fft_mirror(const frame *tiles, const mirror_parameters *given, spot at) {
    const real *own = source_of(tiles, at);
    const real *twin =
        element_of(&tiles->at[SOURCE], mirrored(at.z, given->periods[Z]),
                   mirrored(at.y, given->periods[Y]), mirrored(at.x, given->periods[X]));
    real half = (real)(given->scale / 2);
    return put_complex(tiles, at, half * own[0] + half * twin[0],
                       own == twin ? 0 : half * own[1] - half * twin[1]);
}
CELL_KERNEL(fft_mirror, mirror_parameters, ANY_ORDER);

typedef struct {
    double re, im;
} phase;

ELEMENTAL phase root_of_unity(int64_t power, const twiddle_parameters *given) {
    int64_t nearest = 2 * power > given->points ? power - given->points : power;
    double angle = given->sign * 2 * M_PI * ((double)nearest / (double)given->points);
    phase made = {cos(angle), sin(angle)};
    return made;
}

ELEMENTAL phase product_of(phase a, phase b) {
    phase made = {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    return made;
}

/* Multiplies element (y, x) by the root of unity to the power x y. A sine for each element would
 * cost a CPU more than the transform does, so only a run's first factor comes from its exact power.
 */
ELEMENTAL tally fft_twiddle(const frame *tiles, const twiddle_parameters *given, spot at) {
    const view *tile = &tiles->at[TARGET];
    int64_t first = at.y * TWIDDLE_RUN, line = tile->origin[X] + at.x;
    phase factor = root_of_unity(first * line, given), turn = root_of_unity(line, given);
    for (int64_t y = first; y < first + TWIDDLE_RUN && y < tile->shape[Y]; y++) {
        real *element = element_of(tile, 0, y, at.x);
        phase value = {element[0], element[1]};
        value = product_of(value, factor);
        element[0] = (real)value.re;
        element[1] = (real)value.im;
        factor = product_of(factor, turn);
    }
    return no_tally();
}
CELL_KERNEL(fft_twiddle, twiddle_parameters, ANY_ORDER);

#endif
