/* Where a flow runs, and how thick its slabs are. */
#ifndef FLOW_PLAN_H
#define FLOW_PLAN_H

#include "state.h"

/* For a flow that has its solvers. */
sluice_status flow_make_plan(sluice_flow *flow, const sluice_flow_setup *setup);

#endif
