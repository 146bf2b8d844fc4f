#include "pace.h"

#include "../immersed/immersed.h"
#include "../vessel/vessel.h"

#include <math.h>
#include <stdio.h>

static const double margin = 0.9;

static void bound(pace *so_far, double time_step, const char *limit) {
    if (time_step < so_far->time_step) {
        so_far->time_step = time_step;
        so_far->limit = limit;
    }
}

static double wall_speed(const sluice_flow *flow) {
    double fastest = 0;
    for (int wall = 0; wall < 2 * GRID_AXES; wall++) {
        const double *velocity = flow->setup.walls[wall / 2].velocity[wall % 2];
        fastest = fmax(fastest, fabs(velocity[Z]) + fabs(velocity[Y]) + fabs(velocity[X]));
    }
    return fastest;
}

static double acceleration(const sluice_flow *flow) {
    double sum = 0;
    for (int axis = 0; axis < GRID_AXES; axis++)
        sum += fabs(flow->setup.drop[axis]) + fabs(flow->setup.pulse[axis]);
    return sum / flow->setup.density;
}

/* Between the nearest walls, or INFINITY. */
static double width_of(const sluice_flow *flow) {
    double width = flow->vessel ? 2 * vessel_measure_size(flow).radius : INFINITY;
    for (int axis = 0; axis < GRID_AXES; axis++)
        if (flow->box.has_walls[axis])
            width = fmin(width, (double)flow->box.shape[axis] * flow->box.spacing);
    return width;
}

static double longest_side(const flow_box *box) {
    return box->spacing *
           fmax((double)box->shape[Z], fmax((double)box->shape[Y], (double)box->shape[X]));
}

static int dimensions(const flow_box *box) {
    return (box->shape[Z] > 1) + (box->shape[Y] > 1) + (box->shape[X] > 1);
}

/* Extrapolated advection grows by 3/4 C^4 a step at a Courant number C, which viscosity must take
 * away. Below the least C the growth is too slow to matter. */
static double advective_step(const sluice_flow *flow, double speed) {
    const double least_courant = 0.15, most_courant = flow->immersed ? 0.7 : 1;
    double reynolds = speed * flow->box.spacing / plasma_viscosity(flow);
    double courant = fmin(most_courant, fmax(least_courant, cbrt(8 / (3 * reynolds))));
    return margin * courant * flow->box.spacing / speed;
}

/* Until the next check, a driven flow gains speed, but no more than a channel's walls allow. */
static double driven_step(const sluice_flow *flow) {
    const double courant_gained = 0.05;
    double speed = fmax(flow->last_speed, wall_speed(flow)), push = acceleration(flow);
    double step = advective_step(flow, speed), width = width_of(flow);
    if (push == 0)
        return step;
    double steady = push * width * width / (8 * plasma_viscosity(flow));
    return fmax(
        fmin(step, sqrt(courant_gained * flow->box.spacing / (STEPS_BETWEEN_CHECKS * push))),
        advective_step(flow, speed + steady));
}

static double explicit_viscous_step(const sluice_flow *flow) {
    /* The implicit viscosity may be as little as 3/4 of the largest. */
    double largest = flow->implicit_viscosity * (flow->viscosity ? 4.0 / 3 : 1);
    return margin * flow->box.spacing * flow->box.spacing / (3 * dimensions(&flow->box) * largest);
}

/* The bounds that hold at any speed. */
static pace stiff_pace(const sluice_flow *flow, bool implicit) {
    pace stiff = {implicit ? INFINITY : explicit_viscous_step(flow), implicit,
                  "explicit viscosity"};
    if (flow->immersed)
        bound(&stiff, immersed_longest_step(flow, implicit), "the membranes' stiffness");
    return stiff;
}

static pace stable_pace(const sluice_flow *flow, bool implicit) {
    pace stable = {driven_step(flow), implicit, "advection"};
    if (!implicit) {
        double advective = stable.time_step, viscous = explicit_viscous_step(flow);
        stable.limit = viscous < advective ? "explicit viscosity" : stable.limit;
        stable.time_step = 1 / (1 / advective + 1 / viscous);
    }
    pace stiff = stiff_pace(flow, implicit);
    bound(&stable, stiff.time_step, stiff.limit);
    return stable;
}

/* The slowest viscous mode is followed closely while it lasts. Among cells it is over at once. */
static pace accurate_pace(const sluice_flow *flow, bool implicit) {
    const double steps_a_decay = 50, steps_a_period = 200, steps_a_run = 20;
    pace chosen = stable_pace(flow, implicit);
    double width = width_of(flow);
    double wave = isfinite(width)
                      ? M_PI / width
                      : 2 * M_PI * sqrt(dimensions(&flow->box)) / longest_side(&flow->box);
    double decay_time = 1 / (plasma_viscosity(flow) * wave * wave);
    if (!flow->immersed)
        bound(&chosen, fmax(decay_time, flow->clock.time) / steps_a_decay, "viscous decay");
    if (flow->vessel && !flow->immersed)
        bound(&chosen, vessel_longest_step(flow), "the vessel's wall");
    if (flow->setup.period > 0)
        bound(&chosen, flow->setup.period / steps_a_period, "the pulse");
    if (flow->duration > 0)
        bound(&chosen, flow->duration / steps_a_run, "the length of the run");
    return chosen;
}

