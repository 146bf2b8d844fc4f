/* Seeded random calls, over a table of settings. */
#ifndef TESTS_TRIALS_H
#define TESTS_TRIALS_H

#include "forms.h"

typedef struct {
    sluice_context *context;
    uint64_t seed;
    call_form form;
    memory_kind memory;
    sluice_blas_call call; /* with its flags, sizes and factors drawn */
} trial;

/* A matrix in the call's layout or, on arrays, in any. */
dense trial_matrix(trial *t, int64_t rows, int64_t columns);

/* Runs `check` on many trials of each of the routines from `first` to `last`. It gives the error in
 * units of what rounding allows, which must be under 30, as in LAPACK's own tests. Some trials ask
 * for INT8 arithmetic, which must take a share of them and leave errors like native ones. */
void run_trials(const char *devices, sluice_routine first, sluice_routine last,
                double (*check)(trial *t));

#endif
