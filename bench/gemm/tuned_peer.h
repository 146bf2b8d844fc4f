#ifndef BENCH_GEMM_TUNED_PEER_H
#define BENCH_GEMM_TUNED_PEER_H

#include "state.h"

/* Adds cuBLASXt to the present problem. The operands are pageable before and after. */
sluice_status tuned_peer_add_references(gemm_state *state, operands *held);

#endif
