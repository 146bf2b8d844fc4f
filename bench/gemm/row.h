/* What rows on memory and rows on files share: the sweep, the plan, and the runtime's counters. */
#ifndef BENCH_GEMM_ROW_H
#define BENCH_GEMM_ROW_H

#include "state.h"
#include "tally.h"

/* Starts a problem whose operands are at `place`, and expands its sweep. */
sluice_status begin_problem(gemm_state *state, const gemm_shape *shape, const char *place);

/* Sets the plan, the tally's figures and the ratios in a row that has its "seconds". */
void row_set_figures(const gemm_state *state, const sweep_point *point, const row_tally *tally,
                     const sluice_gemm_plan *plan, json_t *row);

/* Gives sluice_dgemm() the row-major product again. `self` is the context. */
runner multiply_by_sluice;

#endif
