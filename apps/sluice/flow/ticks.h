/* The way from one row of the series to the next. Rows lie at the multiples of an interval of time
 * or, in a run that ends at a step, of a number of steps; and at the end. */
#ifndef APPS_FLOW_TICKS_H
#define APPS_FLOW_TICKS_H

#include "study.h"

typedef struct {
    flow_study *study;
    double interval;
    int64_t steps_a_tick, steps_a_call;
    double timed_from;              /* the end of this run's first step, in seconds */
    double projected, projected_at; /* the steps last said, or 0, and those taken by then */
} flow_ticks;

/* Before the start: settles the interval and the stamp's last tick. */
sluice_status plan_ticks(flow_study *study, flow_ticks *ticks);

/* To the end of `tick`. After the run's first few steps it says how long the rest will take. */
sluice_status advance_to_tick(flow_ticks *ticks, int64_t tick);

/* Has the summary give the rate of the steps that were taken. */
sluice_status finish_ticks(const flow_ticks *ticks);

/* What bounds the time step, in a few words. */
const char *step_limit_of(const flow_ticks *ticks);

/* " ms", or nothing in plain units. */
const char *time_unit_of(const flow_study *study);

#endif
