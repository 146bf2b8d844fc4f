#include "steps.h"

#include "../immersed/immersed.h"
#include "../stages.h"
#include "../vessel/vessel.h"
#include "copies.h"
#include "solvers.h"

#include <math.h>
#include <string.h>

fluid_box fluid_box_of(const sluice_flow *flow) {
    fluid_box made = {.box = flow->box, .pattern = flow->setup.start};
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (flow->box.has_walls[axis])
            memcpy(made.wall_velocity[axis], flow->setup.walls[axis].velocity,
                   sizeof *made.wall_velocity);
    return made;
}

static void add_divergence(const sluice_flow *flow, stage_list *list, bool adds_guess) {
    sluice_fate kept = fate_of_kept(flow);
    add_stage(list, adds_guess ? &diverge_with_guess_kernel : &diverge_kernel,
              &(projection){.box = flow->box}, DIVERGENCE,
              (sluice_stage_operand[VIEW_COUNT]){
                  [CHANGE_Z] = with_halo(flow->change[Z], kept),
                  [CHANGE_Y] = used(flow->change[Y], SLUICE_READ, kept),
                  [CHANGE_X] = used(flow->change[X], SLUICE_READ, kept),
                  [ADDED_GUESS] = with_halo(adds_guess ? flow->guess : NULL, kept),
                  [DIVERGENCE] = used(flow->divergence, SLUICE_WRITE, kept)});
}

/* With no force and explicit viscosity, the projection would take out just what the last pressure
 * put in. A step then does without it, and a flow that streams has one field less to move. */
static bool needs_last_pressure(const sluice_flow *flow) {
    return flow->clock.implicit || flow->force;
}

static void add_projection(const sluice_flow *flow, stage_list *list, const projection *given,
                           bool adds_guess, sluice_fate of_pressure) {
    sluice_fate kept = fate_of_kept(flow), spent = fate_of_spent(flow);
    add_stage(
        list, adds_guess ? &project_with_guess_kernel : &project_kernel, given, PRESSURE,
        (sluice_stage_operand[VIEW_COUNT]){
            [CHANGE_Z] = used(flow->change[Z], SLUICE_READ, spent),
            [CHANGE_Y] = used(flow->change[Y], SLUICE_READ, spent),
            [CHANGE_X] = used(flow->change[X], SLUICE_READ, spent),
            [VELOCITY] = used(flow->velocity, SLUICE_READ_WRITE, kept),
            [NEXT_GUESS] = used(flow->guess, adds_guess ? SLUICE_READ_WRITE : SLUICE_WRITE, kept),
            [DIVERGENCE] = used(adds_guess ? flow->divergence : NULL, SLUICE_READ, spent),
            [POTENTIAL] = with_halo(flow->potential, spent),
            [PRESSURE] =
                used(flow->pressure, given->replaces_pressure ? SLUICE_WRITE : SLUICE_READ_WRITE,
                     of_pressure)});
}

static void add_end_of_step(const sluice_flow *flow, stage_list *list, sluice_fate of_pressure) {
    const projection given = {
        flow->box, flow->clock.step == 1 ? 1.5 : 1, step_rate(flow) * flow->box.spacing,
        -flow->implicit_viscosity / flow->box.spacing, !needs_last_pressure(flow)};
    add_projection(flow, list, &given, flow->clock.implicit, of_pressure);
}

static void add_prediction(const sluice_flow *flow, stage_list *list, const double *drive) {
    double spacing = flow->box.spacing;
    bool implicit = flow->clock.implicit;
    prediction given = {.box = flow->box,
                        .viscosity = plasma_viscosity(flow),
                        .per_spacing = 1 / spacing,
                        .per_time_step = 1 / flow->clock.time_step,
                        .guess_factor = !implicit,
                        .rate_factor = implicit ? -spacing * spacing / flow->implicit_viscosity
                                                : 1 / step_rate(flow)};
    memcpy(given.wall_velocity, fluid_box_of(flow).wall_velocity, sizeof given.wall_velocity);
    if (!flow->vessel)
        memcpy(given.drive, drive, sizeof given.drive);
    sluice_fate kept = fate_of_kept(flow), spent = fate_of_spent(flow);
    const kernel *cells = flow->viscosity ? &predict_varying_kernel
                          : flow->force   ? &predict_forced_kernel
                          : implicit      ? &predict_kernel
                                          : &predict_freely_kernel;
    add_stage(
        list, cells, &given, TO_CHANGE,
        (sluice_stage_operand[VIEW_COUNT]){
            [OF_GUESS] = with_halo(flow->guess, implicit ? kept : spent),
            [OF_PRESSURE] = with_halo(needs_last_pressure(flow) ? flow->pressure : NULL, kept),
            [OF_VISCOSITY] = with_halo(flow->viscosity, spent),
            [OF_VELOCITY] = used(flow->velocity, SLUICE_READ, kept),
            [OF_FORCE] = used(flow->force, SLUICE_READ, spent),
            [TO_CHANGE + Z] = used(flow->change[Z], SLUICE_WRITE, kept),
            [TO_CHANGE + Y] = used(flow->change[Y], SLUICE_WRITE, kept),
            [TO_CHANGE + X] = used(flow->change[X], SLUICE_WRITE, kept)});
}

