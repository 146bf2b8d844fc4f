#include "gather.h"

#include "boxes.h"
#include "values.h"

#include <math.h>
#include <string.h>

enum { FRAMES = 3, LINE_BLOCK = 256, ROW_BLOCK = 4096, CELLS_FOR_A_TEAM = 1 << 16 };

cells cells_of(const sluice_tile *tile, const int64_t *array_shape, int axes) {
    cells made = {tile->data, tile->type, .shape = {1, 1, 1, 1}, .grid = {1, 1, 1}};
    for (int d = 0; d < tile->rank; d++) {
        int axis = d < axes ? d : FRAMES;
        made.shape[axis] = tile->shape[d];
        made.strides[axis] = tile->strides[d];
        made.origin[axis] = tile->origin[d];
    }
    memcpy(made.grid, array_shape, axes * sizeof *array_shape);
    return made;
}

int64_t cells_offset(const cells *tile, int32_t place) {
    int64_t offset = 0;
    for (int d = 2; d >= 0; d--) {
        int32_t length = (int32_t)tile->grid[d];
        int64_t index = (d ? place % length : place) - tile->origin[d];
        if (index < 0 || index >= tile->shape[d])
            return -1;
        offset += index * tile->strides[d];
        place /= length;
    }
    return offset;
}

static int team_for(const sluice_call *call) {
    const sluice_tile *from = &call->tiles[1];
    return shape_elements(from->rank, from->shape) < CELLS_FOR_A_TEAM ? 1 : call->threads;
}

#define SEEN_IN(value) ((value) == 0 ? SEEN_ZERO : (value) != (value) ? SEEN_NAN : SEEN_NUMBER)

/* `count` adjacent values, each into a flag of its own. */
static void survey_run(const cells *from, int64_t offset, int64_t count, int32_t *restrict flags) {
    const float *narrow = (const float *)from->data + offset;
    const double *wide = (const double *)from->data + offset;
    if (from->type == SLUICE_F32)
        for (int64_t i = 0; i < count; i++)
            flags[i] |= SEEN_IN(narrow[i]);
    else
        for (int64_t i = 0; i < count; i++)
            flags[i] |= SEEN_IN(wide[i]);
}

static void survey_series(const cells *from, int64_t offset, uint8_t *seen) {
    for (int64_t t = 0; t < from->shape[FRAMES] && !(*seen & SEEN_NUMBER); t += LINE_BLOCK) {
        int32_t flags[LINE_BLOCK] = {0}, all = 0;
        survey_run(from, offset + t, least(LINE_BLOCK, from->shape[FRAMES] - t), flags);
        for (int i = 0; i < LINE_BLOCK; i++)
            all |= flags[i];
        *seen |= (uint8_t)all;
    }
}

/* The voxels along the first axis, whose flags are `step` apart. */
static void survey_line(const cells *from, int64_t offset, uint8_t *seen, int64_t step) {
    if (from->strides[0] != 1) {
        for (int64_t i = 0; i < from->shape[0]; i++)
            survey_series(from, offset + i * from->strides[0], seen + i * step);
        return;
    }
    for (int64_t first = 0; first < from->shape[0]; first += LINE_BLOCK) {
        int32_t flags[LINE_BLOCK] = {0};
        int64_t count = least(LINE_BLOCK, from->shape[0] - first);
        for (int64_t t = 0; t < from->shape[FRAMES]; t++)
            survey_run(from, offset + first + t * from->strides[FRAMES], count, flags);
        for (int64_t i = 0; i < count; i++)
            seen[(first + i) * step] |= (uint8_t)flags[i];
    }
}

static sluice_status survey(const sluice_call *call) {
    const sluice_tile *seen = &call->tiles[0];
    const cells from = cells_of(&call->tiles[1], seen->shape, 3);
#pragma omp parallel for collapse(2) schedule(static) num_threads(team_for(call))
    for (int64_t k = 0; k < from.shape[2]; k++)
        for (int64_t j = 0; j < from.shape[1]; j++)
            survey_line(&from, j * from.strides[1] + k * from.strides[2],
                        (uint8_t *)seen->data + j * seen->strides[1] + k * seen->strides[2],
                        seen->strides[0]);
    return SLUICE_OK;
}

