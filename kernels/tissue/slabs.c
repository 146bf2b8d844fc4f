#include "slabs.h"

slab slab_of(const sluice_tile *tile) {
    slab made = {.data = tile->data};
    for (int d = 0; d < OUTER_AXES; d++) {
        made.from[d] = tile->origin[d];
        made.strides[d] = tile->strides[d];
    }
    return made;
}

slab_run take_run(const sluice_tile **tiles, int neighbours) {
    const sluice_tile *own = *tiles, *first = neighbours > 0 ? &own[2 * neighbours - 1] : own;
    slab_run run = {.thickness = (uint32_t)first->shape[PLANE]};
    for (*tiles = own; *tiles <= own + 2 * (int64_t)neighbours; ++*tiles)
        run.slabs[((*tiles)->origin[PLANE] - first->origin[PLANE]) / run.thickness] =
            slab_of(*tiles);
    return run;
}
