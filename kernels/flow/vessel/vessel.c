#include "vessel.h"

#include "../stages.h"
#include "kernels.h"
#include "shape.h"

#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>

static const double implicit_gain = 0.3, explicit_gain = 0.15; /* see loop_gain() */

sluice_status vessel_create(sluice_flow *flow, const sluice_flow_setup *setup) {
    vessel *own = flow->vessel = calloc(1, sizeof *own);
    if (!own)
        return out_of_memory();
    SLUICE_TRY(flow_scratch(flow, 1, &own->distance));
    SLUICE_TRY(flow_scratch(flow, GRID_AXES, &own->drag));
    SLUICE_TRY(flow_scratch(flow, GRID_AXES, &own->grip));
    SLUICE_TRY(flow_scratch(flow, GRID_AXES, &own->hold));
    SLUICE_TRY(is_nonzero(setup->pulse) ? flow_scratch(flow, GRID_AXES, &own->pulse_hold)
                                        : SLUICE_OK);
    return shape_vessel(flow, setup);
}

void vessel_destroy(vessel *own) {
    if (!own)
        return;
    sluice_array_destroy(own->distance);
    sluice_array_destroy(own->drag);
    sluice_array_destroy(own->grip);
    sluice_array_destroy(own->hold);
    sluice_array_destroy(own->pulse_hold);
    free(own);
}

vessel_size vessel_measure_size(const sluice_flow *flow) {
    const vessel *own = flow->vessel;
    return (vessel_size){own->volume / cells_in(&flow->box),
                         2 * own->volume / own->area * flow->box.spacing};
}

static double viscous_rate(const sluice_flow *flow) {
    return plasma_viscosity(flow) / (flow->box.spacing * flow->box.spacing);
}

static double implicit_rate(const sluice_flow *flow) {
    return flow->implicit_viscosity / (flow->box.spacing * flow->box.spacing);
}

/* The share of a slip that the grip takes away in a step, and likewise the links. With implicit
 * viscosity their sum is stable below 2/3, and below r^2 (1 + 4 r) where the plasma's is only r of
 * it. Explicit viscosity needs no links, and at its longest step leaves 0.17. */
static double loop_gain(const sluice_flow *flow) {
    double ratio = plasma_viscosity(flow) / flow->implicit_viscosity;
    return flow->clock.implicit ? fmin(implicit_gain, ratio * ratio * (1 + 4 * ratio) / 2)
                                : explicit_gain;
}

/* Finds the velocity that `given`'s forces make in a step, and has a kernel write a result from it.
 */
static sluice_status respond(sluice_flow *flow, const wall_tuning *given, const kernel *cells,
                             sluice_stage_operand grip, sluice_stage_operand hold) {
    sluice_fate kept = fate_of_kept(flow);
    sluice_stage_operand operands[VIEW_COUNT] = {[WALL_DRAG] =
                                                     used(flow->vessel->drag, SLUICE_READ, kept)};
    stage_list list;
    flow_begin_sweep(flow, &list);
    for (int c = 0; c < GRID_AXES; c++)
        operands[WALL_CHANGE + c] = used(flow->change[c], SLUICE_WRITE, kept);
    add_stage(&list, &set_sources_kernel, given, WALL_DRAG, operands);
    SLUICE_TRY(cut_sweep(flow, &list));
    SLUICE_TRY(flow_solve_viscous(flow));
    for (int c = 0; c < GRID_AXES; c++)
        operands[WALL_CHANGE + c] = used(flow->change[c], SLUICE_READ, fate_of_spent(flow));
    operands[WALL_GRIP] = grip;
    operands[WALL_HOLD] = hold;
    add_stage(&list, cells, given, WALL_DRAG, operands);
    return flow_end_sweep(flow, &list);
}

/* With a unit force on the shell. */
static wall_tuning tuning_of(const sluice_flow *flow) {
    double unit = flow->clock.implicit ? -1 / implicit_rate(flow) : 1 / step_rate(flow);
    return (wall_tuning){flow->box, unit, {0}, loop_gain(flow), viscous_rate(flow), false};
}

/* Finds the hold that keeps the wall still in a step in which `drop` sets in. A long step would
 * otherwise throw all of the fluid forward before the wall caught it. */
static sluice_status balance(sluice_flow *flow, const double *drop, bool adds, sluice_array *hold) {
    if (!flow->clock.implicit)
        return SLUICE_OK;
    sluice_fate kept = fate_of_kept(flow);
    wall_tuning given = tuning_of(flow);
    for (int c = 0; c < GRID_AXES; c++)
        given.in_fluid[c] = given.on_shell * drop[c] / flow->setup.density;
    given.on_shell = 0;
    given.adds = adds;
    return respond(flow, &given, &start_hold_kernel, used(flow->vessel->grip, SLUICE_READ, kept),
                   used(hold, adds ? SLUICE_READ_WRITE : SLUICE_WRITE, kept));
}

