/* What the devices can do when nothing has to be moved. */
#ifndef BENCH_GEMM_CEILING_H
#define BENCH_GEMM_CEILING_H

#include "state.h"

/* Measures resident cuBLAS on each card, in the pool's memory, and its INT8 rate unless every row
 * is native. */
sluice_status ceiling_measure_cards(gemm_state *state);

/* Adds the cards' ceilings to the present problem, and OpenBLAS if a device set is the CPU alone:
 * on `held`, or for NULL on a corner of the problem in the pool's memory. */
sluice_status ceiling_add_references(gemm_state *state, operands *held);

#endif
