#include "ticks.h"

#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <sluice/monitor.h>
#include <string.h>

static const double usual_ticks = 250, ticks_a_period = 50;

/* A multiple within this share of an interval from the start or the end gets no row of its own. */
static const double nearness = 0.01;

const char *time_unit_of(const flow_study *study) {
    return value_of(study, FLOW_UNITS) == PLAIN_UNITS ? "" : " ms";
}

static sluice_status count_by_steps(flow_ticks *ticks, double *count) {
    const flow_study *study = ticks->study;
    int64_t now = study->setup.resumes.step, last = study->last_step;
    if (last < now)
        return REFUSAL("steps is %" PRId64 ", but %s is at step %" PRId64 " already; give the last "
                       "step, counted from the start of the first run",
                       last, study->asked->course.resume, now);
    int64_t each = ticks->steps_a_tick = (int64_t)round_step(fmax(1, (double)last / usual_ticks));
    int64_t multiples = divide_up(last, each) - now / each;
    *count = last == now ? 0 : (double)multiples;
    return SLUICE_OK;
}

static double multiples_passed(const flow_ticks *ticks, double time) {
    return floor(time / ticks->interval + nearness);
}

static sluice_status count_by_time(flow_ticks *ticks, double *count) {
    flow_study *study = ticks->study;
    const sluice_flow_setup *setup = &study->setup;
    double now = setup->resumes.time, end = value_of(study, FLOW_END_TIME);
    if (end < now)
        return REFUSAL("end_time is %g, but %s is at %g already; give a later --end-time, counted "
                       "from the start of the first run",
                       end, study->asked->course.resume, now);
    if (end == now)
        return SLUICE_OK;
    double pulses = setup->period > 0 ? setup->period / ticks_a_period : INFINITY;
    if (value_of(study, FLOW_SAMPLE_INTERVAL) == 0)
        SLUICE_TRY(
            set_value(study, FLOW_SAMPLE_INTERVAL, round_step(fmin(end / usual_ticks, pulses))));
    ticks->interval = value_of(study, FLOW_SAMPLE_INTERVAL);
    if (setup->time_step > 0)
        ticks->interval = setup->time_step * fmax(1, round(ticks->interval / setup->time_step));
    *count = fmax(1, ceil(end / ticks->interval - nearness) - multiples_passed(ticks, now));
    return SLUICE_OK;
}

sluice_status plan_ticks(flow_study *study, flow_ticks *ticks) {
    double count = 0;
    *ticks = (flow_ticks){.study = study, .steps_a_call = 1};
    SLUICE_TRY(study->last_step == NOT_GIVEN ? count_by_time(ticks, &count)
                                             : count_by_steps(ticks, &count));
    if (!(count <= (double)(MAX_FLOW_TICKS - study->stamp.tick)))
        return REFUSAL("the series would have %g more rows, and may have %d in all; raise "
                       "sample_interval from %g",
                       count, MAX_FLOW_TICKS, ticks->interval);
    if (study->resumed && count == 0)
        print_message("warning: %s is at its end already; --end-time or --steps gives a later one",
                      study->asked->course.resume);
    study->stamp.last_tick = study->stamp.tick + (int64_t)count;
    return SLUICE_OK;
}

const char *step_limit_of(const flow_ticks *ticks) {
    const flow_study *study = ticks->study;
    bool fills_tick = ticks->interval > 0 && study->setup.time_step == 0 &&
                      sluice_flow_now(study->flow).time_step > (1 - nearness) * ticks->interval;
    return fills_tick ? "sample_interval" : sluice_flow_describe(study->flow).limit;
}

static double steps_taken(const flow_study *study) {
    return (double)(sluice_flow_now(study->flow).step - study->setup.resumes.step);
}

/* Once it has been shortened to fit a tick. */
static double usual_step(const flow_ticks *ticks) {
    double step = sluice_flow_describe(ticks->study->flow).longest_step, interval = ticks->interval;
    return interval > 0 ? interval / fmax(1, ceil(interval / step - nearness)) : step;
}

