/* The wall of a vessel, as a force on the fluid next to it. */
#ifndef FLOW_VESSEL_H
#define FLOW_VESSEL_H

#include "../state.h"

typedef struct vessel vessel;

/* For a setup with a mask or a wall distance, once the flow has its plan and arrays. Sets
 * flow->vessel. It reads the setup's SLUICE_HOLD fields too. */
sluice_status vessel_create(sluice_flow *flow, const sluice_flow_setup *setup);
void vessel_destroy(vessel *own); /* NULL is fine */

typedef struct {
    double fluid_share;
    double radius; /* 2 volume / area of the wall, which is that of a tube */
} vessel_size;

vessel_size vessel_measure_size(const vessel *own);

/* Whenever the time step has been set, between sweeps. It may use flow->change. */
sluice_status vessel_retime(sluice_flow *flow);

/* Adds a stage that writes all of flow->force: the wall's, and `drive` in the fluid alone. */
void vessel_add_force(const sluice_flow *flow, stage_list *list, const double drive[GRID_AXES]);

/* Adds a stage after the one that writes a step's flow->velocity, which it reads and keeps. */
void vessel_add_update(const sluice_flow *flow, stage_list *list);

/* Waits. */
sluice_status vessel_shear_stress(sluice_flow *flow, double *mean);

/* Scratch arrays: the wall distance in f64, and the vector of SLUICE_HOLD. */
sluice_array *vessel_distance(const vessel *own);
sluice_array *vessel_hold(const vessel *own);

#endif
