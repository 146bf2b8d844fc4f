/* The body of a span: it makes each block, and hands it to its use. */
#include "pairing.h"

#include <connectome/regions/pieces.h>
#include <omp.h>
#include <sizes.h>
#include <sluice/tile_blas.h>

enum { FIRST, SECOND, SIDES };

/* Offsets into a workspace. */
typedef struct {
    int64_t dots, means, squares, standardising, windows[SIDES], halves[SIDES], end;
} workspace_layout;

typedef struct {
    executor where;
    const block_use *use;
    const sluice_tile *series, *factors[SIDES], *window_tiles, *use_tiles;
    char *workspace;
    workspace_layout layout;
} span;

typedef struct {
    const float *data;
    int64_t count, pitch;
} unit_rows;

static int64_t take(int64_t *end, int64_t bytes) {
    int64_t start = *end;
    *end += round_up(bytes, 256);
    return start;
}

static workspace_layout layout_of(const pairing *work, const pair_tiles *tiles, bool on_card) {
    bool varies = work->windows.count > 0;
    int64_t frames = varies ? work->windows.length : work->rows->info.frames;
    int64_t counts[SIDES] = {
        varies ? tiles->block_rows : tiles->panel_rows,
        least(tiles->block_columns, round_up(work->columns->info.rows, COLUMN_UNIT))};
    int64_t block_bytes = 4 * tiles->block_rows * counts[SECOND], end = 0;
    workspace_layout layout = {.dots = take(&end, block_bytes * (varies ? WINDOWS_AT_ONCE : 1))};
    if (varies) {
        layout.means = take(&end, block_bytes);
        layout.squares = take(&end, block_bytes);
        layout.standardising = take(&end, standardise_workspace(most(counts[FIRST], counts[SECOND]),
                                                                frames, work->windows.ranked));
    }
    for (int side = 0; side < SIDES; side++) {
        layout.windows[side] = take(&end, varies ? 4 * counts[side] * frames : 0);
        layout.halves[side] = take(&end, on_card ? 2 * counts[side] * split_pitch(frames) : 0);
    }
    layout.end = end;
    return layout;
}

int64_t span_workspace(const pairing *work, const pair_tiles *tiles, bool on_card) {
    return layout_of(work, tiles, on_card).end;
}

static span span_of(executor where) {
    const block_use *use = where.call->arguments;
    const pairing *work = use->work;
    const sluice_tile *tiles = where.call->tiles;
    span made = {.where = where,
                 .use = use,
                 .series = tiles,
                 .factors = {&tiles[2], &tiles[work->column_factors.array ? 3 : 2]},
                 .workspace = where.call->workspace,
                 .layout = layout_of(work, &work->tiles, where.on_card)};
    made.window_tiles = made.factors[SECOND] + 1;
    made.use_tiles = made.window_tiles + (work->windows.count > 0 ? 2 : 0);
    return made;
}

/* `first` is within the whole series. */
static unit_rows rows_from(const sluice_tile *tile, int64_t first, int64_t count) {
    return (unit_rows){rows_of(tile, first - tile->origin[0], 0).data, count, tile->strides[0]};
}

/* It has no columns if it lies below the diagonal. */
static block block_at(const span *run, int64_t row, int64_t rows, int64_t column) {
    const pairing *work = run->use->work;
    const sluice_tile *a = &run->series[FIRST], *b = &run->series[SECOND];
    int64_t first_row = a->origin[0] + row, first_column = b->origin[0] + column;
    int64_t end = least(first_column + work->tiles.block_columns, b->origin[0] + b->shape[0]);
    if (work->is_upper)
        first_column = least(end, most(first_column, first_row - first_row % COLUMN_UNIT));
    return (block){.dots = (float *)(run->workspace + run->layout.dots),
                   .rows = least(rows, a->shape[0] - row),
                   .columns = end - first_column,
                   .pitch = round_up(end - first_column, COLUMN_UNIT),
                   .first_row = first_row,
                   .first_column = first_column,
                   .row_factors = (const float *)run->factors[FIRST]->data + first_row,
                   .column_factors = (const float *)run->factors[SECOND]->data + first_column,
                   .limit = dot_limit(work)};
}

