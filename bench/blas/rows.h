#ifndef BENCH_BLAS_ROWS_H
#define BENCH_BLAS_ROWS_H

#include "state.h"

/* Each problem of the group, with its ceilings, its peer and its sweep. */
sluice_status measure_group(blas_state *state);

/* Lays the pool out for the group, or refuses one that the host cannot hold. */
sluice_status reserve_for_group(blas_state *state);

#endif
