#include "turns.h"

namespace {

constexpr int block_warps = 4;
static_assert(int(COLUMNS) == int(LANES), "each lane writes one column");

__device__ float halve(float part) {
    for (int half = LANES / 2; half > 0; half /= 2)
        part += __shfl_xor_sync(~0U, part, half);
    return part;
}

/* A warp takes a piece of a row. What is the same for all its lanes stays out of their registers.
 */
template <bool only_counts>
__global__ void __launch_bounds__(block_warps *LANES, 5)
    play_pieces(const __grid_constant__ turns work, unsigned pieces) {
    __shared__ int counts_of_warps[block_warps][COLUMNS];
    __shared__ turn_row rows[block_warps];
    unsigned own_piece = blockIdx.x * block_warps + threadIdx.y;
    unsigned line = own_piece / pieces, row_count = unsigned(work.shape.rows);
    if (line >= work.planes * row_count)
        return;
    int lane = threadIdx.x, *counts = counts_of_warps[threadIdx.y];
    turn_row *at = &rows[threadIdx.y];
    counts[lane] = 0;
    if (lane == 0)
        *at = turn_row_of(&work, int(work.first_plane + line / row_count), int(line % row_count));
    __syncwarp();
    float levels[LEVELS] = {}, laid[COMPONENTS] = {};
    int first = own_piece % pieces * PIECE, end = min(first + PIECE, int(work.shape.columns));
    for (int x = first + lane; x < end; x += LANES) {
        patch here = load_patch(&work, at, x, false);
        if (!only_counts) {
            react(&work.given, &here);
            if (has_turn(&here))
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
    work.piece_sums[int64_t(own_piece) * COLUMNS + lane] = own;
}

__global__ void __launch_bounds__(LANES *COLUMNS) sum_planes(const __grid_constant__ turns work) {
    __shared__ double parts[COLUMNS][LANES + 1];
    parts[threadIdx.x][threadIdx.y] = sum_pieces(&work, blockIdx.x, threadIdx.y, threadIdx.x);
    __syncthreads();
    if (threadIdx.y == 0)
        enter_sum(&work, blockIdx.x, threadIdx.x, parts[threadIdx.x]);
}

} // namespace

sluice_status turns_on_card(const turns *work, void *opaque_stream) {
    auto stream = static_cast<cudaStream_t>(opaque_stream);
    int64_t pieces = pieces_a_row(&work->shape);
    auto play = work->only_counts ? play_pieces<true> : play_pieces<false>;
    play<<<blocks_for(work->planes * work->shape.rows * pieces, block_warps),
           dim3(LANES, block_warps), 0, stream>>>(*work, unsigned(pieces));
    sum_planes<<<unsigned(work->planes), dim3(COLUMNS, LANES), 0, stream>>>(*work);
    return card_launch_status();
}
