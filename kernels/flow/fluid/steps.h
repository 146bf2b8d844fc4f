/* The tasks of a time step. Its projection waits for the next step's prediction, so that a flow
 * that streams takes both on one trip. */
#ifndef FLUID_STEPS_H
#define FLUID_STEPS_H

#include "../state.h"
#include "kernels.h"

fluid_box fluid_box_of(const sluice_flow *flow);

/* Submits the setup's velocities, projected, or the fields of a flow that resumes. */
sluice_status steps_start(sluice_flow *flow, const sluice_flow_setup *setup);

/* Submits a step up to its potential, after the rest of the last one if that `is_open`. The clock
 * then has yet to count it. */
sluice_status step_open(sluice_flow *flow, bool is_open, double end_time);
sluice_status step_close(sluice_flow *flow);

/* Between closed steps. */
sluice_status steps_retime(sluice_flow *flow, double time_step, bool implicit);

#endif
