/* Turns a checked call into the work of one algorithm, or of several in a row. */
#ifndef SLUICE_BLAS_STAGES_H
#define SLUICE_BLAS_STAGES_H

#include "../run.h"
#include "signature.h"

typedef struct {
    sluice_array *matrices[MATRIX_COUNT]; /* NULL if the call has none, or will not read it */
    sluice_array *addend, *pivots, *info;
    /* For GEMV with a negative increment: scratch for x or y in the right order. */
    sluice_array *reversed[MATRIX_COUNT];
} call_arrays;

/* Whether the matrices that it does not write matter to it. */
bool call_reads_inputs(const sluice_blas_call *call);

/* Waits for a blocking call, and gives its sequence's failure. Otherwise it fails only if no device
 * can take the work, and has then submitted nothing. */
sluice_status stages_run(blas_run *run, const sluice_blas_call *call, const call_arrays *arrays);

#endif
