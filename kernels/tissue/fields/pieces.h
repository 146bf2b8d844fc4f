/* Between the caller's arrays, whose axes are (z, y, x), and the world's slabs. */
#ifndef TISSUE_FIELDS_PIECES_H
#define TISSUE_FIELDS_PIECES_H

#include "../world.h"
#include "kernels.h"

static inline int64_t lines_in(const patch_range *range) {
    return range->shape[Z] * range->shape[Y];
}

static inline int plane_axis(const sluice_tissue *world) {
    return world->shape.planes_along_y ? Y : Z;
}

patch_range slab_range(const sluice_tissue *world, int64_t slab);

/* Takes the next tile of `array` off the front of `rest`, and returns whether there was one. Cuts
 * are across z, which keeps a file's runs whole. */
bool take_piece(const sluice_array *array, patch_range *rest, patch_range *piece);

sluice_operand array_operand(sluice_array *array, const patch_range *range, sluice_access access);

/* With all of the part's fields. */
sluice_operand part_operand(const sluice_tissue *world, world_part part, const patch_range *range,
                            sluice_access access);

/* Of the part that holds the field, and of no more than the field. */
sluice_operand field_operand(const sluice_tissue *world, sluice_tissue_field field,
                             const patch_range *range, sluice_access access);

patch_view array_view(const sluice_tile *tile);
patch_view part_view(const sluice_tile *tile, bool planes_along_y);

sluice_cost cost_of(const patch_range *range, double bytes_a_patch);

/* Refuses an array that lacks three axes or the type, or the shape unless that is NULL. */
sluice_status check_array(const char *name, const sluice_array *array, sluice_type type,
                          const int64_t *shape);

#endif
