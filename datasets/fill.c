#include "fill.h"

#include "boxes.h"
#include "text.h"

#include <inttypes.h>
#include <sluice/datasets.h>
#include <sluice/estimate.h>
#include <sluice/monitor.h>
#include <string.h>

enum { MAX_TILE_BYTES = 64 << 20, TILES_IN_FLIGHT = 4, LEAST_RUN = 256 };
enum { ELEMENTS_FOR_A_TEAM = 1 << 18 };

static bool is_used_in_place(const sluice_array *array) {
    return !array ||
           sluice_estimate_tile(array, CPU, sluice_array_extent(array)->shape, false).bytes == 0;
}

static int64_t joint_granule(const sluice_array *array, const sluice_array *source, int axis) {
    int64_t granule =
        most(sluice_array_granule(array, axis), source ? sluice_array_granule(source, axis) : 1);
    /* Scratch has no granule, but may have spilled to a file. */
    return granule == 1 && source && axis == sluice_array_inner_axis(source) ? LEAST_RUN : granule;
}

/* Halves the side that spans the most granules, which keeps whole the runs of both stores. */
static void halve_tile(const sluice_array *array, const sluice_array *source, int64_t *tile) {
    int widest = 0;
    double most_granules = 0;
    for (int d = 0; d < sluice_array_extent(array)->rank; d++) {
        double granules = (double)tile[d] / (double)joint_granule(array, source, d);
        if (tile[d] > 1 && granules > most_granules) {
            most_granules = granules;
            widest = d;
        }
    }
    int64_t half = divide_up(tile[widest], 2);
    tile[widest] = most_granules > 1 ? round_up(half, joint_granule(array, source, widest)) : half;
}

static void choose_tile(sluice_context *context, const sluice_array *array,
                        const sluice_array *source, int64_t *tile) {
    const sluice_extent *extent = sluice_array_extent(array);
    memcpy(tile, extent->shape, sizeof extent->shape);
    if (is_used_in_place(array) && is_used_in_place(source))
        return;
    int64_t room = sluice_device_describe(context, CPU).tile_room / TILES_IN_FLIGHT;
    int64_t elements = least(source ? room / 2 : room, MAX_TILE_BYTES) /
                       sluice_type_size(sluice_array_extent(source ? source : array)->type);
    while (shape_elements(extent->rank, tile) > most(elements, 1))
        halve_tile(array, source, tile);
}

static sluice_status submit_tile(sluice_sequence *sequence, sluice_array *array,
                                 const sluice_box *box, const filling *with) {
    const sluice_extent *extent = sluice_array_extent(array);
    int64_t shape[SLUICE_MAX_RANK];
    box_shape(extent->rank, box, shape);
    int64_t bytes = shape_elements(extent->rank, shape) * sluice_type_size(extent->type);
    sluice_operand operands[] = {{.array = array, .box = *box, .access = SLUICE_WRITE},
                                 {.array = with->source, .box = *box, .access = SLUICE_READ}};
    sluice_task task = {.operation = with->operation,
                        .operands = operands,
                        .operand_count = with->source ? 2 : 1,
                        .arguments = with->arguments,
                        .argument_bytes = with->argument_bytes,
                        .cost = {.bytes = (double)bytes}};
    sluice_group_begin(sequence, 1U << CPU);
    sluice_submit(sequence, &task);
    sluice_group_end(sequence);
    if (with->source)
        sluice_evict(sequence, with->source, box);
    sluice_flush(sequence, array, box);
    return sluice_evict(sequence, array, box);
}

sluice_status fill_array(sluice_context *context, sluice_array *array, const filling *with) {
    const sluice_extent *extent = sluice_array_extent(array);
    if (shape_elements(extent->rank, extent->shape) == 0)
        return SLUICE_OK;
    sluice_box whole = {0};
    memcpy(whole.hi, extent->shape, extent->rank * sizeof whole.hi[0]);
    int64_t tile[SLUICE_MAX_RANK];
    choose_tile(context, array, with->source, tile);

    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    grid_walk walk = grid_walk_start(extent->rank, &whole, whole.lo, tile);
    while (!walk.done && submit_tile(sequence, array, &walk.piece, with) == SLUICE_OK)
        grid_walk_next(&walk);
    return sluice_sequence_destroy(sequence);
}

