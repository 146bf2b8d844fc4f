/* Parcels as sums of sketches, and the moves of single voxels between them. */
#ifndef CONNECTOME_BORDERS_H
#define CONNECTOME_BORDERS_H

#include "sketch_access.h"

typedef struct {
    float sums[BUCKETS];
    int64_t profiles;
} parcel;

typedef struct {
    sketch_access *sketches;
    const int32_t *neighbours;
    const uint8_t *states;
    int32_t *labels; /* from 1, or 0 for none */
    parcel *parcels; /* label 1 is the first */
    int64_t rows, parcel_count;
} partition;

/* Sets `parcels` from the labels. */
sluice_status add_up_parcels(const partition *all);

/* Of a parcel's mean; about the square of SKETCH_LENGTH if its profiles are equal. */
double squared_length(const parcel *of);

/* Ward's early joins are made on little evidence and never undone. So a voxel on a border moves to
 * a neighbour's parcel while that is better and leaves its own in one piece. It needs the sums. */
sluice_status settle_borders(const partition *all);

#endif
