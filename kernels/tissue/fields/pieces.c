#include "pieces.h"

#include <sizes.h>
#include <string.h>

/* Large enough for files, and small beside a world that fills a card. */
#define PIECE_PATCHES (4 * MIB)

patch_range slab_range(const sluice_tissue *world, int64_t slab) {
    patch_range range = {0};
    memcpy(range.shape, world->setup.shape, sizeof range.shape);
    range.first[plane_axis(world)] = world->plan.cuts[slab];
    range.shape[plane_axis(world)] = world->plan.cuts[slab + 1] - world->plan.cuts[slab];
    return range;
}

bool take_piece(const sluice_array *array, patch_range *rest, patch_range *piece) {
    if (lines_in(rest) * rest->shape[X] == 0)
        return false;
    int64_t layers = divide_up(PIECE_PATCHES, rest->shape[Y] * rest->shape[X]);
    int64_t end = round_up(rest->first[Z] + layers, sluice_array_granule(array, Z));
    *piece = *rest;
    piece->shape[Z] = least(end - rest->first[Z], rest->shape[Z]);
    rest->first[Z] += piece->shape[Z];
    rest->shape[Z] -= piece->shape[Z];
    return true;
}

static void set_span(sluice_box *box, int axis, const patch_range *range, int from_axis) {
    box->lo[axis] = range->first[from_axis];
    box->hi[axis] = range->first[from_axis] + range->shape[from_axis];
}

sluice_operand array_operand(sluice_array *array, const patch_range *range, sluice_access access) {
    sluice_operand made = {.array = array, .access = access};
    for (int axis = 0; axis < AXES; axis++)
        set_span(&made.box, axis, range, axis);
    return made;
}

sluice_operand part_operand(const sluice_tissue *world, world_part part, const patch_range *range,
                            sluice_access access) {
    sluice_operand made = {.array = world->parts[part], .access = access};
    set_span(&made.box, 0, range, plane_axis(world));
    made.box.hi[1] = sluice_array_extent(made.array)->shape[1];
    set_span(&made.box, 2, range, plane_axis(world) == Y ? Z : Y);
    set_span(&made.box, 3, range, X);
    return made;
}

sluice_operand field_operand(const sluice_tissue *world, sluice_tissue_field field,
                             const patch_range *range, sluice_access access) {
    int level = (int)field;
    if (level >= LEVELS)
        return part_operand(world, field == SLUICE_STRESS ? STRESS_PART : WORD_PART, range, access);
    sluice_operand made =
        part_operand(world, level < CHEMICALS ? CHEMICAL_PART : MATRIX_PART, range, access);
    made.box.lo[1] = level < CHEMICALS ? level : level - CHEMICALS;
    made.box.hi[1] = made.box.lo[1] + 1;
    return made;
}

patch_view array_view(const sluice_tile *tile) {
    return (patch_view){tile->data, {tile->strides[Z], tile->strides[Y], tile->strides[X]}, 0};
}

patch_view part_view(const sluice_tile *tile, bool planes_along_y) {
    const int64_t *strides = tile->strides;
    return (patch_view){
        tile->data,
        {strides[planes_along_y ? 2 : 0], strides[planes_along_y ? 0 : 2], strides[3]},
        strides[1]};
}

sluice_cost cost_of(const patch_range *range, double bytes_a_patch) {
    return (sluice_cost){.bytes = bytes_a_patch * (double)(lines_in(range) * range->shape[X]),
                         .single_precision = true};
}

sluice_status check_array(const char *name, const sluice_array *array, sluice_type type,
                          const int64_t *shape) {
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->type != type)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s must have the type %s", name,
                           type == SLUICE_F32  ? "f32"
                           : type == SLUICE_U8 ? "u8"
                                               : "i32");
    if (extent->rank != AXES)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s must have the 3 axes (z, y, x), but has %d",
                           name, extent->rank);
    if (shape && memcmp(shape, extent->shape, AXES * sizeof *shape) != 0)
        return sluice_fail(
            SLUICE_ERROR_INPUT, "%s is %lld x %lld x %lld, but must be %lld x %lld x %lld", name,
            (long long)extent->shape[Z], (long long)extent->shape[Y], (long long)extent->shape[X],
            (long long)shape[Z], (long long)shape[Y], (long long)shape[X]);
    return SLUICE_OK;
}