/* A step's response to forces is a positive matrix. Dividing each row by its sum over the shell
 * makes its largest eigenvalue 1, whatever the shape of the wall. */
sluice_status vessel_retime(sluice_flow *flow) {
    const vessel *own = flow->vessel;
    const wall_tuning given = tuning_of(flow);
    SLUICE_TRY(respond(flow, &given, &set_grip_kernel,
                       used(own->grip, SLUICE_WRITE, fate_of_kept(flow)),
                       (sluice_stage_operand){0}));
    SLUICE_TRY(own->pulse_hold ? balance(flow, flow->setup.pulse, false, own->pulse_hold)
                               : SLUICE_OK);
    return flow->clock.step == 0 ? balance(flow, flow->setup.drop, false, own->hold) : SLUICE_OK;
}

sluice_status vessel_meet_jump(sluice_flow *flow) {
    const double *jump = flow->setup.drop_jump;
    return flow->clock.step > 0 && is_nonzero(jump) ? balance(flow, jump, true, flow->vessel->hold)
                                                    : SLUICE_OK;
}

/* At a diffusion number D, the hold's finest detail settles in about 25 sqrt(D) steps. */
double vessel_longest_step(const sluice_flow *flow) {
    const double steps_to_settle = 25, settlings = 10, least_diffusion_number = 8;
    double span = fmax(flow->duration, flow->clock.time), rate = viscous_rate(flow);
    if (flow->setup.period > 0)
        span = fmin(span, flow->setup.period / 2);
    return fmax(least_diffusion_number, pow(span * rate / settlings / steps_to_settle, 2.0 / 3)) /
           rate;
}

void vessel_add_force(const sluice_flow *flow, stage_list *list, const double drive[GRID_AXES],
                      double swing) {
    const vessel *own = flow->vessel;
    double link = flow->clock.implicit ? loop_gain(flow) * implicit_rate(flow) : 0;
    /* A gentle hold would leave the mean flow ringing, unless its damping stays at full strength.
     */
    double lead = flow->clock.implicit ? implicit_gain / loop_gain(flow) : 1;
    sluice_array *pulse_hold = flow->clock.implicit ? own->pulse_hold : NULL;
    const wall_forcing given = {flow->box, viscous_rate(flow),
                                link,      {drive[Z], drive[Y], drive[X]},
                                lead,      pulse_hold ? swing : 0};
    sluice_fate kept = fate_of_kept(flow);
    add_stage(
        list, &answer_slip_kernel, &given, WALL_DRAG,
        (sluice_stage_operand[VIEW_COUNT]){[WALL_INPUT] = with_halo(flow->velocity, kept),
                                           [WALL_DRAG] = with_halo(own->drag, kept),
                                           [WALL_HOLD] = with_halo(own->hold, kept),
                                           [WALL_GRIP] = used(own->grip, SLUICE_READ, kept),
                                           [WALL_RESULT] = used(flow->force, SLUICE_WRITE, kept)});
    add_stage(list, &hold_fluid_kernel, &given, WALL_DRAG,
              (sluice_stage_operand[VIEW_COUNT]){
                  [WALL_DRAG] = used(own->drag, SLUICE_READ, kept),
                  [WALL_HOLD] = used(own->hold, SLUICE_READ_WRITE, kept),
                  [WALL_GRIP] = used(pulse_hold, SLUICE_READ, kept),
                  [WALL_RESULT] = used(flow->force, SLUICE_READ_WRITE, kept)});
}

sluice_status vessel_shear_stress(sluice_flow *flow, double *mean) {
    const vessel *own = flow->vessel;
    sluice_fate kept = fate_of_kept(flow);
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_stage(&list, &sum_shear_kernel,
              &(wall_forcing){flow->box, .viscous_rate = viscous_rate(flow)}, WALL_DRAG,
              (sluice_stage_operand[VIEW_COUNT]){[WALL_INPUT] = with_halo(flow->velocity, kept),
                                                 [WALL_DRAG] = with_halo(own->drag, kept),
                                                 [WALL_HOLD] = used(own->hold, SLUICE_READ, kept),
                                                 [SUMS] = slab_sums(flow, 0)});
    SLUICE_TRY(flow_end_sweep(flow, &list));
    tally lost;
    SLUICE_TRY(read_sums(flow, WITH_SUMS, 0, &lost));
    *mean = flow->setup.density * flow->box.spacing * lost.first / own->area;
    return SLUICE_OK;
}

sluice_array *vessel_distance(const vessel *own) {
    return own->distance;
}

sluice_array *vessel_hold(const vessel *own) {
    return own->hold;
}