static double part_bytes(const image_part *part) {
    const sluice_extent *extent = sluice_array_extent(part->array);
    int64_t shape[SLUICE_MAX_RANK];
    box_shape(extent->rank, &part->box, shape);
    return (double)(shape_elements(extent->rank, shape) * sluice_type_size(extent->type));
}

sluice_status submit_survey(sluice_sequence *sequence, const image_part *from, sluice_array *seen) {
    static const sluice_operation operation = {.name = "find background", .cpu = survey};
    sluice_operand operands[] = {{.array = seen, .box = from->box, .access = SLUICE_READ_WRITE},
                                 {.array = from->array, .box = from->box, .access = SLUICE_READ}};
    return submit_on_host(sequence, &(sluice_task){.operation = &operation,
                                                   .operands = operands,
                                                   .operand_count = 2,
                                                   .cost.bytes = part_bytes(from)});
}

typedef struct {
    row_choice choice;
    int axes;
    int64_t shape[3];
} gathering;

#define GATHER_FRAME(type)                                                                         \
    for (int64_t row = first; row < end; row++)                                                    \
    ((type *)to->data)[t * to->strides[1] + row * to->strides[0]] =                                \
        offsets[row] >= 0 ? ((const type *)from->data)[offsets[row] + t * from->strides[FRAMES]]   \
        : is_nan[row]     ? NAN                                                                    \
                          : 0

static void gather_frame(const sluice_tile *to, const cells *from, const int64_t *offsets,
                         const uint8_t *is_nan, int64_t t, int64_t first) {
    int64_t end = least(first + ROW_BLOCK, to->shape[0]);
    if (to->type == SLUICE_F32)
        GATHER_FRAME(float);
    else
        GATHER_FRAME(double);
}

static sluice_status gather(const sluice_call *call) {
    const gathering *what = call->arguments;
    const row_choice *choice = &what->choice;
    const sluice_tile *to = &call->tiles[0];
    const cells from = cells_of(&call->tiles[1], what->shape, what->axes);
    const uint8_t *is_nan = choice->is_nan ? choice->is_nan + choice->first : NULL;
    int64_t *offsets = call->workspace, size = sluice_type_size(to->type);
    int64_t rows = to->shape[0], frames = to->shape[1];
    bool whole_series = from.strides[FRAMES] == 1 && to->strides[1] == 1 && !is_nan;
#pragma omp parallel num_threads(team_for(call))
    {
#pragma omp for schedule(static)
        for (int64_t row = 0; row < rows; row++) {
            offsets[row] = cells_offset(&from, choice->places[choice->first + row]);
            if (whole_series)
                memcpy((char *)to->data + row * to->strides[0] * size,
                       from.data + offsets[row] * size, frames * size);
        }
        if (!whole_series) {
#pragma omp for collapse(2) schedule(static) nowait
            for (int64_t t = 0; t < frames; t++)
                for (int64_t first = 0; first < rows; first += ROW_BLOCK)
                    gather_frame(to, &from, offsets, is_nan, t, first);
        }
    }
    return SLUICE_OK;
}

sluice_status submit_gather(sluice_sequence *sequence, const image_part *from,
                            const row_choice *choice, sluice_array *rows) {
    static const sluice_operation operation = {.name = "gather rows", .cpu = gather};
    const sluice_extent *extent = sluice_array_extent(from->array);
    gathering what = {*choice, from->axes, {0}};
    memcpy(what.shape, extent->shape, from->axes * sizeof what.shape[0]);
    sluice_box box = {{choice->first, 0}, {choice->end, 1}};
    if (extent->rank > from->axes) {
        box.lo[1] = from->box.lo[from->axes];
        box.hi[1] = from->box.hi[from->axes];
    }
    sluice_operand operands[] = {{.array = rows, .box = box, .access = SLUICE_WRITE},
                                 {.array = from->array, .box = from->box, .access = SLUICE_READ}};
    sluice_cost cost = {.bytes = 2 * part_bytes(from),
                        .cpu_workspace = (choice->end - choice->first) * (int64_t)sizeof(int64_t)};
    return submit_on_host(sequence, &(sluice_task){.operation = &operation,
                                                   .operands = operands,
                                                   .operand_count = 2,
                                                   .arguments = &what,
                                                   .argument_bytes = sizeof what,
                                                   .cost = cost});
}
