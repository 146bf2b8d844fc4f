/* The CPU body: a thread takes a block, and its strips one after another. */
#include "cells.h"

static void align_block(region block) {
    int count = (int)parts(block.rows, STRIP_ROWS);
    strip strips[STRIPS];
    for (int index = 0; index < count; index++)
        strips[index] = load_strip(&block, index);
    for (int index = 0; index < count; index++) {
        strip s = strips[index];
        for (int column = 0; column < block.columns; column++)
            block.column_edges[column] =
                advance_strip(&s, column, block.column_letters[column], block.column_edges[column]);
        block.bands->best = better(block.bands->best, store_strip(&s, &block, index));
    }
}

sluice_status align_tile_on_host(const sluice_call *call) {
    region tile = tile_of(call);
    for (int64_t diagonal = 0;; diagonal++) {
        span bands = bands_on(&tile, diagonal);
        if (bands.first >= bands.end)
            return SLUICE_OK;
#pragma omp parallel for num_threads(call->threads) if (bands.end - bands.first > 1)
        for (int64_t band = bands.first; band < bands.end; band++)
            align_block(block_of(&tile, diagonal, band));
    }
}
