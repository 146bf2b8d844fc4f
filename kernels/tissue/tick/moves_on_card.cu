/* A warp takes a stretch of a row. It lists the few patches that have work to do, so that
 * every lane has one. */
#include "moves.h"

namespace {

constexpr int warp = 32, block_warps = 8, loads = 8, stretch = loads * warp;

struct listed {
    int x;
    uint32_t wish, claim;
};

/* Returns the list's new length. */
__device__ __forceinline__ int append(listed *list, int length, bool is_due, listed own) {
    unsigned due = __ballot_sync(~0U, is_due);
    if (is_due)
        list[length + __popc(due & ((1U << threadIdx.x) - 1))] = own;
    return length + __popc(due);
}

template <bool settles>
__global__ void __launch_bounds__(block_warps *warp)
    move_stretches(const __grid_constant__ moves work, unsigned stretches) {
    __shared__ listed lists[block_warps][stretch];
    plane_range planes = settles ? work.settled : work.claiming;
    unsigned own_stretch = blockIdx.x * block_warps + threadIdx.y;
    unsigned line = own_stretch / stretches, rows = unsigned(work.shape.rows);
    spot at = {int(planes.from + line / rows), int(line % rows), 0};
    if (at.plane >= planes.to)
        return;
    const uint32_t *wishes = wish_at(&work, at), *claims = claim_at(&work, at);
    auto words = static_cast<uint32_t *>(row_in(&work.words, at.plane, 0, at.row));
    listed own[loads], *list = lists[threadIdx.y];
    int columns = int(work.shape.columns), births = 0, length = 0;
    UNROLLED
    for (int i = 0; i < loads; i++) {
        int x = own_stretch % stretches * stretch + i * warp + threadIdx.x;
        own[i] = {x, x < columns ? wishes[x] : 0, settles && x < columns ? claims[x] : 0};
    }
    UNROLLED
    for (int i = 0; i < loads; i++) {
        if (settles && own[i].x < columns)
            words[own[i].x] = without_wish(own[i].wish);
        length = append(list, length, is_contested(own[i].wish, own[i].claim), own[i]);
    }
    __syncwarp();
    for (int i = threadIdx.x; i < length; i += warp) {
        at.x = list[i].x;
        if (settles)
            words[at.x] = settled_word(&work, at, list[i].wish, list[i].claim, &births);
        else
            make_claim(&work, at, list[i].wish);
    }
    if (births > 0)
        atomicAdd(births_in(&work, at.plane), double(births));
}

template <bool settles> void launch(const moves *work, plane_range planes, cudaStream_t stream) {
    unsigned stretches = blocks_for(work->shape.columns, stretch);
    unsigned blocks =
        blocks_for((planes.to - planes.from) * work->shape.rows * stretches, block_warps);
    move_stretches<settles><<<blocks, dim3(warp, block_warps), 0, stream>>>(*work, stretches);
}

} // namespace

sluice_status moves_on_card(const moves *work, void *opaque_stream) {
    auto stream = static_cast<cudaStream_t>(opaque_stream);
    int64_t lines = (work->claimed.to - work->claimed.from) * work->shape.rows;
    cudaMemsetAsync(work->claims, 0, lines * work->shape.columns * sizeof(uint32_t), stream);
    launch<false>(work, work->claiming, stream);
    launch<true>(work, work->settled, stream);
    return card_launch_status();
}
