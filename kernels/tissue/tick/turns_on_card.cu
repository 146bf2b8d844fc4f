#include "turns.h"

namespace {

constexpr int block_rows = 4;
static_assert(int(COLUMNS) == int(LANES), "each lane writes one column");

__device__ float halve(float part) {
    for (int half = LANES / 2; half > 0; half /= 2)
        part += __shfl_xor_sync(~0U, part, half);
    return part;
}

/* A warp takes a row. What is the same for all its lanes stays out of their registers. */
template <bool only_counts>
__global__ void __launch_bounds__(block_rows *LANES, 5)
    play_rows(const __grid_constant__ turns work) {
    __shared__ int counts_of_rows[block_rows][COLUMNS];
    __shared__ turn_row rows[block_rows];
    int64_t line = int64_t(blockIdx.x) * block_rows + threadIdx.y;
    if (line >= work.planes * work.shape.rows)
        return;
    int lane = threadIdx.x, *counts = counts_of_rows[threadIdx.y];
    turn_row *at = &rows[threadIdx.y];
    counts[lane] = 0;
    if (lane == 0)
        *at = turn_row_of(&work, int(work.first_plane + line / work.shape.rows),
                          int(line % work.shape.rows));
    __syncwarp();
    float levels[LEVELS] = {}, laid[COMPONENTS] = {};
    for (int x = lane; x < work.shape.columns; x += LANES) {
        patch here = load_patch(&work, at, x, false);
        if (!only_counts) {
            react(&work.given, &here);
            if (has_turn(&work.given, &here))
                play_turn(&work, at, x, &here, laid, counts);
            store_patch(&work, at, x, &here);
        }
        count_cell(counts, here.word);
        UNROLLED
        for (int l = 0; l < LEVELS; l++)
            levels[l] += here.level[l];
    }
    __syncwarp();
    float own = float(counts[lane]);
    UNROLLED
    for (int l = 0; l < LEVELS + COMPONENTS; l++) {
        float sum = halve(l < LEVELS ? levels[l] : laid[l - LEVELS]);
        own = lane == (l < LEVELS ? l : SLUICE_NEW_COLLAGEN + l - LEVELS) ? sum : own;
    }
    work.row_sums[line * COLUMNS + lane] = own;
}

__global__ void sum_planes(const __grid_constant__ turns work) {
    sum_plane(&work, blockIdx.x, threadIdx.x);
}

} // namespace

sluice_status turns_on_card(const turns *work, void *opaque_stream) {
    auto stream = static_cast<cudaStream_t>(opaque_stream);
    auto blocks = unsigned((work->planes * work->shape.rows + block_rows - 1) / block_rows);
    auto play = work->only_counts ? play_rows<true> : play_rows<false>;
    play<<<blocks, dim3(LANES, block_rows), 0, stream>>>(*work);
    sum_planes<<<unsigned(work->planes), COLUMNS, 0, stream>>>(*work);
    return card_launch_status();
}
