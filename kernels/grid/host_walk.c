/* The CPU's way through a frame: each thread takes a piece of a plane along Z, so that the planes
 * that a stencil reads stay in its cache. */
#include "kernel.h"

#include <omp.h>
#include <sizes.h>

enum { PIECE_CELLS = 8192, LEAST_PIECE_CELLS = 256 };

void host_walk(host_span *span, walk order, const frame *tiles, const void *parameters,
               int threads) {
    const int64_t *shape = tiles->shape, *first = tiles->at[0].shape;
    int64_t plane = shape[Y] * shape[X];
    int team = host_team(threads, most(shape[Z] * plane, first[Z] * first[Y] * first[X]));
    int64_t wanted = 4 * (int64_t)team;
    int64_t piece = order == ALONG_Z || shape[Z] < wanted
                        ? least(PIECE_CELLS, most(LEAST_PIECE_CELLS, plane / wanted))
                        : PIECE_CELLS;
    int64_t across = divide_up(shape[X], piece);
    int64_t down = divide_up(shape[Y], most(1, piece / shape[X]));
    int64_t layers = order == ALONG_Z ? 1 : least(shape[Z], divide_up(2 * wanted, across * down));

    tally sums[MOST_THREADS];
    for (int i = 0; i < team; i++)
        sums[i] = (tally){0};
#pragma omp parallel for schedule(static) num_threads(team) if (team > 1)
    for (int64_t i = 0; i < layers * down * across; i++) {
        int64_t column = i % across, band = i / across % down, layer = i / across / down;
        tally sum = {0};
        for (int64_t z = layer * shape[Z] / layers; z < (layer + 1) * shape[Z] / layers; z++)
            for (int64_t y = band * shape[Y] / down; y < (band + 1) * shape[Y] / down; y++)
                join_tally(order, &sum,
                           span(tiles, parameters, z, y, column * shape[X] / across,
                                (column + 1) * shape[X] / across));
        join_tally(order, &sums[omp_get_thread_num()], sum);
    }
    for (int i = 1; i < team; i++)
        join_tally(order, sums, sums[i]);
    if (has_total(order))
        *(tally *)tiles->at[SUMS].data = sums[0];
}
