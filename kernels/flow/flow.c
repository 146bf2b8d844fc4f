/* A flow's life: its arrays, and the loop over its steps. */
#include "checks.h"
#include "fluid/measures.h"
#include "fluid/pace.h"
#include "fluid/solvers.h"
#include "fluid/steps.h"
#include "immersed/immersed.h"
#include "plan.h"
#include "vessel/vessel.h"

#include <crew_choice.h>
#include <math.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>

/* The first step's length, as a share of the clock's time step: see state.h. */
static const double first_share = 2.0 / 3;

/* The share of a step that is lost in the rounding of times. */
static const double rounding = 1e-6;

sluice_status flow_scratch(const sluice_flow *flow, int components, sluice_array **array) {
    const int64_t *shape = flow->box.shape;
    return sluice_array_scratch(
        flow->context,
        &(sluice_extent){SLUICE_F64, GRID_AXES, {shape[Z], components * shape[Y], shape[X]}},
        array);
}

void flow_begin_sweep(const sluice_flow *flow, stage_list *list) {
    const flow_plan *plan = &flow->plan;
    stages_begin(list,
                 (sluice_sweep){.slab_count = plan->slab_count,
                                .cuts = plan->cuts,
                                .periodic = !flow->box.has_walls[Z],
                                .devices = plan->members.mask},
                 flow->box.shape[Y], flow->box.shape[X]);
}

uint32_t flow_slab_owner(const sluice_flow *flow, int64_t slab) {
    return crew_slab_owner(&flow->plan.members, slab, flow->plan.slab_count);
}

static sluice_status make_arrays(sluice_flow *flow, bool is_forced) {
    sluice_array **scalars[] = {&flow->pressure,  &flow->divergence, &flow->potential,
                                &flow->change[Z], &flow->change[Y],  &flow->change[X]};
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++)
        SLUICE_TRY(flow_scratch(flow, 1, scalars[i]));
    SLUICE_TRY(flow_scratch(flow, GRID_AXES, &flow->velocity));
    SLUICE_TRY(flow_scratch(flow, GRID_AXES, &flow->guess));
    const sluice_extent sums = {SLUICE_F64, 2, {flow->box.shape[Z], TALLY_COUNT}};
    SLUICE_TRY(sluice_array_scratch(flow->context, &sums, &flow->sums[0]));
    SLUICE_TRY(sluice_array_scratch(flow->context, &sums, &flow->sums[1]));
    return is_forced ? flow_scratch(flow, GRID_AXES, &flow->force) : SLUICE_OK;
}

/* The length of the next step. */
static double next_length(const sluice_flow *flow) {
    return flow->clock.time_step * (flow->clock.step == 0 ? first_share : 1);
}

static sluice_status take_pace(sluice_flow *flow, double length, bool implicit) {
    return steps_retime(flow, length / (flow->clock.step == 0 ? first_share : 1), implicit);
}

static sluice_status build(sluice_flow *flow, const sluice_flow_setup *setup) {
    bool has_vessel = setup->mask || setup->wall_distance;
    SLUICE_TRY(sluice_sequence_create(flow->context, &flow->sequence));
    /* The kernels are bound by memory, and nearly each waits for the one before. */
    sluice_sequence_use_streams(flow->sequence, 1);
    SLUICE_TRY(make_arrays(flow, has_vessel || setup->cells));
    SLUICE_TRY(solvers_create(flow));
    SLUICE_TRY(flow_make_plan(flow, setup));
    SLUICE_TRY(has_vessel ? vessel_create(flow, setup) : SLUICE_OK);
    SLUICE_TRY(setup->cells ? immersed_create(flow, setup) : SLUICE_OK);
    SLUICE_TRY(steps_start(flow, setup));
    sluice_flow_measures found;
    SLUICE_TRY(measures_take(flow, false, &found));
    SLUICE_TRY(sluice_sequence_wait(flow->sequence));
    if (!isfinite(found.energy))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the given velocity is too large to be squared: change its units");
    flow->first_speed = flow->last_speed = found.speed;
    pace first = pace_first(flow);
    flow->limit = first.limit;
    SLUICE_TRY(take_pace(flow, first.time_step, first.implicit));
    return has_vessel ? vessel_meet_jump(flow) : SLUICE_OK;
}

sluice_status sluice_flow_create(sluice_context *context, const sluice_flow_setup *setup,
                                 double duration, sluice_flow **flow) {
    if (!context || !setup || !flow)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a flow needs a context, a setup and a place for its handle");
    *flow = NULL;
    SLUICE_TRY(flow_check_setup(setup, duration));
    sluice_flow *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory();
    *made =
        (sluice_flow){.context = context,
                      .setup = *setup,
                      .box.spacing = setup->spacing,
                      .clock = setup->resumes.step > 0 ? setup->resumes : (sluice_flow_clock){0},
                      .duration = duration,
                      .implicit_viscosity = setup->viscosity / setup->density};
    made->setup.mask = made->setup.wall_distance = NULL;
    made->setup.cells = NULL;
    memset(made->setup.fields, 0, sizeof made->setup.fields);
    for (int axis = 0; axis < GRID_AXES; axis++) {
        made->box.shape[axis] = setup->shape[axis];
        made->box.has_walls[axis] = setup->walls[axis].present;
    }
    sluice_status status = build(made, setup);
    if (status == SLUICE_OK)
        *flow = made;
    else
        sluice_flow_destroy(made);
    return status;
}

