/* The flow's cell kernels as stages of a sweep. */
#ifndef FLOW_STAGES_H
#define FLOW_STAGES_H

#include "state.h"

static inline sluice_stage_operand used(sluice_array *array, sluice_access access,
                                        sluice_fate fate) {
    return (sluice_stage_operand){array, access, .fate = fate};
}

static inline sluice_stage_operand with_halo(sluice_array *array, sluice_fate fate) {
    return (sluice_stage_operand){array, SLUICE_READ, .radius = 1, .fate = fate};
}

static inline sluice_stage_operand slab_sums(const sluice_flow *flow, int which) {
    return (sluice_stage_operand){flow->sums[which], SLUICE_WRITE, .cuts = flow->plan.slab_numbers,
                                  .fate = SLUICE_SPILL};
}

/* Its frame is the cells of a slab, even if the view `shaped_by` is a vector. */
static inline void add_stage(stage_list *list, const kernel *cells, const void *parameters,
                             int shaped_by, const sluice_stage_operand operands[VIEW_COUNT]) {
    kernel_arguments arguments = kernel_arguments_of(cells, false, parameters);
    arguments.shaped_by = shaped_by;
    arguments.shape[Y] = list->slab_shape[Y];
    stages_add(list, arguments, operands);
}

/* Submits the stages so far, and begins another sweep. */
static inline sluice_status cut_sweep(const sluice_flow *flow, stage_list *list) {
    sluice_status status = flow_end_sweep(flow, list);
    flow_begin_sweep(flow, list);
    return status;
}

/* Waits for what slab_sums() got. */
static inline sluice_status read_sums(const sluice_flow *flow, walk order, int which,
                                      tally *total) {
    return kernel_read_total(flow->sequence, order, flow->sums[which], flow->plan.slab_count,
                             total);
}

#endif
