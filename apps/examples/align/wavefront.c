/* The algorithm: a task for each tile of the score matrix. A tile updates the edges of its rows and
 * of its columns, so it follows its left and upper neighbours, and the runtime finds the wavefront.
 */
#include "cells.h"

#include <sluice/estimate.h>
#include <stdlib.h>

enum {
    USUAL_TILE = 1 << 16, /* up to 256 warps at a time, so several tiles run at once */
    STREAMS = 8,
    BAND_WORDS = sizeof(band_state) / sizeof(int64_t)
};

/* Costs are in a matrix product's operations, of which a processor does many for each cell. */
static const double flops_per_cell = 100;

static const sluice_operation tile_alignment = {
    .name = "align",
    .cpu = align_tile_on_host,
#ifdef ALIGN_HAS_KERNEL
    .cuda = align_tile_on_card,
#endif
};

typedef struct {
    int64_t rows, columns, tile;
    int64_t tile_bands, band_count;
    sluice_array *arrays[OPERANDS];
} wavefront;

static sluice_operand operand(const wavefront *w, int role, int64_t lo, int64_t hi) {
    bool is_text = role == ROW_LETTERS || role == COLUMN_LETTERS;
    return (sluice_operand){.array = w->arrays[role],
                            .box = {{lo}, {hi}},
                            .access = is_text ? SLUICE_READ : SLUICE_READ_WRITE};
}

static sluice_cost cost_of(int64_t rows, int64_t columns) {
    return (sluice_cost){.flops = flops_per_cell * (double)rows * (double)columns};
}

static sluice_status submit_tile(const wavefront *w, sluice_sequence *sequence, int64_t i,
                                 int64_t j) {
    int64_t top = i * w->tile, bottom = smaller(top + w->tile, w->rows);
    int64_t left = j * w->tile, right = smaller(left + w->tile, w->columns);
    int64_t words = w->tile_bands * BAND_WORDS;
    sluice_operand operands[OPERANDS] = {
        operand(w, ROW_LETTERS, top, bottom), operand(w, COLUMN_LETTERS, left, right),
        operand(w, ROW_EDGES, top, bottom), operand(w, COLUMN_EDGES, left, right),
        operand(w, BANDS, i * words, (i + 1) * words)};
    return sluice_submit(sequence, &(sluice_task){.operation = &tile_alignment,
                                                  .operands = operands,
                                                  .operand_count = OPERANDS,
                                                  .cost = cost_of(bottom - top, right - left)});
}

/* Any order of rows and columns is right. This one shows the runtime the most tiles that can run at
 * once. */
static sluice_status submit_tiles(const wavefront *w, sluice_sequence *sequence) {
    int64_t down = parts(w->rows, w->tile), across = parts(w->columns, w->tile);
    sluice_sequence_use_streams(sequence, STREAMS);
    for (int64_t diagonal = 0; diagonal < down + across - 1; diagonal++) {
        span crossed = rows_on(diagonal, down, across);
        for (int64_t i = crossed.first; i < crossed.end; i++)
            SLUICE_TRY(submit_tile(w, sequence, i, diagonal - i));
    }
    sluice_discard(sequence, w->arrays[ROW_EDGES], NULL);
    sluice_discard(sequence, w->arrays[COLUMN_EDGES], NULL);
    return sluice_flush(sequence, w->arrays[BANDS], NULL);
}

static sluice_status run(wavefront *w, sluice_context *context, const void *const *memory) {
    const sluice_extent extents[OPERANDS] = {{SLUICE_U8, 1, {w->rows}},
                                             {SLUICE_U8, 1, {w->columns}},
                                             {SLUICE_I64, 1, {w->rows}}, /* an edge is one word */
                                             {SLUICE_I64, 1, {w->columns}},
                                             {SLUICE_I64, 1, {w->band_count * BAND_WORDS}}};
    sluice_cost whole = cost_of(w->rows, w->columns);
    sluice_expect_work(context, &tile_alignment, &whole);
    for (int role = 0; role < OPERANDS; role++)
        SLUICE_TRY(sluice_array_wrap(context, &extents[role], memory[role], NULL,
                                     operand(w, role, 0, 0).access, &w->arrays[role]));
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    submit_tiles(w, sequence);
    return sluice_sequence_destroy(sequence); /* it waits, and reports the first failure */
}

sluice_status align(sluice_context *context, text first, text second, alignment *best) {
    *best = (alignment){0, 0, 0};
    if (first.length <= 0 || second.length <= 0)
        return SLUICE_OK;
    if (smaller(first.length, second.length) > INT32_MAX / MATCH)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "scores of 32 bits allow %d letters in the shorter text",
                           INT32_MAX / MATCH);

    int64_t tile = sluice_context_settings(context)->tile;
    wavefront w = {.rows = first.length,
                   .columns = second.length,
                   .tile = tile == SLUICE_AUTO ? USUAL_TILE : smaller(tile, INT32_MAX)};
    w.tile_bands = parts(smaller(w.tile, w.rows), BAND_ROWS);
    w.band_count = parts(w.rows, w.tile) * w.tile_bands;
    edge *row_edges = calloc((size_t)w.rows, sizeof(edge));
    edge *column_edges = calloc((size_t)w.columns, sizeof(edge));
    band_state *bands = calloc((size_t)w.band_count, sizeof(band_state));

    const void *memory[OPERANDS] = {first.letters, second.letters, row_edges, column_edges, bands};
    sluice_status status = row_edges && column_edges && bands
                               ? run(&w, context, memory)
                               : sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the tiles' edges");
    for (int role = 0; role < OPERANDS; role++)
        sluice_array_destroy(w.arrays[role]);
    for (int64_t band = 0; status == SLUICE_OK && bands && band < w.band_count; band++)
        *best = better(*best, bands[band].best);
    free(row_edges);
    free(column_edges);
    free(bands);
    return status;
}