static sluice_dots dots_for(const block *of) {
    return (sluice_dots){.type = SLUICE_F32,
                         .rows = of->rows,
                         .columns = of->columns,
                         .scale = 1,
                         .out = of->dots,
                         .out_pitch = of->pitch};
}

static void multiply_on_host(const block *of, const unit_rows *sides, int64_t frames) {
    sluice_dots dots = dots_for(of);
    dots.depth = frames;
    dots.a = sides[FIRST].data;
    dots.b = sides[SECOND].data;
    dots.a_pitch = most(frames, sides[FIRST].pitch);
    dots.b_pitch = most(frames, sides[SECOND].pitch);
    sluice_host_dots(&dots);
}

#if SLUICE_HAVE_CUDA
static sluice_status split(const span *run, int side, unit_rows rows, int64_t frames) {
    const split_parameters given = {rows.data, frames, rows.pitch, side == SECOND,
                                    run->workspace + run->layout.halves[side]};
    return split_on_card(&given, rows.count, run->where.call->stream);
}

/* `skipped` are the rows of each side that were split and come before the block's. */
static sluice_status multiply_on_card(const span *run, const block *of, const int64_t *skipped,
                                      int64_t frames) {
    sluice_dots dots = dots_for(of);
    dots.from_halves = true;
    dots.scale = 1.0 / (SPLIT_SCALE * SPLIT_SCALE);
    dots.depth = split_depth(frames);
    dots.a_pitch = dots.b_pitch = split_pitch(frames);
    dots.a = run->workspace + run->layout.halves[FIRST] + 2 * skipped[FIRST] * dots.a_pitch;
    dots.b = run->workspace + run->layout.halves[SECOND] + 2 * skipped[SECOND] * dots.b_pitch;
    return sluice_card_dots(&dots, run->where.call);
}
#endif

static sluice_status multiply(const span *run, const block *of, const unit_rows *sides,
                              int64_t frames) {
#if SLUICE_HAVE_CUDA
    if (run->where.on_card) {
        for (int side = 0; side < SIDES; side++)
            SLUICE_TRY(split(run, side, sides[side], frames));
        return multiply_on_card(run, of, (const int64_t[SIDES]){0, 0}, frames);
    }
#endif
    (void)run;
    multiply_on_host(of, sides, frames);
    return SLUICE_OK;
}

static sluice_status make_window(const span *run, const block *of, int64_t window) {
    const int64_t firsts[SIDES] = {of->first_row, of->first_column};
    unit_rows sides[SIDES] = {{.count = of->rows}, {.count = of->columns}};
    for (int side = 0; side < SIDES; side++) {
        const sluice_tile *tile = &run->series[side];
        standardise_parameters given =
            window_parameters(&run->use->work->windows, window, run->window_tiles, tile,
                              firsts[side] - tile->origin[0]);
        given.out = (row_set){run->workspace + run->layout.windows[side], false, given.frames, 1};
        given.workspace = (double *)(run->workspace + run->layout.standardising);
        sides[side] = (unit_rows){given.out.data, sides[side].count, given.frames};
        SLUICE_TRY(run_teams(run->where, &standardise_kernel, &given, sides[side].count, 1));
    }
    return multiply(run, of, sides, sides[FIRST].pitch);
}

static sluice_status make_variability(const span *run, const block *of) {
    const pairing *work = run->use->work;
    vary_parameters given = {.of = *of,
                             .fisher_z = work->fisher_z,
                             .means = (float *)(run->workspace + run->layout.means),
                             .squares = (float *)(run->workspace + run->layout.squares),
                             .stride = of->rows * of->pitch,
                             .window_count = work->windows.count};
    for (; given.before < given.window_count; given.before += given.count) {
        given.count = least(WINDOWS_AT_ONCE, given.window_count - given.before);
        block one = *of;
        for (int64_t w = 0; w < given.count; w++, one.dots += given.stride)
            SLUICE_TRY(make_window(run, &one, given.before + w));
        SLUICE_TRY(run_teams(run->where, &vary_kernel, &given, of->rows, of->columns));
    }
    return SLUICE_OK;
}

