#include "slabs.h"

#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

static const int64_t largest_slab_bytes = 16 * MIB;

int64_t slab_planes(sluice_context *context, int slabs_in_room, int64_t plane_bytes) {
    int64_t share = sluice_device_describe(context, 0).tile_room / slabs_in_room;
    return most(1, least(largest_slab_bytes, share) / plane_bytes);
}

sluice_status acquire_slab(sluice_array *array, int axis, int64_t first, int64_t end,
                           sluice_access access, sluice_tile *tile, sluice_hold **hold) {
    sluice_box box = {0};
    memcpy(box.hi, sluice_array_extent(array)->shape, sizeof box.hi);
    box.lo[axis] = first;
    box.hi[axis] = least(end, box.hi[axis]);
    return sluice_array_acquire(array, &box, access, tile, hold);
}
