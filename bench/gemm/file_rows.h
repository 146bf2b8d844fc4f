#ifndef BENCH_GEMM_FILE_ROWS_H
#define BENCH_GEMM_FILE_ROWS_H

#include "state.h"

/* One problem from file to file, with its floor and its sweep. It works in the scratch folder, and
 * empties the pool so that resident memory is the runtime's. */
sluice_status measure_in_files(gemm_state *state, const gemm_shape *shape);

#endif
