/* Tries tilings against the model, for the cards and for the CPU, and takes the fastest. */
#include "gemm_plan.h"

#include "gemm_model.h"
#include "gemm_task.h"

#include <math.h>
#include <sluice/monitor.h>

enum { MAX_SIZES = 32, USUAL_LEAST_TILE = 256, LEAST_TILE = 16, REPRODUCIBLE_TILE = 4096 };

static const double card_latency_seconds = 3e-4; /* to wake movers, there and back */
static const double least_cpu_share = 0.04; /* below this, its cores are worth more as movers */

/* Devices that share a plan. The one with the least room stands for all. */
typedef struct {
    uint32_t mask;
    int count, smallest;
    sluice_device_info info;
} crew;

typedef struct {
    tiling tiles;
    prediction time;
} choice;

static crew crew_of(sluice_context *context, bool cards) {
    crew members = {0};
    for (int i = cards; i < (cards ? sluice_device_count(context) : 1); i++) {
        sluice_device_info info = sluice_device_describe(context, i);
        if (!info.computes)
            continue;
        if (members.count++ == 0 || info.tile_room < members.info.tile_room) {
            members.smallest = i;
            members.info = info;
        }
        members.mask |= 1U << i;
    }
    return members;
}

static sluice_tile_estimate estimate_panel(const gemm_problem *problem, const crew *members,
                                           int axis, int64_t size, int64_t depth) {
    int64_t shape[2];
    shape[axis] = size;
    shape[!axis] = depth;
    return sluice_estimate_tile(problem->factor[axis], members->smallest, shape, false);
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
    sluice_cost cost =
        gemm_cost(problem->type, tiles->size[ROWS], tiles->size[COLUMNS], tiles->size[DEPTH]);
    for (int axis = ROWS; axis <= DEPTH; axis++)
        tiles->shape[axis] = problem->shape[axis];
    tiles->task_seconds = cutting_overhead(tiles, on_card) *
                          sluice_estimate_task(problem->context, members->smallest,
                                               gemm_operation(problem->type), &cost);
    tiles->workspace_bytes = on_card ? cost.cuda_workspace : 0;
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
    tiles.block = sluice_estimate_tile(problem->c, members->smallest, tiles.size, false);
    cost_tasks(problem, members, &tiles);
    return tiles;
}

static tiling square_tiling(const gemm_problem *problem, const crew *members, int64_t edge) {
    return tiling_of(problem, members, (int64_t[]){edge, edge, edge});
}

/* Rounds up to the largest granule of the stores that is no larger, or else to what kernels like.
 */
static int64_t rounded_size(const gemm_problem *problem, int axis, int64_t size) {
    int64_t granules[] = {
        sluice_array_granule(problem->factor[axis == COLUMNS], axis != ROWS),
        sluice_array_granule(axis == DEPTH ? problem->factor[COLUMNS] : problem->c,
                             axis == COLUMNS),
        axis == DEPTH ? 1 : sluice_array_granule(problem->c_in ? problem->c_in : problem->c, axis)};
    int64_t unit = size >= 512 ? 128 : LEAST_TILE;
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
    sizes list = {.count = 1, .of = {length}};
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
        along[axis] = sizes_along(problem, axis, shortest);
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
            tiles.block = sluice_estimate_tile(problem->c, members->smallest, tiles.size, false);
            for (int l = 0; l < along[DEPTH].count; l++) {
                tiles.size[DEPTH] = along[DEPTH].of[l];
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

static int64_t least_tile(int64_t fixed) {
    return fixed > 0 && fixed < LEAST_TILE ? fixed : LEAST_TILE;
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
    const sluice_array *arrays[] = {problem->factor[ROWS], problem->factor[COLUMNS], problem->c};
    for (int i = 0; i < 3; i++)
        if (most(sluice_array_granule(arrays[i], 0), sluice_array_granule(arrays[i], 1)) >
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

static sluice_status fail_for_budget(const gemm_problem *problem, const crew *members,
                                     int64_t fixed) {
    tiling smallest = square_tiling(problem, members, least_tile(fixed));
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the product does not fit on %s: the least %s that works is %lld bytes",
                       members->info.name, members->smallest > 0 ? "device-memory" : "host-memory",
                       (long long)sluice_budget_for(problem->context, members->smallest,
                                                    tiling_least_room(&smallest)));
}

/* The CPU helps only cards that are held back by their arithmetic: otherwise it would take the
 * movers' cores and memory bandwidth. */
static double share_for_cpu(const gemm_problem *problem, const crew *host, const choice *cards,
                            const choice *cpu) {
    const double least_seconds = 5e-3;
    double share = cards->time.seconds / (cards->time.seconds + cpu->time.seconds);
    if (!(share >= least_cpu_share && share <= 1 - least_cpu_share) ||
        cards->time.seconds > 1.2 * cards->time.compute_seconds ||
        cards->time.seconds < least_seconds)
        return 0;
    const int64_t *size = cards->tiles.size;
    tiling part = tiling_of(
        problem, host,
        (int64_t[]){size[ROWS], 1 + (int64_t)(share * (double)size[COLUMNS]), size[DEPTH]});
    return 2 * tiling_least_room(&part) <= part.room ? share : 0;
}

sluice_status gemm_choose_plan(const gemm_problem *problem, sluice_gemm_plan *plan) {
    sluice_context *context = problem->context;
    const sluice_settings *settings = sluice_context_settings(context);
    const int64_t *shape = problem->shape;
    sluice_cost whole = gemm_cost(problem->type, shape[ROWS], shape[COLUMNS], shape[DEPTH]);
    sluice_expect_work(context, gemm_operation(problem->type), &whole);
    int64_t fixed = settings->tile != SLUICE_AUTO ? settings->tile
                    : settings->reproducible      ? REPRODUCIBLE_TILE
                                                  : 0;
    crew host = crew_of(context, false);
    crew cards = crew_of(context, true);
    choice on_host = choose_for(problem, &host, fixed);
    choice on_cards = choose_for(problem, &cards, fixed);
    on_cards.time.seconds += card_latency_seconds;
    if (!isfinite(on_host.time.seconds) && !isfinite(on_cards.time.seconds))
        return fail_for_budget(problem, cards.count > 0 ? &cards : &host, fixed);

    /* With fixed tiles, placement alone decides where each block goes. */
    double share = fixed ? 0 : share_for_cpu(problem, &host, &on_cards, &on_host);
    bool shared = share > 0 || (fixed && isfinite(on_cards.time.seconds));
    bool uses_cards = shared || on_cards.time.seconds < on_host.time.seconds;
    const choice *best = uses_cards ? &on_cards : &on_host;
    *plan = (sluice_gemm_plan){.block_rows = best->tiles.size[ROWS],
                               .block_columns = best->tiles.size[COLUMNS],
                               .panel_depth = best->tiles.size[DEPTH],
                               .order = best->time.order,
                               .streams = uses_cards ? cards.info.streams : 0,
                               .devices = (uses_cards ? cards.mask : 0) |
                                          (shared || !uses_cards ? host.mask : 0),
                               .cpu_share = share,
                               .workspace_bytes = best->tiles.workspace_bytes,
                               .seconds = best->time.seconds * (1 - share)};
    return SLUICE_OK;
}
