/* Inputs of Fourier transforms, and a check of their outputs that runs no transform. */
#ifndef BENCH_FFT_SIGNALS_H
#define BENCH_FFT_SIGNALS_H

#include "grid/field.h"

/* White noise. If the field holds only half of the spectrum of `grid`, it is that of a real one. */
void fill_noise(const field *target, const sluice_extent *grid);

/* Fails unless `spectrum`, which may be a half, is the forward transform of `signal`. Sets an
 * estimate of the relative error in the 2-norm. */
sluice_status spectrum_check(const field *signal, const field *spectrum, double *error);

#endif
