/* Runs one transform of seeded noise, and checks it against the sums that define it. */
#ifndef TESTS_FFT_TRIAL_H
#define TESTS_FFT_TRIAL_H

#include "memory.h"

#include <sluice/fft.h>

typedef enum {
    FFT,
    IFFT,
    FFT_IN_PLACE,
    IFFT_IN_PLACE,
    FFT_OF_REAL,
    IFFT_OF_REAL,
    RFFT,
    IRFFT,
    FORM_COUNT
} fft_form;

/* All zero is row-major and dense, in pageable memory. */
typedef struct {
    int order;   /* picks one of the orders of the axes */
    int ghosts;  /* unused elements at both ends of each axis */
    int gap;     /* unused elements after each one */
    bool stored; /* in a file */
    memory_kind memory;
} layout;

typedef struct {
    fft_form form;
    bool single;
    int rank;
    int64_t shape[3];
    layout in, out;
    sluice_ranks *ranks; /* each has its own copy of both arrays */
} trial;

/* Returns the call's status. If it is SLUICE_OK, asserts that the result is right, and that the
 * input and the unused elements are as they were. */
sluice_status trial_run(sluice_context *context, const trial *t);

/* Of any form, precision and layouts, with lengths up to `longest[rank - 1]`. */
trial random_trial(uint64_t *seed, const int64_t *longest);

#endif
