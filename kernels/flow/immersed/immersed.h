/* Cells in the fluid, by the immersed-boundary method. */
#ifndef FLOW_IMMERSED_H
#define FLOW_IMMERSED_H

#include "../state.h"

typedef struct immersed immersed;

/* What the cells need on a device beside the grid, for the plan. */
int64_t immersed_room(const sluice_suspension *cells);

/* For a setup with cells, after the vessel. Sets flow->immersed, raises flow->implicit_viscosity
 * above the plasma's and, if the cells' inside differs from that, makes flow->viscosity. */
sluice_status immersed_create(sluice_flow *flow, const sluice_flow_setup *setup);
void immersed_destroy(immersed *own); /* NULL is fine */

/* The longest step at which the membranes are stable. */
double immersed_longest_step(const sluice_flow *flow, bool implicit);

/* Before a step's prediction. Adds the membranes' accelerations to flow->force if there is a
 * vessel, and otherwise writes all of it. Writes flow->viscosity. */
sluice_status immersed_force(sluice_flow *flow);

/* After a step's projection: moves the vertices with flow->velocity. flow->clock has counted the
 * step, so the first is step 1. */
sluice_status immersed_move(sluice_flow *flow);

/* The time step has been multiplied by `ratio`, between steps. */
sluice_status immersed_retime(sluice_flow *flow, double ratio);

/* Waits. If the membranes have gone wrong, fails with SLUICE_ERROR_CONVERGENCE and the cause. */
sluice_status immersed_judge(sluice_flow *flow);

#endif
