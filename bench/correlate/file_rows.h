/* Rows that run the whole of `sluice correlate`, from a file in the page cache to its output. */
#ifndef BENCH_CORRELATE_FILE_ROWS_H
#define BENCH_CORRELATE_FILE_ROWS_H

#include "state.h"

/* Adds a row for each format and each point to the present problem. */
sluice_status correlate_sweep_files(correlate_state *state);

#endif
