/* Which voxels touch, and which of them take part. */
#ifndef CONNECTOME_LAYOUT_H
#define CONNECTOME_LAYOUT_H

#include <sluice/parcels.h>

enum { FACES = 6, NO_ROW = -1 };

/* Of each row, across each face: a row, or NO_ROW. Refuses voxels that are wrong. */
sluice_status find_neighbours(const int32_t *voxels, int64_t rows, int32_t *neighbours);

/* A row's leader is itself if it is live, else the nearest live row, and NO_ROW on an island. It
 * sets the counts of `parcels`, and refuses a K that cannot be met. */
sluice_status find_leaders(const sluice_parcellation *asked, const int32_t *neighbours,
                           const uint8_t *states, int32_t *leaders, sluice_parcels *parcels);

#endif
