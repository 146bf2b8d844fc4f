/* A sweep's tiles all follow from one edge. It is as long as the pipeline and the room allow, up to
 * where a card gains no more; a longer one only adds to the slow work on the diagonal. */
#include "sweep_plan.h"

#include "survey.h"

#include <math.h>

enum {
    SHORTEST_USUAL_TILE = 1024,
    STREAMED_TILE = 2 * USUAL_TILE, /* its products outlast the upload of a tile */
    CUTS_TO_OVERLAP = 4,
    TASKS_TO_OVERLAP = 4
};

typedef struct {
    sweep_tiles tiles;
    double seconds; /* INFINITY if it does not fit */
} choice;

static int64_t cut(int64_t length, int64_t edge, bool is_fixed) {
    return is_fixed ? least(length, edge) : even_cut(length, edge);
}

/* The edge along which a tile that is `thickness` across has about the area of a square one. */
static int64_t stretched(int64_t edge, int64_t thickness) {
    int64_t longer = edge;
    for (; 2 * thickness <= edge && longer < LONGEST_TILE; thickness *= 2)
        longer *= 2;
    return longer;
}

static sweep_tiles tiles_for(const work *job, int64_t edge, bool is_fixed, bool is_shared) {
    int64_t m = job->c.shape[ROWS];
    int64_t n = job->c.shape[COLUMNS];
    sweep_tiles tiles = {.rows = cut(m, edge, is_fixed), .columns = cut(n, edge, is_fixed)};
    if (job->routine == SLUICE_GETRF || job->routine == SWAP_ROWS) {
        tiles.rows = m; /* a panel, half of the edge wide */
        tiles.columns = cut(n, is_fixed ? edge : edge / 2, is_fixed);
    } else if (job->routine != SLUICE_POTRF && !is_fixed) {
        /* The triangle crosses the link once for each strip of columns. */
        bool is_wide = is_triangular(job->routine) && !is_shared && edge <= USUAL_TILE;
        tiles.columns = even_cut(n, stretched(is_wide ? 2 * edge : edge, m));
        if (job->routine == COPY)
            tiles.rows = even_cut(m, stretched(edge, n));
    }
    return tiles;
}

/* Of the largest task, and of the product that goes with it. */
static int64_t footprint(const work *job, sweep_tiles tiles, int device) {
    work first = *job;
    first.c = corner_of(job->c, tiles.rows, tiles.columns);
    bool is_whole = tiles.rows == job->c.shape[ROWS] && tiles.columns == job->c.shape[COLUMNS];
    work update = work_gemm(one, first.c, first.c, one, first.c);
    if (is_triangular(job->routine)) {
        update.a = first.a = corner_of(job->a, tiles.rows, tiles.rows);
    } else if (job->routine == SLUICE_GETRF) {
        update.b = corner_of(job->c, tiles.columns, tiles.columns);
        first.b = corner_of(job->b, tiles.columns, 1);
    } else if (job->routine == COPY) {
        first.a = corner_of(job->a, tiles.rows, tiles.columns);
    }
    int64_t bytes = tile_footprint(first, device);
    return is_whole || job->routine >= COPY ? bytes : most(bytes, tile_footprint(update, device));
}

/* What must stay on a card for tiles of the usual edge to keep it busy. */
static double resident_bytes(const work *job, int device) {
    if (job->routine == SLUICE_POTRF)
        return 0.65 * (double)matrix_estimate(job->c, device).bytes;
    if (!is_triangular(job->routine))
        return 0;
    return 1.6 * (double)matrix_estimate(corner_of(job->c, INT64_MAX, STREAMED_TILE), device).bytes;
}

static int64_t wanted_edge(const work *job, const crew *members, bool is_shared) {
    if (is_shared)
        return shared_edge(members, job->type);
    if (resident_bytes(job, members->smallest) > (double)members->info.tile_room)
        return STREAMED_TILE;
    double extent = sqrt(fmax(matrix_area(job->c), matrix_area(job->a)));
    int64_t edge = SHORTEST_USUAL_TILE;
    while (edge < USUAL_TILE && 1.5 * (double)(edge * CUTS_TO_OVERLAP) < extent)
        edge *= 2;
    return edge;
}

/* A card works down a diagonal in short kernels, however little they compute. */
static double seconds_on_diagonal(const work *job, sweep_tiles tiles) {
    double strips = (double)divide_up(job->c.shape[COLUMNS], tiles.columns);
    double order = (double)least(job->c.shape[ROWS], job->c.shape[COLUMNS]);
    if (is_triangular(job->routine))
        return 0.35e-6 * (double)job->c.shape[ROWS] * strips;
    if (job->routine == SLUICE_POTRF)
        return 0.45e-6 * order * (1 + strips / 3);
    return job->routine == SLUICE_GETRF ? 4e-6 * order : 0;
}

static double predict(const blas_run *run, const work *job, const crew *members,
                      sweep_tiles tiles) {
    int device = members->smallest;
    sluice_cost cost = tile_cost(*job);
    int rated_as = device > 0 && job->routine < COPY ? SLUICE_GEMM : job->routine;
    double compute =
        sluice_estimate_task(run->context, device, tile_operation(rated_as, job->type), &cost) /
        members->count;
    sluice_tile_estimate c = matrix_estimate(job->c, device);
    double diagonal_tiles = (double)divide_up(job->c.shape[ROWS], tiles.rows);
    double triangle = 0.5 + 0.5 / diagonal_tiles;
    double c_share = job->routine == SLUICE_POTRF ? triangle : 1;
    double up = (job->routine == COPY ? 0 : c_share * c.fetch_seconds) +
                (is_triangular(job->routine) ? triangle : 1) *
                    matrix_estimate(job->a, device).fetch_seconds;
    double down = c_share * c.flush_seconds;
    if (device > 0)
        compute += seconds_on_diagonal(job, tiles);
    double longest = fmax(compute, fmax(up, down));
    double pieces = diagonal_tiles * (double)divide_up(job->c.shape[COLUMNS], tiles.columns);
    return longest + (compute + up + down - longest) / sqrt(pieces) +
           (device > 0 ? card_latency_seconds : 0);
}

