/* Streamlines from opposite sides of a thick bundle share no voxel. Diffusion among neighbours
 * widens the profiles until they do, and is slow across a face whose two sides are unlike. */
#ifndef CONNECTOME_SMOOTHING_H
#define CONNECTOME_SMOOTHING_H

#include "sketch_access.h"

/* The smoothed sketches follow those of the rows, which stay as they are. */
sluice_status smooth_sketches(sketch_access *sketches, const int32_t *neighbours, int64_t rows,
                              int64_t sweeps);

#endif
