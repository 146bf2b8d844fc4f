/* The host's own passes over an array of any size, a slab at a time. */
#ifndef APPS_SLABS_H
#define APPS_SLABS_H

#include <sluice/array.h>

/* How many planes of `plane_bytes` make a slab, if the host's room is to hold `slabs_in_room` of
 * them. It is at least 1. */
int64_t slab_planes(sluice_context *context, int slabs_in_room, int64_t plane_bytes);

/* From `first` up to `end` or the array's own end on `axis`, and all of the other axes. */
sluice_status acquire_slab(sluice_array *array, int axis, int64_t first, int64_t end,
                           sluice_access access, sluice_tile *tile, sluice_hold **hold);

#endif
