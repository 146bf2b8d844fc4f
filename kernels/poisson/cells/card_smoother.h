/* A card's loop for two smoothing steps in one pass over memory. A block goes along Z, with a rim
 * of two cells around those that it writes. Its threads share each plane of the old values and of
 * the first step's, and take the second step one plane behind the first. */
#ifndef POISSON_CELLS_CARD_SMOOTHER_H
#define POISSON_CELLS_CARD_SMOOTHER_H

#include "stencil.h"

#include <grid/card_sums.h>

#ifndef PW
#define PW 32
#define PH 16
#define PR 2
#define PB 1
#define PD 64
#define PU 4
#endif

namespace {

constexpr int RIM = 2;
constexpr int PAIR_WIDTH = PW, PAIR_BANDS = PH, BAND_ROWS = PR; /* a thread has a band's rows */
constexpr int PAIR_HEIGHT = PAIR_BANDS * BAND_ROWS;

/* Where an index up to a block beyond the grid leads. */
struct wrapped {
    int index;
    bool exists;
};

__device__ __forceinline__ wrapped wrap(const stencil &given, int axis, int index) {
    auto length = static_cast<int>(given.axes[axis].length);
    bool is_within = index >= 0 && index < length;
    return {is_within ? index : (index + RIM * length) % length, is_within || given.periodic[axis]};
}

using band = real[BAND_ROWS];
using shared_plane = real[PAIR_HEIGHT + 2][PAIR_WIDTH]; /* what lies around it is never used */

__device__ __forceinline__ sides around(const band &below, const band &own, const band &above,
                                        const real *shared, int row) {
    return {below[row],
            above[row],
            row > 0 ? own[row - 1] : shared[-PAIR_WIDTH],
            row < BAND_ROWS - 1 ? own[row + 1] : shared[BAND_ROWS * PAIR_WIDTH],
            shared[row * PAIR_WIDTH - 1],
            shared[row * PAIR_WIDTH + 1]};
}

__global__ __launch_bounds__(PAIR_WIDTH *PAIR_BANDS,
                             PB) void smooth_twice(const __grid_constant__ frame tiles,
                                                   const __grid_constant__ stencil given,
                                                   unsigned across, unsigned down, int depth) {
    __shared__ shared_plane old_planes[2], new_planes[2];
    const view &field = tiles.at[FIELD], &source = tiles.at[SOURCE], &result = tiles.at[RESULT];
    int i = threadIdx.x, j = threadIdx.y * BAND_ROWS;
    int left = blockIdx.x % across * (PAIR_WIDTH - 2 * RIM) + i - RIM;
    int top = blockIdx.x / across % down * (PAIR_HEIGHT - 2 * RIM) + j - RIM;
    int first = blockIdx.x / across / down * depth;
    int end = min(first + depth, static_cast<int>(source.shape[Z]));
    wrapped x = wrap(given, X, left);
    const real *u[BAND_ROWS], *f[BAND_ROWS];
    sides links[BAND_ROWS];
    bool exists[BAND_ROWS], is_written[BAND_ROWS];
    for (int r = 0; r < BAND_ROWS; r++) {
        wrapped y = wrap(given, Y, top + r);
        const spot at = {0, y.index, x.index, false, false};
        u[r] = cell_of(&field, at);
        f[r] = cell_of(&source, at);
        links[r] = operator_at(&tiles, &given, at, 0, false).links;
        exists[r] = x.exists && y.exists;
        is_written[r] = i >= RIM && i < PAIR_WIDTH - RIM && left < source.shape[X] &&
                        j + r >= RIM && j + r < PAIR_HEIGHT - RIM && top + r < source.shape[Y];
    }
    real *made = row_of(&result, first - 2, top) + left;
    auto load = [&](const view &from, const real *const *rows, wrapped z, band &into) {
        int64_t offset = z.index * from.strides[Z];
        for (int r = 0; r < BAND_ROWS; r++)
            into[r] = from.data && z.exists && exists[r] ? READ_ONLY(rows[r] + offset) : 0;
    };

    band below, own, above, coming, load_now, coming_load, last_load = {};
    band new_below = {}, new_own = {}, new_above;
    cell_operator last[BAND_ROWS];
    wrapped z = wrap(given, Z, first - 1), ahead = wrap(given, Z, first);
    load(field, u, wrap(given, Z, first - 2), below);
    load(field, u, z, own);
    load(field, u, ahead, above);
    load(source, f, z, load_now);
    for (int r = 0; r < BAND_ROWS; r++) {
        old_planes[0][j + r + 1][i] = own[r];
        last[r] = operator_of(links[r], static_cast<real>(given.shift));
    }
    constexpr int unrolled = PU;
#pragma unroll unrolled
    for (int step = 0; step < end - first + 2; step++) {
        bool turns = ahead.index + 1 == static_cast<int>(source.shape[Z]);
        wrapped beyond = {turns ? 0 : ahead.index + 1,
                          given.periodic[Z] || (ahead.exists && !turns)};
        load(field, u, beyond, coming);
        load(source, f, ahead, coming_load);
        real z_low = real_at(&tiles, given.axes[Z].low_links, z.index);
        real z_high = real_at(&tiles, given.axes[Z].high_links, z.index);
        int now = step % 2;
        __syncthreads();
        cell_operator a[BAND_ROWS];
        for (int r = 0; r < BAND_ROWS; r++) {
            links[r].z_low = z_low, links[r].z_high = z_high;
            a[r] = operator_of(links[r], static_cast<real>(given.shift));
            sides others = around(below, own, above, &old_planes[now][j + 1][i], r);
            real once = relaxed(operate(a[r], others, own[r]), load_now[r], given.factor);
            new_above[r] = z.exists && exists[r] ? once : 0;
        }
        for (int r = 0; r < BAND_ROWS; r++) {
            sides others = around(new_below, new_own, new_above, &new_planes[!now][j + 1][i], r);
            real twice =
                relaxed(operate(last[r], others, new_own[r]), last_load[r], given.next_factor);
            if (step >= 2 && is_written[r])
                made[r * result.strides[Y]] = twice;
        }
        for (int r = 0; r < BAND_ROWS; r++) {
            new_planes[now][j + r + 1][i] = new_above[r];
            old_planes[!now][j + r + 1][i] = above[r];
            below[r] = own[r], own[r] = above[r], above[r] = coming[r];
            new_below[r] = new_own[r], new_own[r] = new_above[r];
            last_load[r] = load_now[r], load_now[r] = coming_load[r];
            last[r] = a[r];
        }
        made += result.strides[Z];
        z = ahead, ahead = beyond;
    }
}

} // namespace

sluice_status IN_THIS_PRECISION(smooth_twice_on_card)(const frame *tiles, const void *parameters,
                                                      const sluice_call *call) {
    const int64_t usual_depth = PD, least_depth = 2, blocks_to_fill_a_card = 256;
    const int64_t *shape = tiles->at[SOURCE].shape;
    int64_t across = divide_up(shape[X], PAIR_WIDTH - 2 * RIM),
            down = divide_up(shape[Y], PAIR_HEIGHT - 2 * RIM);
    int64_t depth =
        most(least_depth, least(usual_depth, shape[Z] * across * down / blocks_to_fill_a_card));
    smooth_twice<<<across * down * divide_up(shape[Z], depth), dim3(PAIR_WIDTH, PAIR_BANDS), 0,
                   static_cast<cudaStream_t>(call->stream)>>>(
        *tiles, *static_cast<const stencil *>(parameters), across, down, depth);
    return card_launch_status();
}

#endif
