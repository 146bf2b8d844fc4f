/* The CUDA body: a launch for each antidiagonal of blocks, a warp for each block, and a lane for
 * each strip. A lane works one column behind the lane above, which hands it that column's edge. */
#include "cells.h"

static const unsigned whole_warp = 0xffffffff;
static_assert(STRIPS == 32, "a strip for each lane");

static __device__ alignment best_in_warp(alignment mine) {
    for (int distance = STRIPS / 2; distance > 0; distance /= 2) {
        alignment other = {__shfl_xor_sync(whole_warp, mine.score, distance),
                           __shfl_xor_sync(whole_warp, mine.row, distance),
                           __shfl_xor_sync(whole_warp, mine.column, distance)};
        mine = better(mine, other);
    }
    return mine;
}

static __global__ void __launch_bounds__(STRIPS)
    align_blocks(region tile, int64_t diagonal, int64_t first_band) {
    __shared__ edge edges[BLOCK_COLUMNS];
    __shared__ uint8_t letters[BLOCK_COLUMNS];
    region block = block_of(&tile, diagonal, first_band + blockIdx.x);
    int lane = (int)threadIdx.x, columns = (int)block.columns;
    for (int column = lane; column < columns; column += STRIPS) {
        edges[column] = block.column_edges[column];
        letters[column] = block.column_letters[column];
    }
    strip s = load_strip(&block, lane);
    __syncwarp();

    /* An empty strip passes the edge on, so the last lane always has the block's lower edge. */
    edge below = {0, 0};
    for (int step = 0; step < columns + STRIPS - 1; step++) {
        edge above = {__shfl_up_sync(whole_warp, below.score, 1),
                      __shfl_up_sync(whole_warp, below.gap, 1)};
        int column = step - lane;
        if (column >= 0 && column < columns) {
            if (lane == 0)
                above = edges[column];
            below = advance_strip(&s, column, letters[column], above);
            if (lane == STRIPS - 1)
                edges[column] = below;
        }
    }
    __syncwarp();

    for (int column = lane; column < columns; column += STRIPS)
        block.column_edges[column] = edges[column];
    alignment best = best_in_warp(store_strip(&s, &block, lane));
    if (lane == 0)
        block.bands->best = better(block.bands->best, best);
}

sluice_status align_tile_on_card(const sluice_call *call) {
    region tile = tile_of(call);
    cudaStream_t stream = (cudaStream_t)call->stream;
    for (int64_t diagonal = 0;; diagonal++) {
        span bands = bands_on(&tile, diagonal);
        if (bands.first >= bands.end)
            return SLUICE_OK;
        unsigned count = (unsigned)(bands.end - bands.first);
        align_blocks<<<count, STRIPS, 0, stream>>>(tile, diagonal, bands.first);
        cudaError_t error = cudaGetLastError();
        if (error != cudaSuccess)
            return sluice_fail(SLUICE_ERROR_DEVICE, "cannot align: %s", cudaGetErrorString(error));
    }
}
