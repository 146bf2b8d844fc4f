#include "gemm_model.h"

#include <math.h>

enum { MODELLED_STRIPS = 256 };

static const double usable_room = 0.92; /* the rest is lost between blocks of unlike size */
static const double link_margin = 1.15; /* for a link that also carries results down */
static const double link_price =
    0.01; /* so that of two equal plans, the one that moves less wins */
static const double flush_price = 8e-5; /* seconds that uploads lose as movers turn round */

/* Of one block of C, with edge blocks averaged in. */
typedef struct {
    double panel_count, compute, flush;
    double fetch[2];      /* all of its panels of A, and of B */
    double line_bytes[2]; /* the same panels' */
    double conversion[2];
} block_cost;

typedef struct {
    double uploaded, computed, downloaded; /* when each stage is free */
    double link_seconds;
} pipeline;

int64_t tiling_least_room(const tiling *tiles) {
    return tiles->block.bytes + tiles->panels[ROWS].bytes + tiles->panels[COLUMNS].bytes +
           tiles->workspace_bytes;
}

static double block_count(const tiling *tiles) {
    double rows = (double)divide_up(tiles->shape[ROWS], tiles->size[ROWS]);
    return rows * (tiles->is_triangle
                       ? (rows + 1) / 2
                       : (double)divide_up(tiles->shape[COLUMNS], tiles->size[COLUMNS]));
}

static block_cost cost_of_block(const tiling *tiles) {
    double fill[3];
    for (int axis = ROWS; axis <= DEPTH; axis++) {
        int64_t covered = round_up(tiles->shape[axis], most(1, tiles->size[axis]));
        fill[axis] = covered > 0 ? (double)tiles->shape[axis] / (double)covered : 1;
    }
    block_cost cost = {.panel_count = fmax(
                           1, (double)divide_up(tiles->shape[DEPTH], most(1, tiles->size[DEPTH])))};
    cost.panel_count *= tiles->terms;
    double panels = cost.panel_count * fill[DEPTH];
    cost.compute = tiles->task_seconds * panels * fill[ROWS] * fill[COLUMNS];
    if (tiles->is_triangle) /* blocks on the diagonal have half of the work */
        cost.compute /= 1 + 1 / (double)divide_up(tiles->shape[ROWS], tiles->size[ROWS]);
    cost.flush = tiles->block.flush_seconds * fill[ROWS] * fill[COLUMNS];
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        cost.fetch[axis] = tiles->panels[axis].fetch_seconds * panels * fill[axis];
        cost.conversion[axis] = tiles->panels[axis].conversion_seconds * panels * fill[axis];
        cost.line_bytes[axis] = (double)tiles->panels[axis].bytes * panels;
    }
    return cost;
}

/* Adds `count` blocks that each wait for `fetch` seconds of uploads. Several devices count as one
 * that is as fast as all of them. */
static void advance(pipeline *at, const block_cost *cost, double count, double fetch, int devices) {
    if (count <= 0)
        return;
    double compute = cost->compute / devices;
    double flush = cost->flush / devices;
    double start =
        fetch > 0 ? fmax(at->computed, at->uploaded + fetch / cost->panel_count) : at->computed;
    double first_done = fmax(start + compute, at->uploaded + fetch + compute / cost->panel_count);
    at->uploaded += count * fetch;
    at->link_seconds += count * fetch;
    at->computed =
        fmax(first_done + (count - 1) * compute, at->uploaded + compute / cost->panel_count);
    at->downloaded = fmax(fmax(at->downloaded, first_done) + count * flush, at->computed + flush);
}

/* A panel is converted as often as it is fetched. */
static double converting_seconds(const tiling *tiles, const block_cost *cost, const bool *keeps) {
    double seconds = 0;
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        seconds += cost->conversion[axis] *
                   (keeps[axis] ? (double)divide_up(tiles->shape[axis], tiles->size[axis])
                                : block_count(tiles) / tiles->devices);
    return seconds;
}

/* `keeps[axis]` says whether the panels of a line along that axis stay on the device once fetched.
 * Every device fetches those for itself. */
