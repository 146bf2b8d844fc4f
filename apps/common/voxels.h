/* The geometry of a grid of voxels. `affine` has rows of 4. */
#ifndef APPS_VOXELS_H
#define APPS_VOXELS_H

#include <math.h>
#include <stdint.h>

static inline double shortest_edge(const double *affine) {
    double edge = INFINITY;
    for (int d = 0; d < 3; d++)
        edge = fmin(edge, hypot(affine[d], hypot(affine[4 + d], affine[8 + d])));
    return edge;
}

/* The (i, j, k) of the voxel with that number in C order. */
static inline void locate_voxel(const int64_t *shape, int64_t number, int32_t *voxel) {
    for (int d = 2; d >= 0; number /= shape[d--])
        voxel[d] = (int32_t)(number % shape[d]);
}

#endif
