#include "cells.h"

/* A row is still in the cache when its score is known, so both products take one pass. */
ELEMENTAL void score_block(const centrality_parameters *given, int64_t block) {
    int64_t frames = given->frames, first = block * BLOCK_ROWS;
    const double *__restrict__ in = given->in;
    double *__restrict__ sums = given->block_sums + block * (frames + 1), total = 0;
    FOR_SHARE (t, frames)
        sums[t] = 0;
    for (int64_t row = first; row < first + BLOCK_ROWS && row < given->rows; row++) {
        const float *__restrict__ values = given->values + row * given->pitch;
        double dot = 0;
        SUMMING(dot)
        FOR_SHARE (t, frames)
            dot += values[t] * in[t];
        double score = team_sum(dot) + (given->spreads[row] > 0 ? in[frames] : 0);
        FOR_SHARE (t, frames)
            sums[t] += values[t] * score;
        total += score;
        if (lane() == 0)
            given->scores[row] = score;
    }
    if (lane() == 0)
        sums[frames] = total;
}
TEAM_KERNEL(score_block, centrality_parameters);

ELEMENTAL void gather_column(const centrality_parameters *given, int64_t column) {
    double sum = 0;
    FOR_SHARE (block, (given->rows + BLOCK_ROWS - 1) / BLOCK_ROWS)
        sum += given->block_sums[block * (given->frames + 1) + column];
    sum = team_sum(sum);
    if (lane() == 0)
        given->out[column] += sum;
}
TEAM_KERNEL(gather_column, centrality_parameters);
