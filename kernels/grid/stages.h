/* Cell kernels as the stages of a sweep along Z. */
#ifndef GRID_STAGES_H
#define GRID_STAGES_H

#include "kernel.h"

#include <sluice/sweep.h>

enum { MOST_STAGES = 20 };

typedef struct {
    sluice_sweep sweep;
    int64_t slab_shape[GRID_AXES]; /* no frame is larger */
    sluice_stage stages[MOST_STAGES];
    kernel_arguments arguments[MOST_STAGES];
    sluice_stage_operand operands[MOST_STAGES][VIEW_COUNT];
} stage_list;

/* `sweep` has no stages yet. */
void stages_begin(stage_list *list, sluice_sweep sweep, int64_t rows, int64_t columns);

/* `operands` has an entry for each view, and those with no array are left out. One with a radius
 * also fills the two views after it. */
void stages_add(stage_list *list, kernel_arguments arguments,
                const sluice_stage_operand operands[VIEW_COUNT]);

static inline sluice_stage_operand uncut(sluice_array *array, sluice_access access) {
    return (sluice_stage_operand){.array = array, .access = access, .axis = SLUICE_UNCUT};
}

#endif
