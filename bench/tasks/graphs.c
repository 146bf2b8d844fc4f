#include "graphs.h"

#include "cleanup.h"
#include "timing.h"

#include <inttypes.h>
#include <math.h>
#include <sluice/monitor.h>
#include <sluice/task.h>
#include <stdlib.h>

const char *const graph_names[GRAPH_COUNT] = {"independent", "chain", "stencil", "gemm"};

enum { TILE_EDGE = 4, MAX_ARRAYS = 3, MAX_TASKS = 1000000000 };

/* Square arrays of `edge` tiles a side. */
typedef struct {
    sluice_array *arrays[MAX_ARRAYS];
    int64_t edge;
} grids;

static sluice_status do_nothing(const sluice_call *call) {
    (void)call;
    return SLUICE_OK;
}

static const sluice_operation empty_operation = {
    .name = "empty", .cpu = do_nothing, .cuda = do_nothing};

static sluice_operand tile_operand(sluice_array *array, int64_t row, int64_t column,
                                   sluice_access access) {
    return (sluice_operand){.array = array,
                            .box = {.lo = {row * TILE_EDGE, column * TILE_EDGE},
                                    .hi = {(row + 1) * TILE_EDGE, (column + 1) * TILE_EDGE}},
                            .access = access,
                            .beta.re = 1};
}

/* Each of these gives the operands of task number `index`, and returns their count. */

static int independent_operands(const grids *on, int64_t index, sluice_operand *operands) {
    operands[0] =
        tile_operand(on->arrays[0], index / on->edge, index % on->edge, SLUICE_READ_WRITE);
    return 1;
}

static int chain_operands(const grids *on, int64_t index, sluice_operand *operands) {
    (void)index;
    return independent_operands(on, 0, operands);
}

/* Steps go back and forth between two arrays, reading a halo of one element. */
static int stencil_operands(const grids *on, int64_t index, sluice_operand *operands) {
    int64_t step = index / on->edge / on->edge;
    int64_t row = index / on->edge % on->edge;
    int64_t column = index % on->edge;
    operands[0] = tile_operand(on->arrays[step % 2], row, column, SLUICE_READ);
    operands[1] = tile_operand(on->arrays[1 - step % 2], row, column, SLUICE_WRITE);
    sluice_box *halo = &operands[0].box;
    for (int axis = 0; axis < 2; axis++) {
        halo->lo[axis] -= halo->lo[axis] > 0;
        halo->hi[axis] += halo->hi[axis] < on->edge * TILE_EDGE;
    }
    return 2;
}

static int gemm_operands(const grids *on, int64_t index, sluice_operand *operands) {
    int64_t row = index / on->edge / on->edge;
    int64_t column = index / on->edge % on->edge;
    int64_t panel = index % on->edge;
    operands[0] = tile_operand(on->arrays[0], row, panel, SLUICE_READ);
    operands[1] = tile_operand(on->arrays[1], panel, column, SLUICE_READ);
    operands[2] = tile_operand(on->arrays[2], row, column, SLUICE_ACCUMULATE);
    return 3;
}

static const struct {
    int array_count;
    double edge_exponent; /* the arrays' edge is this power of the number of tasks */
    int (*operands)(const grids *on, int64_t index, sluice_operand *operands);
} graphs[GRAPH_COUNT] = {[GRAPH_INDEPENDENT] = {1, 1.0 / 2, independent_operands},
                         [GRAPH_CHAIN] = {1, 0, chain_operands},
                         [GRAPH_STENCIL] = {2, 1.0 / 3, stencil_operands},
                         [GRAPH_GEMM] = {3, 1.0 / 3, gemm_operands}};

static sluice_status time_tasks(sluice_context *context, graph_kind kind, const grids *on,
                                int64_t count, double *seconds) {
    sluice_operand operands[MAX_ARRAYS];
    sluice_task task = {.operation = &empty_operation, .operands = operands};
    sluice_sequence *sequence = NULL;
    SLUICE_TRY(sluice_sequence_create(context, &sequence));
    sluice_context_reset_counters(context);
    double start = start_clock();
    for (int64_t index = 0; index < count; index++) {
        task.operand_count = graphs[kind].operands(on, index, operands);
        if (sluice_submit(sequence, &task) != SLUICE_OK)
            break;
    }
    SLUICE_TRY(sluice_sequence_destroy(sequence));
    *seconds = sluice_seconds() - start;
    int64_t ran = sluice_context_totals(context).tasks;
    if (ran != count)
        return sluice_fail(SLUICE_ERROR_DEVICE, "%" PRId64 " tasks ran, of %" PRId64, ran, count);
    return SLUICE_OK;
}

sluice_status graph_run(sluice_context *context, graph_kind kind, int64_t count, double *seconds) {
    if (count > MAX_TASKS)
        return sluice_fail(SLUICE_ERROR_INPUT, "a graph has at most %d tasks", MAX_TASKS);
    grids on = {.edge = (int64_t)ceil(pow((double)count, graphs[kind].edge_exponent))};
    int64_t side = on.edge * TILE_EDGE;
    const sluice_extent extent = {.type = SLUICE_F32, .rank = 2, .shape = {side, side}};
    float *elements = calloc(graphs[kind].array_count * side * side, sizeof *elements);
    if (!elements)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for %" PRId64 " tasks' tiles", count);
    sluice_status status = SLUICE_OK;
    for (int i = 0; i < graphs[kind].array_count && status == SLUICE_OK; i++)
        status = sluice_array_wrap(context, &extent, elements + i * side * side, NULL,
                                   SLUICE_READ_WRITE, &on.arrays[i]);
    if (status == SLUICE_OK)
        status = time_tasks(context, kind, &on, count, seconds);
    for (int i = 0; i < MAX_ARRAYS; i++)
        status = first_failure(status, sluice_array_destroy(on.arrays[i]));
    free(elements);
    return status;
}
