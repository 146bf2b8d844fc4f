#include "stages.h"

#include <array_parts.h>

#include <sizes.h>

void stages_begin(stage_list *list, sluice_sweep sweep, int64_t rows, int64_t columns) {
    list->sweep = sweep;
    list->sweep.stages = list->stages;
    list->slab_shape[Z] = 0;
    list->slab_shape[Y] = rows;
    list->slab_shape[X] = columns;
    for (int64_t i = 0; i < sweep.slab_count; i++)
        list->slab_shape[Z] = most(list->slab_shape[Z], sweep.cuts[i + 1] - sweep.cuts[i]);
}

void stages_add(stage_list *list, kernel_arguments arguments,
                const sluice_stage_operand operands[VIEW_COUNT]) {
    int index = list->sweep.stage_count++;
    sluice_stage *stage = &list->stages[index];
    *stage = (sluice_stage){.operation = &arguments.cells->operation,
                            .operands = list->operands[index],
                            .arguments = &list->arguments[index],
                            .argument_bytes = sizeof arguments,
                            .cost = kernel_cost(&arguments, list->slab_shape)};
    for (int i = 0; i < VIEW_COUNT; i++) {
        const sluice_stage_operand *used = &operands[i];
        if (!used->array)
            continue;
        arguments.present |= (used->radius > 0 ? 7U : 1U) << i;
        list->operands[index][stage->operand_count++] = *used;
        if (used->axis != SLUICE_UNCUT && i != SUMS)
            stage->cost.bytes += (double)array_bytes(used->array) / (double)list->sweep.slab_count *
                                 (used->access == SLUICE_READ_WRITE ? 2 : 1);
    }
    list->arguments[index] = arguments;
}
