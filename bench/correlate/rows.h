/* Timed and verified rows, from host memory to host memory. */
#ifndef BENCH_CORRELATE_ROWS_H
#define BENCH_CORRELATE_ROWS_H

#include "state.h"

void correlate_begin_table(correlate_state *state);

/* Adds a row for each point. The state's sample must be prepared as this result is. */
sluice_status correlate_sweep(correlate_state *state, result_kind result);

#endif