static double run_pipeline(const tiling *tiles, const block_cost *cost, sluice_block_order order,
                           const bool *keeps) {
    double again[2];
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        again[axis] = keeps[axis] ? 0 : link_margin * cost->fetch[axis] / tiles->devices;
    strips walk = strips_of(order, tiles->shape, tiles->size, tiles->is_triangle);
    pipeline at = {0};
    double blocks = 0;
    for (int i = 0; i < MODELLED_STRIPS && strips_next(&walk); i++) {
        int across = !walk.axis;
        double crossing = i == 0 && keeps[across] ? cost->fetch[across] : again[across];
        double first = crossing;
        if (tiles->is_triangle) { /* the diagonal's block is uploaded, and has no other panels */
            first = tiles->block.fetch_seconds;
            crossing = again[across];
        }
        advance(&at, cost, 1, first + cost->fetch[walk.axis], tiles->devices);
        advance(&at, cost, (double)walk.length - 1, crossing + again[walk.axis], tiles->devices);
        blocks += (double)walk.length;
    }
    double scale = block_count(tiles) / blocks;
    double uneven_end = (cost->compute + cost->flush) * (tiles->devices - 1) / tiles->devices;
    double turns = cost->flush > 0 ? flush_price * blocks / tiles->devices : 0;
    return (at.downloaded + link_price * at.link_seconds + turns) * scale + uneven_end +
           converting_seconds(tiles, cost, keeps);
}

static void consider(prediction *best, double seconds, sluice_block_order order) {
    if (seconds < best->seconds) {
        best->seconds = seconds;
        best->order = order;
    }
}

prediction tiling_predict(const tiling *tiles, double bound) {
    block_cost cost = cost_of_block(tiles);
    double count[2];
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        count[axis] = (double)divide_up(tiles->shape[axis], tiles->size[axis]);
    double blocks = block_count(tiles);
    prediction best = {.seconds = INFINITY,
                       .compute_seconds = blocks * cost.compute / tiles->devices,
                       .order = SLUICE_BY_ROWS};
    if (tiling_least_room(tiles) > tiles->room || best.compute_seconds >= bound)
        return best;
    double fetch =
        cost.fetch[ROWS] + cost.fetch[COLUMNS] + cost.conversion[ROWS] + cost.conversion[COLUMNS];
    best.seconds = blocks * (fetch + cost.compute + cost.flush); /* with no room to overlap */

    /* One block is computed while another goes home, and panels arrive while others are in use. */
    double spare = usable_room * (double)tiles->room - 2 * (double)tiles->workspace_bytes -
                   fmin(blocks, cost.flush > cost.compute / 2 ? 3 : 2) * (double)tiles->block.bytes;
    double streamed[2];
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        streamed[axis] =
            fmin(3, count[axis] * cost.panel_count) * (double)tiles->panels[axis].bytes;
    if (spare < streamed[ROWS] + streamed[COLUMNS])
        return best;

    double shell_bytes = 0;
    for (int axis = ROWS; axis <= COLUMNS; axis++)
        shell_bytes +=
            cost.line_bytes[axis] *
            fmin(count[axis], (double)tiles->shape[!axis] / (double)tiles->size[axis] + 2);
    if (shell_bytes <= spare && !tiles->is_triangle) {
        consider(&best, run_pipeline(tiles, &cost, SLUICE_BY_SHELLS, (bool[]){true, true}),
                 SLUICE_BY_SHELLS);
        return best;
    }
    for (int axis = ROWS; axis <= (tiles->is_triangle ? ROWS : COLUMNS); axis++) {
        double own =
            fmin(cost.line_bytes[axis] + streamed[axis], cost.line_bytes[axis] * count[axis]);
        bool keeps[2];
        keeps[axis] = own + streamed[!axis] <= spare;
        keeps[!axis] =
            (keeps[axis] ? own : streamed[axis]) + cost.line_bytes[!axis] * count[!axis] <= spare;
        sluice_block_order order = axis == ROWS ? SLUICE_BY_ROWS : SLUICE_BY_COLUMNS;
        consider(&best, run_pipeline(tiles, &cost, order, keeps), order);
    }
    return best;
}
