/* Tries tilings against the model, for the cards and for the CPU, and takes the fastest. */
#include "gemm_plan.h"

#include "gemm_model.h"
#include "survey.h"

#include <math.h>

enum { MAX_SIZES = 32, USUAL_LEAST_TILE = 256 };

static const double least_cpu_share = 0.04; /* below this, its cores are worth more as movers */

/* The work as the plain product that it is away from the diagonal. */
typedef struct {
    sluice_context *context;
    const work *job;
    int64_t shape[3]; /* by ROWS, COLUMNS and DEPTH */
    matrix factor[2]; /* which go with ROWS and COLUMNS */
    int tied_axis;    /* whose tiles have the size of those along ROWS */
    bool stages;
} gemm_problem;

typedef struct {
    tiling tiles;
    prediction time;
} choice;

static gemm_problem problem_of(sluice_context *context, const work *job) {
    gemm_problem problem = {.context = context,
                            .job = job,
                            .shape = {job->c.shape[ROWS], job->c.shape[COLUMNS], depth_of(job)},
                            .factor = {job->a, job->b},
                            .tied_axis = is_symmetric_product(job->routine) ? DEPTH : ROWS,
                            .stages = tile_stages(*job)};
    if (is_rank_update(job->routine)) {
        problem.factor[COLUMNS] = transposed(job->b.array ? job->b : job->a);
        problem.tied_axis = COLUMNS;
    }
    return problem;
}

static sluice_tile_estimate estimate_panel(const gemm_problem *problem, const crew *members,
                                           int axis, int64_t size, int64_t depth) {
    matrix panel =
        corner_of(problem->factor[axis], axis == ROWS ? size : depth, axis == ROWS ? depth : size);
    return matrix_estimate(panel, members->smallest);
}

