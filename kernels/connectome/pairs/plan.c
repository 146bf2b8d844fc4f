/* Tiles for pairs. Columns that do not fit cross the link once for each panel, so the panel is the
 * last to shrink. */
#include "pairing.h"

#include <array_parts.h>
#include <crew_choice.h>
#include <sizes.h>
#include <sluice/tile_blas.h>

enum { LEAST_ROWS = 8, SPANS_IN_FLIGHT = 3, TILE_PADDING = 8192 };

static const pair_tiles best_on_card = {16384, 32768, 4096, 8192, MOST_SEGMENT, 1};
static const pair_tiles best_on_host = {16384, 32768, 1024, 2048, 2048, 1};

typedef struct {
    const pairing *work;
    const pair_demand *demand;
} problem;

static pair_tiles fitted_to(const pairing *work, pair_tiles tiles) {
    int64_t columns = round_up(work->columns->info.rows, COLUMN_UNIT);
    tiles.panel_rows = least(tiles.panel_rows, most(1, work->own.count));
    tiles.block_rows = least(tiles.block_rows, tiles.panel_rows);
    while (tiles.span_columns / 2 >= columns)
        tiles.span_columns /= 2;
    tiles.block_columns = least(tiles.block_columns, tiles.span_columns);
    tiles.segment_columns = least(tiles.segment_columns, tiles.block_columns);
    return tiles;
}

static int64_t room_for(const problem *posed, pair_tiles tiles, int device) {
    const pairing *work = posed->work;
    int64_t columns = work->columns->info.rows, frames = work->rows->info.frames;
    int64_t span = least(tiles.span_columns, columns);
    int64_t workspace = most(tiles.threads * span_workspace(work, &tiles, false),
                             device > 0 ? span_workspace(work, &tiles, true) : 0);
    int64_t bounds = posed->demand->is_sparse ? 16 * divide_up(columns, tiles.segment_columns) : 0;
    return workspace +
           sluice_type_size(series_type(work->rows)) * frames *
               (tiles.panel_rows + SPANS_IN_FLIGHT * span) +
           tiles.panel_rows * (posed->demand->pair_bytes * span + 2 * (bounds + 32)) +
           array_bytes(work->row_factors.array) + array_bytes(work->column_factors.array) +
           array_bytes(work->windows.taper) + array_bytes(work->windows.times) +
           posed->demand->fixed_bytes + TILE_PADDING;
}

/* False if they are the least. */
static bool shrink(const problem *posed, pair_tiles *tiles) {
    bool is_dense = posed->demand->pair_bytes > 0;
    int64_t widest = tiles->block_columns;
    const struct {
        int64_t *size, least;
    } in_turn[] = {
        {&tiles->panel_rows, is_dense ? most(LEAST_ROWS, tiles->span_columns / 16) : INT64_MAX},
        {&tiles->span_columns, widest},
        {&tiles->block_rows, most(LEAST_ROWS, widest / 4)},
        {&tiles->panel_rows, most(LEAST_ROWS, 2 * widest)},
        {&tiles->span_columns, COLUMN_UNIT},
        {&tiles->threads, 1},
        {&tiles->panel_rows, LEAST_ROWS}};
    for (size_t i = 0; i < sizeof in_turn / sizeof *in_turn; i++) {
        if (*in_turn[i].size > in_turn[i].least) {
            *in_turn[i].size = divide_up(*in_turn[i].size, 2);
            *tiles = fitted_to(posed->work, *tiles);
            return true;
        }
    }
    return false;
}

static pair_tiles best_tiles(const pairing *work, int device) {
    pair_tiles tiles = device > 0 ? best_on_card : best_on_host;
    if (device == 0)
        tiles.threads =
            least(sluice_device_describe(work->context, 0).cores, SLUICE_MOST_DOTS_THREADS);
    if (device == 0 && work->windows.count > 0) { /* whose several blocks should stay in cache */
        tiles.block_rows /= 4;
        tiles.block_columns /= 2;
    }
    /* Half of each block on the diagonal is wasted. */
    while (work->is_upper && tiles.block_rows > tiles.block_columns / 8 &&
           16 * tiles.block_rows > work->rows->info.rows - work->own.first)
        tiles.block_rows /= 2;
    int64_t tile = sluice_context_settings(work->context)->tile;
    if (tile != SLUICE_AUTO) {
        tiles.panel_rows = tile;
        while (tiles.span_columns > most(tile, COLUMN_UNIT))
            tiles.span_columns /= 2;
    }
    return fitted_to(work, tiles);
}

static pair_tiles tiles_within(const problem *posed, int device, int64_t room) {
    pair_tiles tiles = best_tiles(posed->work, device);
    while (room_for(posed, tiles, device) > room && shrink(posed, &tiles))
        continue;
    return tiles;
}

static int64_t least_room(const void *self, int device) {
    return room_for(self, tiles_within(self, device, 0), device);
}

sluice_status plan_pairing(pairing *work, const pair_demand *demand) {
    const problem posed = {work, demand};
    double rows = (double)work->own.count, columns = (double)work->columns->info.rows;
    if (work->is_upper)
        columns -= (double)work->own.first + rows / 2;
    whole_call call = {.name = "a correlation",
                       .operation = &span_operation,
                       .cost = cost_of_pairs(work, rows * columns),
                       .cells = INT64_MAX,
                       .task_count = 16,
                       .least_room = least_room,
                       .self = &posed};
    SLUICE_TRY(choose_crew(work->context, &call, &work->members));
    int device = work->members.smallest;
    int64_t room = work->members.info.tile_room, fixed = least_room(&posed, device);
    /* Some room is lost between tiles of unlike sizes. */
    room -= (room - fixed) / 10;
    work->tiles =
        tiles_within(&posed, device, demand->is_sparse ? fixed + (room - fixed) / 8 * 5 : room);
    work->spare_room = room - room_for(&posed, work->tiles, device);
    return SLUICE_OK;
}
