/* The ceilings and the peer. They have only column-major routines, and get each problem in that
 * layout. One that fails is noted, and the others go on. */
#ifndef BENCH_BLAS_REFERENCES_H
#define BENCH_BLAS_REFERENCES_H

#include "instance.h"
#include "state.h"

/* Measures the whole group on the cards, under one pinning of the pool, since that takes as long as
 * a call. Release the results after a failure too. */
sluice_status references_measure_on_cards(blas_state *state);
void references_release(blas_state *state);

/* Adds those of the group's problem `index` to the present problem, and OpenBLAS if a device set is
 * the CPU alone. It may overwrite the pool. */
comparison references_add(blas_state *state, int index);

#endif
