/* Copies between (i, j, k, t) with t fastest, as h5py has it, and with i fastest, as NIfTI does. */
#include "boxes.h"
#include "fill.h"
#include "values.h"

#include <math.h>

/* All of i and t, and so much of j and k that its runs are equally long in both orders. But writes
 * to a file take turns, unlike reads, so a result with t fastest gets far longer ones. */
static void choose_tile(const int64_t *shape, int64_t planes, bool writes_series, int64_t *tile) {
    const double reads_for_a_write = 64;
    double even = sqrt((double)planes * (double)shape[3] / (double)shape[0] /
                       (writes_series ? reads_for_a_write : 1));
    tile[0] = shape[0];
    tile[2] = least(shape[2], most(1, planes / most(1, least(shape[1], (int64_t)even))));
    tile[1] = least(shape[1], planes / tile[2]);
    tile[3] = shape[3];
}

sluice_status copy_values(sluice_context *context, sluice_array *from, sluice_array *to) {
    const sluice_extent *extent = sluice_array_extent(from);
    if (extent->rank != 4 || sluice_array_inner_axis(from) == sluice_array_inner_axis(to))
        return sluice_dataset_copy(context, from, to);
    int64_t plane_bytes = extent->shape[0] * extent->shape[3] * sluice_type_size(extent->type);
    int64_t planes = least(batch_room(context, 1), 2 * BATCH_BYTES) / plane_bytes, tile[4];
    /* A chunk of a few frames would be decoded again for each tile. */
    if (planes == 0 || (sluice_array_inner_axis(from) == 3 && sluice_array_granule(from, 0) > 1))
        return sluice_dataset_copy(context, from, to);
    choose_tile(extent->shape, planes, sluice_array_inner_axis(to) == 3, tile);
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_box whole = box_of_all(from);
    sluice_status status = SLUICE_OK;
    for (grid_walk walk = grid_walk_start(4, &whole, whole.lo, tile);
         !walk.done && status == SLUICE_OK; grid_walk_next(&walk)) {
        sluice_operand operands[] = {{.array = to, .box = walk.piece, .access = SLUICE_WRITE},
                                     {.array = from, .box = walk.piece, .access = SLUICE_READ}};
        submit_on_host(sequence, &(sluice_task){.operation = &copy_operation,
                                                .operands = operands,
                                                .operand_count = 2,
                                                .cost.bytes = 2 * (double)(planes * plane_bytes)});
        sluice_evict(sequence, from, &walk.piece);
        status = sluice_evict(sequence, to, &walk.piece);
    }
    return sluice_sequence_destroy(sequence);
}

sluice_status sluice_image_copy(sluice_context *context, const sluice_image *image,
                                sluice_array *to) {
    const sluice_extent *extent = sluice_array_extent(to);
    const sluice_image_info *info = &image->info;
    bool fits = extent->type == info->type && extent->rank == info->rank;
    for (int d = 0; fits && d < info->rank; d++)
        fits = extent->shape[d] == info->shape[d];
    if (!fits)
        return sluice_fail(SLUICE_ERROR_INPUT, "a copy of %s needs an array of its type and shape",
                           image->name);
    sluice_array *from = NULL;
    SLUICE_TRY(sluice_image_read(context, image, &from));
    sluice_status status = copy_values(context, from, to);
    array_drop(from);
    return status;
}
