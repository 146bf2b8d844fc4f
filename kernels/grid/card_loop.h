/* Makes CELL_KERNEL a CUDA kernel and its launch. See cells.h. */
#ifndef GRID_CARD_LOOP_H
#define GRID_CARD_LOOP_H

#include "card_sums.h"
#include "cells.h"

namespace {

template <typename Parameters>
using cell_function = tally (*)(const frame *, const Parameters *, spot);

/* Kernels that carry values along Z need every register. */
template <typename Parameters, cell_function<Parameters> cell, walk order>
__global__ __launch_bounds__(BLOCK_THREADS, order == ALONG_Z ? 1 : 2) void each_cell(
    const __grid_constant__ frame tiles, const __grid_constant__ Parameters given, unsigned across,
    unsigned down, int64_t depth, tally *sums) {
    unsigned band = blockIdx.x / across;
    int64_t x = int64_t{blockIdx.x % across} * blockDim.x + threadIdx.x;
    int64_t y = int64_t{band % down} * blockDim.y + threadIdx.y;
    int64_t first = band / down * depth;
    int64_t end = min(first + depth, tiles.shape[Z]);
    tally sum{};
    if (x < tiles.shape[X] && y < tiles.shape[Y]) {
#pragma unroll 1
        for (int64_t z = first; z < end; z++)
            join_tally(order, &sum,
                       cell(&tiles, &given, {z, y, x, x == 0, x == tiles.shape[X] - 1}));
    }
    if (has_total(order))
        store_sum_over_block(order, sum, &sums[blockIdx.x]);
}

template <typename Parameters, cell_function<Parameters> cell, walk order>
sluice_status launch_cells(const frame *tiles, const void *parameters, const sluice_call *call) {
    card_tiling cut = card_tiling_of(tiles->shape, order);
    int64_t depth = divide_up(tiles->shape[Z], cut.layers);
    auto blocks = static_cast<unsigned>(cut.across * cut.down * divide_up(tiles->shape[Z], depth));
    auto stream = static_cast<cudaStream_t>(call->stream);
    auto *total = static_cast<tally *>(tiles->at[SUMS].data);
    auto *sums = blocks == 1 ? total : static_cast<tally *>(call->workspace);
    each_cell<Parameters, cell, order><<<blocks, dim3(cut.width, cut.height), 0, stream>>>(
        *tiles, *static_cast<const Parameters *>(parameters), cut.across, cut.down, depth, sums);
    if (has_total(order) && blocks > 1)
        card_add_up(order, sums, blocks, total, stream);
    return card_launch_status();
}

} // namespace

#define CELL_KERNEL(name, parameter_type, order)                                                   \
    extern "C" sluice_status IN_THIS_PRECISION(name##_on_card)(                                    \
        const frame *tiles, const void *parameters, const sluice_call *call) {                     \
        return launch_cells<parameter_type, name, order>(tiles, parameters, call);                 \
    }                                                                                              \
    static_assert(true)

#endif
