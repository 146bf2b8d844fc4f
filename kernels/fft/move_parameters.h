/* What the kernels of moves.h are given. */
#ifndef FFT_MOVE_PARAMETERS_H
#define FFT_MOVE_PARAMETERS_H

#include <stdint.h>

/* The strides of both views count reals, and an imaginary part follows its real part. */
enum { SOURCE, TARGET };

/* A cell of fft_twiddle turns so many elements along Y. */
enum { TWIDDLE_RUN = 32 };

typedef struct {
    double scale;
} move_parameters;

typedef struct {
    double scale;
    int64_t periods[3]; /* of the frame's transformed axes; 0 for the others */
} mirror_parameters;

typedef struct {
    int64_t points;
    double sign;
} twiddle_parameters;

#endif