static double phase_at(const sluice_flow_setup *setup, double time) {
    return setup->period > 0 ? sin(2 * M_PI * time / setup->period) : 0;
}

sluice_status step_open(sluice_flow *flow, bool is_open, double end_time) {
    const sluice_flow_setup *setup = &flow->setup;
    double drive[GRID_AXES], phase = phase_at(setup, end_time);
    for (int axis = 0; axis < GRID_AXES; axis++)
        drive[axis] = (setup->drop[axis] + setup->pulse[axis] * phase) / setup->density;
    stage_list list;
    flow_begin_sweep(flow, &list);
    if (is_open)
        add_end_of_step(flow, &list,
                        needs_last_pressure(flow) ? fate_of_kept(flow) : fate_of_spent(flow));
    if (flow->vessel)
        vessel_add_force(flow, &list, drive, phase - phase_at(setup, flow->clock.time));
    if (flow->immersed) {
        SLUICE_TRY(cut_sweep(flow, &list));
        SLUICE_TRY(is_open ? immersed_move(flow) : SLUICE_OK);
        SLUICE_TRY(immersed_force(flow));
    }
    add_prediction(flow, &list, drive);
    if (flow->clock.implicit) {
        SLUICE_TRY(cut_sweep(flow, &list));
        SLUICE_TRY(flow_solve_viscous(flow));
    }
    add_divergence(flow, &list, flow->clock.implicit);
    SLUICE_TRY(flow_end_sweep(flow, &list));
    return solve_potential(flow);
}

sluice_status step_close(sluice_flow *flow) {
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_end_of_step(flow, &list, fate_of_kept(flow));
    SLUICE_TRY(flow_end_sweep(flow, &list));
    return flow->immersed ? immersed_move(flow) : SLUICE_OK;
}

sluice_status steps_start(sluice_flow *flow, const sluice_flow_setup *setup) {
    if (setup->resumes.step > 0)
        return copies_take_fields(flow, setup);
    sluice_fate kept = fate_of_kept(flow);
    const fluid_box given = fluid_box_of(flow);
    stage_list list;
    flow_begin_sweep(flow, &list);
    add_stage(
        &list, &start_kernel, &given, PRESSURE,
        (sluice_stage_operand[VIEW_COUNT]){[CHANGE_Z] = used(flow->change[Z], SLUICE_WRITE, kept),
                                           [CHANGE_Y] = used(flow->change[Y], SLUICE_WRITE, kept),
                                           [CHANGE_X] = used(flow->change[X], SLUICE_WRITE, kept),
                                           [VELOCITY] = used(flow->velocity, SLUICE_WRITE, kept),
                                           [PRESSURE] = used(flow->pressure, SLUICE_WRITE, kept)});
    SLUICE_TRY(cut_sweep(flow, &list));
    SLUICE_TRY(copies_take_fields(flow, setup));
    add_divergence(flow, &list, false);
    SLUICE_TRY(cut_sweep(flow, &list));
    SLUICE_TRY(solve_potential(flow));
    add_projection(flow, &list, &(projection){.box = flow->box}, false, kept);
    return flow_end_sweep(flow, &list);
}

sluice_status steps_retime(sluice_flow *flow, double time_step, bool implicit) {
    double ratio = time_step / flow->clock.time_step;
    flow->clock.time_step = time_step;
    flow->clock.implicit = implicit;
    if (flow->clock.step > 0 && ratio != 1) {
        stage_list list;
        flow_begin_sweep(flow, &list);
        add_stage(&list, &reach_anew_kernel, &(projection){flow->box, .reach = ratio}, VELOCITY,
                  (sluice_stage_operand[VIEW_COUNT]){
                      [VELOCITY] = used(flow->velocity, SLUICE_READ, fate_of_kept(flow)),
                      [NEXT_GUESS] = used(flow->guess, SLUICE_READ_WRITE, fate_of_kept(flow))});
        SLUICE_TRY(flow_end_sweep(flow, &list));
        SLUICE_TRY(flow->immersed ? immersed_retime(flow, ratio) : SLUICE_OK);
    }
    SLUICE_TRY(solvers_retime(flow));
    return flow->vessel ? vessel_retime(flow) : SLUICE_OK;
}
