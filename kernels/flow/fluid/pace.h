/* How long a step may be, whether viscosity is implicit, and whether the flow is still sound. */
#ifndef FLUID_PACE_H
#define FLUID_PACE_H

#include "../state.h"

typedef struct {
    double time_step;
    bool implicit;
    const char *limit;
} pace;

/* From flow->last_speed. It keeps the clock's unless there is good reason, or the clock has none.
 */
pace pace_wanted(const sluice_flow *flow);

/* That, or as near as the clock's may come to it at once. */
pace pace_choose(const sluice_flow *flow);

/* Of a flow that has just been made, from its start or from a saved clock. */
pace pace_first(const sluice_flow *flow);

/* Waits. An unsound flow fails with the step and the cause. */
sluice_status pace_judge(sluice_flow *flow, const sluice_flow_measures *measures);

enum { STEPS_BETWEEN_CHECKS = 20 };

#endif