static bool should_be_implicit(const sluice_flow *flow) {
    const sluice_flow_setup *setup = &flow->setup;
    if (setup->scheme != SLUICE_VISCOSITY_AUTO)
        return setup->scheme == SLUICE_VISCOSITY_IMPLICIT;
    if (setup->time_step > 0)
        return flow->clock.implicit || setup->time_step > stable_pace(flow, false).time_step;
    /* An implicit step has four solves for one. The two factors keep the choice from flickering. */
    double cost = flow->clock.implicit ? 2 : 2.5;
    return accurate_pace(flow, true).time_step > cost * accurate_pace(flow, false).time_step;
}

pace pace_wanted(const sluice_flow *flow) {
    const double worth_a_change = 1.2, room_to_speed_up = 0.95;
    bool implicit = should_be_implicit(flow);
    if (flow->setup.time_step > 0)
        return (pace){flow->setup.time_step, implicit, "the given time step"};
    pace chosen = accurate_pace(flow, implicit);
    double present = flow->clock.time_step;
    if (chosen.time_step >= present && chosen.time_step < worth_a_change * present)
        chosen.time_step = present;
    else if (chosen.time_step < present)
        chosen.time_step *= room_to_speed_up;
    return chosen;
}

/* After very short steps, a vessel's hold is too rough for a long one. */
pace pace_choose(const sluice_flow *flow) {
    const double most_growth = 2;
    pace chosen = pace_wanted(flow);
    if (flow->vessel && flow->clock.step > 0)
        chosen.time_step = fmin(chosen.time_step, most_growth * flow->clock.time_step);
    return chosen;
}

/* Whether a new flow's drive has just begun or jumped, in a vessel of viscous cells. Its flow rate
 * then rings for some steps however long they are, so they are made short, and soon over. */
static bool is_jolted(const sluice_flow *flow) {
    const double *jump = flow->clock.step > 0 ? flow->setup.drop_jump : flow->setup.drop;
    return flow->vessel && flow->implicit_viscosity > plasma_viscosity(flow) &&
           flow->setup.time_step == 0 && (jump[Z] != 0 || jump[Y] != 0 || jump[X] != 0);
}

pace pace_first(const sluice_flow *flow) {
    const double jolt_divisor = 32;
    const sluice_flow_setup *setup = &flow->setup;
    const sluice_flow_clock *clock = &flow->clock;
    pace chosen = pace_choose(flow);
    if (is_jolted(flow))
        return (pace){chosen.time_step / jolt_divisor, chosen.implicit, chosen.limit};
    /* A flow that resumes is left as an unbroken one would be until its next check. */
    bool goes_on = clock->step > 0 &&
                   (setup->scheme == SLUICE_VISCOSITY_AUTO || chosen.implicit == clock->implicit) &&
                   chosen.time_step >= clock->time_step / (setup->time_step > 0 ? 1 : 2);
    return goes_on ? (pace){clock->time_step, clock->implicit, chosen.limit} : chosen;
}

/* Far above what its start, its walls and its drive could give it. */
static double absurd_speed(const sluice_flow *flow) {
    const double factor = 20, courant_among_cells = 0.25;
    double push = acceleration(flow), side = longest_side(&flow->box);
    double driven =
        fmin(push * flow->clock.time + sqrt(2 * push * side),
             isfinite(width_of(flow)) ? push * side * side / plasma_viscosity(flow) : INFINITY);
    double by_cells =
        flow->immersed ? courant_among_cells * flow->box.spacing / flow->clock.time_step : 0;
    return factor * (flow->first_speed + wall_speed(flow) + driven + by_cells);
}

static sluice_status fail_as_unstable(const sluice_flow *flow, const char *symptom) {
    /* Whatever the cause, the last speed may already be far too high. */
    pace stable = stiff_pace(flow, flow->clock.implicit);
    if (flow->clock.time_step <= stable.time_step)
        stable = stable_pace(flow, flow->clock.implicit);
    char cause[200] = "Try a shorter time step, or a finer grid";
    if (flow->clock.time_step > stable.time_step)
        snprintf(cause, sizeof cause, "The time step is %.3g, but %s allows only about %.3g",
                 flow->clock.time_step, stable.limit, stable.time_step);
    return sluice_fail(SLUICE_ERROR_CONVERGENCE,
                       "the flow went unstable by step %lld, at time %.6g: %s. %s",
                       (long long)flow->clock.step, flow->clock.time, symptom, cause);
}

sluice_status pace_judge(sluice_flow *flow, const sluice_flow_measures *measures) {
    sluice_status status = flow->immersed ? immersed_judge(flow) : SLUICE_OK;
    if (status != SLUICE_OK)
        return status == SLUICE_ERROR_CONVERGENCE ? fail_as_unstable(flow, sluice_last_error())
                                                  : status;
    if (!isfinite(measures->energy))
        return fail_as_unstable(flow, "its velocity is no longer finite");
    if (measures->speed > absurd_speed(flow)) {
        char symptom[80];
        snprintf(symptom, sizeof symptom, "its speed leapt from %.3g to %.3g", flow->last_speed,
                 measures->speed);
        return fail_as_unstable(flow, symptom);
    }
    return SLUICE_OK;
}
