#include "model.h"
#include "units.h"

#include <math.h>

/* The six parameters of a place follow `first`. */
static region region_of(const int64_t shape[AXES], const double *first) {
    region made;
    for (int axis = 0; axis < AXES; axis++) {
        made.centre[axis] = (float)(first[axis] * (double)shape[axis]);
        made.inverse_radius[axis] = (float)(1 / (first[AXES + axis] * (double)shape[axis]));
    }
    return made;
}

anatomy model_anatomy(const sluice_tissue_setup *setup) {
    const double *value = sluice_parameters_values(setup->parameters);
    injury_kind injury = (injury_kind)value[P_INJURY];
    anatomy made = {
        .seed = setup->seed,
        .epithelium = llround(value[P_EPITHELIUM] / value[P_PATCH_SIZE]),
        .capillary_rate = (uint32_t)ceil(0x1p32 * value[P_PATCH_SIZE] / value[P_CAPILLARY_SPACING]),
        .fibroblasts = (float)count_a_patch(value, P_FIBROBLAST_DENSITY),
        .stressed = region_of(setup->shape, &value[P_STRESS_Z]),
        .wound = region_of(setup->shape, &value[P_WOUND_Z]),
        .injury = injury,
        .shape = (wound_shape)value[P_WOUND_SHAPE],
        .severity = (float)value[injury == SURGICAL ? P_WOUND_SEVERITY : P_PHONOTRAUMA_SEVERITY],
        .debris = (float)value[P_DEBRIS],
        .lethality = (float)value[P_LETHALITY],
        .bleeds = (float)count_a_patch(value, P_BLEEDS)};
    for (int axis = 0; axis < AXES; axis++)
        made.sides[axis] = setup->shape[axis];
    for (int c = 0; c < CHEMICALS; c++)
        made.baseline[c] = (float)value[of_chemical(P_TNF_BASELINE, c)];
    return made;
}
