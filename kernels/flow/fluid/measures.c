#include "measures.h"

#include "../stages.h"
#include "../vessel/vessel.h"
#include "steps.h"

#include <array_parts.h>

static void add_sums(const sluice_flow *flow, stage_list *list, const kernel *cells, int which) {
    const fluid_box given = fluid_box_of(flow);
    add_stage(list, cells, &given, OF_GUESS,
              (sluice_stage_operand[VIEW_COUNT]){[OF_GUESS] =
                                                     with_halo(flow->velocity, fate_of_kept(flow)),
                                                 [SUMS] = slab_sums(flow, which)});
}

static double wall_faces(const flow_box *box) {
    double faces = 0;
    for (int axis = 0; axis < GRID_AXES; axis++)
        faces += box->has_walls[axis] * 2 * cells_in(box) / (double)box->shape[axis];
    return faces;
}

sluice_status measures_take(sluice_flow *flow, bool in_full, sluice_flow_measures *measures) {
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_sums(flow, &list, &survey_kernel, 0);
    if (in_full)
        add_sums(flow, &list, &means_kernel, 1);
    SLUICE_TRY(flow_end_sweep(flow, &list));
    tally total;
    double cells = cells_in(&flow->box), spacing = flow->box.spacing;
    SLUICE_TRY(read_sums(flow, WITH_PEAKS, 0, &total));
    *measures = (sluice_flow_measures){
        .energy = total.first / cells / 2,
        .dissipation = plasma_viscosity(flow) * total.second / cells / (spacing * spacing),
        .speed = total.third,
        .divergence = total.third > 0 ? total.fourth / total.third : 0,
        .fluid_share = flow->vessel ? vessel_measure_size(flow).fluid_share : 1};
    if (!in_full)
        return SLUICE_OK;
    SLUICE_TRY(read_sums(flow, WITH_SUMS, 1, &total));
    measures->mean_velocity[Z] = total.first / cells;
    measures->mean_velocity[Y] = total.second / cells;
    measures->mean_velocity[X] = total.third / cells;
    if (flow->vessel)
        return vessel_shear_stress(flow, &measures->wall_shear_stress);
    if (wall_faces(&flow->box) > 0)
        measures->wall_shear_stress =
            flow->setup.viscosity * total.fourth / wall_faces(&flow->box) / spacing;
    return SLUICE_OK;
}
