/* A thread makes a run of neighbouring values on one line. Two windows slide towards it in
 * registers, so that each load serves the whole run. */
#include "pass.h"

namespace {

constexpr int warp = 32, block_threads = 256, long_run = 16;

/* Adds the pairs of `count` taps. before(i) and after(i) are the line's values from the outermost
 * tap of the run's first value on. Steps are unrolled until the windows have turned once. */
template <int run, class Before, class After>
__device__ __forceinline__ void add_taps(float (&sums)[run], const float *taps, int count,
                                         Before before, After after) {
    constexpr int window = run + TAP_GROUP;
    float low[window], high[window];
#pragma unroll
    for (int i = 0; i < run - 1; i++) {
        low[i] = before(i);
        high[i] = after(run - 1 - i);
    }
    for (int done = 0;; done += window) {
#pragma unroll
        for (int turn = 0; turn < window; turn += TAP_GROUP) {
            if (done + turn >= count)
                return;
            float4 group = *reinterpret_cast<const float4 *>(taps + done + turn);
            const float weights[TAP_GROUP] = {group.x, group.y, group.z, group.w};
#pragma unroll
            for (int k = turn; k < turn + TAP_GROUP; k++) {
                low[(k + run - 1) % window] = before(done + k + run - 1);
                high[(k + run - 1) % window] = after(-(done + k));
            }
#pragma unroll
            for (int k = turn; k < turn + TAP_GROUP; k++)
#pragma unroll
                for (int i = 0; i < run; i++)
                    sums[i] = add_pair(sums[i], weights[k - turn], low[(k + i) % window],
                                       high[(k + run - 1 - i) % window]);
        }
    }
}

/* Lanes lie along x, and a block's runs follow each other along `axis`. A block goes on along x for
 * `span` columns, since finding its rows costs half as much as filtering them once. The grid's
 * first dimension holds x, the pieces of a line and the other axis, so that neighbours in time
 * share the L2. */
template <int run>
__global__ void __launch_bounds__(block_threads, 3)
    spread_across(const __grid_constant__ pass work, int axis, unsigned span,
                  unsigned column_blocks, unsigned pieces) {
    extern __shared__ const float *sources[];
    int piece_length = run * blockDim.y, other = PLANE + ROW - axis;
    unsigned piece = blockIdx.x / column_blocks % pieces;
    int64_t field = work.from[FIELD] + blockIdx.y;
    int64_t across = work.from[other] + blockIdx.x / column_blocks / pieces;
    int first = int(work.from[axis]) + piece * piece_length;
    int end = int(work.from[axis] + work.count[axis]), radius = work.radius[field];
    for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < piece_length + 2 * radius;
         i += blockDim.x * blockDim.y) {
        int64_t along = mirrored(min(first - radius + i, end - 1 + radius), work.length);
        sources[i] = static_cast<const float *>(row_in_run(
            &work.source, axis == PLANE ? along : across, field, axis == PLANE ? across : along));
    }
    __syncthreads();
    first += run * threadIdx.y;
    if (first >= end)
        return;

    const float *const *own = sources + run * threadIdx.y, *const *far = own + 2 * radius;
    const float *taps = work.taps + field * work.line_length;
    auto target = static_cast<float *>(row_in(&work.target, axis == PLANE ? first : across, field,
                                              axis == PLANE ? across : first));
    unsigned x = blockIdx.x % column_blocks * span, last = min(x + span, unsigned(work.columns));
    for (x += threadIdx.x; x < last; x += blockDim.x) {
        float sums[run] = {};
        add_taps(
            sums, taps, radius, [=](int i) { return __ldg(own[i] + x); },
            [=](int i) { return __ldg(far[i] + x); });
        float weight = __ldg(taps + radius);
#pragma unroll
        for (int i = 0; i < run; i++)
            sums[i] = add_centre(sums[i], weight, __ldg(own[radius + i] + x));
        char *place = reinterpret_cast<char *>(target + x);
        int64_t stride = work.target.strides[axis] * sizeof(float);
#pragma unroll
        for (int i = 0; i < run; i++, place += stride)
            if (i < end - first)
                *reinterpret_cast<float *>(place) = sums[i];
    }
}

/* Lanes lie along rows, so a block turns its tile in shared memory. A wide Gaussian is taken a
 * stretch of taps at a time, and the strip then leaves out the gap between its two sides. */
constexpr int row_warps = 8, row_piece = row_warps * long_run, stretch = 48;

