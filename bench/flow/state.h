/* What the files of `sluice-bench flow` share. */
#ifndef BENCH_FLOW_STATE_H
#define BENCH_FLOW_STATE_H

#include "grid/stepping.h"

#include <sluice/membranes.h>

enum { WARM_UP_STEPS = 4 };

typedef struct {
    stepping_options shared;
    int64_t edge; /* 0 if it is left to the problem */
    int64_t steps;
    int64_t cells;     /* 0 for the vortex */
    double shear_rate; /* in 1/s */
} flow_options;

typedef struct {
    flow_options options;
    stepping model;
    sluice_flow_setup setup;
    sluice_suspension cells;
    double *positions;
    sluice_mesh_size at_rest;
    double peer_energy, first_energy; /* after the last step, or NaN */
} flow_state;

/* These fill the setup, which has its shape, and begin the problem. */
void pose_vortex(flow_state *state);
sluice_status pose_suspension(flow_state *state);

void add_vortex_peer(flow_state *state);

/* These put their errors in `row`. A wrong result is SLUICE_ERROR_DEVICE. */
sluice_status check_fluid(flow_state *state, const sluice_flow_measures *fluid, json_t *row);
sluice_status check_cells(const flow_state *state, const sluice_cell_measures *cells, json_t *row);

sluice_status sweep_steps(flow_state *state);

#endif
