/* cuBLASXt at its best block size. */
#ifndef BENCH_GEMM_PEER_H
#define BENCH_GEMM_PEER_H

#include "state.h"

/* Adds two references to the present problem: pinned first, and malloc'd with pinning and
 * unpinning counted. The operands are pageable before and after. */
sluice_status peer_add_references(gemm_state *state, operands *held);

/* Times one block size. */
typedef sluice_status block_trial(void *self, int block, double *seconds);

/* Climbs from a first guess to a block size that beats its neighbours, and tries none twice.
 * None is above `largest`, unless the least that it knows is. */
sluice_status peer_search(const gemm_shape *shape, int64_t largest, block_trial *trial, void *self);

#endif
