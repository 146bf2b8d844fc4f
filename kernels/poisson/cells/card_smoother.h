/* A card's loop for two smoothing steps in one pass over memory. A block goes along Z, with a rim
 * of two cells around those that it writes. Its threads share each plane of the old values and of
 * the first step's, and take the second step one plane behind the first. */
#ifndef POISSON_CELLS_CARD_SMOOTHER_H
#define POISSON_CELLS_CARD_SMOOTHER_H

#include "stencil.h"

#include <grid/card_sums.h>

namespace {

constexpr int RIM = 2, PAIR_WIDTH = 32, PAIR_HEIGHT = 16, PREFETCHED_PLANES = 2;

/* Where an index up to a block beyond the grid leads. */
struct wrapped {
    int index;
    bool exists;
};

__device__ __forceinline__ wrapped wrap(const stencil &given, int axis, int index) {
    auto length = static_cast<unsigned>(given.axes[axis].length);
    bool is_within = static_cast<unsigned>(index) < length;
    return {is_within ? index : static_cast<int>((index + RIM * length) % length),
            is_within || given.periodic[axis]};
}

/* Only the rim looks beyond it, and what that computes is not used. */
using shared_plane = real[PAIR_HEIGHT + 2][PAIR_WIDTH];

__device__ __forceinline__ sides around(real below, real above, const real *own) {
    return {below, above, own[-PAIR_WIDTH], own[PAIR_WIDTH], own[-1], own[1]};
}

__global__ __launch_bounds__(PAIR_WIDTH *PAIR_HEIGHT,
                             2) void smooth_twice(const __grid_constant__ frame tiles,
                                                  const __grid_constant__ stencil given,
                                                  unsigned across, unsigned down, int depth) {
    __shared__ shared_plane old_planes[2], new_planes[2];
    const view &field = tiles.at[FIELD], &source = tiles.at[SOURCE], &result = tiles.at[RESULT];
    int i = threadIdx.x, j = threadIdx.y, planes = source.shape[Z];
    int column = blockIdx.x % across * (PAIR_WIDTH - 2 * RIM) + i - RIM;
    int row = blockIdx.x / across % down * (PAIR_HEIGHT - 2 * RIM) + j - RIM;
    int first = blockIdx.x / across / down * depth, end = min(first + depth, planes);
    wrapped x = wrap(given, X, column), y = wrap(given, Y, row);
    bool exists = x.exists && y.exists;
    bool is_written = i >= RIM && i < PAIR_WIDTH - RIM && column < source.shape[X] && j >= RIM &&
                      j < PAIR_HEIGHT - RIM && row < source.shape[Y];
    const spot at = {0, y.index, x.index, false, false};
    const real *u = cell_of(&field, at), *f = cell_of(&source, at);
    real *made = row_of(&result, first - 2, row) + column;
    auto load = [&](const view &from, const real *own, wrapped z) {
        return from.data && z.exists && exists ? READ_ONLY(own + z.index * from.strides[Z]) : 0;
    };

    wrapped z = wrap(given, Z, first - 1), ahead = wrap(given, Z, first);
    real below = load(field, u, wrap(given, Z, first - 2)), own = load(field, u, z);
    real above = load(field, u, ahead), f_own = load(source, f, z);
    real new_below = 0, new_own = 0, f_below = 0;
    cell_operator last = operator_at(&tiles, &given, at, 0, false);
    old_planes[0][j + 1][i] = own;
#pragma unroll 2
    for (int step = 0; step < end - first + 2; step++) {
        bool turns = ahead.index + 1 == planes;
        wrapped beyond = {turns ? 0 : ahead.index + 1,
                          given.periodic[Z] || (ahead.exists && !turns)};
        real coming = load(field, u, beyond), f_above = load(source, f, ahead);
        if (int far = first + step + PREFETCHED_PLANES; far < end) {
            if (field.data)
                PREFETCH(u + far * field.strides[Z]);
            PREFETCH(f + far * source.strides[Z]);
        }
        sides links = last.links;
        links.z_low = real_at(&tiles, given.axes[Z].low_links, z.index);
        links.z_high = real_at(&tiles, given.axes[Z].high_links, z.index);
        cell_operator a = operator_of(links, last.shift);
        int now = step % 2;
        __syncthreads();
        real once = relaxed(operate(a, around(below, above, &old_planes[now][j + 1][i]), own),
                            f_own, given.factor);
        real new_above = z.exists && exists ? once : 0;
        sides others = around(new_below, new_above, &new_planes[!now][j + 1][i]);
        real twice = relaxed(operate(last, others, new_own), f_below, given.next_factor);
        if (step >= 2 && is_written)
            *made = twice;
        new_planes[now][j + 1][i] = new_above;
        old_planes[!now][j + 1][i] = above;
        below = own, own = above, above = coming;
        new_below = new_own, new_own = new_above;
        f_below = f_own, f_own = f_above;
        last = a;
        made += result.strides[Z];
        z = ahead, ahead = beyond;
    }
}

} // namespace

sluice_status IN_THIS_PRECISION(smooth_twice_on_card)(const frame *tiles, const void *parameters,
                                                      const sluice_call *call) {
    const int64_t usual_depth = 64, least_depth = 2, blocks_to_fill_a_card = 256;
    const int64_t *shape = tiles->at[SOURCE].shape;
    int64_t across = divide_up(shape[X], PAIR_WIDTH - 2 * RIM),
            down = divide_up(shape[Y], PAIR_HEIGHT - 2 * RIM);
    int64_t depth =
        most(least_depth, least(usual_depth, shape[Z] * across * down / blocks_to_fill_a_card));
    smooth_twice<<<across * down * divide_up(shape[Z], depth), dim3(PAIR_WIDTH, PAIR_HEIGHT), 0,
                   static_cast<cudaStream_t>(call->stream)>>>(
        *tiles, *static_cast<const stencil *>(parameters), across, down, depth);
    return card_launch_status();
}

#endif
