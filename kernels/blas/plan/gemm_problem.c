#include "gemm_problem.h"

#include "../int8/int8.h"
#include "../tile/task.h"
#include "../verify/verify.h"

gemm_problem problem_of(sluice_context *context, const work *job) {
    gemm_problem problem = {.context = context,
                            .job = job,
                            .shape = {job->c.shape[ROWS], job->c.shape[COLUMNS], depth_of(job)},
                            .factor = {job->a, job->b},
                            .tied_axis = is_symmetric_product(job->routine) ? DEPTH : ROWS,
                            .stages = tile_stages(*job),
                            .is_verified = verify_applies(context, job)};
    if (is_rank_update(job->routine)) {
        problem.factor[COLUMNS] = transposed(job->b.array ? job->b : job->a);
        problem.tied_axis = COLUMNS;
    }
    return problem;
}

panel_estimate estimate_panel(const gemm_problem *problem, const crew *members, int axis,
                              int64_t size, int64_t depth) {
    matrix panel =
        corner_of(problem->factor[axis], axis == ROWS ? size : depth, axis == ROWS ? depth : size);
    sluice_tile_estimate tile = matrix_estimate(panel, members->smallest);
    panel_estimate made = {.bytes = tile.bytes, .fetch_seconds = tile.fetch_seconds};
    if (problem->in_int8) {
        made.bytes += int8_panel_bytes(size, depth);
        made.conversion_seconds =
            int8_panel_seconds(problem->context, members->smallest, size, depth);
    }
    if (problem->is_verified)
        made.bytes += verify_panel_bytes(problem->job->type, size, depth);
    return made;
}

sluice_tile_estimate estimate_block(const gemm_problem *problem, const crew *members,
                                    const int64_t *size) {
    return matrix_estimate(corner_of(problem->job->c, size[ROWS], size[COLUMNS]),
                           members->smallest);
}

/* Cutting a product costs: each tile is packed again, and a card's last wave of blocks is part
 * idle. */
static double cutting_overhead(const tiling *tiles, bool on_card) {
    const double edge_cost = 48;
    const double idle_area = 1 << 18;
    double overhead = 1;
    for (int axis = ROWS; axis <= DEPTH; axis++)
        if (tiles->shape[axis] > 0)
            overhead +=
                edge_cost / (double)tiles->size[axis] - edge_cost / (double)tiles->shape[axis];
    if (on_card)
        overhead += idle_area / ((double)tiles->size[ROWS] * (double)tiles->size[COLUMNS]) -
                    idle_area / ((double)tiles->shape[ROWS] * (double)tiles->shape[COLUMNS]);
    return overhead;
}

/* Tiles on a diagonal stay native. */
static void cost_in_int8(const gemm_problem *problem, const crew *members, tiling *tiles) {
    int8_block_estimate block =
        int8_estimate_block(problem->context, members->smallest, tiles->size);
    double native = tiles->task_seconds;
    double on_diagonal =
        problem->tied_axis == ROWS ? 0 : (double)tiles->size[ROWS] / (double)tiles->shape[ROWS];
    tiles->task_seconds = on_diagonal * native + (1 - on_diagonal) * block.seconds;
    tiles->refused_seconds = native + block.guard_seconds;
    tiles->workspace_bytes = block.workspace_bytes;
}

void cost_tasks(const gemm_problem *problem, const crew *members, tiling *tiles) {
    bool on_card = members->smallest > 0;
    const work *job = problem->job;
    const int64_t *size = tiles->size;
    sluice_cost cost = gemm_cost(job->type, size[ROWS], size[COLUMNS], size[DEPTH]);
    for (int axis = ROWS; axis <= DEPTH; axis++)
        tiles->shape[axis] = problem->shape[axis];
    tiles->task_seconds = cutting_overhead(tiles, on_card) *
                          sluice_estimate_task(problem->context, members->smallest,
                                               tile_operation(SLUICE_GEMM, job->type), &cost);
    tiles->workspace_bytes = on_card ? cost.cuda_workspace : 0;
    if (problem->stages)
        tiles->workspace_bytes += staging_bytes(job->type, size[ROWS], size[DEPTH]) +
                                  staging_bytes(job->type, size[DEPTH], size[COLUMNS]);
    tiles->is_triangle = is_rank_update(job->routine);
    tiles->terms = tiles->is_triangle && job->b.array ? 2 : 1;
    tiles->room = members->info.tile_room;
    tiles->devices = members->count;
    if (problem->in_int8)
        cost_in_int8(problem, members, tiles);
    if (problem->is_verified)
        tiles->workspace_bytes += verify_block_bytes(job->type, size);
}

tiling tiling_of(const gemm_problem *problem, const crew *members, const int64_t *size) {
    tiling tiles = {0};
    for (int axis = ROWS; axis <= DEPTH; axis++)
        tiles.size[axis] = least(size[axis], problem->shape[axis]);
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        tiles.panels[axis] =
            estimate_panel(problem, members, axis, tiles.size[axis], tiles.size[DEPTH]);
    tiles.block = estimate_block(problem, members, tiles.size);
    cost_tasks(problem, members, &tiles);
    return tiles;
}
