/* From the caller's mask or distance to the wall's distance, drags and size. */
#include "shape.h"

#include "../fluid/copies.h"
#include "../stages.h"
#include "kernels.h"
#include "path.h"

/* A mask's distances are exact up to this many cells and a half, and stop there. */
enum { MASK_REACH = 5, SPREADS = GRID_AXES * MASK_REACH, BLURS = GRID_AXES * 2 };

static const char *name_of(const sluice_flow_setup *setup) {
    return setup->mask ? "the mask" : "the wall distance";
}

static sluice_status read_input(const sluice_flow *flow, const sluice_flow_setup *setup,
                                sluice_array *result) {
    tally found;
    SLUICE_TRY(flow_import(
        flow,
        &(caller_array){name_of(setup), setup->mask ? setup->mask : setup->wall_distance,
                        setup->mask ? (MASK_REACH + 0.5) * (MASK_REACH + 0.5) : 0},
        result, 0, &found));
    if (found.first == 0 || found.second == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has no %s cell: it must be %s", name_of(setup),
                           found.first == 0 ? "fluid" : "solid",
                           setup->mask ? "0 in the solid and any other number in the fluid"
                                       : "negative in the solid and positive in the fluid");
    return SLUICE_OK;
}

static sluice_status filter(const sluice_flow *flow, const kernel *cells,
                            const wall_spreading *given, sluice_array *from, sluice_array *to) {
    sluice_fate kept = fate_of_kept(flow);
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_stage(
        &list, cells, given, WALL_INPUT,
        (sluice_stage_operand[VIEW_COUNT]){
            [WALL_INPUT] = with_halo(from, kept), [WALL_RESULT] = used(to, SLUICE_WRITE, kept)});
    return flow_end_sweep(flow, &list);
}

/* A cell k cells away adds (k - 1/2)^2 to a squared distance. Each further cell adds more than the
 * last, so passes that look at one neighbour find the least sum, however thin the slabs are. */
static sluice_status spread_mask(const sluice_flow *flow, sluice_array *const turns[2]) {
    for (int pass = 0; pass < SPREADS; pass++) {
        int passed = pass % MASK_REACH;
        const wall_spreading given = {flow->box, pass / MASK_REACH, passed == 0 ? 0.25 : 2 * passed,
                                      pass == SPREADS - 1};
        SLUICE_TRY(filter(flow, &spread_wall_kernel, &given, turns[(SPREADS - pass) % 2],
                          turns[(SPREADS - pass - 1) % 2]));
    }
    return SLUICE_OK;
}

/* So that the area is that of the wall which the mask stands for, and not of its steps. */
static sluice_status blur_mask(const sluice_flow *flow, sluice_array **blurred) {
    for (int pass = 0; pass < BLURS; pass++) {
        sluice_array *next = flow->change[pass % 2];
        SLUICE_TRY(filter(flow, &blur_wall_kernel,
                          &(wall_spreading){flow->box, .axis = pass % GRID_AXES}, *blurred, next));
        *blurred = next;
    }
    return SLUICE_OK;
}

/* The faces' distances pass through flow->force. */
static sluice_status find_drags_and_size(const sluice_flow *flow, sluice_array *blurred) {
    vessel *own = flow->vessel;
    sluice_fate kept = fate_of_kept(flow), spent = fate_of_spent(flow);
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_stage(&list, &size_wall_kernel, &flow->box, WALL_INPUT,
              (sluice_stage_operand[VIEW_COUNT]){[WALL_INPUT] = with_halo(own->distance, kept),
                                                 [WALL_BLURRED] = with_halo(blurred, kept),
                                                 [SUMS] = slab_sums(flow, 0)});
    add_stage(
        &list, &place_faces_kernel, &flow->box, WALL_INPUT,
        (sluice_stage_operand[VIEW_COUNT]){[WALL_INPUT] = with_halo(own->distance, kept),
                                           [WALL_RESULT] = used(flow->force, SLUICE_WRITE, spent)});
    add_stage(
        &list, &find_drags_kernel, &flow->box, WALL_INPUT,
        (sluice_stage_operand[VIEW_COUNT]){[WALL_INPUT] = with_halo(flow->force, spent),
                                           [WALL_DRAG] = used(own->drag, SLUICE_WRITE, kept),
                                           [WALL_HOLD] = used(own->hold, SLUICE_WRITE, kept)});
    SLUICE_TRY(flow_end_sweep(flow, &list));
    tally size;
    SLUICE_TRY(read_sums(flow, WITH_SUMS, 0, &size));
    own->volume = size.first;
    own->area = size.second;
    return SLUICE_OK;
}

static sluice_status check_paths(const sluice_flow *flow, const sluice_flow_setup *setup) {
    bool winds[GRID_AXES];
    SLUICE_TRY(find_paths_around(flow, flow->vessel->drag, winds));
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (!winds[axis] && (setup->drop[axis] != 0 || setup->pulse[axis] != 0))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s has no path through it along %c, which the pressure gradient "
                               "drives: the vessel must cross the box, and its two ends must meet",
                               name_of(setup), "zyx"[axis]);
    return SLUICE_OK;
}

sluice_status shape_vessel(const sluice_flow *flow, const sluice_flow_setup *setup) {
    sluice_array *const turns[] = {flow->vessel->distance, flow->divergence};
    SLUICE_TRY(read_input(flow, setup, turns[setup->mask ? SPREADS % 2 : 0]));
    sluice_array *blurred = flow->vessel->distance;
    if (setup->mask) {
        SLUICE_TRY(spread_mask(flow, turns));
        SLUICE_TRY(blur_mask(flow, &blurred));
    }
    SLUICE_TRY(find_drags_and_size(flow, blurred));
    return check_paths(flow, setup);
}
