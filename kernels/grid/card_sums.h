/* Sums on a card, in an order that does not change from run to run. */
#ifndef GRID_CARD_SUMS_H
#define GRID_CARD_SUMS_H

#include "card_tiling.h"

#include <cuda_runtime.h>

__device__ __forceinline__ tally sum_over_warp(walk order, tally own) {
    for (int step = WARP_THREADS / 2; step > 0; step /= 2) {
        auto further = [step](double value) { return __shfl_down_sync(~0U, value, step); };
        join_tally(
            order, &own,
            {further(own.first), further(own.second), further(own.third), further(own.fourth)});
    }
    return own;
}

/* Every thread of a block of whole warps calls it. */
__device__ __forceinline__ void store_sum_over_block(walk order, tally own, tally *sum) {
    __shared__ tally of_warps[WARP_THREADS];
    unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    own = sum_over_warp(order, own);
    if (thread % WARP_THREADS == 0)
        of_warps[thread / WARP_THREADS] = own;
    __syncthreads();
    if (thread >= WARP_THREADS)
        return;
    bool has_warp = thread < blockDim.x * blockDim.y / WARP_THREADS;
    own = sum_over_warp(order, has_warp ? of_warps[thread] : tally{});
    if (thread == 0)
        *sum = own;
}

void card_add_up(walk order, const tally *terms, int64_t count, tally *sum, cudaStream_t stream);

#endif
