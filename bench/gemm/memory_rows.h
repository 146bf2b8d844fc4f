#ifndef BENCH_GEMM_MEMORY_ROWS_H
#define BENCH_GEMM_MEMORY_ROWS_H

#include "state.h"

/* One problem with its ceilings and peers, and a sweep for each of malloc, pinned and card that
 * the options name. */
sluice_status measure_in_memory(gemm_state *state, const gemm_shape *shape, distribution data);

#endif
