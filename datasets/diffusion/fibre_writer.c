/* Values of a space's rows as volumes. */
#include "boxes.h"
#include "fill.h"
#include "images/values.h"

#include <sluice/diffusion.h>
#include <string.h>

typedef struct {
    const sluice_space *space;
    const float *values;
    int64_t strides[SLUICE_MAX_RANK]; /* of the dense volume */
} scattering;

static sluice_status scatter_tile(const sluice_call *call) {
    const scattering *from = call->arguments;
    const sluice_tile *tile = &call->tiles[0];
    sluice_extent part = {.type = SLUICE_F32, .rank = tile->rank};
    memcpy(part.shape, tile->shape, sizeof part.shape);
    sluice_copy_strided(&part, tile->data, tile->strides, &(float){0}, zero_index);
    part.shape[0] = part.shape[1] = part.shape[2] = 1;
    const float *values = from->values + index_offset(tile->rank - 3, tile->origin + 3, zero_index,
                                                      from->strides + 3);
    for (int64_t row = 0; row < from->space->info.rows; row++) {
        const int32_t *voxel = from->space->voxels + 3 * row;
        const int64_t index[] = {voxel[0], voxel[1], voxel[2]};
        bool is_inside = true;
        for (int d = 0; d < 3; d++)
            is_inside &= index[d] >= tile->origin[d] && index[d] < tile->origin[d] + tile->shape[d];
        if (is_inside)
            sluice_copy_strided(
                &part, (float *)tile->data + index_offset(3, index, tile->origin, tile->strides),
                tile->strides, values + row * from->strides[2], from->strides);
    }
    return SLUICE_OK;
}

/* The first three axes of `extent` are left to fill in. */
static sluice_status save_volume(sluice_context *context, const sluice_space *space,
                                 const float *values, sluice_extent extent, sluice_output *output,
                                 const char *dataset) {
    static const sluice_operation scatter = {.name = "place rows", .cpu = scatter_tile};
    if (space->info.kind != SLUICE_SPACE_GRID || !space->voxels)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s needs a space that lists voxels", dataset);
    memcpy(extent.shape, space->info.shape, sizeof space->info.shape);
    scattering from = {.space = space, .values = values};
    dense_strides(extent.rank, extent.shape, from.strides);
    sluice_array *array = NULL;
    SLUICE_TRY(sluice_output_add(output, context, dataset, &extent, &array));
    sluice_status status =
        fill_array(context, array, &(filling){&scatter, &from, sizeof from, NULL});
    array_drop(array);
    return status;
}

sluice_status sluice_fibre_rows_save(sluice_context *context, const sluice_space *space,
                                     const sluice_fibre_rows *rows, sluice_output *output) {
    SLUICE_TRY(save_volume(context, space, rows->directions,
                           (sluice_extent){SLUICE_F32, 5, {[3] = SLUICE_FIBRE_SLOTS, 3}}, output,
                           "/directions"));
    const sluice_extent slots = {SLUICE_F32, 4, {[3] = SLUICE_FIBRE_SLOTS}};
    SLUICE_TRY(save_volume(context, space, rows->fractions, slots, output, "/fractions"));
    SLUICE_TRY(save_volume(context, space, rows->dispersions, slots, output, "/dispersions"));
    sluice_space grid = *space;
    grid.voxels = NULL;
    return sluice_space_save(&grid, output);
}