static choice choose_for(const blas_run *run, const work *job, const survey *seen,
                         const crew *members) {
    choice made = {.seconds = INFINITY};
    if (members->count == 0)
        return made;
    int device = members->smallest;
    int64_t room = members->info.tile_room;
    int64_t fixed = seen->fixed_tile;
    bool is_shared = seen->stays_on_cards;
    bool is_in_place =
        !fixed && device == 0 && !tile_stages(*job) &&
        matrix_estimate(job->c, device).bytes + matrix_estimate(job->a, device).bytes == 0;
    int64_t longest = longest_tile(job->routine) * (job->routine == SLUICE_GETRF ? 2 : 1);
    int64_t edge = fixed ? fixed : is_in_place ? longest : wanted_edge(job, members, is_shared);
    for (;; edge = most(edge / 2, least_tile(fixed))) {
        made.tiles = tiles_for(job, edge, fixed > 0, is_shared);
        int64_t bytes = footprint(job, made.tiles, device);
        bool is_last = edge == least_tile(fixed);
        if (bytes <= (fixed || is_last ? room : room / TASKS_TO_OVERLAP))
            break;
        if (is_last)
            return made;
    }
    made.tiles.room = room;
    made.tiles.device = device;
    made.seconds = predict(run, job, members, made.tiles);
    return made;
}

/* Along the depth of its products. */
static int64_t step_of(const work *job, sweep_tiles tiles) {
    return job->routine == SLUICE_GETRF ? tiles.columns : tiles.rows;
}

/* Residues must not crowd out the tiles that are used again, unless they are asked for. */
static bool gains_from_int8(const blas_run *run, const work *job, sweep_tiles tiles) {
    if (!int8_is_open_to(run->context, job))
        return false;
    bool is_lu = job->routine == SLUICE_GETRF;
    int64_t edge = step_of(job, tiles);
    int64_t steps = divide_up(job->c.shape[is_lu ? COLUMNS : ROWS], edge);
    if (int8_is_demanded(run->context))
        return steps > 1;
    const int64_t deepest[] = {tiles.rows, tiles.columns, DEEP_RUN * edge};
    double bytes = RESIDUE_COPIES * resident_bytes(job, tiles.device);
    if (is_lu)
        bytes = ((double)steps + 2.0 * RESIDUE_COPIES * DEEP_RUN) *
                (double)matrix_estimate(corner_of(job->c, tiles.rows, edge), tiles.device).bytes;
    return steps > DEEP_RUN && bytes <= (double)tiles.room &&
           int8_takes(run->context, tiles.device, deepest);
}

/* The tiles were chosen to fit one at a time, so several must fit with their residues. */
static int64_t longest_run(const blas_run *run, const work *job, sweep_tiles tiles) {
    int64_t count = run->int8.is_open ? DEEP_RUN : 1;
    for (; count > 1; count /= 2) {
        int64_t depth = count * step_of(job, tiles);
        matrix a = corner_of(is_triangular(job->routine) ? job->a : job->c, tiles.rows, depth);
        work update = work_gemm(one, a, corner_of(job->c, depth, tiles.columns), one,
                                corner_of(job->c, tiles.rows, tiles.columns));
        if (int8_stage_takes(run->context, &run->int8, &update))
            break;
    }
    return count;
}

sluice_status sweep_choose_tiles(blas_run *run, const work *job, sweep_tiles *tiles) {
    survey_announce(run, job);
    survey seen = survey_for(run, job);
    choice on_host = choose_for(run, job, &seen, &seen.host);
    choice on_cards = choose_for(run, job, &seen, &seen.cards);
    if (!isfinite(on_host.seconds) && !isfinite(on_cards.seconds)) {
        sweep_tiles smallest =
            tiles_for(job, least_tile(seen.fixed_tile), seen.fixed_tile > 0, seen.stays_on_cards);
        return survey_refuse(run, &seen, job,
                             footprint(job, smallest, preferred_crew(&seen)->smallest));
    }
    /* With fixed tiles, placement alone decides where each goes. */
    bool uses_cards = isfinite(on_cards.seconds) && (seen.fixed_tile || seen.stays_on_cards ||
                                                     on_cards.seconds < on_host.seconds);
    bool uses_host = !uses_cards || (seen.fixed_tile && !seen.stays_on_cards);
    const choice *best = uses_cards ? &on_cards : &on_host;
    *tiles = best->tiles;
    if (gains_from_int8(run, job, *tiles)) {
        SLUICE_TRY(survey_open_int8(run, uses_cards ? &seen.cards : &seen.host, job));
        uses_host = !uses_cards;
    }
    run->longest_run = longest_run(run, job, *tiles);
    uint32_t devices = (uses_cards ? seen.cards.mask : 0) | (uses_host ? seen.host.mask : 0);
    return survey_conclude(run, &seen, job, devices, best->seconds);
}