void tile_place(const sluice_tile *tile, int axes, int64_t count, int64_t *index) {
    bool first_is_inner = tile->strides[0] < tile->strides[axes - 1];
    for (int step = 0; step < axes; step++) {
        int d = first_is_inner ? step : axes - 1 - step;
        index[d] = tile->origin[d] + count % tile->shape[d];
        count /= tile->shape[d];
    }
}

static sluice_status copy_tile(const sluice_call *call) {
    const sluice_tile *to = &call->tiles[0], *from = &call->tiles[1];
    sluice_extent extent = {.type = to->type, .rank = to->rank};
    memcpy(extent.shape, to->shape, sizeof extent.shape);
    int shares = shape_elements(to->rank, to->shape) < ELEMENTS_FOR_A_TEAM ? 1 : call->threads;
#pragma omp parallel for schedule(static) num_threads(shares)
    for (int share = 0; share < shares; share++)
        sluice_copy_share(&extent, to->data, to->strides, from->data, from->strides, share, shares);
    return SLUICE_OK;
}

const sluice_operation copy_operation = {.name = "copy dataset", .cpu = copy_tile};

static bool have_one_shape(const sluice_extent *a, const sluice_extent *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof a->shape[0]) == 0;
}

sluice_status sluice_dataset_copy(sluice_context *context, sluice_array *from, sluice_array *to) {
    const sluice_extent *source = sluice_array_extent(from), *target = sluice_array_extent(to);
    if (source->type != target->type || !have_one_shape(source, target))
        return sluice_fail(SLUICE_ERROR_INPUT, "a copy needs two arrays of one type and shape");
    return fill_array(context, to, &(filling){.operation = &copy_operation, .source = from});
}

static sluice_status refuse_integer(double value, int rank, const int64_t *index, double lowest,
                                    double highest) {
    char place[128] = "";
    for (int d = 0; d < rank; d++)
        APPEND(place, "%s%" PRId64, d ? ", " : "", index[d]);
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the value at (%s) is %.10g; give a whole number from %.0f to %.0f", place,
                       value, lowest, highest);
}

static sluice_status copy_integers(const sluice_call *call) {
    const sluice_tile *to = &call->tiles[0], *from = &call->tiles[1];
    bool of_bytes = to->type == SLUICE_U8;
    double lowest = of_bytes ? 0 : INT32_MIN, highest = of_bytes ? UINT8_MAX : INT32_MAX;
    int last = to->rank - 1;
    for (int64_t row = 0; row < shape_elements(last, to->shape); row++) {
        int64_t index[SLUICE_MAX_RANK];
        if (last > 0)
            tile_place(from, last, row, index);
        int64_t read = index_offset(last, index, from->origin, from->strides);
        int64_t written = index_offset(last, index, from->origin, to->strides);
        for (int64_t i = 0; i < to->shape[last]; i++, written += to->strides[last]) {
            double value = ((const double *)from->data)[read + i * from->strides[last]];
            index[last] = from->origin[last] + i;
            if (!(value >= lowest && value <= highest) || value != (int32_t)value)
                return refuse_integer(value, to->rank, index, lowest, highest);
            if (of_bytes)
                ((uint8_t *)to->data)[written] = (uint8_t)value;
            else
                ((int32_t *)to->data)[written] = (int32_t)value;
        }
    }
    return SLUICE_OK;
}

sluice_status sluice_dataset_copy_integers(sluice_context *context, sluice_array *from,
                                           sluice_array *to) {
    static const sluice_operation copy = {.name = "copy integers", .cpu = copy_integers};
    const sluice_extent *source = sluice_array_extent(from), *target = sluice_array_extent(to);
    if (source->type != SLUICE_F64 || (target->type != SLUICE_U8 && target->type != SLUICE_I32) ||
        !have_one_shape(source, target))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "integers go from f64 to u8 or i32 of the same shape");
    return fill_array(context, to, &(filling){.operation = &copy, .source = from});
}