static double steps_left(const flow_ticks *ticks) {
    const flow_study *study = ticks->study;
    const sluice_flow_clock now = sluice_flow_now(study->flow);
    return study->last_step != NOT_GIVEN
               ? (double)(study->last_step - now.step)
               : round((value_of(study, FLOW_END_TIME) - now.time) / usual_step(ticks));
}

static const char *outlook_of(const flow_ticks *ticks) {
    const char *limit = step_limit_of(ticks);
    return ticks->study->last_step != NOT_GIVEN  ? ""
           : strcmp(limit, "advection") == 0     ? ", or more if the flow speeds up"
           : strcmp(limit, "viscous decay") == 0 ? ", or far fewer as the flow settles"
                                                 : "";
}

static void tell_projection(flow_ticks *ticks, const char *verb) {
    const flow_study *study = ticks->study;
    double taken = ticks->projected_at = steps_taken(study);
    double all = ticks->projected = taken + steps_left(ticks);
    print_message(
        "the time step %s %.3g%s, set by %s; about %.0f steps, in about %s%s", verb,
        usual_step(ticks), time_unit_of(study), step_limit_of(ticks), all,
        format_duration((sluice_seconds() - ticks->timed_from) / fmax(1, taken - 1) * all).text,
        outlook_of(ticks));
}

static bool is_outdated(const flow_ticks *ticks) {
    const double worth_telling = 1.5, patience = 10;
    double taken = steps_taken(ticks->study), all = taken + steps_left(ticks);
    return taken >= patience * ticks->projected_at &&
           fmax(all / ticks->projected, ticks->projected / all) > worth_telling;
}

/* The first step is not timed, since it makes plans and moves the state to its device. */
static sluice_status project(flow_ticks *ticks) {
    const double enough_steps = 8, enough_seconds = 1;
    const flow_study *study = ticks->study;
    double taken = steps_taken(study), left = steps_left(ticks), now = sluice_seconds();
    ticks->timed_from = taken == 1 ? now : ticks->timed_from;
    if (taken <= enough_steps && now - ticks->timed_from < enough_seconds && left > 0)
        return SLUICE_OK;
    tell_projection(ticks, "is");
    return job_show_progress(study->run, PROGRESS_CELL_STEPS, ticks->projected * grid_cells(study));
}

static sluice_status take_some_steps(flow_ticks *ticks, int64_t most_steps, double until) {
    const double seconds_a_call = 0.2;
    const flow_study *study = ticks->study;
    double start = sluice_seconds(), before = steps_taken(study);
    SLUICE_TRY(sluice_flow_advance(study->flow, least(most_steps, ticks->steps_a_call), until));
    if (ticks->projected == 0)
        return project(ticks);
    double taken = steps_taken(study);
    if (taken - before == (double)ticks->steps_a_call && sluice_seconds() - start < seconds_a_call)
        ticks->steps_a_call *= 2;
    if (is_outdated(ticks))
        tell_projection(ticks, "is now");
    job_move_goal(study->run, (taken + steps_left(ticks)) * grid_cells(study));
    job_tell_progress(study->run, taken * grid_cells(study));
    return SLUICE_OK;
}

sluice_status advance_to_tick(flow_ticks *ticks, int64_t tick) {
    const flow_study *study = ticks->study;
    sluice_flow_clock now = sluice_flow_now(study->flow);
    int64_t step = INT64_MAX;
    double time = INFINITY;
    if (study->last_step != NOT_GIVEN)
        step = least(study->last_step, round_up(now.step + 1, ticks->steps_a_tick));
    else if (tick == study->stamp.last_tick)
        time = value_of(study, FLOW_END_TIME);
    else
        time = (multiples_passed(ticks, now.time) + 1) * ticks->interval;
    for (; now.step < step && now.time < time; now = sluice_flow_now(study->flow))
        SLUICE_TRY(take_some_steps(ticks, step - now.step, time));
    return SLUICE_OK;
}

sluice_status finish_ticks(const flow_ticks *ticks) {
    double done = steps_taken(ticks->study) * grid_cells(ticks->study);
    SLUICE_TRY(job_show_progress(ticks->study->run, PROGRESS_CELL_STEPS, done));
    job_tell_progress(ticks->study->run, done);
    return SLUICE_OK;
}