void sluice_flow_destroy(sluice_flow *flow) {
    if (!flow)
        return;
    sluice_sequence_destroy(flow->sequence);
    immersed_destroy(flow->immersed);
    vessel_destroy(flow->vessel);
    solvers_destroy(flow->solvers);
    sluice_array *arrays[] = {flow->velocity,  flow->guess,      flow->pressure,  flow->force,
                              flow->viscosity, flow->change[Z],  flow->change[Y], flow->change[X],
                              flow->potential, flow->divergence, flow->sums[0],   flow->sums[1]};
    for (size_t i = 0; i < sizeof arrays / sizeof(sluice_array *); i++)
        sluice_array_destroy(arrays[i]);
    free(flow->plan.cuts);
    free(flow->plan.slab_numbers);
    free(flow);
}

sluice_flow_clock sluice_flow_now(const sluice_flow *flow) {
    sluice_flow_clock now = flow->clock;
    now.time_step = next_length(flow);
    return now;
}

sluice_flow_plan sluice_flow_describe(const sluice_flow *flow) {
    return (sluice_flow_plan){(int64_t)cells_in(&flow->box) * SLUICE_FLOW_CELL_BYTES,
                              flow->plan.thickness, flow->plan.streams, flow->limit,
                              pace_wanted(flow).time_step};
}

static sluice_status judge(sluice_flow *flow, bool in_full, sluice_flow_measures *measures) {
    SLUICE_TRY(measures_take(flow, in_full, measures));
    return pace_judge(flow, measures);
}

static sluice_status check(sluice_flow *flow) {
    sluice_flow_measures found;
    SLUICE_TRY(judge(flow, false, &found));
    flow->last_speed = found.speed;
    return SLUICE_OK;
}

static double steps_in(double span, double length) {
    return fmax(1, ceil(span / length - rounding));
}

static bool divides(double length, double span) {
    return steps_in(span, length) - span / length <= rounding;
}

/* The last few steps of a span are shortened alike, so that one ends it. A new choice is fitted
 * before it is taken, since it often comes to the step that there is. */
static pace next_pace(const sluice_flow *flow, double span) {
    double present = next_length(flow);
    bool is_due = flow->clock.step > 0 && flow->clock.step % STEPS_BETWEEN_CHECKS == 0;
    pace next = is_due ? pace_choose(flow) : (pace){present, flow->clock.implicit, flow->limit};
    double left = steps_in(span, next.time_step);
    if (left <= STEPS_BETWEEN_CHECKS && !divides(next.time_step, span))
        next.time_step =
            steps_in(span, present) == left && divides(present, span) ? present : span / left;
    return next;
}

static sluice_status take_steps(sluice_flow *flow, int64_t steps, double until) {
    bool is_open = false;
    for (; steps > 0 && flow->clock.time < until; steps--) {
        double span = until - flow->clock.time;
        if (span < rounding * next_length(flow) && flow->clock.step > 0) {
            flow->clock.time = until;
            break;
        }
        pace next = next_pace(flow, span);
        flow->limit = next.limit;
        if (next.time_step != next_length(flow) || next.implicit != flow->clock.implicit) {
            SLUICE_TRY(is_open ? step_close(flow) : SLUICE_OK);
            is_open = false;
            SLUICE_TRY(take_pace(flow, next.time_step, next.implicit));
        }
        double length = next_length(flow);
        double end = steps_in(span, length) == 1 ? until : flow->clock.time + length;
        SLUICE_TRY(step_open(flow, is_open, end));
        flow->clock.time = end;
        is_open = ++flow->clock.step > 1 && flow->clock.step % STEPS_BETWEEN_CHECKS != 0;
        if (!is_open) {
            SLUICE_TRY(step_close(flow));
            SLUICE_TRY(flow->clock.step == 1 ? take_pace(flow, length, flow->clock.implicit)
                                             : check(flow));
        }
    }
    return is_open ? step_close(flow) : SLUICE_OK;
}

sluice_status sluice_flow_advance(sluice_flow *flow, int64_t steps, double until) {
    if (!flow || steps < 0 || isnan(until))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "advancing needs a flow, steps that are not negative, and a time");
    SLUICE_TRY(sluice_sequence_report(flow->sequence, SLUICE_OK));
    sluice_sequence_report(flow->sequence, take_steps(flow, steps, until));
    return sluice_sequence_wait(flow->sequence);
}

sluice_status sluice_flow_measure(sluice_flow *flow, sluice_flow_measures *measures) {
    if (!flow || !measures)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "measuring needs a flow and a place for the measures");
    return sluice_sequence_report(flow->sequence, judge(flow, true, measures));
}
