/* The operator on the problem's grid, or on a coarser one. */
#ifndef POISSON_LEVEL_H
#define POISSON_LEVEL_H

#include "cells/stencil_kernels.h"
#include "geometry.h"
#include "table.h"

typedef struct {
    int64_t shape[GRID_AXES];
    int64_t coarse_shape[GRID_AXES];
    stencil parameters;
    table tables;
    sluice_array *faces; /* NULL if k is uniform and there is no mask */
} level;

/* Two neighbours that together are no wider than `joined_width` become one coarse cell. `axes` then
 * describes the coarse grid; its widths are overwritten. Close the level whatever the result. */
sluice_status level_open(const geometry *grid, grid_axis axes[GRID_AXES], double joined_width,
                         level *made);
void level_close(level *own);

/* The conductance of a unit area of the face on one side of a cell; 0 if nothing lies beyond. */
double face_conductance(const grid_axis *axis, int64_t cell, int side);

#define KERNEL_FOR(own, name) ((own)->faces ? &name##_varying_kernel : &name##_uniform_kernel)

#endif
