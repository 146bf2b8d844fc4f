/* A flow's /state. */
#ifndef APPS_FLOW_STATE_H
#define APPS_FLOW_STATE_H

#include "simulation/state.h"
#include "study.h"

/* Once the cells are placed. The flow need not exist until the state is saved. */
void describe_flow_state(flow_study *study, model_state *state);

/* The velocity across the line through the box's centre along z or x, at the cells' centres: u on
 * the first, and w on the second. */
sluice_status read_profile(const flow_study *study, int axis, double *values);

#endif