__global__ void __launch_bounds__(row_warps *warp)
    spread_rows(const __grid_constant__ pass work, unsigned pieces, unsigned row_blocks) {
    extern __shared__ float strip[][warp + 1];
    int lane = threadIdx.x, first = blockIdx.x % pieces * row_piece;
    int64_t field = work.from[FIELD] + blockIdx.y;
    int64_t plane = work.from[PLANE] + blockIdx.x / pieces / row_blocks;
    int64_t row = blockIdx.x / pieces % row_blocks * warp;
    int rows = int(min(int64_t(warp), work.count[ROW] - row));
    row += work.from[ROW];
    const slab *holder = slab_with(&work.source, plane);
    const float *source = static_cast<const float *>(row_in(holder, plane, field, row));
    const float *taps = work.taps + field * work.line_length;
    int source_stride = int(holder->strides[ROW]);
    int radius = work.radius[field], outer = radius, own = long_run * threadIdx.y;
    float sums[long_run] = {};
    for (;; __syncthreads()) {
        int count = min(outer, stretch), gap = max(0, 2 * (outer - count) - row_piece);
        for (int i = threadIdx.y * warp + lane; i < row_piece + 2 * outer - gap;
             i += row_warps * warp) {
            int x = first - outer + i + (i < row_piece + count ? 0 : gap);
            const float *from = source + mirrored(x, work.length);
            auto turn_in = [&](int turned) {
#pragma unroll 16
                for (int r = 0; r < turned; r++)
                    strip[i][r] = __ldg(from + r * source_stride);
            };
            if (rows == warp) /* a constant count is unrolled in full */
                turn_in(warp);
            else
                turn_in(rows);
        }
        __syncthreads();
        int far = own + 2 * outer - gap;
        add_taps(
            sums, taps + radius - outer, count, [&](int i) { return strip[own + i][lane]; },
            [&](int i) { return strip[far + i][lane]; });
        if (outer == count)
            break;
        outer -= count;
    }
    float weight = __ldg(taps + radius);
#pragma unroll
    for (int i = 0; i < long_run; i++)
        sums[i] = add_centre(sums[i], weight, strip[own + outer + i][lane]);
    __syncthreads();
#pragma unroll
    for (int i = 0; i < long_run; i++)
        strip[own + i][lane] = sums[i];
    __syncthreads();
    float *target = static_cast<float *>(row_in(&work.target, plane, field, row)) + first;
    for (int r = threadIdx.y; r < rows; r += row_warps)
#pragma unroll
        for (int i = lane; i < row_piece; i += warp)
            if (first + i < work.length)
                target[r * work.target.strides[ROW] + i] = strip[i][r];
}

template <int run> void launch_across(const pass *work, int axis, cudaStream_t stream) {
    const unsigned most_rounds = 8, blocks_to_fill_a_card = 4096;
    unsigned runs = min(blocks_for(work->count[axis], run), unsigned(block_threads / warp));
    unsigned width = min(block_threads / warp / runs, blocks_for(work->columns, warp)) * warp;
    unsigned pieces = blocks_for(work->count[axis], run * runs);
    int64_t lines = pieces * work->count[PLANE + ROW - axis];
    int64_t blocks = lines * work->count[FIELD] * blocks_for(work->columns, width);
    unsigned span = width * min(most_rounds, blocks_for(blocks, blocks_to_fill_a_card));
    unsigned column_blocks = blocks_for(work->columns, span);
    dim3 grid(unsigned(column_blocks * lines), unsigned(work->count[FIELD]));
    size_t table_bytes = (run * runs + 2 * work->line_length) * sizeof(float *);
    spread_across<run><<<grid, dim3(width, runs), table_bytes, stream>>>(*work, axis, span,
                                                                         column_blocks, pieces);
}

} // namespace

sluice_status pass_on_card(const pass *work, void *opaque_stream) {
    auto stream = static_cast<cudaStream_t>(opaque_stream);
    int axis = work->way == ALONG_PLANES ? PLANE : ROW;
    if (work->way == ALONG_X) {
        unsigned pieces = blocks_for(work->length, row_piece);
        unsigned row_blocks = blocks_for(work->count[ROW], warp);
        dim3 grid(pieces * row_blocks * unsigned(work->count[PLANE]), unsigned(work->count[FIELD]));
        int reach = min(work->line_length - TAP_GROUP, row_piece / 2 + stretch);
        size_t strip_bytes = (row_piece + 2 * reach) * (warp + 1) * sizeof(float);
        spread_rows<<<grid, dim3(warp, row_warps), strip_bytes, stream>>>(*work, pieces,
                                                                          row_blocks);
    } else if (work->count[axis] <= long_run / 4) {
        launch_across<long_run / 4>(work, axis, stream);
    } else if (work->count[axis] <= long_run / 2) {
        launch_across<long_run / 2>(work, axis, stream);
    } else {
        launch_across<long_run>(work, axis, stream);
    }
    return card_launch_status();
}