static sluice_tile_estimate estimate_block(const gemm_problem *problem, const crew *members,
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

/* Completes a tiling that has its sizes and its tiles' estimates. */
static void cost_tasks(const gemm_problem *problem, const crew *members, tiling *tiles) {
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
}

static tiling tiling_of(const gemm_problem *problem, const crew *members, const int64_t *size) {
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

static tiling square_tiling(const gemm_problem *problem, const crew *members, int64_t edge) {
    return tiling_of(problem, members, (int64_t[]){edge, edge, edge});
}

/* Rounds up to the largest granule of the stores that is no larger, or else to what kernels like.
 */
static int64_t rounded_size(const gemm_problem *problem, int axis, int64_t size) {
    const work *job = problem->job;
    int64_t granules[] = {
        matrix_granule(problem->factor[axis == COLUMNS], axis != ROWS),
        matrix_granule(axis == DEPTH ? problem->factor[COLUMNS] : job->c, axis == COLUMNS),
        axis == DEPTH ? 1 : matrix_granule(matrix_of(job->addend), axis)};
    int64_t unit = size_unit(size);
    int64_t largest = 1;
    for (size_t i = 0; i < sizeof granules / sizeof *granules; i++)
        if (granules[i] <= size && granules[i] > largest)
            largest = granules[i];
    if (largest >= unit / 2)
        unit = largest;
    size = round_up(size, unit);
    return least(size, problem->shape[axis]);
}

typedef struct {
    int count;
    int64_t of[MAX_SIZES];
} sizes;

/* Even cuts into 1, 2, 3, 4, 6, 8... parts, largest first; of a very long axis, only powers of 2.
 */
static sizes sizes_along(const gemm_problem *problem, int axis, int64_t shortest) {
    int64_t length = problem->shape[axis];
    int64_t longest = axis == DEPTH ? LONGEST_TILE : longest_tile(problem->job->routine);
    sizes list = {.count = 1, .of = {even_cut(length, longest)}};
    for (int64_t power = 2; length / power >= shortest; power *= 2) {
        for (int64_t parts = power; parts <= power * 3 / 2; parts += power / 2) {
            int64_t size = rounded_size(problem, axis, divide_up(length, parts));
            bool wanted = length / parts >= shortest && (parts == power || size < shortest << 8);
            if (wanted && size < list.of[list.count - 1]) {
                list.count -= list.count == MAX_SIZES;
                list.of[list.count++] = size;
            }
        }
    }
    return list;
}

static choice search(const gemm_problem *problem, const crew *members, int64_t shortest) {
    sizes along[3];
    for (int axis = ROWS; axis <= DEPTH; axis++)
        along[axis] = sizes_along(problem, axis == problem->tied_axis ? ROWS : axis, shortest);
    sluice_tile_estimate panels[2][MAX_SIZES][MAX_SIZES];
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        for (int i = 0; i < along[axis].count; i++)
            for (int l = 0; l < along[DEPTH].count; l++)
                panels[axis][i][l] =
                    estimate_panel(problem, members, axis, along[axis].of[i], along[DEPTH].of[l]);
    choice best = {.time.seconds = INFINITY};
    for (int i = 0; i < along[ROWS].count; i++) {
        for (int j = 0; j < along[COLUMNS].count; j++) {
            tiling tiles = {.size = {along[ROWS].of[i], along[COLUMNS].of[j]}};
            tiles.block = estimate_block(problem, members, tiles.size);
            for (int l = 0; l < along[DEPTH].count; l++) {
                tiles.size[DEPTH] = along[DEPTH].of[l];
                if (tiles.size[problem->tied_axis] != tiles.size[ROWS])
                    continue;
                tiles.panels[ROWS] = panels[ROWS][i][l];
                tiles.panels[COLUMNS] = panels[COLUMNS][j][l];
                cost_tasks(problem, members, &tiles);
                prediction time = tiling_predict(&tiles, best.time.seconds);
                if (time.seconds < best.time.seconds)
                    best = (choice){tiles, time};
            }
        }
    }
    return best;
}

/* Square tiles of `edge`, halved until they fit. */
static choice shrink_to_fit(const gemm_problem *problem, const crew *members, int64_t edge) {
    int64_t shortest = least_tile(edge);
    for (;; edge = most(edge / 2, shortest)) {
        choice next = {.tiles = square_tiling(problem, members, edge)};
        next.time = tiling_predict(&next.tiles, INFINITY);
        if (isfinite(next.time.seconds) || edge == shortest)
            return next;
    }
}

static bool has_coarse_granules(const gemm_problem *problem) {
    const matrix operands[] = {problem->factor[ROWS], problem->factor[COLUMNS], problem->job->c};
    for (int i = 0; i < 3; i++)
        if (most(matrix_granule(operands[i], ROWS), matrix_granule(operands[i], COLUMNS)) >
            USUAL_LEAST_TILE)
            return true;
    return false;
}

static choice choose_for(const gemm_problem *problem, const crew *members, int64_t fixed) {
    if (members->count == 0)
        return (choice){.time.seconds = INFINITY};
    if (fixed > 0)
        return shrink_to_fit(problem, members, fixed);
    /* Short edges are tried only where a file wants long ones on another axis, or the usual tiles
     * leave no room to overlap. */
    int64_t shortest = has_coarse_granules(problem) ? 2 * LEAST_TILE : USUAL_LEAST_TILE;
    for (; shortest > LEAST_TILE; shortest /= 2) {
        tiling smallest = square_tiling(problem, members, 2 * shortest);
        if (tiling_least_room(&smallest) <= smallest.room)
            break;
    }
    choice best = search(problem, members, shortest);
    return isfinite(best.time.seconds) ? best : shrink_to_fit(problem, members, LEAST_TILE);
}

/* An operand is cut alike in every call. The tiles of thin ones are joined, in pairs that nest. */
static choice choose_shared(const gemm_problem *problem, const crew *members) {
    int64_t edge = shared_edge(members, problem->job->type);
    int64_t size[3];
    for (int axis = ROWS; axis <= DEPTH; axis++)
        size[axis] = even_cut(problem->shape[axis], edge);
    for (int axis = ROWS; axis <= DEPTH; axis++) {
        int64_t across = most(size[(axis + 1) % 3], size[(axis + 2) % 3]);
        bool is_tied = problem->tied_axis != ROWS && (axis == ROWS || axis == problem->tied_axis);
        while (!is_tied && size[axis] < problem->shape[axis] &&
               8 * size[axis] * across <= edge * edge)
            size[axis] *= 2;
    }
    choice made = {.tiles = tiling_of(problem, members, size)};
    made.time = tiling_predict(&made.tiles, INFINITY);
    return made;
}

/* The CPU helps only cards that are held back by their arithmetic: otherwise it would take the
 * movers' cores and memory bandwidth. */
static double share_for_cpu(const gemm_problem *problem, const crew *host, const choice *cards,
                            const choice *cpu) {
    const double least_seconds = 5e-3;
    double share = cards->time.seconds / (cards->time.seconds + cpu->time.seconds);
    if (problem->job->routine != SLUICE_GEMM ||
        !(share >= least_cpu_share && share <= 1 - least_cpu_share) ||
        cards->time.seconds > 1.2 * cards->time.compute_seconds ||
        cards->time.seconds < least_seconds)
        return 0;
    const int64_t *size = cards->tiles.size;
    tiling part = tiling_of(
        problem, host,
        (int64_t[]){size[ROWS], 1 + (int64_t)(share * (double)size[COLUMNS]), size[DEPTH]});
    return 2 * tiling_least_room(&part) <= part.room ? share : 0;
}

sluice_status gemm_choose_plan(blas_run *run, const work *job) {
    const gemm_problem problem = problem_of(run->context, job);
    survey seen = survey_for(run, job);
    int64_t fixed = seen.fixed_tile;
    choice on_cards = seen.stays_on_cards && !fixed ? choose_shared(&problem, &seen.cards)
                                                    : choose_for(&problem, &seen.cards, fixed);
    on_cards.time.seconds += card_latency_seconds;
    bool is_settled = seen.stays_on_cards && isfinite(on_cards.time.seconds);
    choice on_host =
        is_settled ? (choice){.time.seconds = INFINITY} : choose_for(&problem, &seen.host, fixed);
    if (!isfinite(on_host.time.seconds) && !isfinite(on_cards.time.seconds)) {
        tiling smallest = square_tiling(&problem, preferred_crew(&seen), least_tile(fixed));
        return survey_refuse(run, &seen, job, tiling_least_room(&smallest));
    }

    /* With fixed tiles, placement alone decides where each block goes. */
    double share = fixed ? 0 : share_for_cpu(&problem, &seen.host, &on_cards, &on_host);
    bool shared = share > 0 || (fixed && !is_settled && isfinite(on_cards.time.seconds));
    bool uses_cards = shared || on_cards.time.seconds < on_host.time.seconds;
    const choice *best = uses_cards ? &on_cards : &on_host;
    run->product = (sluice_gemm_plan){.block_rows = best->tiles.size[ROWS],
                                      .block_columns = best->tiles.size[COLUMNS],
                                      .panel_depth = best->tiles.size[DEPTH],
                                      .order = best->time.order,
                                      .streams = uses_cards ? seen.cards.info.streams : 0,
                                      .devices = (uses_cards ? seen.cards.mask : 0) |
                                                 (shared || !uses_cards ? seen.host.mask : 0),
                                      .cpu_share = share,
                                      .workspace_bytes = best->tiles.workspace_bytes,
                                      .seconds = best->time.seconds * (1 - share)};
    return survey_conclude(run, &seen, job, run->product.devices, run->product.seconds);
}
