/* A grid problem's timed and verified rows. */
#ifndef BENCH_GRID_ROWS_H
#define BENCH_GRID_ROWS_H

#include "state.h"

/* Moves the fields to this kind of memory, and adds a row for each point that can use it. */
sluice_status sweep_memory(grid_state *state, const grid_problem *problem, memory_kind memory);

/* With NaNs, so that no earlier result can pass for the next one. */
sluice_status spoil_output(const host_pool *pool);

#endif
