/* The wall of a vessel, as a force on a thin shell of faces. The solvers see the whole box, so the
 * force cannot be solved for. It is built up from step to step instead:
 *
 *     slip = u + hold / K,    hold <- hold - grip slip - link (slip - a neighbour's slip)
 *
 * and a step feels it extrapolated, which damps it. It settles at -K u. A solid face has an
 * infinite K, and so comes to rest. A fluid face has the drag K that puts the wall at its true
 * distance. The grip is as firm as long waves allow, and the links along the shell take away the
 * short ones. */
#ifndef FLOW_VESSEL_H
#define FLOW_VESSEL_H

#include "../state.h"

typedef struct vessel vessel;

/* For a setup with a mask or a wall distance, once the flow has its plan and arrays. Sets
 * flow->vessel. */
sluice_status vessel_create(sluice_flow *flow, const sluice_flow_setup *setup);
void vessel_destroy(vessel *own); /* NULL is fine */

typedef struct {
    double fluid_share;
    double radius; /* 2 volume / area of the wall, which is that of a tube */
} vessel_size;

vessel_size vessel_measure_size(const sluice_flow *flow);

/* Whenever the time step has been set, between sweeps. It may use flow->change. */
sluice_status vessel_retime(sluice_flow *flow);

/* Once, after the first time step has been set: adds what setup.drop_jump needs to the hold. */
sluice_status vessel_meet_jump(sluice_flow *flow);

/* The longest step with which the hold keeps up with the flow. Any step is stable. */
double vessel_longest_step(const sluice_flow *flow);

/* Once a step. Adds stages that update the hold from flow->velocity, and write all of
 * flow->force: the wall's, and `drive` in the fluid alone. `swing` is the step's change in the
 * sine of the pulse. */
void vessel_add_force(const sluice_flow *flow, stage_list *list, const double drive[GRID_AXES],
                      double swing);

/* Waits. */
sluice_status vessel_shear_stress(sluice_flow *flow, double *mean);

/* Scratch arrays: the wall distance in f64, and the vector of SLUICE_HOLD. */
sluice_array *vessel_distance(const vessel *own);
sluice_array *vessel_hold(const vessel *own);

#endif
