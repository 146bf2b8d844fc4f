/* The host's own passes over a grid, a few planes at a time. */
#ifndef APPS_FLOW_SLABS_H
#define APPS_FLOW_SLABS_H

#include "job/job.h"
#include "slabs/slabs.h"

/* How many planes of `shape` make a slab that is small beside the host's budget. */
int64_t planes_a_slab(const job *run, const int64_t *shape);

/* Of a tile of f64, counted from its own start. */
static inline double *tile_value(const sluice_tile *tile, int64_t k, int64_t j, int64_t i) {
    return (double *)tile->data + k * tile->strides[0] + j * tile->strides[1] +
           i * tile->strides[2];
}

/* Fills `to` with every step-th value of `from`. Both are f64. */
sluice_status copy_grid(const job *run, sluice_array *from, int64_t step, sluice_array *to);

#endif
