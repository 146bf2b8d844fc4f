/* Tiles of (plane, field, row, x) with whole rows, as bodies address them: by the world's own
 * indices. Both gcc and nvcc compile this. */
#ifndef TISSUE_SLABS_H
#define TISSUE_SLABS_H

#include "layout.h"

#include <sluice/sweep.h>

enum { PLANE, FIELD, ROW, OUTER_AXES };

typedef struct {
    char *data;
    int64_t from[OUTER_AXES], strides[OUTER_AXES]; /* of four-byte elements */
} slab;

/* A slab and its neighbours, in the order of their planes. All but the last are equally thick. */
typedef struct {
    slab slabs[1 + 2 * SLUICE_MAX_NEIGHBOURS];
    uint32_t thickness;
} slab_run;

ON_BOTH void *row_in(const slab *tile, int64_t plane, int64_t field, int64_t row) {
    return tile->data + 4 * ((plane - tile->from[PLANE]) * tile->strides[PLANE] +
                             (field - tile->from[FIELD]) * tile->strides[FIELD] +
                             (row - tile->from[ROW]) * tile->strides[ROW]);
}

ON_BOTH const slab *slab_with(const slab_run *run, int64_t plane) {
    return &run->slabs[(uint32_t)(plane - run->slabs[0].from[PLANE]) / run->thickness];
}

ON_BOTH void *row_in_run(const slab_run *run, int64_t plane, int64_t field, int64_t row) {
    return row_in(slab_with(run, plane), plane, field, row);
}

/* Where a position on a line of `length` lies, if both walls are mirrors. */
ON_BOTH int mirrored(int position, int length) {
    if ((unsigned)position < (unsigned)length)
        return position;
    int folded = (position < 0 ? -1 - position : position) % (2 * length);
    return folded < length ? folded : 2 * length - 1 - folded;
}

#ifndef __CUDACC__
slab slab_of(const sluice_tile *tile);

/* Takes the tiles of a stage's operand, and moves `*tiles` past them. */
slab_run take_run(const sluice_tile **tiles, int neighbours);
#endif

#endif
