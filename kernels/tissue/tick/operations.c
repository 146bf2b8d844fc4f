#include "operations.h"

#include "../diffusion/diffusion.h"
#include "moves.h"
#include "turns.h"

#include <sizes.h>

/* Enough to fill a card many times over. */
#define MOST_SPREAD_BYTES (512 * MIB)

int64_t turn_workspace(const layout *shape, int64_t planes) {
    int64_t plane_bytes = CHEMICALS * shape->rows * shape->columns * (int64_t)sizeof(float);
    return most(evened(planes, most(1, MOST_SPREAD_BYTES / plane_bytes)) * plane_bytes,
                planes * shape->rows * pieces_a_row(shape) * COLUMNS * (int64_t)sizeof(float));
}

int64_t move_workspace(const layout *shape, int64_t planes, int longest_step) {
    return least(planes + 2 * (int64_t)longest_step, shape->planes) * shape->rows * shape->columns *
           (int64_t)sizeof(uint32_t);
}

static int team_for(executor where, const layout *shape, int64_t planes) {
    return host_team(where.call->threads, planes * shape->rows * shape->columns * LEVELS);
}

static sluice_status play(executor where, bool only_counts) {
    const turn_arguments *given = where.call->arguments;
    const sluice_tile *tiles = where.call->tiles, *next = &tiles[4];
    turns work = {.shape = given->shape,
                  .first_plane = tiles->origin[PLANE],
                  .planes = tiles->shape[PLANE],
                  .only_counts = only_counts,
                  .ledger = tiles->data,
                  .ledger_stride = tiles->strides[PLANE],
                  .matrix = slab_of(&tiles[1]),
                  .stress = slab_of(&tiles[2]),
                  .words = slab_of(&tiles[3]),
                  .piece_sums = where.call->workspace,
                  .given = given->given};
    work.chemicals = take_run(&next, given->neighbours);
    work.secreted = slab_of(only_counts ? &tiles[4] : &next[0]);
    work.wishes = slab_of(only_counts ? &tiles[3] : &next[1]);
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return turns_on_card(&work, where.call->stream);
#endif
    turns_on_host(&work, team_for(where, &work.shape, work.planes));
    return SLUICE_OK;
}

static sluice_status census(executor where) {
    return play(where, true);
}

static sluice_status turn(executor where) {
    const turn_arguments *given = where.call->arguments;
    const sluice_tile *end = where.call->tiles + where.call->tile_count;
    SLUICE_TRY(play(where, false));
    return spread_within_planes(where, &given->taps, end - 1, end - 3);
}

static plane_range widened(plane_range planes, int by, const layout *shape) {
    return (plane_range){most(0, planes.from - by), least(planes.to + by, shape->planes)};
}

static sluice_status move(executor where) {
    const move_arguments *given = where.call->arguments;
    const sluice_tile *tiles = where.call->tiles, *wishes = &tiles[2];
    moves work = {.shape = given->shape,
                  .seed = given->seed,
                  .tick = given->tick,
                  .settled = {tiles->origin[PLANE], tiles->origin[PLANE] + tiles->shape[PLANE]},
                  .ledger = tiles->data,
                  .ledger_stride = tiles->strides[PLANE],
                  .words = slab_of(&tiles[1]),
                  .claims = where.call->workspace};
    work.wishes = take_run(&wishes, given->neighbours);
    work.claimed = widened(work.settled, given->longest_step, &work.shape);
    work.claiming = widened(work.claimed, given->longest_step, &work.shape);
#if SLUICE_HAVE_CUDA
    if (where.on_card)
        return moves_on_card(&work, where.call->stream);
#endif
    moves_on_host(&work, team_for(where, &work.shape, tiles->shape[PLANE]));
    return SLUICE_OK;
}

BODIES_OF(census)
BODIES_OF(turn)
BODIES_OF(move)

const sluice_operation census_operation = {"census", census_on_cpu, IF_CUDA(census_on_cuda), NULL,
                                           NULL};
const sluice_operation turn_operation = {"turn", turn_on_cpu, IF_CUDA(turn_on_cuda), NULL, NULL};
const sluice_operation move_operation = {"move", move_on_cpu, IF_CUDA(move_on_cuda), NULL, NULL};