static sluice_status make_block(const span *run, const block *of) {
    if (run->use->work->windows.count > 0)
        return make_variability(run, of);
    const unit_rows sides[SIDES] = {rows_from(&run->series[FIRST], of->first_row, of->rows),
                                    rows_from(&run->series[SECOND], of->first_column, of->columns)};
    return multiply(run, of, sides, run->series->shape[1]);
}

/* On the CPU a piece is a band of rows, in one of `shares` runs of `in_turn` blocks. */
typedef struct {
    int threads;
    int64_t band, shares, in_turn;
} host_pieces;

/* Each thread makes its own blocks with a core's product, and uses them from its cache. */
static sluice_status make_band(executor where, const void *self, int64_t piece) {
    const host_pieces *cut = self;
    span own = span_of(where);
    own.workspace += (cut->threads > 1 ? omp_get_thread_num() : 0) * own.layout.end;
    for (int64_t j = piece % cut->shares; j < piece % cut->shares + cut->in_turn; j++) {
        block of = block_at(&own, piece / cut->shares * cut->band, cut->band,
                            j * own.use->work->tiles.block_columns);
        if (of.columns > 0) {
            SLUICE_TRY(make_block(&own, &of));
            SLUICE_TRY(own.use->take(where, &of, own.use, own.use_tiles));
        }
    }
    return SLUICE_OK;
}

static sluice_status span_on_host(const sluice_call *call) {
    const block_use *use = call->arguments;
    const pair_tiles *tiles = &use->work->tiles;
    int64_t rows = call->tiles[FIRST].shape[0], columns = call->tiles[SECOND].shape[0];
    int threads = host_team((int)least(call->threads, tiles->threads), rows * columns);
    int64_t across = divide_up(columns, tiles->block_columns);
    int64_t in_turn = use->goes_in_order ? across : 1, shares = across / in_turn;
    int64_t bands = divide_up(rows, tiles->block_rows);
    if (bands * shares < 8 * (int64_t)threads)
        bands = round_up(bands, divide_up(threads, shares));
    int64_t band = divide_up(rows, bands), count = divide_up(rows, band) * shares;

    sluice_call team = *call;
    team.threads = count > 1 ? threads : 1;
    return run_pieces((executor){&team, false}, make_band,
                      &(host_pieces){team.threads, band, shares, in_turn}, count,
                      divide_up(rows * columns, count));
}

#if SLUICE_HAVE_CUDA
/* The panel is split once, and so is each block's columns. */
static sluice_status span_on_card(const sluice_call *call) {
    const span run = span_of((executor){call, true});
    const pair_tiles *tiles = &run.use->work->tiles;
    const sluice_tile *a = &run.series[FIRST], *b = &run.series[SECOND];
    int64_t frames = a->shape[1];
    bool varies = run.use->work->windows.count > 0;
    if (!varies)
        SLUICE_TRY(split(&run, FIRST, rows_from(a, a->origin[0], a->shape[0]), frames));
    for (int64_t column = 0; column < b->shape[0]; column += tiles->block_columns) {
        const block top = block_at(&run, 0, tiles->block_rows, column);
        if (!varies && top.columns > 0)
            SLUICE_TRY(split(&run, SECOND, rows_from(b, top.first_column, top.columns), frames));
        for (int64_t row = 0; row < a->shape[0]; row += tiles->block_rows) {
            const block of = block_at(&run, row, tiles->block_rows, column);
            if (of.columns == 0)
                break;
            const int64_t skipped[SIDES] = {row, of.first_column - top.first_column};
            SLUICE_TRY(varies ? make_variability(&run, &of)
                              : multiply_on_card(&run, &of, skipped, frames));
            SLUICE_TRY(run.use->take(run.where, &of, run.use, run.use_tiles));
        }
    }
    return SLUICE_OK;
}
#endif

const sluice_operation span_operation = {"correlate", span_on_host, IF_CUDA(span_on_card),
                                         IF_CUDA(sluice_card_blas_create),
                                         IF_CUDA(sluice_card_blas_destroy)};
