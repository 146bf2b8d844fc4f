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

/* Whether a new flow's drive has just begun or jumped, in a vessel of viscous cells. Its flow rate
 * then rings for some steps however long they are, so they are made short, and soon over. */
bool pace_is_jolted(const sluice_flow *flow);

enum { JOLT_DIVISOR = 32 };

/* Waits. An unsound flow fails with the step and the cause. */
sluice_status pace_judge(sluice_flow *flow, const sluice_flow_measures *measures);

enum { STEPS_BETWEEN_CHECKS = 20 };

#endif
